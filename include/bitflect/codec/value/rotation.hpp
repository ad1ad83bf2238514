// Angles that wrap, unit vectors and quaternions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/components.hpp>
#include <bitflect/codec/value/finite.hpp>
#include <bitflect/core/quaternion.hpp>
#include <bitflect/core/rotation.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

template <real T, unsigned Bits, bool InDegrees>
struct angle_codec : by_code<angle_codec<T, Bits, InDegrees>> {
  static constexpr double turn = InDegrees ? 360 : radians_a_turn;
  static constexpr auto codes = static_cast<double>(std::uint64_t{1} << Bits);
  static constexpr double codes_a_unit = codes / turn;
  static constexpr double step = turn / codes;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::packed_field(Bits, Packed);
    result.exact = false;
    result.hints.encodes_zero = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "angle", "bits", Bits, "degrees", InDegrees);
    sink.notes("single", sizeof(T) == 4);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    const T harmless = detail::masked(value, 0 - std::uint64_t{detail::is_finite(value)});
    return finite_check::expect(out, value) &&
           out.template put<Bits>(detail::angle_code(harmless, turn, codes_a_unit, Bits));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<Bits>(code)) return false;
    value = static_cast<T>(product(static_cast<double>(static_cast<std::int64_t>(code)), step));
    return true;
  }
};

template <>
struct option_traits<angle_option> {
  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, angle_option Option, class Dialect, class Others>
  using codec = codec_or_error<Option.count >= 1 && Option.count <= (sizeof(T) == 4 ? 22 : 32), problem::bad_width,
                               reject_unused_options<Others, angle_codec<T, Option.count, Option.in_degrees>>>;
};

/// A unit vector if `T` has three components, and a quaternion if it has four.
template <class T, unsigned Bits>
struct direction_codec : whole_vector<T> {
  using parts = components<T>;
  using scalar = typename parts::scalar;
  using numbers = typename whole_vector<T>::numbers;
  using whole_vector<T>::load;
  using whole_vector<T>::store;
  static constexpr bool is_quaternion = parts::size == 4;
  static constexpr unsigned bits = is_quaternion ? 2 + 3 * Bits : 2 * Bits;
  static constexpr smallest_three three{Bits, sizeof(scalar) == 4};

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::packed_field(bits, Packed);
    result.exact = result.canonical = false;
    result.no_skipped_members = whole_vector<T>::is_whole;
    // The arithmetic costs more than a mispredicted branch, so it is not done for an absent value.
    result.hints.costly = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", is_quaternion ? "quaternion" : "unit_vector", "bits", Bits);
    whole_vector<T>::describe_components(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    const std::uint64_t code = code_of(value);
    return out.expect(code != no_code, errc::invalid_value, "it is not of unit length") && out.template put<bits>(code);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    std::uint64_t code = 0;
    if (!in.template take<bits>(code)) return false;
    numbers decoded;
    bool is_valid = false;
    if constexpr (is_quaternion)
      is_valid = three.value_of(code, decoded);
    else
      is_valid = detail::unit_vector_of(code, Bits, decoded);
    store(value, decoded);
    return in.expect(is_valid, errc::invalid_value, "code {} is not of unit length", code);
  }

  /// A value that has no code, such as a default of zeros, is the same as itself alone.
  BITFLECT_DETAIL_INLINE static bool same(auto& /*cursor*/, const T& a, const T& b) {
    if (same_bits(a, b)) return true;
    const std::uint64_t code = code_of(a);
    return code != no_code && code == code_of(b);
  }

  BITFLECT_DETAIL_INLINE static bool same_bits(const T& a, const T& b) {
    return same_bits(a, b, std::make_index_sequence<parts::size>{});
  }

  BITFLECT_DETAIL_INLINE static bool has_code(const T& value) {
    if constexpr (sizeof(scalar) == 4) {
      // Most are so near to 1 that floats can tell.
      const float length = [&]<std::size_t... I>(std::index_sequence<I...>) BITFLECT_DETAIL_INLINE_LAMBDA {
        return ((parts::template at<I>(value) * parts::template at<I>(value)) + ...);
      }(std::make_index_sequence<parts::size>{});
      if (opaque(bits_of(length)) - (bits_of(1.0F) - 256) < 512) [[likely]]
        return true;
    }
    return detail::is_near_one(detail::squared_length(load(value)));
  }

  /// Whether encoding and decoding would change nothing. It is cheaper than doing so, and may say no in doubt.
  BITFLECT_DETAIL_INLINE static bool is_decoded(const T& value)
    requires(is_quaternion && sizeof(scalar) == 4)
  {
    return three.is_decoded({parts::template at<0>(value), parts::template at<1>(value), parts::template at<2>(value),
                             parts::template at<3>(value)});
  }

 private:
  BITFLECT_DETAIL_INLINE static std::uint64_t code_of(const T& value) {
    if constexpr (is_quaternion)
      return three.code_of(load(value));
    else
      return detail::unit_vector_code(load(value), Bits);
  }

  template <std::size_t... I>
  BITFLECT_DETAIL_INLINE static bool same_bits(const T& a, const T& b, std::index_sequence<I...> /*all*/) {
    return ((detail::bits_of(parts::template at<I>(a)) ^ detail::bits_of(parts::template at<I>(b))) | ...) == 0;
  }
};

template <std::size_t Size>
struct option_traits<direction_option<Size>> {
  template <class T>
  static constexpr bool fits = real_components<T, Size>;

  /// Such a value is always finite.
  template <class T, direction_option<Size> Option, class Dialect, class Others>
  using codec =
      codec_or_error<Option.count >= 4 && Option.count <= 20, problem::bad_width,
                     reject_unused_options<without_option<Others, finite_option>, direction_codec<T, Option.count>>>;
};

}  // namespace bitflect::detail
