// An integer or enum in a given number of bits: two's complement if it is signed.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/enum.hpp>
#include <bitflect/codec/value/range.hpp>

namespace bitflect::detail {

template <class T, unsigned Bits, bool Clamps>
struct fixed_width_codec {
  static constexpr bool is_signed = has_sign<T>;
  static constexpr auto hi = static_cast<widened<T>>(low_bits(is_signed ? Bits - 1 : Bits));
  using bounds = integer_bounds<T, is_signed ? ~hi : 0, hi, Clamps>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::packed_field(Bits, Packed);
    result.exact = !Clamps;
    result.hints.encodes_zero = result.hints.decodes_zeros = true;
    return holdable<T>::limit(result);
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "integer", "bits", Bits, "signed", is_signed);
    sink.notes("clamp", Clamps);
    holdable<T>::describe(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    const widened<T> number = bounds::template to_send<Out>(value);
    return bounds::expect_inside(out, number) && holdable<T>::expect(out, number) &&
           out.template put<Bits>(static_cast<std::uint64_t>(number) & low_bits(Bits));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<Bits>(code)) return false;
    return holdable<T>::store(in, value, is_signed ? static_cast<std::uint64_t>(sign_extend(code, Bits)) : code);
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& cursor, const T& a, const T& b) noexcept {
    return bounds::same(cursor, a, b);
  }
};

template <class T, unsigned Bits, class Dialect, class Others>
constexpr auto choose_fixed_width() {
  if constexpr (has_option<Others, range_option>)
    return tag<range_for<T, Dialect, mp::mp_push_back<Others, constant<bits_option{{}, Bits}>>>>{};
  else if constexpr (Bits < 1 || Bits > value_bits<T>)
    return tag<refused_codec<problem::bad_width>>{};
  else
    return tag<
        reject_unused_options<without_option<Others, clamp_option>,
                              only_enumerators<T, fixed_width_codec<T, Bits, has_option<Others, clamp_option>>>>>{};
}

template <>
struct option_traits<bits_option> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T>;

  template <class T, bits_option Option, class Dialect, class Others>
  using codec = typename decltype(choose_fixed_width<T, Option.count, Dialect, Others>())::type;
};

}  // namespace bitflect::detail
