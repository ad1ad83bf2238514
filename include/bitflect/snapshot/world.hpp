// A world as its maps of entities and its other members, each with a message of its own.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/model/encoding.hpp>

namespace bitflect::detail {

template <class Codec>
inline constexpr bool is_map_codec = false;
template <class T, class Key, class Mapped, class Count>
inline constexpr bool is_map_codec<associative_codec<T, Key, Mapped, Count>> = keyed<T>::is_map;

template <class World>
using world_walk = typename struct_codec<World, native>::template steps<>;

template <class World>
struct holds_entities {
  template <class I>
  static constexpr bool holds() {
    if constexpr (world_walk<World>::table.members[I::value].exists())
      return is_map_codec<typename world_walk<World>::members::template at<I::value>::codec>;
    else
      return false;
  }

  template <class I>
  using fn = std::bool_constant<holds<I>()>;
};

/// Member `I` of a world, which is a map of entities.
template <class World, std::size_t I>
struct entity_map {
  using member = typename world_walk<World>::members::template at<I>;
  using map_codec = typename member::codec;
  using container = typename member::type;
  using key_type = typename container::key_type;
  using mapped_type = typename container::mapped_type;
  using entry = typename container::value_type;

  static constexpr const slot& info = member::info;
  static constexpr bool is_packed = message<World, native>::packed || plan<World, native>::is_extensible;
  static constexpr bool is_sound = keyed<container>::is_unique && !keyed<container>::keeps_order &&
                                   !info.has_conditions() && !info.is_named && !info.is_gate &&
                                   info.presence != rule::gated && info.source == none && !info.rules.is_retired;

  static constexpr std::size_t schema_index = [] {
    std::size_t index = 0;
    for (std::size_t i = 0; i < I; ++i) index += world_walk<World>::table.members[i].exists() ? 1U : 0U;
    return index;
  }();

  static auto& of(auto& world) { return typename member::field::access{}(world); }

  /// Adds the entity to an error's path, and returns false.
  static bool blame(auto& cursor, const key_type& key) {
    return blame_entry(cursor, key, 0) || cursor.blame_member(member::name);
  }

  struct entry_codec {
    template <bool Packed, class Seen>
    static constexpr shape shape_in() {
      shape result = shape_of<typename map_codec::key, Packed>.then(shape_of<typename map_codec::mapped, Packed>);
      result.depth = saturating_add(result.depth, 1);
      return result;
    }

    static bool encode(auto& out, const entry& item) {
      return (out.enter() && map_codec::key::encode(out, item.first) && map_codec::mapped::encode(out, item.second)) ||
             blame(out, item.first);
    }
  };

  using key_message = message_of<key_type, typename map_codec::key, native, true, World>;
  using entry_message = message_of<entry, entry_codec, native, is_packed, World>;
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
                       mp::mp_copy_if_q<mp::mp_iota_c<plan<World, native>::member_count>, holds_entities<World>>>;

template <class World, class Maps = entity_maps<World>>
struct map_facts;

template <class World, class... Maps>
struct map_facts<World, mp::mp_list<Maps...>> {
  static constexpr std::array<std::size_t, sizeof...(Maps)> schema_indices{Maps::schema_index...};
  static constexpr fault value = [] {
    fault found;
    static_cast<void>(((!Maps::is_sound && (found = {problem::bad_entity_map, Maps::member::name}, true)) || ...));
    return found;
  }();
};

/// Raises the compile error for a type that cannot be a world.
template <class World>
constexpr bool is_world() {
  if constexpr (!std::is_same_v<codec_for<World, native>, struct_codec<World, native>> ||
                message<World, native>::form.has_view)
    return refuse<problem::bad_world, World>();
  else if constexpr (message<World, native>::form.has_rows)
    return diagnose<World, rows_finding<message<World, native>>>();
  else
    return diagnose<World, map_facts<World>>();
}

/// Calls `visit(Map{}, index)` for each `entity_map`, until it returns false.
template <class World>
bool for_each_map([[maybe_unused]] auto visit) {
  return [&]<class... Maps>(mp::mp_list<Maps...>) {
    [[maybe_unused]] std::size_t index = 0;
    return (visit(Maps{}, index++) && ...);
  }(entity_maps<World>{});
}

/// The message of a world with no entities. Its predicates see the whole world, and its own hooks do not run.
template <class World, class Steps = std::make_index_sequence<plan<World, native>::steps.size>>
struct globals_codec;

template <class World, std::size_t... S>
struct globals_codec<World, std::index_sequence<S...>> {
  using walk = world_walk<World>;
  static constexpr bool is_extensible = plan<World, native>::is_extensible;

  template <std::size_t Step>
  static constexpr bool is_map_step =
      walk::list[Step].is_payload() && is_map_codec<typename walk::template step_at<Step>::payload>;

  /// Whether its encoding may depend on the viewer.
  static constexpr bool writer_decides =
      ((!is_map_step<S> && walk::template shapes<false, mp::mp_list<>>[S].writer_decides) || ...);

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<struct_codec<World, native>, Packed>;
  }

  static bool encode(auto& out, const World& world) {
    auto set = walk::flags_of(out, world);
    for_each_map<World>([&]<class Map>(Map, std::size_t) {
      if constexpr (Map::info.has_flag()) set.lower_if(Map::info.flag, true);
      return true;
    });
    const auto steps = [&]([[maybe_unused]] auto& body) { return (encode_step<S>(body, world, set) && ...); };
    if constexpr (is_extensible)
      return out.enter() && encode_body<true>(out, steps);
    else
      return out.enter() && steps(out);
  }

  template <class In>
  static bool decode(In& in, World& world) {
    return in.enter() && body_of<walk, is_extensible, In::packed>::type::decode(in, world);
  }

 private:
  template <std::size_t Step, class Member = typename walk::template step_at<Step>>
  static bool encode_step([[maybe_unused]] auto& out, [[maybe_unused]] const World& world,
                          [[maybe_unused]] const auto& set) {
    if constexpr (!is_map_step<Step>)
      return Member::code::encode(out, typename Member::subject{}(world), set, Member::flag, Member::name);
    else
      return Member::info.has_flag() || Member::codec::count::encode(out, 0);
  }
};

template <class World>
struct globals_message : message_of<World, globals_codec<World>, native, message<World, native>::packed> {
  static constexpr bool tries_inline = false;
  static constexpr path reporting_path = path::compiled;
};

struct copying_dialect : native {
  static constexpr bool copies_everything = true;
};

/// A cursor with no input, for copying values, running the user's code and recording an error.
template <class Context>
class idle_cursor {
 public:
  explicit idle_cursor(const call_options<Context>& options) : state(options) { state.bytes_left = ~std::size_t{0}; }
  idle_cursor(const idle_cursor&) = delete;
  idle_cursor& operator=(const idle_cursor&) = delete;
  ~idle_cursor() = default;

  using mode_type = mode<copying_dialect, false, Context, path::compiled>;

  call state;
  word_padding padding;
  reader<mode_type> in = open_reader<mode_type>(state, {}, 0, padding);
};

}  // namespace bitflect::detail
