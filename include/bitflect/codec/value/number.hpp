// Bools, integers, enums and floats at their full width.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/holdable.hpp>
#include <bitflect/core/float_bits.hpp>

namespace bitflect::detail {

template <class T>
concept integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

template <class T>
concept integer_or_enum = integer<T> || (std::is_enum_v<T> && sizeof(T) <= 8);

template <class T>
inline constexpr unsigned value_bits = std::is_same_v<underlying<T>, bool> ? 1 : 8 * sizeof(T);

/// An integer or enum as a 64-bit number of its own signedness.
template <integer_or_enum T>
BITFLECT_DETAIL_INLINE auto widen(const T& value) noexcept {
  if constexpr (has_sign<T>)
    return detail::sign_extend(detail::bits_of(value), 8 * sizeof(T));
  else
    return detail::bits_of(value);
}

/// At its full width a character is a code unit, whatever the sign of `char` and `wchar_t` is on this platform.
template <class T>
inline constexpr bool is_signed_number = has_sign<T> && !plain_character<T>;

/// 0 or 1 in `Bits` bits.
template <unsigned Bits>
struct bool_codec {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::fixed(field_bits(Bits, Packed));
    result.hints.decodes_zeros = true;
    return result;
  }

  static constexpr void describe(auto& sink) { sink.facts("kind", "bool", "bits", Bits); }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, bool value) {
    return out.template put<Bits>(value ? 1 : 0);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, bool& value) {
    std::uint64_t code = 0;
    if (!in.template take<detail::field_bits(Bits, In::packed)>(code)) return false;
    value = code != 0;
    return in.expect(code <= 1, errc::invalid_value, "{} is not a bool", code);
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& /*cursor*/, bool a, bool b) noexcept { return a == b; }
};

/// Two's complement or IEEE 754, little-endian.
template <class T>
struct number_codec : bitwise {
  static constexpr unsigned bits = 8 * sizeof(T);
  static constexpr bool is_bool_enum = std::is_same_v<underlying<T>, bool>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::fixed(bits);
    result.hints.copyable_as_bytes = (little_endian || sizeof(T) == 1) && !is_bool_enum;
    result.hints.decodes_zeros = true;
    return holdable<T>::limit(result);
  }

  static constexpr void describe(auto& sink) {
    if constexpr (real<T>)
      sink.facts("kind", "float", "bits", bits);
    else if constexpr (is_bool_enum)
      sink.facts("kind", "bool", "bits", bits);
    else
      sink.facts("kind", "integer", "bits", bits, "signed", is_signed_number<T>);
    holdable<T>::describe(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    if constexpr (holdable<T>::is_checked) {
      if (!holdable<T>::expect(out, detail::widen(value))) return false;
    }
    return out.template put<bits>(detail::bits_of(value));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<bits>(code)) return false;
    if constexpr (is_bool_enum) {
      detail::set_bits(value, code & 1U);
      return in.expect(code <= 1, errc::invalid_value, "{} is not a bool", code);
    } else {
      return holdable<T>::store(in, value, code);
    }
  }
};

/// In the platform's own format. The x87 one fills 10 bytes of its 12 or 16; the others are not sent.
struct long_double_codec {
  static constexpr std::size_t size = std::numeric_limits<long double>::digits == 64 ? 10 : sizeof(long double);
  using image = std::array<std::byte, size>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape::varying(8 * size, 8 * size);
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "opaque", "digits", std::numeric_limits<long double>::digits);
    sink.template opaque<long_double_codec, long double>(name_of_type<long double>());
  }

  static bool encode(auto& out, const long double& value) {
    image bytes;
    std::memcpy(bytes.data(), &value, size);
    if constexpr (!little_endian) std::reverse(bytes.begin(), bytes.end());
    return out.write_bytes(bytes.data(), size);
  }

  static bool decode(auto& in, long double& value) {
    image bytes;
    if (!in.read_bytes(bytes.data(), size)) return false;
    if constexpr (!little_endian) std::reverse(bytes.begin(), bytes.end());
    std::memcpy(&value, bytes.data(), size);
    return true;
  }

  static bool same(auto& /*cursor*/, const long double& a, const long double& b) noexcept {
    return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), size) == 0;
  }
};

}  // namespace bitflect::detail
