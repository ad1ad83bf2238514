// Tests on a float's bits, which still work where -ffast-math has assumed NaN and infinity away.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <bitflect/core/bits.hpp>

#if !BITFLECT_DETAIL_SSE2
#include <cmath>  // It is slow to compile.
#endif

namespace bitflect::detail {

template <class T>
concept real = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <real T>
struct float_format {
  using word = unsigned_of<sizeof(T)>;
  static constexpr unsigned fraction_bits = sizeof(T) == 4 ? 23 : 52;
  static constexpr unsigned sign_shift = 8 * sizeof(T) - 1;
  static constexpr int bias = sizeof(T) == 4 ? 127 : 1023;
  static constexpr std::uint64_t magnitude_mask = low_bits(sign_shift);
  static constexpr std::uint64_t infinity = magnitude_mask & ~low_bits(fraction_bits);

  /// Floats are in the order of these numbers, with NaNs beyond the infinities. Applied twice it gives the bits back.
  BITFLECT_DETAIL_INLINE static constexpr word rank(word bits) noexcept {
    return bits ^ (detail::narrow<word>(0 - (bits >> sign_shift)) >> 1U);
  }

  /// The distance from `magnitude` down to the next value of the type.
  static constexpr double gap_below(T magnitude) {
    return static_cast<double>(magnitude - std::bit_cast<T>(std::bit_cast<word>(magnitude) - 1));
  }
};

/// The optimiser must not learn that the bits are a float's, or it may fold the test as it would on the float.
template <real T>
BITFLECT_DETAIL_INLINE std::uint64_t magnitude_bits(const T& value) noexcept {
  return detail::opaque(detail::narrow<unsigned_of<sizeof(T)>>(detail::bits_of(value))) &
         float_format<T>::magnitude_mask;
}

template <real T>
BITFLECT_DETAIL_INLINE bool is_finite(const T& value) noexcept {
  return detail::magnitude_bits(value) < float_format<T>::infinity;
}

template <real T>
BITFLECT_DETAIL_INLINE bool is_nan(const T& value) noexcept {
  return detail::magnitude_bits(value) > float_format<T>::infinity;
}

// Each operation of a lossy encoding is rounded on its own, so that its code is the same in every build.

BITFLECT_DETAIL_INLINE double sum(double a, double b) noexcept { return rounded(a + b); }
BITFLECT_DETAIL_INLINE double product(double a, double b) noexcept { return rounded(a * b); }

/// -ffast-math would turn several divisions by one number into multiplications by its reciprocal.
inline double quotient(double a, double b) noexcept {
  const volatile double divisor = b;
  return rounded(a / divisor);
}

/// NaN for a negative number.
#if BITFLECT_DETAIL_SSE2
BITFLECT_DETAIL_INLINE double square_root(double value) noexcept {
  const __m128d lanes = _mm_set_sd(rounded(value));
  return rounded(_mm_cvtsd_f64(_mm_sqrt_sd(lanes, lanes)));
}
#else
inline double square_root(double value) noexcept { return rounded(std::sqrt(rounded(value))); }
#endif

/// `value + offset` to the nearest whole number, halves upward. That sum must be above -0.5 and below 2^52.
BITFLECT_DETAIL_INLINE std::uint64_t round_with_offset(double value, double offset) noexcept {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(sum(value, offset + 0.5)));
}

}  // namespace bitflect::detail
