// The values that an unscoped enum without a fixed type can hold: those of the bits that its enumerators need.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <boost/describe/enumerators.hpp>

#include <bitflect/core/bits.hpp>
#include <bitflect/reflect/integer_sign.hpp>

namespace bitflect::detail {

// A magnitude is the number of bits that a value needs beside its sign.

inline constexpr int unknown_magnitude = -1;

template <class E>
inline constexpr int type_magnitude = 8 * static_cast<int>(sizeof(E)) - int{std::is_signed_v<underlying<E>>};

template <class E>
inline constexpr int full_magnitude = 8 * static_cast<int>(sizeof(E)) - int{has_sign<E>};

#if defined(__GNUC__) || defined(__clang__)

/// g++ calls a conversion narrowing only if it could change one of the enum's values. clang goes by the underlying
/// type.
template <class E, class Number>
concept converts_whole = requires(E value) { Number{value}; };

/// The least and the greatest magnitude that those conversions allow.
template <class E, class Number, class... Wider>
constexpr std::pair<int, int> magnitude_bounds(int least = 0) {
  constexpr int most = std::is_same_v<Number, bool> ? 1 : full_magnitude<Number>;
  if constexpr (converts_whole<E, Number>)
    return {least, most};
  else if constexpr (has_sign<E> && !has_sign<Number>)
    return magnitude_bounds<E, Wider...>(least);
  else
    return magnitude_bounds<E, Wider...>(most + 1);
}

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif

struct printed_values {
  const char* text;
  std::size_t end;  ///< Of the last value, before the two closing brackets.
};

template <auto... Values>
constexpr printed_values print_values() {
  return {__PRETTY_FUNCTION__, sizeof(__PRETTY_FUNCTION__) - 3};
}

/// With `Negative`, each number stands for its complement.
template <class E, bool Negative, std::uint64_t... Numbers>
inline constexpr printed_values printed =
    print_values<__builtin_bit_cast(E, static_cast<underlying<E>>(Negative ? ~Numbers : Numbers))...>();

#if defined(__clang__)
#pragma clang diagnostic pop
#endif

/// The magnitude of the last of `Numbers` that is an enumerator. The compiler prints any other as a cast, "(E)12".
template <class E, bool Negative, std::uint64_t... Numbers>
constexpr int last_named(std::integer_sequence<std::uint64_t, Numbers...> /*ascending*/) {
  const auto digits_of = [](std::uint64_t number) {
    std::size_t digits = Negative ? 2 : 1;
    for (number += Negative ? 1 : 0; number >= 10; number /= 10) ++digits;
    return digits;
  };
  constexpr std::uint64_t unnamed = detail::low_bits(type_magnitude<E>) - 4;
  constexpr std::size_t entry = printed<E, Negative, unnamed, unnamed>.end - printed<E, Negative, unnamed>.end;
  const std::size_t cast = entry - digits_of(unnamed);
  constexpr std::uint64_t numbers[]{Numbers...};  // NOLINT(modernize-avoid-c-arrays): quicker to evaluate
  auto [text, end] = printed<E, Negative, Numbers...>;
  for (std::size_t i = sizeof...(Numbers); i-- > 0; end -= cast) {
    end -= digits_of(numbers[i]);
    if (text[end - 1] != ')' || text[end] == ':') return static_cast<int>(detail::bits_for(numbers[i]));
  }
  return unknown_magnitude;
}

/// The large numbers that people give to enumerators, in order of magnitude: masks, and round numbers.
template <int Most>
struct likely_numbers {
  static constexpr auto list = [] {
    std::pair<std::array<std::uint64_t, 3400>, std::size_t> found{};
    std::uint64_t round = 42;
    std::uint64_t unit = 100;
    for (unsigned width = 13; width <= Most; ++width) {
      for (unsigned low = 0; low < width; ++low) found.first[found.second++] = low_bits(width) ^ low_bits(low);
      found.first[found.second++] = low_bits(width - 1) + 2;
      for (; width <= 32 && bits_for(round * unit) == width; round == 99 ? (round = 10, unit *= 10) : ++round) {
        found.first[found.second++] = round * unit - 1;
        found.first[found.second++] = round * unit;
      }
    }
    return found;
  }();

  template <std::size_t... I>
  static auto sequence(std::index_sequence<I...>) -> std::integer_sequence<std::uint64_t, 0, list.first[I]...>;
  using type = decltype(sequence(std::make_index_sequence<list.second>{}));
};

/// No compiler lists an enum's enumerators, so this asks for each small number and for the likely large ones.
template <class E, bool Negative, int Most>
constexpr int largest_named() {
  constexpr int large = detail::last_named<E, Negative>(typename likely_numbers<(Most > 15 ? Most : 0)>::type{});
  if constexpr (large > 0)
    return large;
  else
    return detail::last_named<E, Negative>(std::make_integer_sequence<std::uint64_t, 1U << (Most > 15 ? 12 : Most)>{});
}

template <class E>
constexpr int find_magnitude() {
#if defined(__clang__)
  constexpr std::pair<int, int> bounds{sizeof(E) == 8 ? 32 : 0, type_magnitude<E>};
#else
  constexpr std::pair<int, int> bounds =
      magnitude_bounds<E, bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                       std::int64_t, std::uint64_t>();
#endif
  if constexpr (bounds.first == bounds.second || bounds.second == 1) {
    return bounds.second;
  } else {
    int found = largest_named<E, false, bounds.second>();
    if constexpr (has_sign<E>) found = detail::greater(found, largest_named<E, true, bounds.second>());
    return found < bounds.first ? unknown_magnitude : detail::greater(found, has_sign<E> ? 0 : 1);
  }
}

#else

template <class E>
constexpr int find_magnitude() {
  return unknown_magnitude;
}

#endif

#if defined(_MSC_VER)
/// MSVC cannot search for the enumerators, so there an enum needs a description or a `range`.
template <class E>
constexpr bool has_negative_enumerator() {
  if constexpr (boost::describe::has_describe_enumerators<E>::value) {
    return []<template <class...> class List, class... D>(List<D...>) {
      return ((static_cast<long long>(D::value) < 0) || ...);
    }(boost::describe::describe_enumerators<E>{});
  } else {
#if defined(__clang__)
    return std::is_signed_v<underlying<E>> && largest_named<E, true, type_magnitude<E>>() != unknown_magnitude;
#else
    return false;
#endif
  }
}
#endif

}  // namespace bitflect::detail
