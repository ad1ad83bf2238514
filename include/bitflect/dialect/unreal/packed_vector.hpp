// Unreal's packed vectors, whose three components share a width that fits the largest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <bitflect/codec/value/components.hpp>
#include <bitflect/dialect/unreal/reals.hpp>

namespace bitflect {
namespace detail {

/// The network version from which packed vectors have their second form.
inline constexpr std::size_t wide_packed_vectors = 23;

/// The arithmetic is in `Real`, the type of the components.
struct packed_vector_code : value_option {
  using numbers = std::array<double, 3>;
  using codes = std::array<std::int64_t, 3>;

  /// The width less two as a `SerializeInt`, then each component with a bias.
  template <real Real>
  bool encode_first_form(auto& out, const numbers& vector, bool clamps) const {
    const std::int64_t end = std::int64_t{1} << max_bits;
    codes parts{};
    std::uint64_t any = 1;
    for (std::size_t i = 0; i < 3; ++i) {
      if (!finite_check::expect(out, vector[i])) return false;
      const std::int64_t code = detail::round_halves_up(scaled<Real>(lesser(greater(vector[i], -0x1p32), 0x1p32)));
      parts[i] = lesser(greater(code, -end), end - 1);
      // In floats, what the first or last code decodes to can scale back to just beyond it.
      if (!out.expect(clamps || parts[i] == code || vector[i] == unscaled<Real>(parts[i], true), errc::out_of_range,
                      "{} times {} does not fit in {} bits and a sign", vector[i], scale, max_bits))
        return false;
      any |= static_cast<std::uint64_t>(code < 0 ? -code : code);
    }
    const unsigned width = lesser(bits_for(any), max_bits);
    if (!int_below{{}, max_bits}.encode(out, width - 1)) return false;
    for (const std::int64_t part : parts)
      if (!out.append(static_cast<std::uint64_t>(part + (std::int64_t{1} << width)), width + 1)) return false;
    return true;
  }

  template <real Real>
  bool decode_first_form(auto& in, numbers& vector) const {
    std::uint64_t header = 0;
    if (!int_below{{}, max_bits}.decode(in, header)) return false;
    const unsigned width = narrow<unsigned>(header) + 1;
    for (double& part : vector) {
      std::uint64_t code = 0;
      if (!in.read(code, width + 1)) return false;
      part = unscaled<Real>(static_cast<std::int64_t>(code) - (std::int64_t{1} << width), true);
    }
    return true;
  }

  /// The width in six bits and whether it is scaled, then each component in two's complement. Width 0 is plain floats.
  template <real Real>
  bool encode_second_form(auto& out, const numbers& vector) const {
    constexpr bool is_single = sizeof(Real) == 4;
    bool is_plain = false;
    bool is_scaled = false;
    for (const double part : vector) {
      if (!finite_check::expect(out, part)) return false;
      const double size = part < 0 ? -part : part;
      is_plain = is_plain || size >= 0x1p62 || scaled<Real>(size) >= static_cast<Real>(is_single ? 0x1p30 : 0x1p62);
      is_scaled = is_scaled || size < (is_single ? 0x1p23 : 0x1p52);
    }
    codes parts{};
    unsigned width = 0;
    for (std::size_t i = 0; i < 3 && !is_plain; ++i) {
      parts[i] = round_halves_away(is_scaled ? scaled<Real>(vector[i]) : vector[i]);
      width = greater(width, bits_for(zigzag(parts[i]) | 1U));
    }
    if (!out.append(width | unsigned{is_plain ? !is_single : is_scaled} << 6U, 7)) return false;
    for (std::size_t i = 0; i < 3; ++i)
      if (!(is_plain ? number_codec<Real>::encode(out, static_cast<Real>(vector[i]))
                     : out.append(static_cast<std::uint64_t>(parts[i]) & low_bits(width), width)))
        return false;
    return true;
  }

  template <real Real>
  bool decode_second_form(auto& in, numbers& vector) const {
    std::uint64_t header = 0;
    if (!in.read(header, 7)) return false;
    const auto width = narrow<unsigned>(header % 64);
    for (double& part : vector) {
      std::uint64_t code = 0;
      if (width == 0) {
        Real plain = 0;
        if (!(header == 0 ? real_as<Real, float>::decode(in, plain) : real_as<Real, double>::decode(in, plain)) ||
            !finite_check::expect(in, plain))
          return false;
        part = plain;
      } else {
        if (!in.read(code, width)) return false;
        part = unscaled<Real>(sign_extend(code, width), header >= 64);
      }
    }
    return true;
  }

  template <real Real>
  [[nodiscard]] Real scaled(double value) const {
    return detail::rounded(static_cast<Real>(value) * static_cast<Real>(scale));
  }

  template <real Real>
  [[nodiscard]] double unscaled(std::int64_t code, bool is_scaled) const {
    return detail::rounded(
        static_cast<Real>(detail::quotient(detail::rounded(static_cast<Real>(code)), is_scaled ? scale : 1)));
  }

  static std::int64_t round_halves_away(double value) {
    const auto whole = static_cast<std::int64_t>(value);
    const double rest = sum(value, -static_cast<double>(whole));
    return whole + std::int64_t{rest >= 0.5} - std::int64_t{rest <= -0.5};
  }

  std::uint32_t scale;
  unsigned max_bits;
};

template <class T, packed_vector_code Code, bool SecondForm, bool Clamps>
struct packed_vector_codec : named_vector<T>, by_encoding<packed_vector_codec<T, Code, SecondForm, Clamps>> {
  using scalar = typename components<T>::scalar;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = SecondForm ? shape::lossy(7 + 3, 7 + 3 * 64, true)
                              : shape::lossy(bits_for(Code.max_bits) - 1 + 3 * 2,
                                             bits_for(Code.max_bits - 1) + 3 * (Code.max_bits + 1), true);
    result.no_skipped_members = named_vector<T>::is_whole;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "packed_vector", "scale", Code.scale, "max_bits", SecondForm ? 0 : Code.max_bits);
    sink.notes("clamp", Clamps);
    named_vector<T>::describe_components(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static bool encode(Out& out, const T& value) {
    if constexpr (SecondForm)
      return Code.template encode_second_form<scalar>(out, named_vector<T>::load(value));
    else
      return Code.template encode_first_form<scalar>(out, named_vector<T>::load(value), Clamps);
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode(In& in, T& value) {
    packed_vector_code::numbers vector{};
    if (!(SecondForm ? Code.template decode_second_form<scalar>(in, vector)
                     : Code.template decode_first_form<scalar>(in, vector)))
      return false;
    named_vector<T>::store(value, vector);
    return true;
  }
};

template <>
struct option_traits<packed_vector_code> {
  template <class T>
  static constexpr bool fits = real_components<T, 3>;

  template <class T, packed_vector_code Code, class Dialect, class Others>
  using codec =
      codec_or_error<Code.scale >= 1 && Code.scale <= 1U << 24U && Code.max_bits >= 2 && Code.max_bits <= 30,
                     problem::bad_width,
                     bit_stream_codec<Dialect, without_option<without_option<Others, clamp_option>, finite_option>,
                                      packed_vector_codec<T, Code, (version_of<Dialect> >= wide_packed_vectors),
                                                          has_option<Others, clamp_option>>>>;
};

}  // namespace detail

namespace unreal {

/// Three floats or doubles as `SerializePackedVector<scale, max_bits>` sends them. `max_bits`, from 2 to 30, matters
/// before network version 23: a component beyond it is an error, or with `clamp` the end.
inline constexpr auto packed_vector = [](std::uint32_t scale, unsigned max_bits) {
  return detail::packed_vector_code{{}, scale, max_bits};
};

/// `FVector_NetQuantize`, `FVector_NetQuantize10` and `FVector_NetQuantize100`.
inline constexpr auto net_quantize = packed_vector(1, 20);
inline constexpr auto net_quantize10 = packed_vector(10, 24);
inline constexpr auto net_quantize100 = packed_vector(100, 30);

}  // namespace unreal
}  // namespace bitflect
