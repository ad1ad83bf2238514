// The options that choose how a value is encoded. The header of each codec says what its option fits.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/reflect/integer_sign.hpp>
#include <bitflect/reflect/options.hpp>
#include <bitflect/reflect/pack.hpp>

namespace bitflect {
namespace detail {

/// Such an option becomes a template argument, so all its members are public and none is a float.
struct value_option {
  constexpr void apply(member_rules& /*rules*/) const {}
};

/// A value option that says how wide a bit-field is.
struct width_option : value_option {
  constexpr void apply(member_rules& rules) const { rules.has_width = true; }
};

/// Any value of any integer or enum type.
struct whole_number {
  template <class T>
  static constexpr whole_number of(T value) {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>)
      return {static_cast<std::uint64_t>(detail::widen_constant(value)),
              std::cmp_less(detail::widen_constant(value), 0)};
    else
      return {0, false, false};
  }

  friend constexpr bool operator<=(whole_number a, whole_number b) {
    return a.is_whole && b.is_whole && (a.negative != b.negative ? a.negative : a.bits <= b.bits);
  }

  std::uint64_t bits;
  bool negative;
  bool is_whole = true;
};

struct max_size_option : value_option {
  std::uint64_t limit;
};

struct count_bits_option : value_option {
  unsigned count;
};

struct reserve_option : value_option {
  unsigned count;
};

struct range_option : width_option {
  whole_number lo, hi;
};

/// A double, as a template argument for compilers that take none.
struct real_number {
  static constexpr real_number of(double value) { return {std::bit_cast<std::uint64_t>(value)}; }
  [[nodiscard]] constexpr double value() const { return std::bit_cast<double>(bits); }
  std::uint64_t bits;
};

struct bits_option : width_option {
  unsigned count;
};

struct quantize_option : value_option {
  real_number lo, hi, step;
  unsigned bit_count;
  bool by_bits;
};

struct angle_option : value_option {
  unsigned count;
  bool in_degrees;
};

template <std::size_t Components>
struct direction_option : value_option {
  unsigned count;
};

struct varint_option : value_option {};
struct half_option : value_option {};
struct finite_option : value_option {};
struct clamp_option : value_option {};
struct utf8_option : value_option {};
struct as_flags_option : value_option {};

template <class Codec>
struct with_option : value_option {};

template <class... Types>
struct one_of_option : value_option {};

enum class aim : std::uint8_t { elements, keys, axis, count, selector };

template <aim Aim, class... Options>
struct aimed_option : value_option {
  static constexpr aim target = Aim;
  static constexpr bool needs_rows = Aim == aim::count || (gives_rows<Options> || ...);
  constexpr void apply(member_rules& rules) const {
    if (!(std::is_base_of_v<value_option, Options> && ...)) rules.has_misplaced = true;
  }
  pack<Options...> options;
  std::size_t index = 0;
};

}  // namespace detail

namespace option {

/// A string or container has at most `limit` elements, and its count takes the bits that `limit` needs.
inline constexpr auto max_size = [](std::uint64_t limit) { return detail::max_size_option{{}, limit}; };

/// A container's count takes `count` bits in every dialect, which also limits it.
inline constexpr auto count_bits = [](unsigned count) { return detail::count_bits_option{{}, count}; };

/// An integer or enum is from `lo` to `hi`, and takes the bits that their difference needs.
inline constexpr auto range = [](auto lo, auto hi) {
  return detail::range_option{{}, detail::whole_number::of(lo), detail::whole_number::of(hi)};
};

/// An integer or enum in `count` bits.
inline constexpr auto bits = [](unsigned count) { return detail::bits_option{{}, count}; };

/// An integer or enum in as many bytes as its value needs.
inline constexpr detail::varint_option varint;

/// A float or double in 16 bits.
inline constexpr detail::half_option half;

/// Infinity and NaN are errors, in the writer and in the reader.
inline constexpr detail::finite_option finite;

/// A float or double from `lo` to `hi`, to within half of `step`. The ends and zero are exact.
inline constexpr auto quantize = [](auto lo, auto hi, auto step) {
  using number = detail::real_number;
  return detail::quantize_option{{},
                                 number::of(static_cast<double>(lo)),
                                 number::of(static_cast<double>(hi)),
                                 number::of(static_cast<double>(step)),
                                 0,
                                 false};
};

/// The same, with the finest step that `count` bits give.
inline constexpr auto quantize_bits = [](auto lo, auto hi, unsigned count) {
  detail::quantize_option option = quantize(lo, hi, 0);
  option.bit_count = count;
  option.by_bits = true;
  return option;
};

/// With `range`, `bits`, `half` or a quantiser: a value beyond an end is sent as that end.
inline constexpr detail::clamp_option clamp;

/// An angle in radians, in `count` bits. It wraps, and arrives from 0 up to a whole turn.
inline constexpr auto angle = [](unsigned count) { return detail::angle_option{{}, count, false}; };

/// The same in degrees.
inline constexpr auto angle_degrees = [](unsigned count) { return detail::angle_option{{}, count, true}; };

/// Three components of unit length, as two of `count` bits each.
inline constexpr auto unit_vector = [](unsigned count) { return detail::direction_option<3>{{}, count}; };

/// Four components of unit length, as 2 bits and three of `count` bits each. It may arrive negated.
inline constexpr auto quaternion = [](unsigned count) { return detail::direction_option<4>{{}, count}; };

/// A string of `char` or `char8_t` must be well-formed UTF-8, in the writer and in the reader.
inline constexpr detail::utf8_option utf8;

/// A described enum holds any combination of its enumerators, as a `flag_set` does.
inline constexpr detail::as_flags_option as_flags;

/// The index of a variant, a `one_of` or a described enum, or a flag set, takes `count` bits, so that it can grow.
inline constexpr auto reserve_bits = [](unsigned count) { return detail::reserve_option{{}, count}; };

/// The value goes through `Codec`, a class with the members of a `bitflect::codec` or of a `bitflect::sent_as`.
template <class Codec>
inline constexpr detail::with_option<Codec> with;

/// A smart pointer to a base class holds one of `Types`, and arrives as that type.
template <class... Types>
inline constexpr detail::one_of_option<Types...> one_of;

/// Aims options past a container, at its elements or at a map's values.
inline constexpr auto each = []<class... Options>(Options... options) {
  return detail::aimed_option<detail::aim::elements, Options...>{{}, detail::make_pack(options...)};
};

/// Aims options at a map's keys.
inline constexpr auto keys = []<class... Options>(Options... options) {
  return detail::aimed_option<detail::aim::keys, Options...>{{}, detail::make_pack(options...)};
};

/// Aims options at one component of a vector, counted from 0.
inline constexpr auto axis = []<class... Options>(std::size_t index, Options... options) {
  return detail::aimed_option<detail::aim::axis, Options...>{{}, detail::make_pack(options...), index};
};

}  // namespace option
}  // namespace bitflect
