// Inside the engine: which members bitflect encodes, and which it hands to the engine's own code.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <bitflect/dialect/unreal/engine_types.hpp>
#include <bitflect/dialect/unreal/version.hpp>

namespace bitflect {
namespace detail {

enum class engine_call : std::uint8_t { net_serialize, shift, members };

template <engine_call Call>
struct engine_call_option : value_option {};

template <class T, class Archive, class Map>
concept has_net_serialize =
    requires(T& value, Archive& archive, Map* map, bool& success) { value.NetSerialize(archive, map, success); };

template <class T, class Archive>
concept has_shift = requires(T& value, Archive& archive) { archive << value; };

template <class T, engine_call Call>
struct handed_codec {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::lossy(0, unbounded, false);
    result.no_user_code = false;
    result.needs_error_state = true;
    result.writer_decides = true;
    return result;
  }

  /// The engine saves and loads with one function, which takes a mutable value.
  template <class Out>
  static bool encode([[maybe_unused]] Out& out, [[maybe_unused]] const T& value) {
    if constexpr (only_checks<Out>)
      return true;
    else
      return hand_over(out, const_cast<T&>(value));
  }

  static bool decode(auto& in, T& value) {
    in.point_at(in.position());
    return hand_over(in, value);
  }

  static bool same(auto& /*cursor*/, [[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
    if constexpr (requires { a == b; })
      return a == b;
    else
      return refuse<problem::needs_equality, T>();
  }

  static bool assign(auto& in, T& to, const T& from) { return detail::assign_opaque(in, to, from); }

 private:
  /// After a reported failure, such as a clamped vector, the stream is still in step. The walk goes on, as
  /// hand-written code does.
  static bool hand_over(auto& cursor, T& value) {
    auto& link = cursor.link();
    if constexpr (Call == engine_call::shift) {
      *link.archive << value;
    } else {
      bool success = true;
      // A virtual call on a base would come back to the derived class.
      if (!value.T::NetSerialize(*link.archive, link.map, success)) link.is_mapped = false;
      if (!success && link.first_failure.text == nullptr) link.first_failure = name_of_type<T>();
    }
    return cursor.expect_no_error();
  }
};

/// The dialect of `net_serialize`.
template <unsigned Number, class Archive, class Map>
struct in_engine : unreal::version<Number> {};

/// A type that the `via_` options reach through.
template <class T>
concept holds_values = optional_like<T> || engine_array<T> || fixed_array<T> || sequence<T> || associative<T>;

template <unsigned Number, class Archive, class Map>
struct policy<in_engine<Number, Archive, Map>> : unreal_policy<in_engine<Number, Archive, Map>, Number> {
  using self = in_engine<Number, Archive, Map>;

  template <class T, engine_call Call>
  using handed = codec_or_error<Call == engine_call::shift ? has_shift<T, Archive> : has_net_serialize<T, Archive, Map>,
                                problem::no_such_engine_call, handed_codec<T, Call>>;

  /// The order of the cases is the order of precedence.
  template <class T, class Options>
  static constexpr auto choose() {
    constexpr bool is_bare = mp::mp_empty<Options>::value;
    if constexpr (engine_reference<T> && has_shift<T, Archive>) {
      return tag<reject_unused_options<without_option<Options, engine_call_option<engine_call::shift>>,
                                       handed_codec<T, engine_call::shift>>>{};
    } else if constexpr (engine_array<T> &&
                         !(is_bare && (has_shift<T, Archive> || has_net_serialize<T, Archive, Map>))) {
      return tag<engine_array_for<T, self, Options>>{};
    } else if constexpr (!is_bare || std::is_arithmetic_v<T> || (holds_values<T> && !engine_array<T>)) {
      return policy::unreal_policy::template choose<T, Options>();
    } else if constexpr (has_net_serialize<T, Archive, Map>) {
      return tag<handed_codec<T, engine_call::net_serialize>>{};
    } else if constexpr (has_shift<T, Archive>) {
      return tag<handed_codec<T, engine_call::shift>>{};
    } else {
      return policy::unreal_policy::template choose<T, Options>();
    }
  }
};

/// Outside the engine there is one way to send a value, so the same annotation serves a program that has no engine.
template <engine_call Call>
struct option_traits<engine_call_option<Call>> {
  template <class T>
  static constexpr bool fits = !holds_values<T>;

  template <class T, class Dialect, class Others>
  static constexpr auto choose() {
    if constexpr (!requires { typename policy<Dialect>::self; })
      return tag<codec_for<T, Dialect, Others>>{};
    else if constexpr (Call == engine_call::members)
      return choose_by_kind<T, Dialect, Others>();
    else
      return tag<reject_unused_options<Others, typename policy<Dialect>::template handed<T, Call>>>{};
  }

  template <class T, auto Option, class Dialect, class Others>
  using codec = typename decltype(choose<T, Dialect, Others>())::type;
};

}  // namespace detail

namespace unreal {

/// In `net_serialize`: the value goes to its own `NetSerialize`.
inline constexpr detail::engine_call_option<detail::engine_call::net_serialize> via_net_serialize;
/// In `net_serialize`: the value goes to `Ar << value`.
inline constexpr detail::engine_call_option<detail::engine_call::shift> via_operator;
/// In `net_serialize`: bitflect walks the value's members, although the engine could encode it.
inline constexpr detail::engine_call_option<detail::engine_call::members> via_members;

}  // namespace unreal
}  // namespace bitflect
