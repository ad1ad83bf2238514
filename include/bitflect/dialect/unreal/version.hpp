// The payload format of Unreal's classic replication, by the engine's network version.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/select.hpp>
#include <bitflect/codec/value/reserve.hpp>
#include <bitflect/dialect/unreal/engine_vectors.hpp>
#include <bitflect/dialect/unreal/fstring.hpp>
#include <bitflect/dialect/unreal/integers.hpp>
#include <bitflect/dialect/unreal/packed_vector.hpp>
#include <bitflect/dialect/unreal/reals.hpp>
#include <bitflect/reflect/macros.hpp>

namespace bitflect {
namespace unreal {

/// The dialect of an engine network version. That number is not in a message, so both ends must know it.
template <unsigned Number>
struct version {
  static constexpr detail::wire_format format = detail::unreal_format;
};

using ue4 = version<17>;
using ue5 = version<32>;

/// The member exists from this network version on. Before it, it has no flag, and the reader stores its default.
inline constexpr auto since = [](unsigned first) {
  return detail::number_option<detail::member_rules, &detail::member_rules::since>{first};
};

/// The member exists only before this network version.
inline constexpr auto until = [](unsigned end) {
  return detail::number_option<detail::member_rules, &detail::member_rules::until>{end};
};

/// An `FVector`. With no option it is a `plain_vector`.
struct vector {
  double x = 0;
  double y = 0;
  double z = 0;
  friend constexpr bool operator==(const vector&, const vector&) = default;
};

/// An `FRotator`, in degrees. With no option it is a `plain_vector`.
struct rotator {
  double pitch = 0;
  double yaw = 0;
  double roll = 0;
  friend constexpr bool operator==(const rotator&, const rotator&) = default;
};

BITFLECT_STRUCT(vector, x, y, z);
BITFLECT_STRUCT(rotator, pitch, yaw, roll);

}  // namespace unreal

namespace detail {

template <class Dialect, unsigned Number>
struct unreal_policy {
  /// Version 26 is a side branch of 21.
  static constexpr std::size_t version = Number == 26 ? 21 : Number;

  template <class T, class Options>
  static constexpr auto choose() {
    using guid = std::conditional_t<(version < wide_packed_vectors), std::uint32_t, std::uint64_t>;
    if constexpr (engine_text<T>)
      return tag<text_for<T, fstring_text, Options>>{};
    else if constexpr (engine_string<T>)
      return tag<reject_unused_options<without_option<Options, max_size_option>,
                                       engine_string_codec<T, size_limit<Options>>>>{};
    else if constexpr (!mp::mp_empty<Options>::value && has_engine_numbers<T>)
      return tag<converted_for<T, as_engine_numbers<T>, Dialect, Options>>{};
    else if constexpr (std::is_same_v<T, unreal::net_guid>)
      return tag<reject_unused_options<Options, net_guid_codec<guid>>>{};
    else if constexpr (std::is_same_v<T, unreal::net_token>)
      return tag<reject_unused_options<Options, net_token_codec>>{};
    else if constexpr (mp::mp_empty<Options>::value &&
                       (std::is_same_v<T, unreal::vector> || std::is_same_v<T, unreal::rotator>))
      return choose_struct<T, Dialect, mp::mp_list<constant<unreal::plain_vector>>>();
  }
};

template <unsigned Number>
struct policy<unreal::version<Number>> : unreal_policy<unreal::version<Number>, Number> {};

}  // namespace detail
}  // namespace bitflect
