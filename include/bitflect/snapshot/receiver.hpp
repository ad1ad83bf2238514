// snapshot_receiver.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <bitflect/model/model.hpp>
#include <bitflect/snapshot/changes.hpp>

namespace bitflect {
namespace detail {

struct no_listener {
  static void added(const auto& /*key*/, const auto& /*entity*/) {}
  static void changed(const auto& /*key*/, const auto& /*before*/, const auto& /*after*/) {}
  static void removed(const auto& /*key*/, const auto& /*entity*/) {}
};

/// A client's world, and the change to it that is under way.
template <class World>
class client_world {
 public:
  client_world() {
    for_each_map<World>([&]<class Map>(Map, std::size_t) { return Map::of(world_).clear(), true; });
  }

  [[nodiscard]] const World& value() const noexcept {
    if constexpr (hook_may_write)
      return hooked_.shown;
    else
      return world_;
  }

  /// Decodes what has changed, beside the world.
  template <class Context>
  result decode(opened_snapshot& packet, call_options<Context> settings) {
    result outcome(0);
    if (packet.globals != nullptr) {
      const std::size_t before = packet.memory_left;
      settings.shared_bytes = &packet.memory_left;
      outcome = decode_at<globals_message<World>, ending::with_input>(packet.globals->message(), 0, globals_, settings);
      packet.globals_memory = before - packet.memory_left;
    }
    for_each_map<World>([&]<class Map>(Map, std::size_t map) {
      changes_of<Map>().start(settings.limits.max_decoded_bytes);
      for (slot_update& update : packet.updates)
        if (outcome && update.value != nullptr && update.map == map)
          outcome = changes_of<Map>().decode(Map::of(world_), update, packet.memory_left, settings);
      if (!outcome) changes_of<Map>().drop();
      return true;
    });
    return outcome;
  }

  /// Changes the world, or fails and leaves it as it was.
  bool change(auto& in, const opened_snapshot& packet) {
    struct undo_unless_kept {
      ~undo_unless_kept() {
        if (self != nullptr) self->undo(has_globals);
      }
      client_world* self;
      bool has_globals;
    } guard{this, packet.globals != nullptr};

    if (guard.has_globals) exchange_globals();
    const bool ok = for_each_map<World>([&]<class Map>(Map, std::size_t map) {
                      for (const slot_update& update : packet.updates)
                        if (update.removed_key != nullptr && update.removed_map == map)
                          changes_of<Map>().remove(update.removed_key);
                      return changes_of<Map>().make(in, Map::of(world_), packet.counts[map]);
                    }) &&
                    run_hooks(in);
    if (ok) guard.self = nullptr;
    return ok;
  }

  void tell(auto& listener) {
    for_each_map<World>(
        [&]<class Map>(Map, std::size_t) { return changes_of<Map>().tell(Map::of(world_), listener), true; });
  }

 private:
  using codec = struct_codec<World, native>;
  static constexpr bool hook_may_write = own_hook_may_write<World>(typename plan<World, native>::parts{});

  /// A hook that can change the world works on a copy, since its changes could not be undone and would add up.
  struct copies {
    World shown = World();
    World next = World();
  };

  template <class Map>
  using changes_for = map_changes<World, Map>;

  template <class Map>
  changes_for<Map>& changes_of() {
    return std::get<changes_for<Map>>(changes_);
  }

  void exchange_globals() {
    using std::swap;
    for_each_map<World>([&]<class Map>(Map, std::size_t) { return swap(Map::of(world_), Map::of(globals_)), true; });
    swap(world_, globals_);
  }

  void undo(bool has_globals) {
    for_each_map<World>([&]<class Map>(Map, std::size_t) { return changes_of<Map>().undo(Map::of(world_)), true; });
    if (has_globals) exchange_globals();
  }

  bool run_hooks(auto& in) {
    if constexpr (hook_may_write) {
      if (!assign_value<codec>(in, hooked_.next, world_) || !codec::run_hooks(in, hooked_.next, 0)) return false;
      using std::swap;
      return swap(hooked_.shown, hooked_.next), true;
    } else {
      return codec::run_hooks(in, world_, 0);
    }
  }

  World world_ = World();
  World globals_ = World();
  std::conditional_t<hook_may_write, copies, no_context> hooked_;
  mp::mp_rename<mp::mp_transform<changes_for, entity_maps<World>>, std::tuple> changes_;
};

}  // namespace detail

/// Keeps a client's copy of the world, from the packets of one `snapshot_sender`.
template <class World>
class snapshot_receiver {
 public:
  snapshot_receiver() : snapshot_receiver(model<World>()) {}
  explicit snapshot_receiver(const model<World>& trained)
      : core_(
            detail::make_receiver(detail::model_access::tables_of(trained), detail::map_facts<World>::schema_indices)) {
    static_cast<void>(detail::is_world<World>());
  }
  snapshot_receiver(snapshot_receiver&&) = default;  // NOLINT(performance-noexcept-move-constructor): as World's
  snapshot_receiver& operator=(snapshot_receiver&&) = default;  // NOLINT(performance-noexcept-move-constructor)
  ~snapshot_receiver() = default;

  /// Takes one whole packet. After a failure the world is as it was. A late or repeated packet gives
  /// `errc::out_of_date`.
  template <detail::input_buffer Input, detail::call_argument Options = detail::default_limits>
  result read(const Input& input, const Options& options = {}) {
    return read(input, detail::no_listener{}, options);
  }

  /// Once the packet is accepted, calls the listener's `removed(key, entity)`, `added(key, entity)` and
  /// `changed(key, before, after)`.
  template <detail::input_buffer Input, class Listener, detail::call_argument Options = detail::default_limits>
    requires(!detail::call_argument<std::remove_cvref_t<Listener>>)
  result read(const Input& input, Listener&& listener, const Options& options = {}) {
    const std::span<const std::byte> bytes = detail::input_bytes(input);
    auto settings = detail::options_from(options);
    settings.limits.max_decoded_bytes = detail::memory_limit(settings.limits, bytes.size());
    detail::idle_cursor cursor(settings);
    detail::opened_snapshot* const packet = detail::open_snapshot(*core_, bytes, settings.limits, cursor.state.failure);
    if (packet != nullptr) {
      if (const result decoded = world_.decode(*packet, settings); !decoded) return decoded;
    }
    if (packet == nullptr || !detail::match_keys(*core_, cursor.state.failure) || !world_.change(cursor.in, *packet))
      return cursor.state.failure.finish(detail::signature_of<World>());
    detail::accept_snapshot(*core_);
    if constexpr (!std::is_same_v<Listener, detail::no_listener>) world_.tell(listener);
    return result(std::uint64_t{8} * bytes.size());
  }

  /// The newest world. Before the first packet it has no entities.
  [[nodiscard]] const World& value() const noexcept { return world_.value(); }

  [[nodiscard]] snapshot_ack ack() const noexcept { return detail::ack_of(*core_); }

 private:
  std::shared_ptr<detail::receiver_core> core_;
  detail::client_world<World> world_;
};

}  // namespace bitflect
