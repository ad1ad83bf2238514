// Angles, unit vectors and quaternions, and GLM's types.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>

#include <bitflect/glm.hpp>

#include "support/codes.hpp"

namespace {

using namespace support;
using bitflect::errc;
using std::numbers::pi;
using vector3 = std::array<double, 3>;
using vector4 = std::array<double, 4>;

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

struct angles {
  float heading;
  float fine;
  double finest;
};
BITFLECT_STRUCT(angles, (heading, angle_degrees(8)), (fine, angle(22)), (finest, angle(32)));

struct pose {
  glm::vec3 aim{0, 0, 1};
  std::array<float, 4> turn{0, 0, 0, 1};
  bool operator==(const pose&) const = default;
};
BITFLECT_STRUCT(pose, (aim, unit_vector(8)), (turn, quaternion(10)));

struct shapes {
  glm::u8vec2 cell;
  glm::quat plain;
  glm::mat2 basis;
  glm::dquat turn;
  glm::vec3 place;
  bool operator==(const shapes&) const = default;
};
BITFLECT_STRUCT(shapes, cell, (plain, half), (basis, half), (turn, quaternion(10)), (place, quantize(0, 255, 1)));

template <std::size_t N>
double dot(const std::array<double, N>& a, const std::array<double, N>& b) {
  double total = 0;
  for (std::size_t i = 0; i < N; ++i) total += a[i] * b[i];
  return total;
}

template <std::size_t N>
std::array<double, N> normalised(std::array<double, N> value) {
  const double length = std::sqrt(dot(value, value));
  for (double& part : value) part /= length;
  return value;
}

/// In radians, of rotation for quaternions. By the chord, as acos loses small angles.
template <std::size_t N>
double angle_between(const std::array<double, N>& a, std::array<double, N> b) {
  const double sign = N == 4 && dot(a, b) < 0 ? -1 : 1;
  for (std::size_t i = 0; i < N; ++i) b[i] = a[i] - sign * b[i];
  return (N == 4 ? 4 : 2) * std::asin(std::sqrt(dot(b, b)) / 2);
}

/// Where the error peaks: all components nearly equal in size, and each that is sent halfway between two codes.
template <std::size_t N>
std::array<double, N> hard_value(random_bits& random, double reach) {
  const double scale = N == 3 ? reach : reach * std::numbers::sqrt2;
  std::array<double, N> value{};
  double rest = N == 3 ? scale : scale * scale;
  for (std::size_t i = 0; i + 1 < N; ++i) {
    value[i] = std::floor(scale / (N == 3 ? 3 : 2) + between(random, -1.5, 0.5)) + 0.5 + between(random, -1e-6, 1e-6);
    rest -= N == 3 ? value[i] : value[i] * value[i];
  }
  value[N - 1] = N == 3 ? rest : std::sqrt(rest);
  for (double& part : value) part = random.coin() ? part : -part;
  return normalised(value);
}

/// The worst error times M. `relay` encodes and decodes, and its result must pass through it again unchanged.
template <std::size_t N, class Relay>
double worst_error(unsigned bits, const Relay& relay) {
  const double reach = std::ldexp(1, static_cast<int>(bits) - 1) - 1;
  random_bits random{bits};
  double worst = 0;
  check_each(4000, [&](std::uint64_t i) {
    std::array<double, N> sent{};
    for (double& part : sent) part = between(random, -1, 1);
    sent = i % 2 == 0 ? normalised(sent) : hard_value<N>(random, reach);
    std::array<double, N> got = sent;
    const std::uint64_t code = relay(got);
    worst = std::fmax(worst, angle_between(sent, got) * reach);
    return std::abs(dot(got, got) - 1) < 1e-14 && relay(got) == code;
  });
  return worst;
}

}  // namespace

TEST_CASE("an angle wraps, and arrives from 0 up to a whole turn") {
  check_bytes(angles{90, static_cast<float>(pi), 1.5 * pi}, "40 000020 00000030");
  for (const float same : {-90.0F, 630.0F, 360270.0F, -360090.0F}) CHECK(code_of(angles{same, 0, 0}) == 192);
  CHECK(code_of(angles{359.9F, -1e-9F, 2 * pi}) == 0);
  CHECK(from_code<angles>(192, 62).heading == 270);
  const auto last = from_code<angles>(UINT64_MAX >> 2U, 62);
  CHECK((last.heading < 360 && last.fine < 2 * pi && last.finest < 2 * pi));
  // 2^100 leaves 16 after whole turns, which is 11.4 steps.
  CHECK(code_of(angles{0x1p100F, 0, 0}) == 11);
}

TEST_CASE("an angle is within half a step, and its code encodes to itself") {
  random_bits random{2};
  check_each(20000, [&](std::uint64_t) {
    const angles sent{static_cast<float>(between(random, -2000, 2000)), static_cast<float>(between(random, -20, 20)),
                      between(random, -2000, 2000)};
    const auto got = from_code<angles>(code_of(sent), 62);
    const std::uint64_t code = random() >> 2U;
    return std::abs(std::remainder(double{sent.heading} - got.heading, 360)) <= 360.0 / 512 &&
           std::abs(std::remainder(double{sent.fine} - got.fine, 2 * pi)) <= pi * 0x1p-22 + 0x1p-22 &&
           std::abs(std::remainder(sent.finest - got.finest, 2 * pi)) <= pi * 0x1p-32 + 1e-12 &&
           code_of(from_code<angles>(code, 62)) == code;
  });
}

TEST_CASE("an angle must be finite") {
  check_error(encode_error(angles{no_number, 0, 0}), errc::invalid_value, "heading");
  check_error(encode_error(angles{0, 0, std::numeric_limits<double>::infinity()}), errc::invalid_value, "finest");
}

// These two call the arithmetic itself, as a type for each width would be slow to compile.
TEST_CASE("a unit vector is within 2.13 / M radians at every width") {
  for (unsigned bits = 4; bits <= 20; ++bits) {
    CAPTURE(bits);
    const double worst = worst_error<3>(bits, [&](vector3& value) {
      const std::uint64_t code = bitflect::detail::unit_vector_code(value, bits);
      if (!bitflect::detail::unit_vector_of(code, bits, value)) FAIL("its own code is refused");
      return code;
    });
    CHECK(worst <= 2.13);
    CHECK(worst > 2);
  }
}

TEST_CASE("a quaternion is within 2.6 / M radians at every width, and 2.46 / M from 8 bits") {
  for (unsigned bits = 4; bits <= 20; ++bits) {
    CAPTURE(bits);
    const double worst = worst_error<4>(bits, [&](vector4& value) {
      const std::uint64_t code = bitflect::detail::smallest_three(bits, false).code_of(value);
      if (!bitflect::detail::smallest_three(bits, false).value_of(code, value)) FAIL("its own code is refused");
      return code;
    });
    CHECK(worst <= (bits < 8 ? 2.6 : 2.46));
    CHECK(worst > 2);
  }
}

TEST_CASE("the axes, the identity and half turns about an axis are exact") {
  check_bytes(pose{}, "7f7f fff7df7f", many_spellings);
  check_bytes(pose{{1, 0, 0}, {1, 0, 0, 0}}, "fe7f fcf7df7f", many_spellings);
  check_bytes(pose{{0, 1, 0}, {0, 1, 0, 0}}, "7ffe fdf7df7f", many_spellings);
  check_bytes(pose{{-1, 0, 0}, {0, 0, 1, 0}}, "007f fef7df7f", many_spellings);
  check_bytes(pose{{0, -1, 0}}, "7f00 fff7df7f", many_spellings);
  check_bytes(pose{{0, 0, -1}}, "fefe fff7df7f", many_spellings);
}

TEST_CASE("a quaternion whose largest components are tied or negative arrives as the same rotation") {
  CHECK(code_of(pose{.turn{0, 0, 0, -1}}) == code_of(pose{}));
  // Each component is -1, 0 or 1 before scaling. Number 40 would be all zeros.
  check_each(80, [](std::uint64_t i) {
    std::uint64_t digits = i < 40 ? i : i + 1;
    vector4 sent{};
    for (double& part : sent) {
      part = static_cast<double>(digits % 3) - 1;
      digits /= 3;
    }
    sent = normalised(sent);
    pose value;
    for (std::size_t k = 0; k < 4; ++k) value.turn[k] = static_cast<float>(sent[k]);
    const std::uint64_t code = code_of(value);
    value = from_code<pose>(code, 48);
    const vector4 got{value.turn[0], value.turn[1], value.turn[2], value.turn[3]};
    return angle_between(sent, got) <= 2.46 / 511 && std::abs(dot(got, got) - 1) < 1e-6 && code_of(value) == code;
  });
}

TEST_CASE("a direction must be of unit length within 1%") {
  for (const float length : {0.991F, 1.009F})
    CHECK(code_of(pose{{0, 0, length}, {0, 0, 0, length}}) == code_of(pose{}));
  for (const float bad : {0.0F, 0.989F, 1.011F, no_number, std::numeric_limits<float>::infinity()}) {
    check_error(encode_error(pose{.aim{0, 0, bad}}), errc::invalid_value, "aim", "unit length");
    check_error(encode_error(pose{.turn{0, 0, 0, bad}}), errc::invalid_value, "turn", "unit length");
  }
}

TEST_CASE("a component of all ones, or a quaternion that is too long, is refused") {
  for (const char* bad : {"ffff fff7df7f", "ff7f fff7df7f", "7fff fff7df7f"})
    check_error(decode_error<pose>(bad), errc::invalid_value, "aim");
  for (const char* bad : {"7f7f ffffffff", "7f7f ffffdf7f", "7f7f 00000000", "7f7f 0000c07f"})
    check_error(decode_error<pose>(bad), errc::invalid_value, "turn");
}

TEST_CASE("GLM's types go as x, y, z, w and by columns, and options reach their numbers") {
  // A quaternion's constructor takes w first.
  shapes value{{1, 2}, {4, 1, 2, 3}, {1, 2, 3, 4}, {1, 0, 0, 0}, {5, 6, 7}};
  check_bytes(value, "0102 003c004000420044 003c004000420044 fff7df7f 050607", many_spellings);
  value.place.y = 256;
  check_error(encode_error(value), errc::out_of_range, "place.y");
}
