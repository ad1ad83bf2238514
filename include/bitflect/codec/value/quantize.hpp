// A float as the nearest point of a grid.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/codec/clamping.hpp>
#include <bitflect/codec/fast/quantized_block.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/core/grid.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

/// The ends are rounded to the member's type first, so that 0.1 and 0.1f mean the same for a float.
template <real T>
constexpr grid grid_for(const quantize_option& option) {
  constexpr double largest = sizeof(T) == 4 ? 0x1.fffffep127 : 0x1p1000;
  const bool is_range =
      option.lo.value() >= -largest && option.lo.value() < option.hi.value() && option.hi.value() <= largest;
  if (!is_range) return {};
  const double lo = static_cast<T>(option.lo.value());
  const double hi = static_cast<T>(option.hi.value());
  return option.by_bits ? grid::by_bits(lo, hi, option.bit_count) : grid::by_step(lo, hi, option.step.value());
}

template <real T, quantize_option Option, bool Clamps>
struct quantize_codec : by_clamped_code<quantize_codec<T, Option, Clamps>, Clamps> {
  static constexpr grid points = grid_for<T>(Option);
  static constexpr quantizer<T> scale{points};
  static constexpr unsigned bits = bits_for(points.last_code());
  static constexpr bool clamps = Clamps;

  /// For `elements`.
  using blocks = std::conditional_t<BITFLECT_DETAIL_SSE2 && sizeof(T) == 4, quantized_block<quantize_codec>, void>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::packed_field(bits, Packed);
    result.exact = false;
    result.hints.encodes_zero = Clamps || points.origin() == 0;
    result.hints.decodes_zeros = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "quantize", "lo", points.lo, "hi", points.hi, "steps_below", points.below, "steps_above",
               points.above);
    sink.notes("single", sizeof(T) == 4, "clamp", Clamps);
  }

  static constexpr bool is_beyond_ends(T value) {
    return value < static_cast<T>(points.lo) || value > static_cast<T>(points.hi);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    if constexpr (Clamps && !only_checks<Out>) {
      return out.expect(!detail::is_nan(value), errc::invalid_value, "NaN cannot be quantised") &&
             out.template put<bits>(scale.code_of(scale.clamped(value)));
    } else {
      const bool inside = scale.holds(value);
      if (!out.expect(inside, errc::out_of_range, "{} is outside the range {} to {}", value, static_cast<T>(points.lo),
                      static_cast<T>(points.hi)))
        return false;
      // A run's cursor may go on after a failed check, and an integer cannot be made of just any float.
      if constexpr (Out::is_in_run) {
        if (!out.is_strict)
          return out.template put<bits>(scale.code_of(detail::masked(value, opaque(0 - std::uint64_t{inside}))));
      }
      return out.template put<bits>(scale.code_of(value));
    }
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<detail::field_bits(bits, In::packed)>(code) ||
        !in.expect(code <= points.last_code(), errc::out_of_range, "code {} is beyond the last one, {}", code,
                   points.last_code()))
      return false;
    value = scale.value_of(code);
    return true;
  }
};

template <>
struct option_traits<quantize_option> {
  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, quantize_option Option, class Dialect, class Others>
  using codec = codec_or_error<grid_for<T>(Option).template suits<T>(), problem::bad_grid,
                               reject_unused_options<without_option<Others, clamp_option>,
                                                     quantize_codec<T, Option, has_option<Others, clamp_option>>>>;
};

}  // namespace bitflect::detail
