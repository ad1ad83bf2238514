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
  constexpr std::uint64_t largest = low_bits(value_bits<T> - (is_signed ? 1 : 0));
  return whole_number{is_signed ? ~largest : 0, is_signed} <= lo && lo <= hi && hi <= whole_number{largest, false};
}

template <class T, widened<T> Lo, widened<T> Hi, bool Clamps>
struct integer_bounds {
  template <class Out>
  BITFLECT_DETAIL_INLINE static widened<T> to_send(const T& value) noexcept {
    return Clamps && !only_checks<Out> ? lesser(greater(widen(value), Lo), Hi) : widen(value);
  }

  template <class Cursor>
  BITFLECT_DETAIL_INLINE static bool same(Cursor& /*cursor*/, const T& a, const T& b) noexcept {
    if constexpr (Clamps && compares_with_default<Cursor>)
      return either(widen(a) == widen(b), to_send<Cursor>(a) == widen(b));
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

/// With `Narrow` false the value keeps its full width and is only checked, for a dialect that has no bit fields.
template <class T, widened<T> Lo, widened<T> Hi, bool Narrow, bool Clamps>
struct range_codec {
  using bounds = integer_bounds<T, Lo, Hi, Clamps>;
  static constexpr auto origin = static_cast<std::uint64_t>(Lo);
  static constexpr std::uint64_t span = static_cast<std::uint64_t>(Hi) - origin;
  static constexpr unsigned bits = Narrow ? bits_for(span) : 8 * sizeof(T);
  /// The range is the user's word on what an enum holds, but for where it is known to say too much.
  static constexpr bool checks_holdable = !holdable<T>::holds(Lo) || !holdable<T>::holds(Hi);

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::packed_field(bits, Packed);
    result.exact = !Clamps;
    result.hints.encodes_zero = Clamps || (Lo <= 0 && 0 <= Hi);
    result.hints.decodes_zeros = Narrow && !checks_holdable;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "range", "lo", Lo, "hi", Hi, "bits", bits, "full_width", !Narrow);
    sink.notes("signed", std::is_signed_v<widened<T>>, "clamp", Clamps);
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
    if (!in.template take<field_bits(bits, In::packed)>(code)) return false;
    if constexpr (Narrow)
      code += origin;
    else if constexpr (std::is_signed_v<widened<T>>)
      code = static_cast<std::uint64_t>(sign_extend(code, bits));
    if (!bounds::expect_inside(in, static_cast<widened<T>>(code))) return false;
    // A run's cursor goes on after a failed check, and an enum must not be given a value that it cannot hold.
    if constexpr (std::is_enum_v<T>) code = origin + lesser(code - origin, span);
    if constexpr (checks_holdable) return holdable<T>::store(in, value, code);
    set_bits(value, code);
    return true;
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& cursor, const T& a, const T& b) noexcept {
    return bounds::same(cursor, a, b);
  }
};

template <>
struct option_traits<range_option> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T>;

  template <class T, range_option Range, class Dialect, class Others>
  using codec = codec_or_error<
      can_hold<T>(Range.lo, Range.hi), problem::bad_range,
      reject_unused_options<
          without_option<Others, clamp_option>,
          only_enumerators<
              T, range_codec<T, static_cast<widened<T>>(Range.lo.bits), static_cast<widened<T>>(Range.hi.bits),
                             format_of<Dialect>.aligns != alignment::bytes, has_option<Others, clamp_option>>>>>;
};

}  // namespace bitflect::detail
