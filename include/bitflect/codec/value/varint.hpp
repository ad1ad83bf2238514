// Integers in groups of seven bits, lowest first.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/enum.hpp>
#include <bitflect/codec/value/number.hpp>

namespace bitflect::detail {

/// An integer with its sign folded into the lowest bit, so that small negative numbers are short too.
template <class T>
BITFLECT_DETAIL_INLINE std::uint64_t folded(const T& value) noexcept {
  if constexpr (has_sign<T>)
    return detail::zigzag(detail::widen(value));
  else
    return detail::bits_of(value);
}

template <class T>
BITFLECT_DETAIL_INLINE bool store_folded(auto& in, T& value, std::uint64_t code) {
  return holdable<T>::store(in, value, has_sign<T> ? static_cast<std::uint64_t>(unzigzag(code)) : code);
}

template <class In>
concept may_be_long = detail::accepts_long_varints(In::dialect::format);

/// The top bit of each byte, or with `MarksLow` the lowest, says that another follows. Only the shortest encoding is
/// accepted, unless the dialect `accepts_long_varints`.
template <class T, bool MarksLow = false>
struct varint_codec : bitwise {
  static constexpr std::uint64_t marker = MarksLow ? 1 : 0x80;
  static constexpr unsigned group_shift = MarksLow ? 1 : 0;
  static constexpr unsigned value_bits = detail::value_bits<T>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return holdable<T>::limit(shape::varying(8, varint_bits(low_bits(value_bits))));
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "varint", "bits", value_bits, "signed", has_sign<T>, "marks_low", MarksLow);
    holdable<T>::describe(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    if (!holdable<T>::expect(out, detail::widen(value))) return false;
    std::uint64_t rest = detail::folded(value);
    for (; rest > 0x7f; rest >>= 7U) [[unlikely]]
      if (!out.template put<8>((rest & 0x7fU) << group_shift | marker)) return false;
    return out.template put<8>(rest << group_shift);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    const std::uint64_t start = in.position();
    std::uint64_t byte = 0;
    if (!in.template take<8>(byte)) return false;
    std::uint64_t code = byte >> group_shift & 0x7fU;
    if ((byte & marker) == 0) [[likely]]
      return detail::store_folded(in, value, code);
    for (unsigned shift = 7;; shift += 7) {
      if (!in.template take<8>(byte)) return false;
      in.point_at(start);
      const std::uint64_t group = byte >> group_shift & 0x7fU;
      const bool more = (byte & marker) != 0;
      if (shift + 7 >= value_bits && (more || group > low_bits(value_bits - shift)))
        return in.fail(errc::out_of_range, "the varint does not fit in {} bits", value_bits);
      code |= group << shift;
      if (more) continue;
      return in.expect(group != 0 || may_be_long<In>, errc::not_canonical,
                       "the varint is longer than it needs to be") &&
             detail::store_folded(in, value, code);
    }
  }
};

/// The varint of the unsigned number that a cast to `Bits` gives.
template <class T, class Bits = unsigned_of<sizeof(T)>, bool MarksLow = false>
struct plain_varint_codec : bitwise {
  using unsigned_codec = varint_codec<Bits, MarksLow>;
  static constexpr bool is_widened = sizeof(Bits) > sizeof(T);
  static constexpr auto most = static_cast<std::int64_t>(detail::low_bits(value_bits<T> - 1));
  static_assert(has_sign<T> || !is_widened);

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return holdable<T>::limit(shape_of<unsigned_codec, Packed, Seen>);
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "varint", "bits", value_bits<Bits>, "signed", has_sign<T>, "twos_complement", has_sign<T>,
               "marks_low", MarksLow);
    if constexpr (is_widened) sink.notes("least", ~most, "most", most);
    holdable<T>::describe(sink);
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& value) {
    return holdable<T>::expect(out, detail::widen(value)) &&
           unsigned_codec::encode(out, static_cast<Bits>(detail::widen(value)));
  }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, T& value) {
    Bits code = 0;
    if (!unsigned_codec::decode(in, code)) return false;
    const std::int64_t number = detail::sign_extend(code, value_bits<Bits>);
    return in.expect(!is_widened || (~most <= number && number <= most), errc::out_of_range,
                     "{} is outside the range {} to {}", number, ~most, most) &&
           holdable<T>::store(in, value, code);
  }
};

/// An integer through `Code`, an object with `encode(out, number)` and `decode(in, number)` that takes from `Least` to
/// `Most` bits. The sign is folded as in a varint.
template <class T, auto Code, std::uint64_t Least, std::uint64_t Most>
struct short_integer_codec : bitwise {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::varying(Least, Most);
    result.asks_for_bits = requires { Code.asks_for_bits; };
    return holdable<T>::limit(result);
  }

  static constexpr void describe(auto& sink) {
    Code.describe(sink);
    sink.facts("signed", has_sign<T>);
    holdable<T>::describe(sink);
  }

  static bool encode(auto& out, const T& value) {
    return holdable<T>::expect(out, detail::widen(value)) && Code.encode(out, detail::folded(value));
  }

  static bool decode(auto& in, T& value) {
    const std::uint64_t start = in.position();
    std::uint64_t number = 0;
    if (!Code.decode(in, number)) return false;
    in.point_at(start);
    return detail::store_folded(in, value, number);
  }
};

template <>
struct option_traits<varint_option> {
  template <class T>
  static constexpr bool fits = integer_or_enum<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, only_enumerators<T, varint_codec<T>>>;
};

}  // namespace bitflect::detail
