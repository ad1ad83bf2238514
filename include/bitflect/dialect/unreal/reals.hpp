// Unreal's encodings of one float. An option for one reaches each component of a vector or a rotator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/value/finite.hpp>
#include <bitflect/core/rotation.hpp>
#include <bitflect/dialect/unreal/integers.hpp>

namespace bitflect {
namespace detail {

/// The network version from which plain vectors are doubles.
inline constexpr std::size_t large_worlds = 22;

/// `floor(value + 0.5)`, with the sum rounded to `Real` as the engine rounds it. `value` is below 2^62.
template <real Real>
std::int64_t round_halves_up(Real value) noexcept {
  const Real raised = detail::rounded(value + Real{0.5});
  const auto whole = static_cast<std::int64_t>(raised);
  return raised < static_cast<Real>(whole) ? whole - 1 : whole;
}

/// Converts between float and double. A finite value that a float cannot hold is an error.
template <real To, real From>
bool convert_real([[maybe_unused]] auto& cursor, const From& from, To& to) {
  if constexpr (sizeof(To) < sizeof(From)) {
    if (!cursor.expect(!detail::is_finite(from) || detail::magnitude_bits(from) < bits_of(0x1.ffffffp127),
                       errc::out_of_range, "{} is too large for a float", from))
      return false;
  }
  to = static_cast<To>(from);
  return true;
}

/// A `T` that travels as a `Wire`, which is the other of float and double.
template <real T, real Wire>
struct other_real_codec : by_encoding<other_real_codec<T, Wire>> {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape::lossy(8 * sizeof(Wire), 8 * sizeof(Wire), false);
  }

  static constexpr void describe(auto& sink) {
    number_codec<Wire>::describe(sink);
    sink.notes("single", sizeof(T) == 4);
  }

  static bool encode(auto& out, const T& value) {
    Wire wire = 0;
    return detail::convert_real(out, value, wire) && number_codec<Wire>::encode(out, wire);
  }

  static bool decode(auto& in, T& value) {
    Wire wire = 0;
    return number_codec<Wire>::decode(in, wire) && detail::convert_real(in, wire, value);
  }
};

template <real T, real Wire>
using real_as = std::conditional_t<std::is_same_v<T, Wire>, number_codec<T>, other_real_codec<T, Wire>>;

template <class Dialect>
using engine_real = std::conditional_t<(version_of<Dialect> < large_worlds), float, double>;

struct plain_vector_option : value_option {};

template <>
struct option_traits<plain_vector_option> {
  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, real_as<T, engine_real<Dialect>>>;
};

/// `SerializeFixedVector`'s component, in the engine's float arithmetic.
struct fixed_point_code : value_option {
  constexpr void describe(auto& sink) const { sink.facts("kind", "fixed_point", "max", largest, "bits", bits); }
  [[nodiscard]] constexpr bool is_sound() const { return bits >= 2 && bits <= 24 && largest >= 1; }
  [[nodiscard]] constexpr unsigned least_bits() const { return bits; }
  [[nodiscard]] constexpr unsigned most_bits() const { return bits; }

  bool encode(auto& out, double value, bool clamps) const {
    if (!finite_check::expect(out, value)) return false;
    const auto single = static_cast<float>(lesser(greater(value, -0x1p34), 0x1p34));
    const std::int64_t code =
        bias() + (scales_up() ? round_halves_up(rounded(single * whole_scale()))
                              : static_cast<std::int64_t>(rounded(single * ratio(bias() - 1, largest))));
    const std::int64_t inside = lesser(greater<std::int64_t>(code, 0), 2 * bias() - 1);
    return out.expect(clamps || code == inside, errc::out_of_range, "{} is outside the range -{} to {}", value, largest,
                      largest) &&
           out.append(static_cast<std::uint64_t>(inside), bits);
  }

  bool decode(auto& in, double& value) const {
    std::uint64_t code = 0;
    if (!in.read(code, bits)) return false;
    const auto steps = static_cast<float>(static_cast<std::int64_t>(code) - bias());
    value = rounded(steps * step());
    return true;
  }

  [[nodiscard]] constexpr std::int64_t bias() const { return std::int64_t{1} << (bits - 1); }
  [[nodiscard]] constexpr bool scales_up() const { return largest < bias(); }
  [[nodiscard]] float step() const {
    return scales_up() ? ratio(1, (bias() - 1) / largest) : ratio(largest, bias() - 1);
  }
  [[nodiscard]] float whole_scale() const { return ratio((bias() - 1) / largest, 1); }
  static float ratio(std::int64_t a, std::int64_t b) {
    return rounded(static_cast<float>(quotient(static_cast<double>(a), static_cast<double>(b))));
  }

  std::int32_t largest;
  unsigned bits;
};

/// One angle of a compressed rotator: a bit that says it is not zero, and then its code.
struct rotator_code : value_option {
  constexpr void describe(auto& sink) const { sink.facts("kind", "rotator_angle", "bits", bits); }
  [[nodiscard]] constexpr bool is_sound() const { return bits == 8 || bits == 16; }
  [[nodiscard]] constexpr unsigned least_bits() const { return 1; }
  [[nodiscard]] constexpr unsigned most_bits() const { return 1 + bits; }

  bool encode(auto& out, double degrees, bool /*clamps*/) const {
    if (!finite_check::expect(out, degrees)) return false;
    const std::uint64_t code = angle_code(degrees, 360, bits == 8 ? 0x1p8 / 360 : 0x1p16 / 360, bits);
    return out.append(code != 0, 1) && out.append(code, code != 0 ? bits : 0);
  }

  bool decode(auto& in, double& degrees) const {
    std::uint64_t code = 0;
    if (!in.read(code, 1) || !in.read(code, code != 0 ? bits : 0)) return false;
    degrees = static_cast<double>(code) * (bits == 8 ? 360 / 0x1p8 : 360 / 0x1p16);
    return true;
  }

  unsigned bits;
};

/// A float or double through one of the two codes above.
template <real T, auto Code, bool Clamps>
struct coded_real_codec : by_encoding<coded_real_codec<T, Code, Clamps>> {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape::lossy(Code.least_bits(), Code.most_bits(), true);
  }

  static constexpr void describe(auto& sink) {
    Code.describe(sink);
    sink.notes("single", sizeof(T) == 4, "clamp", Clamps);
  }

  static bool encode(auto& out, const T& value) { return Code.encode(out, value, Clamps); }

  static bool decode(auto& in, T& value) {
    double wide = 0;
    return Code.decode(in, wide) && detail::convert_real(in, wide, value);
  }
};

template <class Option>
  requires std::is_same_v<Option, fixed_point_code> || std::is_same_v<Option, rotator_code>
struct option_traits<Option> {
  template <class T>
  static constexpr bool fits = real<T>;

  template <class T, Option Code, class Dialect, class Others>
  using codec = codec_or_error<Code.is_sound(), problem::bad_width,
                               bit_stream_codec<Dialect, without_option<Others, clamp_option>,
                                                coded_real_codec<T, Code, has_option<Others, clamp_option>>>>;
};

}  // namespace detail

namespace unreal {

/// Floats or doubles as `Ar << FVector` sends them: floats before network version 22, and doubles from then on.
inline constexpr detail::plain_vector_option plain_vector;

/// `SerializeFixedVector<max, bits>`, with `bits` from 2 to 24. Beyond its range it is an error, or with `clamp` the
/// end.
inline constexpr auto fixed_point = [](std::int32_t max, unsigned bits) {
  return detail::fixed_point_code{{}, max, bits};
};

/// `FVector_NetQuantizeNormal`.
inline constexpr auto net_quantize_normal = fixed_point(1, 16);

/// Pitch, yaw and roll in degrees, in 8 or 16 bits each. `FRotator::NetSerialize` takes 16.
inline constexpr auto compressed_rotator = [](unsigned bits) { return detail::rotator_code{{}, bits}; };

}  // namespace unreal
}  // namespace bitflect
