// The world's members other than its maps, as a message of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/snapshot/world.hpp>

namespace bitflect::detail {

/// The message of a world with no entities. Its predicates see the whole world, and its own hooks do not run.
template <class World, class Steps = std::make_index_sequence<world_walk<World>::plan_type::steps.size>>
struct globals_codec;

template <class World, std::size_t... S>
struct globals_codec<World, std::index_sequence<S...>> {
  using walk = world_walk<World>;
  static constexpr bool is_extensible = plan<World, native>::is_extensible;

  template <std::size_t Step>
  static constexpr bool is_map_step =
      walk::list[Step].is_payload() && is_map_codec<typename walk::template step_at<Step>::payload>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<struct_codec<World, native>, Packed>;
  }

  static bool encode(auto& out, const World& world) {
    auto set = walk::flags_of(out, world);
    detail::for_each_map<World>([&]<class Map>(Map) {
      if constexpr (Map::info.has_flag()) set.lower_if(Map::info.flag, true);
    });
    const auto steps = [&]([[maybe_unused]] auto& body) { return (encode_step<S>(body, world, set) && ...); };
    if constexpr (is_extensible)
      return out.enter() && detail::encode_body<body_kind::may_nest>(out, steps);
    else
      return out.enter() && steps(out);
  }

  /// The world's maps must be empty.
  template <class In>
  static bool decode(In& in, World& world) {
    if constexpr (is_extensible) {
      bool ok = in.enter() && extensible_steps<walk>::decode(in, world);
      detail::for_each_map<World>(
          [&]<class Map>(Map) { ok = ok && expect_no_entities(in, Map::of(world).size(), Map::member::name); });
      return ok;
    } else {
      typename walk::flags set;
      return in.enter() && (decode_step<S>(in, world, set) && ...);
    }
  }

  /// Copies them with the local members, and leaves the maps alone.
  static bool copy([[maybe_unused]] auto& copier, World& to, const World& from) {
    walk::copy_local_members(to, from);
    return ((is_map_step<S> || copy_step<S>(copier, to, from)) && ...);
  }

 private:
  template <std::size_t Step, class Member = typename walk::template step_at<Step>>
  static bool encode_step([[maybe_unused]] auto& out, [[maybe_unused]] const World& world, [[maybe_unused]] auto& set) {
    if constexpr (!is_map_step<Step>)
      return Member::code::encode(out, typename Member::subject{}(world), set, Member::flag, Member::name);
    else
      return Member::info.has_flag() || Member::codec::count::encode(out, 0);
  }

  template <std::size_t Step, class Member = typename walk::template step_at<Step>>
  static bool decode_step(auto& in, [[maybe_unused]] World& world, auto& set) {
    if constexpr (!is_map_step<Step>) {
      return Member::code::decode(in, typename Member::subject{}(world), set, Member::flag, Member::name);
    } else {
      std::uint64_t count = 0;
      if constexpr (Member::info.has_flag())
        count = set[Member::flag];
      else if (!Member::codec::count::code::decode(in, count))
        return in.blame_member(Member::name);
      return expect_no_entities(in, count, Member::name);
    }
  }

  static bool expect_no_entities(auto& in, std::uint64_t count, const char* map) {
    return in.expect(count == 0, errc::invalid_value, "an entity is not in a slot") || in.blame_member(map);
  }

  template <std::size_t Step>
  static bool copy_step([[maybe_unused]] auto& copier, [[maybe_unused]] World& to, [[maybe_unused]] const World& from) {
    if constexpr (is_map_step<Step>)
      return true;
    else
      return walk::template assign_step<Step>(copier, to, from);
  }
};

template <class World>
struct globals_message : message_of<World, globals_codec<World>, native, message<World, native>::packed> {
  static constexpr bool tries_inline = false;
  static constexpr path reporting_path = path::compiled;
};

}  // namespace bitflect::detail
