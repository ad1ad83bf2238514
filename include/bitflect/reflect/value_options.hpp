// The options that choose how a value is encoded. The header of each codec says what its option fits.
#pragma once

#include <cstdint>
#include <type_traits>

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
    if constexpr (std::is_enum_v<T>)
      return of(static_cast<std::underlying_type_t<T>>(value));
    else if constexpr (std::is_signed_v<T> && std::is_integral_v<T>)
      return {static_cast<std::uint64_t>(+value), value < 0};
    else if constexpr (std::is_integral_v<T>)
      return {static_cast<std::uint64_t>(value), false};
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

struct range_option : width_option {
  whole_number lo, hi;
};

template <class Codec>
struct with_option : value_option {};

enum class aim : std::uint8_t { elements };

template <aim Aim, class Options>
struct aimed_option : value_option {
  static constexpr aim target = Aim;
  Options options;
};

}  // namespace detail

/// A string or container has at most `limit` elements, and its count takes the bits that `limit` needs.
inline constexpr auto max_size = [](std::uint64_t limit) { return detail::max_size_option{{}, limit}; };

/// An integer or enum is from `lo` to `hi`, and takes the bits that their difference needs.
inline constexpr auto range = [](auto lo, auto hi) {
  return detail::range_option{{}, detail::whole_number::of(lo), detail::whole_number::of(hi)};
};

/// The value goes through `Codec`, a class with the members of a `bitflect::codec`.
template <class Codec>
inline constexpr detail::with_option<Codec> with;

/// Aims options past a container, at its elements.
inline constexpr auto each = []<class... Options>(Options... options) {
  return detail::aimed_option<detail::aim::elements, detail::pack<Options...>>{{}, detail::make_pack(options...)};
};

}  // namespace bitflect
