// The check that refuses infinity and NaN.
#pragma once

#include <bitflect/codec/value/checked.hpp>
#include <bitflect/core/float_bits.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

struct finite_check {
  static constexpr void describe(auto& sink) { sink.facts("kind", "finite"); }
  template <real T>
  BITFLECT_DETAIL_INLINE static bool expect(auto& cursor, const T& value) {
    return cursor.expect(detail::is_finite(value), errc::invalid_value, "{} is not finite", value);
  }
};

template <>
struct option_traits<finite_option> {
  static constexpr bool wraps = true;

  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = checked_codec<codec_for<T, Dialect, Others>, finite_check>;
};

}  // namespace bitflect::detail
