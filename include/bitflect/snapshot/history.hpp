// snapshot_history.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#include <bitflect/snapshot/checks.hpp>
#include <bitflect/snapshot/entity_store.hpp>
#include <bitflect/snapshot/globals.hpp>

namespace bitflect {

/// A result that may be ignored, as each sender reports the same error to the clients that it concerns.
class push_result : public result {
 public:
  explicit push_result(const result& outcome) noexcept : result(0) {
    if (!outcome) static_cast<result&>(*this) = outcome;
  }
};

/// For `snapshot_history::push`: the maps have been given by `update` and `remove`.
struct only_updates_t {};
inline constexpr only_updates_t only_updates;

namespace detail {

template <class World>
BITFLECT_DETAIL_COLD result unknown_key_error() {
  report failure;
  failure.start(errc::out_of_range, 0, "the key does not fit the map's keys, or the map is not one of entities");
  return failure.finish(signature_of<World>());
}

/// Whether the predicates on each map let it through.
template <class World>
using map_verdicts = std::array<bool, map_forms<World>.size()>;

/// Encodes the world's other members, and asks the predicates on its maps.
template <class World, class Context>
result encode_globals(const World& world, encoded_value& to, map_verdicts<World>& is_shown,
                      const call_options<Context>& options) {
  detail::for_each_map<World>([&]<class Map>(Map) {
    is_shown[Map::index] = true;
    if constexpr (Map::info.has_predicate()) {
      using part = mp::mp_at_c<typename plan<World, native>::parts, Map::info.part>;
      idle_cursor cursor(options);
      is_shown[Map::index] =
          detail::predicates_hold(Map::member::field::options, cursor.in, part::of(world), Map::of(world));
    }
  });
  result outcome = detail::encode_as_value<globals_message<World>>(world, to, options);
  if (outcome.bytes() > largest_state_bytes) {
    report failure;
    failure.start(errc::too_large, 0, "the members that are not maps are larger than the limit of {} bytes",
                  argument(largest_state_bytes));
    outcome = failure.finish(signature_of<World>());
  }
  return outcome;
}

template <class World>
struct shared_globals_encoder {
  using pointer = result (*)(const World&, encoded_value&, map_verdicts<World>&, const limits&);
  static constexpr bool asks_viewer = globals_ask_viewer<World>;

  static result run(const World& world, encoded_value& to, map_verdicts<World>& is_shown, const limits& bounds) {
    return detail::encode_globals(world, to, is_shown, options_from(bounds));
  }
};

template <class World, class Maps = entity_maps<World>>
class history_data;

/// The typed half of a history.
template <class World, class... Maps>
class history_data<World, mp::mp_list<Maps...>> {
 public:
  using globals_encoder = code_without_viewer<shared_globals_encoder<World>>;
  static constexpr std::size_t globals_map = sizeof...(Maps);

  /// A viewer's predicates and codecs run in `write`, so they need a copy.
  static constexpr bool copies_globals =
      globals_ask_viewer<World> && viewer_finding<World>::uncopied.what == problem::none;
  static constexpr bool copies_maps = copies_globals && has_own_predicate<World>;

  template <class Map>
  entity_store<Map>& store() noexcept {
    return std::get<Map::index>(stores_);
  }

  /// With `reads_maps` the world's maps are the new ones. Otherwise only those are that hold no entities.
  push_result push(const World& next, bool reads_maps, const limits& bounds) {
    detail::for_each_map<World>([&]<class Map>(Map) {
      if (reads_maps || !Map::has_entities) store<Map>().update_all(Map::of(next), scratch, bounds);
      store<Map>().list_removed();
    });
    map_verdicts<World> verdicts{};
    stage_globals(next, verdicts, bounds);
    const bool has_time = encode_time(next, bounds);
    if constexpr (copies_maps) ((staged_[Maps::index] = store<Maps>().staged()), ...);
    end_tick(*core, has_time ? &scratch : nullptr);
    is_shown = verdicts;
    (store<Maps>().forget_removed(), ...);
    if constexpr (copies_maps) (copy_entities<Maps>(bounds), ...);
    is_copy_torn = false;
    const error* const failure = first_failure(*core);
    push_result outcome(failure != nullptr ? result(*failure) : result(0));
    detail::for_each_map<World>([&]<class Map>(Map) {
      if (store<Map>().has_refused_key()) outcome = push_result(store<Map>().take_refused_key());
    });
    return outcome;
  }

  World world = World();  ///< It is a copy only with `copies_globals`.
  std::shared_ptr<history_core> core = detail::make_history(layout_of_records<World>(), map_forms<World>);
  encoded_value scratch;
  map_verdicts<World> is_shown{};
  bool has_shared_globals = true;
  bool is_copy_torn = false;  ///< An exception has ended the last push.

 private:
  void stage_globals(const World& next, map_verdicts<World>& verdicts, const limits& bounds) {
    const auto encode = globals_encoder::get();
    result outcome = encode != nullptr ? encode(next, scratch, verdicts, bounds) : result(0);
    has_shared_globals = encode != nullptr;
    staging failure = staging::failure;
    if constexpr (copies_globals) {
      was_torn_ = std::exchange(is_copy_torn, true);
      idle_cursor copier(options_from(bounds));
      if (!globals_codec<World>::copy(copier.in, world, next)) {
        failure = staging::no_copy;
        if (outcome) outcome = copier.state.failure.finish(signature_of<World>());
      }
    }
    if (outcome)
      detail::stage_entity(*core, globals_map, globals_entity, staging::update, encode != nullptr ? &scratch : nullptr);
    else
      stage_failure(*core, globals_map, globals_entity, failure, outcome.error());
  }

  bool encode_time([[maybe_unused]] const World& next, [[maybe_unused]] const limits& bounds) {
    using clock = world_clock<World>;
    if constexpr (clock::exists) {
      const typename clock::type& time = typename clock::member::field::access{}(next);
      return static_cast<bool>(detail::encode_as_value<typename clock::message>(time, scratch, options_from(bounds)));
    } else {
      return false;
    }
  }

  /// Brings a map of the world's copy up to date.
  template <class Map>
  void copy_entities(const limits& bounds) {
    typename Map::container& map = Map::of(world);
    const entity_store<Map>& from = store<Map>();
    std::vector<entity_index>& changed = staged_[Map::index];
    // Copying a world whose local members are not all listed has also copied its maps.
    if (was_torn_ || world_walk<World>::is_assigned_whole()) {
      map.clear();
      changed.clear();
      for (entity_index entity = 1; entity < from.statuses().size(); ++entity)
        if (from.statuses()[entity].is_alive) changed.push_back(entity);
    }
    for (const entity_index entity : changed) {
      typename Map::key_type key = from.key(entity);
      auto entry = map.find(key);
      if (!from.statuses()[entity].is_alive) {
        if (entry != map.end()) map.erase(entry);
        continue;
      }
      if (entry == map.end()) entry = detail::add_entry(map, map.end(), key);
      // An entity that cannot be copied has been reported already.
      idle_cursor copier(options_from(bounds));
      detail::copy_value<typename Map::entity_codec>(copier.in, Map::map_codec::value_at(entry), from.copy(entity));
    }
  }

  std::tuple<entity_store<Maps>...> stores_{entity_store<Maps>(*core, Maps::of(world))...};
  std::array<std::vector<entity_index>, copies_maps ? sizeof...(Maps) : 0> staged_;
  bool was_torn_ = false;
};

}  // namespace detail

template <class World>
class snapshot_sender;

/// The server's newest world, and the work that its senders share. Its own calls must not overlap any call of a sender.
template <class World>
class snapshot_history {
 public:
  snapshot_history() {
    if constexpr (detail::is_world<World>()) data_ = std::make_shared<detail::history_data<World>>();
  }
  snapshot_history(snapshot_history&&) noexcept = default;
  snapshot_history& operator=(snapshot_history&&) noexcept = default;
  ~snapshot_history() = default;

  /// Ends a tick, whose world this is. It is false while an entity cannot be sent; the others are sent all the same.
  push_result push(const World& world, const limits& bounds = {}) { return push(world, true, bounds); }

  /// The same, but the entities are those that `update` and `remove` have left, and not those in the world's maps.
  push_result push(const World& world, only_updates_t /*tag*/, const limits& bounds = {}) {
    return push(world, false, bounds);
  }

  /// Adds or changes an entity, from the next `push` on. If it cannot be sent, it keeps its last good state.
  template <class Map, class Owner, class Key>
  push_result update(Map Owner::* map, const Key& key, const detail::entity_type<Map>& entity,
                     const limits& bounds = {}) {
    push_result outcome(result(0));
    const bool is_found = with_key(map, key, [&](auto& store, const auto& own) {
      if (const result updated = store.update(own, entity, data_->scratch, bounds); !updated)
        outcome = push_result(updated);
    });
    if (!is_found) outcome = push_result(detail::unknown_key_error<World>());
    return outcome;
  }

  /// Removes an entity, from the next `push` on. A key that is not there is ignored.
  template <class Map, class Owner, class Key>
  void remove(Map Owner::* map, const Key& key) {
    with_key(map, key, [](auto& store, const auto& own) { store.remove(own); });
  }

 private:
  friend class snapshot_sender<World>;

  push_result push([[maybe_unused]] const World& world, [[maybe_unused]] bool reads_maps,
                   [[maybe_unused]] const limits& bounds) {
    if constexpr (detail::is_world<World>())
      return data_->push(world, reads_maps, bounds);
    else
      return push_result(result(0));
  }

  template <class Container, class Owner, class Key>
  bool with_key(Container Owner::* map, const Key& key, auto visit) {
    bool is_found = false;
    detail::visit_map(data_->world, map, [&]<class Map>(Map) {
      is_found = detail::with_key<typename Map::key_type>(
          key, [&](const auto& own) { visit(data_->template store<Map>(), own); });
    });
    return is_found;
  }

  std::shared_ptr<detail::history_data<World>> data_;
};

}  // namespace bitflect
