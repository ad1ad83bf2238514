// A number's form on the wire: as another integer type, as fixed point, or as a varint without zigzag.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/select.hpp>

namespace bitflect {
namespace detail {

struct as_option : width_option {
  unsigned bits;
  bool is_signed;
};

struct scale_option : value_option {
  real_number factor;
};

struct plain_varint_option : value_option {};

/// The numbers that `bits` bits hold.
constexpr range_option range_of_width(unsigned bits, bool is_signed) {
  const std::uint64_t largest = low_bits(bits - (is_signed ? 1 : 0));
  return {{}, {is_signed ? ~largest : 0, is_signed}, {largest, false}};
}

/// `as` is a range and a width. The range is the user's, or else all that both the member and the wire can hold.
template <class T, as_option As, class Dialect, class Others>
constexpr auto choose_as() {
  constexpr unsigned bits = option_or<Others>(bits_option{{}, As.bits}).count;
  constexpr range_option wire = range_of_width(greater(bits, 1U), As.is_signed);
  constexpr range_option own = detail::range_of_width(value_bits<T>, has_sign<T>);
  constexpr range_option range =
      option_or<Others>(range_option{{}, wire.lo <= own.lo ? own.lo : wire.lo, wire.hi <= own.hi ? wire.hi : own.hi});
  using rest = mp::mp_push_back<without_option<without_option<Others, range_option>, bits_option>,
                                constant<bits_option{{}, bits}>, constant<range>>;
  return tag<codec_or_error<(wire.lo <= range.lo && range.hi <= wire.hi), problem::range_wider_than_bits,
                            range_for<T, Dialect, rest>>>{};
}

template <>
struct option_traits<as_option> {
  static constexpr bool wraps = true;  // It must be chosen before `range` and `bits`, which it takes.

  template <class T>
  static constexpr bool fits = integer_or_enum<T>;

  template <class T, as_option As, class Dialect, class Others>
  using codec = typename decltype(choose_as<T, As, Dialect, Others>())::type;
};

/// The whole number nearest to `value` times `factor`, with halves away from zero. The compiled codec and the schema's
/// both use this and `scaled_value`.
BITFLECT_DETAIL_INLINE bool scaled_code(auto& out, double value, double factor, std::int64_t& code) {
  double scaled = product(value, factor);
  if (magnitude_bits(scaled) > bits_of(0x1p62)) [[unlikely]] {
    if (!out.expect(!is_nan(value), errc::invalid_value, "NaN cannot be scaled")) return false;
    scaled = scaled < 0 ? -0x1p62 : 0x1p62;
  }
  // The largest double below a half, so that no sum rounds up to the next whole number.
  constexpr double nearly_half = 0x1.fffffffffffffp-2;
  const std::uint64_t sign = bits_of(scaled) & ~float_format<double>::magnitude_mask;
  code = static_cast<std::int64_t>(sum(scaled, std::bit_cast<double>(bits_of(nearly_half) | sign)));
  return true;
}

BITFLECT_DETAIL_INLINE double scaled_value(std::int64_t code, double factor) noexcept {
  // Multiplying by the inverse is exact for a power of two, and quicker.
  const bool is_power_of_two = (bits_of(factor) & low_bits(52)) == 0;
  return rounded(is_power_of_two ? static_cast<double>(code) * (1 / factor)
                                 : static_cast<double>(code) / rounded(factor));
}

/// `Inner` is a codec of `std::int64_t`.
template <class T, real_number Factor, class Inner>
struct scaled_codec {
  static constexpr double factor = Factor.value();

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    const shape code = shape_of<Inner, Packed, Seen>;
    shape result = shape::lossy(code.min_bits, code.max_bits, code.asks_for_bits);
    result.misuse = code.misuse;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "scaled", "scale", factor);
    sink.notes("single", sizeof(T) == 4);
    sink.template part<Inner>("value");
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& value) {
    std::int64_t code = 0;
    return detail::scaled_code(out, value, factor, code) && Inner::encode(out, code);
  }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, T& value) {
    std::int64_t code = 0;
    if (!Inner::decode(in, code)) return false;
    value = narrow<T>(scaled_value(code, factor));
    return true;
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    word_writer unchecked;
    std::int64_t first = 0;
    std::int64_t second = 0;
    return detail::bits_of(a) == detail::bits_of(b) ||
           (!detail::is_nan(a) && !detail::is_nan(b) && detail::scaled_code(unchecked, a, factor, first) &&
            detail::scaled_code(unchecked, b, factor, second) && Inner::same(cursor, first, second));
  }
};

template <>
struct option_traits<scale_option> {
  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, scale_option Scale, class Dialect, class Others>
  using codec =
      codec_or_error<(Scale.factor.value() >= 0x1p-60 && Scale.factor.value() <= 0x1p60 &&
                      !mp::mp_empty<Others>::value),
                     problem::bad_scale, scaled_codec<T, Scale.factor, codec_for<std::int64_t, Dialect, Others>>>;
};

template <>
struct option_traits<plain_varint_option> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T> && !std::is_same_v<underlying<T>, bool>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, only_enumerators<T, plain_varint_codec<T>>>;
};

}  // namespace detail

namespace option {

/// An integer or enum travels as an `Integer`. A value that either type cannot hold is an error.
template <detail::integer Integer>
inline constexpr detail::as_option as{{}, 8 * sizeof(Integer), std::is_signed_v<Integer>};

/// A float travels as the nearest whole number to `factor` times its value. Other options give that number its form.
inline constexpr auto scale = [](auto factor) {
  return detail::scale_option{{}, detail::real_number::of(static_cast<double>(factor))};
};

/// A varint without zigzag: a negative number travels as its two's complement.
inline constexpr detail::plain_varint_option plain_varint;

}  // namespace option
}  // namespace bitflect
