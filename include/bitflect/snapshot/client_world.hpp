// A client's world, and the change to it that is under way.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <bitflect/snapshot/checks.hpp>
#include <bitflect/snapshot/client_map.hpp>
#include <bitflect/snapshot/globals.hpp>

namespace bitflect::detail {

/// Runs a function when it goes out of scope.
template <class Function>
struct at_scope_end {
  explicit at_scope_end(Function given) : function(std::move(given)) {}
  at_scope_end(const at_scope_end&) = delete;
  at_scope_end& operator=(const at_scope_end&) = delete;
  ~at_scope_end() { function(); }

  Function function;
};

template <class World, class Maps = entity_maps<World>>
class client_world;

template <class World, class... Maps>
class client_world<World, mp::mp_list<Maps...>> {
 public:
  client_world() = default;
  client_world(const client_world&) = delete;
  client_world& operator=(const client_world&) = delete;
  ~client_world() = default;

  [[nodiscard]] const World& value() const noexcept {
    if constexpr (hook_may_write)
      return hooked_.shown;
    else
      return world_;
  }

  template <class Map>
  [[nodiscard]] const client_map<Map>& map() const noexcept {
    return std::get<Map::index>(maps_);
  }

  /// Changes the world. After a failure or an exception it is as it was.
  template <class Context>
  result change(const receiver_core& core, opened_snapshot& packet, const call_options<Context>& options) {
    bool is_kept = false;
    const at_scope_end undo([&] {
      if (!is_kept) undo_all();
    });
    result outcome = change_globals(packet, options);
    detail::for_each_map<World>([&]<class Map>(Map) {
      if (!outcome) return;
      const result made = std::get<Map::index>(maps_).make(core, packet.maps[Map::index], packet.memory_left, options);
      if (!made) outcome = made;
    });
    // Until the other members have arrived, the hook would judge their defaults.
    if constexpr (plan<World, native>::table.has_hook) {
      idle_cursor cursor(options);
      if (outcome && !run_hooks(cursor.in, packet.has_globals))
        outcome = cursor.state.failure.finish(signature_of<World>());
    }
    if (!outcome) return outcome;
    is_kept = true;
    has_backup_ = false;
    (std::get<Maps::index>(maps_).keep(), ...);
    return outcome;
  }

  /// Tells what it has not yet told of the last packet.
  void tell([[maybe_unused]] auto& listener) {
    detail::for_each_map<World>([&]<class Map>(Map) {
      if constexpr (Map::has_entities) std::get<Map::index>(maps_).tell(world_, listener);
    });
  }

  void forget_events() { (std::get<Maps::index>(maps_).forget_events(), ...); }

 private:
  using codec = struct_codec<World, native>;
  static constexpr bool hook_may_write = detail::own_hook_may_write<World>(typename plan<World, native>::parts{});

  template <class Test>
  static constexpr bool is_in_globals =
      detail::find_member<World>(problem::cannot_copy, []<std::size_t I>(constant<I>) {
        return !is_map_member<World, I>() && any_in_member<Test, world_walk<World>, I>();
      }).what != problem::none;

  /// A hook that can change the world works on a copy, since its changes could not be undone and would add up.
  struct copies {
    World shown = World();
    World next = World();
  };

  /// The entities wait in `parked_` while the other members are copied, decoded or swapped.
  auto park_maps() {
    const auto exchange = [&] { (std::swap(Maps::of(world_), std::get<Maps::index>(parked_)), ...); };
    exchange();
    return at_scope_end(exchange);
  }

  template <class Context>
  result change_globals(opened_snapshot& packet, call_options<Context> options) {
    if (packet.maps.back().empty()) return result(0);
    slot_update& update = packet.maps.back()[0];
    const auto parked = park_maps();
    if constexpr (is_in_globals<cannot_be_copied>) {
      backup_ = World();
      std::swap(backup_, world_);
    } else {
      idle_cursor copier(detail::options_from(options.limits));
      if (!globals_codec<World>::copy(copier.in, backup_, world_))
        return copier.state.failure.finish(signature_of<World>());
    }
    has_backup_ = true;
    const std::size_t before = packet.memory_left;
    options.shared_bytes = &packet.memory_left;
    result outcome = detail::decode_at<globals_message<World>, ending::with_input>(update.message, 0, world_, options);
    update.memory = before - packet.memory_left;
    (Maps::of(world_).clear(), ...);
    return outcome;
  }

  void undo_all() {
    (std::get<Maps::index>(maps_).undo(), ...);
    if (!std::exchange(has_backup_, false)) return;
    const auto parked = park_maps();
    if constexpr (is_in_globals<is_left_out_of_copies> && !is_in_globals<cannot_be_copied>) {
      idle_cursor copier(options_from(limits{.max_depth = none}));
      globals_codec<World>::copy(copier.in, world_, backup_);
    } else {
      std::swap(world_, backup_);
    }
  }

  bool run_hooks(auto& in, bool has_globals) {
    if constexpr (hook_may_write) {
      if (!detail::assign_value<codec>(in, hooked_.next, world_)) return false;
      if (has_globals && !codec::run_hooks(in, hooked_.next, 0)) return false;
      std::swap(hooked_.shown, hooked_.next);
      return true;
    } else {
      return !has_globals || codec::run_hooks(in, world_, 0);
    }
  }

  World world_ = World();
  World backup_ = World();
  bool has_backup_ = false;
  std::conditional_t<hook_may_write, copies, no_context> hooked_;
  std::tuple<client_map<Maps>...> maps_{client_map<Maps>(Maps::of(world_))...};
  std::tuple<typename Maps::container...> parked_{std::move(Maps::of(backup_))...};
};

}  // namespace bitflect::detail
