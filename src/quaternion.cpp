// The quaternions that need care: those that are not quite of unit length, and those near a tie.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/quaternion.hpp>

namespace bitflect::detail {

smallest_three::numbers smallest_three::as_stored(std::uint64_t code) const noexcept {
  numbers rotation{};
  value_of(code, rotation);
  if (is_single_)
    for (double& part : rotation) part = rounded(static_cast<float>(part));
  return rotation;
}

/// A code that decodes to exactly `rotation`, or `no_code`. Where several do, the one that leaves out the largest
/// component must win, as that is the one which a value further from a tie is given.
std::uint64_t smallest_three::exact_code(const numbers& rotation) const noexcept {
  const auto largest = static_cast<std::size_t>(std::max_element(rotation.begin(), rotation.end()) - rotation.begin());
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t place = (largest + i) % 4;
    bool is_candidate = rotation[place] > 0.25 && sum(rotation[largest], -rotation[place]) <= 2 * least_lead_;
    for (std::size_t k = 0; k < 3; ++k)
      is_candidate =
          is_candidate && product(std::fabs(rotation[other(place, k)]), scale_) < static_cast<double>(reach_) + 0.25;
    if (!is_candidate) continue;
    if (const std::uint64_t code = code_without(rotation, place, scale_); as_stored(code) == rotation) return code;
  }
  return no_code;
}

std::uint64_t smallest_three::code_with_care(numbers rotation) const noexcept {
  const double squared = squared_length(rotation);
  if (!is_near_one(squared)) return no_code;
  const ranking order = rank(rotation);
  const std::uint64_t code = code_without(rotation, order.place, quotient(scale_, square_root(squared)));
  if (order.is_clear) return code;
  // Near a tie, rounding can make another component the largest. A value that was decoded keeps its own code, and any
  // other takes the code that its decoded value will keep.
  if (const std::uint64_t own = exact_code(rotation); own != no_code) return own;
  const std::uint64_t settled = exact_code(as_stored(code));
  return settled != no_code ? settled : code;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
