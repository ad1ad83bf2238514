// The checks on a selector, which the compiled codecs and the schema's share.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>

namespace bitflect::detail {

BITFLECT_DETAIL_INLINE bool expect_known_code(auto& cursor, bool is_known, std::uint64_t code) {
  return cursor.expect(is_known, errc::unknown_type, "the selector {} is not one of those that are listed", code);
}

BITFLECT_DETAIL_INLINE bool expect_first_form(auto& in, bool is_first) {
  return in.expect(is_first, errc::not_canonical, "the value has a shorter form");
}

/// The bit of a mask of `size` bits that belongs to element `index`.
constexpr std::size_t bit_in_mask(std::size_t index, std::size_t size, bool highest_first) {
  return highest_first ? size - 1 - index : index;
}

BITFLECT_DETAIL_INLINE bool expect_mask_within(auto& in, std::uint64_t mask, std::size_t size) {
  return in.expect(mask <= low_bits(narrow<unsigned>(size)), errc::stray_bits, "the mask {} has more than {} bits",
                   mask, size);
}

}  // namespace bitflect::detail
