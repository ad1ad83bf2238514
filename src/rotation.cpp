// Octahedral unit vectors, and the rest of the arithmetic of rotations that is not inline.

#include <bitflect/core/hide_macros.inc>

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include <bitflect/core/rotation.hpp>

namespace bitflect::detail {
namespace {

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
  const double length = square_root(squared_length(vector));
  for (double& part : vector) part = quotient(part, length);
  return u <= reach && v <= reach;
}

bool make_w_positive(std::array<double, 4>& rotation) noexcept {
  const double squared = squared_length(rotation);
  if (!is_near_one(squared)) return false;
  const double length = square_root(squared);
  const double divisor = rotation[3] < 0 ? -length : length;
  for (double& part : rotation) part = quotient(part, divisor);
  return true;
}

bool work_out_w(std::array<double, 4>& rotation) noexcept {
  rotation[3] = 0;
  const double squared = squared_length(rotation);
  if (!is_finite(squared)) return false;
  if (squared <= 1) {
    rotation[3] = square_root(sum(1, -squared));
  } else {
    const double length = square_root(squared);
    for (double& part : rotation) part = quotient(part, length);
  }
  return true;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
