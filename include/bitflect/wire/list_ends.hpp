// The checks on a list without a count, which the compiled codec and the schema's share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/core/error.hpp>
#include <bitflect/wire/rows/row.hpp>

namespace bitflect::detail {

/// The elements of `bits` bits each that are left, where a part of one counts. Less than a byte is only padding.
BITFLECT_DETAIL_INLINE std::uint64_t elements_left(const auto& in, std::uint64_t bits) {
  if (bits == 8) return in.remaining_bits() / 8;
  return in.remaining_bits() < 8 ? 0 : (in.remaining_bits() - 8) / bits + 1;
}

/// The reader takes less than a byte at the end for padding, so a shorter element could be lost.
BITFLECT_DETAIL_INLINE bool expect_a_byte(auto& cursor, std::uint64_t bits) {
  return cursor.expect(bits >= 8, errc::invalid_value,
                       "an element of a list that runs to the end takes {} bits, and not a byte or more", bits);
}

BITFLECT_DETAIL_INLINE bool expect_last_element(auto& out, list_end how, std::size_t size) {
  return out.expect(size != 0 || how != list_end::last_element, errc::invalid_value,
                    "the list needs an element, as the last one ends it");
}

BITFLECT_DETAIL_INLINE bool expect_no_terminator(auto& out, bool is_terminator) {
  return out.expect(!is_terminator, errc::invalid_value, "it is the terminator, which would end the list");
}

/// The step with which an element of a list with `ended_by` starts, or the number of steps if it has none.
constexpr std::size_t first_travelling_step(std::span<const step> steps) {
  std::size_t index = 0;
  while (index < steps.size() &&
         (steps[index].type == step::kind::size_start || steps[index].type == step::kind::more_start))
    ++index;
  return index;
}

/// Whether that step is of a kind that the terminator can stand in for.
constexpr bool may_be_a_terminator(const step& first) {
  if (first.conditions.size() != 0) return false;
  if (first.is_payload()) return first.presence == rule::always;
  return first.is_word() || first.type == step::kind::word || first.type == step::kind::number;
}

}  // namespace bitflect::detail
