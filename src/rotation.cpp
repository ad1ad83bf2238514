// Octahedral unit vectors and smallest-three quaternions.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include <bitflect/core/rotation.hpp>

namespace bitflect::detail {
namespace {

constexpr double root_two = 1.4142135623730951;

/// The codes on each side of zero.
std::int64_t reach_of(unsigned bits) noexcept { return static_cast<std::int64_t>(low_bits(bits - 1)); }

std::int64_t component_at(std::uint64_t code, unsigned shift, unsigned bits) noexcept {
  return static_cast<std::int64_t>(code >> shift & low_bits(bits)) - reach_of(bits);
}

std::int64_t nearest(double value, std::int64_t reach) noexcept {
  const auto code = static_cast<std::int64_t>(round_with_offset(value, static_cast<double>(2 * reach))) - 2 * reach;
  return lesser(greater(code, -reach), reach);
}

std::int64_t with_sign_of(std::int64_t magnitude, bool is_negative) noexcept {
  return is_negative ? -magnitude : magnitude;
}

/// The code that leaves out the component at `place`. `scale` is from the value's units to codes, with the sign that
/// makes that component positive.
std::uint64_t code_without(const std::array<double, 4>& rotation, std::size_t place, double scale,
                           unsigned bits) noexcept {
  const std::int64_t reach = reach_of(bits);
  std::uint64_t code = place;
  for (std::size_t k = 0; k < 3; ++k) {
    const double part = rotation[k + static_cast<std::size_t>(k >= place)];
    code |= static_cast<std::uint64_t>(nearest(product(part, scale), reach) + reach) << (2 + k * bits);
  }
  return code;
}

std::array<double, 4> as_stored(std::uint64_t code, unsigned bits, bool is_single) noexcept {
  std::array<double, 4> rotation{};
  quaternion_of(code, bits, rotation);
  if (is_single)
    for (double& part : rotation) part = rounded(static_cast<float>(part));
  return rotation;
}

/// A code that decodes to exactly `rotation`, or `no_code`. Where several do, the one that leaves out the largest
/// component must win, as that is the one which a value further from a tie is given.
std::uint64_t exact_code(const std::array<double, 4>& rotation, unsigned bits, bool is_single) noexcept {
  const double scale = product(static_cast<double>(reach_of(bits)), root_two);
  const auto largest = static_cast<std::size_t>(std::max_element(rotation.begin(), rotation.end()) - rotation.begin());
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t place = (largest + i) % 4;
    const std::uint64_t code = code_without(rotation, place, scale, bits);
    if (rotation[place] > 0.25 && as_stored(code, bits, is_single) == rotation) return code;
  }
  return no_code;
}

}  // namespace

double within_a_turn(double angle, double turn) noexcept { return std::fmod(angle, turn); }

std::uint64_t unit_vector_code(const std::array<double, 3>& vector, unsigned bits) noexcept {
  if (!is_near_one(squared_length(vector))) return no_code;
  const std::int64_t reach = reach_of(bits);
  const auto [x, y, z] = vector;
  const double scale = quotient(static_cast<double>(reach), sum(sum(std::fabs(x), std::fabs(y)), std::fabs(z)));
  std::int64_t u = nearest(product(x, scale), reach);
  std::int64_t v = nearest(product(y, scale), reach);
  if (z < 0) {
    const std::int64_t folded_u = with_sign_of(reach - std::abs(v), u < 0);
    v = with_sign_of(reach - std::abs(u), v < 0);
    u = folded_u;
  }
  // The square's edge is folded in half, so each point on it has two codes.
  if (std::abs(u) == reach) v = std::abs(v);
  if (std::abs(v) == reach) u = std::abs(u);
  return static_cast<std::uint64_t>(u + reach) | static_cast<std::uint64_t>(v + reach) << bits;
}

bool unit_vector_of(std::uint64_t code, unsigned bits, std::array<double, 3>& vector) noexcept {
  const std::int64_t reach = reach_of(bits);
  const std::int64_t u = component_at(code, 0, bits);
  const std::int64_t v = component_at(code, bits, bits);
  const std::int64_t z = reach - std::abs(u) - std::abs(v);
  const std::int64_t fold = lesser<std::int64_t>(z, 0);
  vector = {static_cast<double>(u + with_sign_of(fold, u < 0)), static_cast<double>(v + with_sign_of(fold, v < 0)),
            static_cast<double>(z)};
  const double length = rounded(std::sqrt(squared_length(vector)));
  for (double& part : vector) part = quotient(part, length);
  return u <= reach && v <= reach;
}

std::uint64_t quaternion_code(const std::array<double, 4>& rotation, unsigned bits, bool is_single) noexcept {
  const double squared = squared_length(rotation);
  if (!is_near_one(squared)) return no_code;
  // Magnitudes are in the order of their bits, which compare without a branch.
  std::size_t place = 0;
  std::uint64_t largest = 0;
  std::uint64_t second = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const std::uint64_t magnitude = magnitude_bits(rotation[i]);
    place = select<std::size_t>(magnitude > largest, i, place);
    second = greater(second, lesser(largest, magnitude));
    largest = greater(largest, magnitude);
  }
  const auto reach = static_cast<double>(reach_of(bits));
  const double scale = quotient(product(reach, root_two), rounded(std::sqrt(squared)));
  const std::uint64_t code = code_without(rotation, place, std::copysign(scale, rotation[place]), bits);
  if (product(sum(std::bit_cast<double>(largest), -std::bit_cast<double>(second)), reach) > 4) [[likely]]
    return code;
  // Near a tie, rounding can make another component the largest. A value that was decoded keeps its own code, and any
  // other takes the code that its decoded value will keep.
  if (const std::uint64_t own = exact_code(rotation, bits, is_single); own != no_code) return own;
  const std::uint64_t settled = exact_code(as_stored(code, bits, is_single), bits, is_single);
  return settled != no_code ? settled : code;
}

bool quaternion_of(std::uint64_t code, unsigned bits, std::array<double, 4>& rotation) noexcept {
  const std::int64_t reach = reach_of(bits);
  const std::int64_t whole = 2 * reach * reach;
  const std::size_t place = code % 4;
  const double unit = rounded(std::sqrt(static_cast<double>(whole)));
  std::int64_t rest = whole;
  bool is_valid = true;
  for (std::size_t k = 0; k < 3; ++k) {
    const std::int64_t part = component_at(code, static_cast<unsigned>(2 + k * bits), bits);
    is_valid = both(is_valid, part <= reach);
    rest -= part * part;
    rotation[k + static_cast<std::size_t>(k >= place)] = quotient(static_cast<double>(part), unit);
  }
  rotation[place] = quotient(rounded(std::sqrt(static_cast<double>(greater<std::int64_t>(rest, 0)))), unit);
  return both(is_valid, rest > 0);
}

bool is_decoded_quaternion(const std::array<double, 4>& rotation, unsigned bits, bool is_single) noexcept {
  return exact_code(rotation, bits, is_single) != no_code;
}

bool make_w_positive(std::array<double, 4>& rotation) noexcept {
  const double squared = squared_length(rotation);
  if (!is_near_one(squared)) return false;
  const double length = rounded(std::sqrt(squared));
  const double divisor = rotation[3] < 0 ? -length : length;
  for (double& part : rotation) part = quotient(part, divisor);
  return true;
}

bool work_out_w(std::array<double, 4>& rotation) noexcept {
  rotation[3] = 0;
  const double squared = squared_length(rotation);
  if (!is_finite(squared)) return false;
  if (squared <= 1) {
    rotation[3] = rounded(std::sqrt(sum(1, -squared)));
  } else {
    const double length = rounded(std::sqrt(squared));
    for (double& part : rotation) part = quotient(part, length);
  }
  return true;
}

}  // namespace bitflect::detail
