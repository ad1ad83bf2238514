// A float in the 16-bit format of IEEE 754.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/codec/clamping.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/core/float_bits.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

inline constexpr std::uint64_t half_infinity = 0x7c00;

/// The half nearest to a finite magnitude, ties to even; at least `half_infinity` if it is too large.
template <real T>
BITFLECT_DETAIL_INLINE std::uint64_t nearest_half(std::uint64_t magnitude) noexcept {
  using format = float_format<T>;
  const int exponent = static_cast<int>(magnitude >> format::fraction_bits) - format::bias + 14;
  const std::uint64_t significand =
      (magnitude & detail::low_bits(format::fraction_bits)) | std::uint64_t{1} << format::fraction_bits;
  // A result below the normal range loses one more bit for each step that it is below.
  const unsigned lost = format::fraction_bits - 10 + static_cast<unsigned>(lesser(greater(-exponent, 0), 13));
  const std::uint64_t nearest = (significand + low_bits(lost - 1) + (significand >> lost & 1U)) >> lost;
  return (static_cast<std::uint64_t>(greater(exponent, 0)) << 10U) + nearest;
}

template <real T>
BITFLECT_DETAIL_INLINE std::uint64_t widen_half(std::uint64_t code) noexcept {
  using format = float_format<T>;
  const std::uint64_t magnitude = code & 0x7fffU;
  const std::uint64_t moved = magnitude << (format::fraction_bits - 10);
  const std::uint64_t normal = moved + (std::uint64_t{format::bias - 15} << format::fraction_bits);
  const std::uint64_t tiny = detail::bits_of(static_cast<T>(static_cast<int>(magnitude)) * T{0x1p-24});
  const std::uint64_t finite = normal ^ ((normal ^ tiny) & opaque(0 - std::uint64_t{magnitude < 0x400}));
  return code >> 15U << format::sign_shift | (magnitude >= half_infinity ? moved | format::infinity : finite);
}

template <real T, bool Clamps>
struct half_codec : by_clamped_code<half_codec<T, Clamps>, Clamps> {
  using format = float_format<T>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::fixed(16);
    result.exact = false;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "half");
    sink.notes("single", sizeof(T) == 4, "clamp", Clamps);
  }

  static constexpr bool is_beyond_ends(T value) { return value <= -65520 || value >= 65520; }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    const std::uint64_t magnitude = detail::magnitude_bits(value);
    std::uint64_t code = nearest_half<T>(magnitude);
    if (magnitude >= format::infinity) [[unlikely]] {
      // A NaN keeps the top of its payload, and stays a NaN if that is empty.
      code = half_infinity | (magnitude >> (format::fraction_bits - 10) & 0x3ffU);
      if (magnitude > format::infinity && code == half_infinity) code |= 0x200U;
    } else {
      if (!out.expect((Clamps && !only_checks<Out>) || code < half_infinity, errc::out_of_range,
                      "{} is too large for a half float", value))
        return false;
      code = lesser(code, half_infinity - 1);
    }
    return out.template put<16>(code | detail::bits_of(value) >> format::sign_shift << 15U);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<16>(code)) return false;
    detail::set_bits(value, widen_half<T>(code));
    return true;
  }
};

template <>
struct option_traits<half_option> {
  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec =
      reject_unused_options<without_option<Others, clamp_option>, half_codec<T, has_option<Others, clamp_option>>>;
};

}  // namespace bitflect::detail
