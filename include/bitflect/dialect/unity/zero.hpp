// Unity's two tests for zero, as predicates for `omit_if`.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/value/components.hpp>
#include <bitflect/core/bits.hpp>

namespace bitflect {
namespace detail {

struct unity_is_zero {
  static constexpr const char* schema_name = "is_zero";
  /// On the bits, so that a denormal is not zero even where the processor flushes it.
  template <real T>
  BITFLECT_DETAIL_INLINE bool operator()(const T& value) const noexcept {
    return (detail::bits_of(value) & low_bits(8 * sizeof(T) - 1)) == 0;
  }
};

struct unity_is_near_zero {
  static constexpr const char* schema_name = "is_near_zero";
  /// The bits of `1e-5f * 1e-5f`.
  static constexpr std::uint32_t threshold = 0x2edbe6fe;

  template <has_components T>
  BITFLECT_DETAIL_INLINE bool operator()(const T& vector) const noexcept {
    // A sum of squares is positive or NaN, so its bits order it, and NaN is not below the threshold.
    return detail::bits_of(sum_of_squares(vector, std::make_index_sequence<components<T>::size>{})) < threshold;
  }

  /// Each step is rounded to a float as C# rounds it, whatever the compiler would fuse or reorder.
  template <class T, std::size_t... I>
  BITFLECT_DETAIL_INLINE static float sum_of_squares(const T& vector, std::index_sequence<I...> /*axes*/) noexcept {
    float sum = 0;
    ((sum = rounded(sum + square(static_cast<float>(components<T>::template at<I>(vector))))), ...);
    return sum;
  }

  BITFLECT_DETAIL_INLINE static float square(float value) noexcept { return rounded(value * value); }
};

}  // namespace detail

namespace unity {

/// C#'s `value == 0` for a float or double: true for -0.0, false for NaN.
inline constexpr detail::unity_is_zero is_zero;

/// Unity's `vector == Vector3.zero`, also for two or four components: the length is below 1e-5. False for NaN.
inline constexpr detail::unity_is_near_zero is_near_zero;

}  // namespace unity
}  // namespace bitflect
