// An integer or enum between two bounds, as its distance from the lower one.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/codec/clamping.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/enum.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

template <class T>
constexpr bool can_hold(whole_number lo, whole_number hi) {
  constexpr bool is_signed = has_sign<T>;
  constexpr std::uint64_t largest = detail::low_bits(value_bits<T> - (is_signed ? 1 : 0));
  return whole_number{is_signed ? ~largest : 0, is_signed} <= lo && lo <= hi && hi <= whole_number{largest, false};
}

template <class T, widened<T> Lo, widened<T> Hi, bool Clamps>
struct integer_bounds {
  template <class Out>
  BITFLECT_DETAIL_INLINE static widened<T> to_send(const T& value) noexcept {
    return Clamps && !only_checks<Out> ? detail::lesser(detail::greater(detail::widen(value), Lo), Hi)
                                       : detail::widen(value);
  }

  template <class Cursor>
  BITFLECT_DETAIL_INLINE static bool same(Cursor& /*cursor*/, const T& a, const T& b) noexcept {
    if constexpr (Clamps && compares_with_default<Cursor>)
      return detail::either(detail::widen(a) == detail::widen(b), to_send<Cursor>(a) == detail::widen(b));
    else
      return to_send<Cursor>(a) == to_send<Cursor>(b);
  }

  BITFLECT_DETAIL_INLINE static bool expect_inside(auto& cursor, widened<T> number) {
    constexpr auto origin = static_cast<std::uint64_t>(Lo);
    const bool inside = static_cast<std::uint64_t>(number) - origin <= static_cast<std::uint64_t>(Hi) - origin;
    return cursor.expect(inside, errc::out_of_range, "{} is outside the range {} to {}", shown(number), shown(Lo),
                         shown(Hi));
  }

 private:
  BITFLECT_DETAIL_INLINE static auto shown(widened<T> number) noexcept {
    if constexpr (described_enum<T>) {
      const char* const name = enumerators<T>::name_of(number, nullptr);
      return name != nullptr ? argument(static_text{name}) : argument(number);
    } else {
      return number;
    }
  }
};

/// With `Narrow` false the number itself travels and is only checked: at its type's width, for a dialect that has no
/// bit fields, or in the `Width` that another option gives.
template <class T, widened<T> Lo, widened<T> Hi, bool Narrow, bool Clamps, unsigned Width = 0>
struct range_codec {
  using bounds = integer_bounds<T, Lo, Hi, Clamps>;
  static constexpr auto origin = static_cast<std::uint64_t>(Lo);
  static constexpr std::uint64_t span = static_cast<std::uint64_t>(Hi) - origin;
  static constexpr unsigned bits = Narrow ? bits_for(span) : (Width != 0 ? Width : 8 * sizeof(T));
  static constexpr bool is_signed = Width != 0 ? std::cmp_less(Lo, 0) : std::is_signed_v<widened<T>>;
  static constexpr auto largest = static_cast<std::uint64_t>(Hi);  // For a count.
  /// The range is the user's word on what an enum holds, but for where it is known to say too much.
  static constexpr bool checks_holdable = !holdable<T>::holds(Lo) || !holdable<T>::holds(Hi);

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::packed_field(bits, Packed);
    result.asks_for_bits = Width == 0 || Width % 8 != 0;
    result.exact = !Clamps;
    result.hints.encodes_zero = Clamps || (Lo <= 0 && 0 <= Hi);
    result.hints.decodes_zeros = Narrow && !checks_holdable;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "range", "lo", Lo, "hi", Hi, "bits", bits, "full_width", !Narrow);
    sink.notes("signed", is_signed, "clamp", Clamps);
    if constexpr (checks_holdable) holdable<T>::describe(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    const widened<T> number = bounds::template to_send<Out>(value);
    const std::uint64_t code =
        Narrow ? static_cast<std::uint64_t>(number) - origin : static_cast<std::uint64_t>(number) & low_bits(bits);
    return bounds::expect_inside(out, number) && (!checks_holdable || holdable<T>::expect(out, number)) &&
           out.template put<bits>(code);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<detail::field_bits(bits, In::packed)>(code)) return false;
    if constexpr (Narrow)
      code += origin;
    else if constexpr (is_signed)
      code = static_cast<std::uint64_t>(sign_extend(code, bits));
    if (!bounds::expect_inside(in, static_cast<widened<T>>(code))) return false;
    // A run's cursor goes on after a failed check, and an enum must not be given a value that it cannot hold.
    if constexpr (std::is_enum_v<T>) code = origin + lesser(code - origin, span);
    if constexpr (checks_holdable) return holdable<T>::store(in, value, code);
    detail::set_bits(value, code);
    return true;
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& cursor, const T& a, const T& b) noexcept {
    return bounds::same(cursor, a, b);
  }
};

/// Whether `width` bits hold the range, in two's complement if it starts below zero.
constexpr bool fits_width(range_option range, unsigned width) {
  const std::uint64_t largest = low_bits(width - (range.lo.negative ? 1 : 0));
  return width >= 1 && width <= 64 && whole_number{~largest, true} <= range.lo &&
         range.hi <= whole_number{largest, false};
}

/// `Options` has a `range`, and perhaps `bits`.
template <class T, class Dialect, class Options>
constexpr auto choose_range() {
  constexpr range_option range = option_or<Options>(range_option{});
  constexpr unsigned width = option_or<Options>(bits_option{}).count;
  using unused = without_option<without_option<without_option<Options, range_option>, bits_option>, clamp_option>;
  if constexpr (!can_hold<T>(range.lo, range.hi))
    return tag<refused_codec<problem::bad_range>>{};
  else if constexpr (has_option<Options, bits_option> && !fits_width(range, width))
    return tag<refused_codec<problem::range_wider_than_bits>>{};
  else if constexpr (!mp::mp_empty<unused>::value || has_twice<Options, range_option> ||
                     has_twice<Options, bits_option>)
    return tag<refused_codec<problem::option_fits_nothing>>{};
  else
    return tag<only_enumerators<
        T, range_codec<T, static_cast<widened<T>>(range.lo.bits), static_cast<widened<T>>(range.hi.bits),
                       width == 0 && format_of<Dialect>.alignment != alignment::bytes,
                       has_option<Options, clamp_option>, width>>>{};
}

template <class T, class Dialect, class Options>
using range_for = typename decltype(choose_range<T, Dialect, Options>())::type;

template <>
struct option_traits<range_option> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T>;

  template <class T, auto Range, class Dialect, class Others>
  using codec = range_for<T, Dialect, mp::mp_push_front<Others, constant<Range>>>;
};

}  // namespace bitflect::detail
