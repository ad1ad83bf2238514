// The arithmetic of angles, unit vectors and quaternions.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/float_bits.hpp>

namespace bitflect::detail {

inline constexpr double radians_a_turn = 6.283185307179586;

/// The exact remainder of `angle / turn`.
BITFLECT_EXPORT double within_a_turn(double angle, double turn) noexcept;

/// The nearest of 2^bits points around the circle, for a finite angle.
BITFLECT_DETAIL_INLINE std::uint64_t angle_code(double angle, double turn, double codes_a_unit,
                                                unsigned bits) noexcept {
  if (magnitude_bits(angle) > std::bit_cast<std::uint64_t>(1024.0)) [[unlikely]]
    angle = within_a_turn(angle, turn);
  // The offset is whole turns, which make the sum positive.
  return round_with_offset(product(angle, codes_a_unit), static_cast<double>(std::uint64_t{256} << bits)) &
         low_bits(bits);
}

// Unit vectors and quaternions give each component an odd number of codes, so that zero is one of them; the code of all
// ones is unused. A decoded value encodes to the code that it came from, which is what lets a delta compare by code. A
// value that is not of unit length within 1% gets `no_code`, and a code that stands for no such value gives false.

inline constexpr std::uint64_t no_code = unbounded;

template <std::size_t N>
BITFLECT_DETAIL_INLINE double squared_length(const std::array<double, N>& value) noexcept {
  double rest = detail::product(value[2], value[2]);
  if constexpr (N == 4) rest = detail::sum(rest, detail::product(value[3], value[3]));
  return detail::sum(detail::sum(detail::product(value[0], value[0]), detail::product(value[1], value[1])), rest);
}

/// By the bits, which put NaN outside.
BITFLECT_DETAIL_INLINE bool is_near_one(double squared) noexcept {
  constexpr auto least = std::bit_cast<std::uint64_t>(0.98);
  return opaque(bits_of(squared)) - least <= std::bit_cast<std::uint64_t>(1.0201) - least;
}

/// Two components of `bits` bits: the point of the octahedron that the direction hits, with the lower half folded out.
BITFLECT_EXPORT std::uint64_t unit_vector_code(const std::array<double, 3>& vector, unsigned bits) noexcept;
BITFLECT_EXPORT bool unit_vector_of(std::uint64_t code, unsigned bits, std::array<double, 3>& vector) noexcept;

/// Normalises a quaternion, and negates it if its last component is negative. False unless it was of unit length.
BITFLECT_EXPORT bool make_w_positive(std::array<double, 4>& rotation) noexcept;

/// Sets the last component from the other three, which are normalised if they are too long. False unless finite.
BITFLECT_EXPORT bool work_out_w(std::array<double, 4>& rotation) noexcept;

}  // namespace bitflect::detail
