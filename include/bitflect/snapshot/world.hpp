// A world as its maps of entities and its other members.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <bitflect/delta/codec_search.hpp>
#include <bitflect/model/encoding.hpp>
#include <bitflect/snapshot/copying.hpp>
#include <bitflect/snapshot/runtime.hpp>

namespace bitflect {

/// Tells an interest or a listener which map an entity is in: `if (map == &World::tanks)`.
template <class World>
class map_id {
 public:
  map_id(const World& world, const void* map) noexcept : world_(std::addressof(world)), map_(map) {}

  template <class Map, class Owner>
  bool operator==(Map Owner::* member) const noexcept {
    return std::addressof(world_->*member) == map_;
  }

 private:
  const World* world_;
  const void* map_;
};

namespace detail {

template <class Codec>
inline constexpr bool is_map_codec = false;
template <class T, class Key, class Mapped, class Count>
inline constexpr bool is_map_codec<associative_codec<T, Key, Mapped, Count>> = keyed<T>::is_map;

template <class World>
using world_walk = typename struct_codec<World, native>::template steps<>;

template <class World, std::size_t I>
using world_member = typename world_walk<World>::members::template at<I>;

template <class World, std::size_t I>
constexpr bool is_map_member() {
  if constexpr (world_walk<World>::table.members[I].exists())
    return is_map_codec<typename world_member<World, I>::codec>;
  else
    return false;
}

/// Member `I` of a world, which is a map. Each of its entries has a slot in packets.
template <class World, std::size_t I>
struct entity_map {
  using world = World;
  using member = world_member<World, I>;
  using map_codec = typename member::codec;
  using key_codec = typename map_codec::key;
  using entity_codec = typename map_codec::mapped;
  using container = typename member::type;
  using key_type = typename container::key_type;
  using mapped_type = typename container::mapped_type;

  static constexpr const member_entry& info = member::info;
  static constexpr bool is_packed = message<World, native>::packed || plan<World, native>::is_extensible;
  static constexpr bool is_sound = keyed<container>::is_unique && !keyed<container>::keeps_order &&
                                   !info.has_conditions() && !info.is_named && !info.is_gate &&
                                   info.presence != rule::gated && info.source == none && !info.rules.is_retired;
  /// With `for_everyone` it travels in the same way, but the game never hears of its entries as entities.
  static constexpr bool has_entities = !info.rules.for_everyone;
  static constexpr bool asks_viewer = any_codec<may_ask_viewer, map_codec>();

  /// Its number among the world's maps.
  static constexpr std::size_t index = []<std::size_t... Before>(std::index_sequence<Before...>) {
    return (std::size_t{0} + ... + std::size_t{is_map_member<World, Before>()});
  }(std::make_index_sequence<I>{});

  static constexpr map_form form{detail::described_place(world_walk<World>::table, I), map_codec::count::largest,
                                 asks_viewer, !traits_of<key_codec>.exact || !traits_of<key_codec>.no_skipped_members};

  static auto& of(auto& whole) { return typename member::field::access{}(whole); }
  static map_id<World> id_in(const World& whole) noexcept { return {whole, std::addressof(of(whole))}; }

  /// Adds the entity to an error's path, and returns false.
  static bool blame(auto& cursor, const key_type& key) {
    return detail::blame_entry(cursor, key, 0) || cursor.blame_member(member::name);
  }

  template <bool Packed>
  static constexpr shape entry_shape() {
    shape result = shape_of<key_codec, Packed>.then(shape_of<entity_codec, Packed>);
    result.depth = saturating_add(result.depth, 1);
    return result;
  }
};

template <class World>
struct is_map_of {
  template <class I>
  using fn = std::bool_constant<is_map_member<World, I::value>()>;
};

template <class World>
struct entity_map_at {
  template <class I>
  using fn = entity_map<World, I::value>;
};

/// The world's `entity_map`s.
template <class World>
using entity_maps =
    mp::mp_transform_q<entity_map_at<World>,
                       mp::mp_copy_if_q<mp::mp_iota_c<plan<World, native>::member_count>, is_map_of<World>>>;

/// Calls `visit(Map{})` for each `entity_map`.
template <class World>
void for_each_map([[maybe_unused]] auto visit) {
  [&]<class... Maps>(mp::mp_list<Maps...>) { (visit(Maps{}), ...); }(entity_maps<World>{});
}

/// Stands for the entity of a member that is no map, which `visit_map` then refuses.
struct any_entity {
  any_entity(const auto& /*entity*/) noexcept {}  // NOLINT(google-explicit-constructor)
};

template <class Container>
using mapped_type_of = typename Container::mapped_type;
template <class Container>
using entity_type = mp::mp_eval_or<any_entity, mapped_type_of, Container>;

/// Calls `visit(Map{})` for the map of entities that `member` names. `whole` is any world.
template <class World, class Container, class Owner>
void visit_map(const World& whole, Container Owner::* member, auto visit) {
  constexpr auto is_candidate = []<class Map>(Map) {
    return Map::has_entities && std::is_same_v<typename Map::container, Container> && std::is_base_of_v<Owner, World>;
  };
  constexpr bool exists = [=]<class... Maps>(mp::mp_list<Maps...>) {
    return (is_candidate(Maps{}) || ...);
  }(entity_maps<World>{});
  if constexpr (!exists) static_cast<void>(refuse<problem::not_an_entity_map, Container>());
  detail::for_each_map<World>([&]<class Map>(Map map) {
    if constexpr (is_candidate(Map{})) {
      if (Map::id_in(whole) == member) visit(map);
    }
  });
}

template <class World>
inline constexpr auto map_forms = []<class... Maps>(mp::mp_list<Maps...>) {
  return std::array<map_form, sizeof...(Maps)>{Maps::form...};
}(entity_maps<World>{});

/// The member with `snapshot_time`, or `none`.
template <class World>
inline constexpr std::size_t time_member = [] {
  std::size_t found = none;
  for (std::size_t i = 0; i < plan<World, native>::member_count; ++i)
    if (const member_entry& info = world_walk<World>::table.members[i]; info.exists() && info.rules.is_time) found = i;
  return found;
}();

/// The time as a message of its own, which each packet has. That needs a time that every client sees alike.
template <class World, std::size_t I = time_member<World>>
struct world_clock {
  using member = world_member<World, I>;
  using type = typename member::type;
  using message = message_of<type, typename member::codec, native, true, World>;

  static constexpr bool exists = !member::info.has_predicate() && !member::info.has_conditions() &&
                                 !member::info.rules.is_retired && member::info.presence != rule::engaged &&
                                 member::info.presence != rule::gated &&
                                 !any_codec<may_ask_viewer, typename member::codec>();
};

template <class World>
struct world_clock<World, none> {
  static constexpr bool exists = false;
};

/// An error about one entity.
template <class Map>
BITFLECT_DETAIL_COLD result entity_error(const typename Map::key_type& key, errc code, literal cause,
                                         std::uint64_t number = 0) {
  idle_cursor cursor(default_options);
  cursor.in.fail(code, cause, number);
  Map::blame(cursor.in, key);
  return cursor.state.failure.finish(signature_of<typename Map::world>());
}

}  // namespace detail
}  // namespace bitflect
