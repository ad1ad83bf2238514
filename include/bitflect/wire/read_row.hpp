// Reads all of a row that does not depend on a C++ type: words, constants, flags and the bounds of sizes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/wire/row_scope.hpp>

namespace bitflect::detail {

/// The common widths take the cursor's code for a constant width.
BITFLECT_DETAIL_INLINE bool read_number(auto& in, std::uint64_t& value, unsigned bits) {
  if (bits == 8) return in.template take<8>(value);
  if (bits == 16) return in.template take<16>(value);
  if (bits == 32) return in.template take<32>(value);
  if (bits == 56) return in.template take<56>(value);
  return in.read(value, bits);
}

/// Where the word that holds these bits starts, or else the reader's position.
BITFLECT_DETAIL_INLINE std::uint64_t start_of_bits(const auto& in, const row_scope& scope, const row_bits& bits) {
  return bits.from == row_bits::kind::word ? scope.states[bits.row].row_start : in.position();
}

/// The bits that an absent row has in a word count as reserved.
BITFLECT_DETAIL_INLINE bool expect_no_head(auto& in, const row_scope& scope, const row& info) {
  if (!info.has_head() || info.head[0].from != row_bits::kind::word || scope.rows[info.head[0].row].ignores_reserved)
    return true;
  in.point_at(detail::start_of_bits(in, scope, info.head[0]));
  const std::uint64_t head = scope.head_parts(info, true).value;
  return in.expect(head == 0, errc::stray_bits, "it is absent, so its bits must be 0, not {}", head);
}

/// Finds out whether row `i` is present, and reads its flag if that is inline. `is_allowed` is false if `when` or
/// `unless` leaves it out.
BITFLECT_DETAIL_INLINE bool read_presence(auto& in, const row_scope& scope, std::size_t i, bool canonical,
                                          bool& is_allowed) {
  const row& info = scope.rows[i];
  is_allowed = scope.allows(info);
  std::uint64_t flag = 1;
  in.point_at(in.position());
  if (info.flag_at == row::flag_kind::in_word) {
    flag = scope.get(info.flag);
    in.point_at(detail::start_of_bits(in, scope, info.flag));
    if (!in.expect(is_allowed || flag == 0 || !canonical, errc::not_canonical,
                   "its flag is set although when or unless leaves it out"))
      return false;
  } else if (info.flag_at == row::flag_kind::inlined && is_allowed) {
    if (!in.read(flag, 1)) return false;
    flag ^= std::uint64_t{info.flag.is_inverted};
  } else if (info.flag_at == row::flag_kind::shared) {
    flag = std::uint64_t{scope.all_give(info, row_test::kind::present_with, true)};
  } else if (info.has_head()) {
    in.point_at(detail::start_of_bits(in, scope, info.head[0]));
    if (info.flag_at == row::flag_kind::selector) flag = std::uint64_t{scope.head(info) != 0};
  }
  scope.states[i].present = is_allowed ? flag : 0;
  scope.states[i].row_start = in.position();
  return scope.states[i].present != 0 ? scope.expect_needs(in, i) : detail::expect_no_head(in, scope, info);
}

BITFLECT_DETAIL_INLINE bool expect_no_reserved_bit(auto& in, const row_scope& scope, std::size_t i) {
  const row& word = scope.rows[i];
  const std::uint64_t stray = scope.states[i].value & ~word.used;
  in.point_at(scope.states[i].row_start);
  return word.ignores_reserved || in.expect(stray == 0, errc::stray_bits, "bit {} is reserved, and must be 0",
                                            word.bit_number(static_cast<unsigned>(std::countr_zero(stray))));
}

BITFLECT_DETAIL_INLINE bool read_word(auto& in, const row_scope& scope, std::size_t i, bool canonical) {
  const row& word = scope.rows[i];
  const word_parts parts(word);
  std::uint64_t value = 0;
  BITFLECT_DETAIL_UNROLL
  for (unsigned k = 0; k < parts.count; ++k) {
    std::uint64_t part = 0;
    if (!detail::read_number(in, part, parts.width)) return false;
    part <<= parts.shift(k);
    value |= part;
    if ((part & word.continued) != 0) continue;
    if (!in.expect(!canonical || k == 0 || part != 0, errc::not_canonical, "the word is longer than it needs to be"))
      return false;
    break;
  }
  scope.states[i].value = value;
  return detail::expect_no_reserved_bit(in, scope, i);
}

BITFLECT_DETAIL_INLINE bool expect_constant(auto& in, const row& info, std::uint64_t found, std::uint64_t expected) {
  return in.expect(found == expected || info.ignores_reserved, errc::invalid_value, "it must be {}, not {}", expected,
                   found);
}

BITFLECT_DETAIL_INLINE bool read_constant(auto& in, const row_scope& scope, std::size_t i, bool big_endian) {
  const row& info = scope.rows[i];
  if (info.has_head()) {
    in.point_at(detail::start_of_bits(in, scope, info.head[0]));
    return scope.states[info.head[0].row].present == 0 ||
           detail::expect_constant(in, info, scope.head(info), info.value);
  }
  std::uint64_t found = 0;
  if (info.text_size == 0)
    return detail::read_number(in, found, info.bits) && detail::expect_constant(in, info, found, info.value);

  for (unsigned first = 0; first < info.text_size; first += 8) {
    const unsigned size = lesser(info.text_size - first, 8U);
    const std::uint64_t start = in.position();
    if (!detail::read_number(in, found, 8 * size)) return false;
    if (found == text_as_number(info, first, size, big_endian) || info.ignores_reserved) [[likely]]
      continue;
    if (big_endian) found = swap_bytes(found, size);
    const auto wrong = static_cast<unsigned>(std::countr_zero(found ^ text_as_number(info, first, size, false))) / 8;
    in.point_at(start + 8 * wrong);
    return in.fail(errc::invalid_value, "its byte {} must be {}, not {}", first + wrong, info.text[first + wrong],
                   found >> (8 * wrong) & 0xffU);
  }
  return true;
}

/// Ends the input where the size in row `i` says. Errors point at the size.
BITFLECT_DETAIL_INLINE bool apply_size(auto& in, const row_scope& scope, std::size_t i) {
  row_state& size = scope.states[i];
  if (size.present == 0) return true;
  const std::uint64_t bits = saturating_multiply(size.value, std::uint64_t{8} * scope.rows[i].unit);
  const std::uint64_t done = in.position() - size.start;
  in.point_at(size.row_start);
  if (!in.expect(bits >= done, errc::invalid_value, "the size is {} bytes, but {} have been read already", bits / 8,
                 bytes_for(done)) ||
      !in.expect(bits - done <= in.remaining_bits(), errc::truncated, "the size is {} bytes, but the input has {}",
                 bits / 8, (done + in.remaining_bits()) / 8))
    return false;
  size.outer_end = in.position() + in.remaining_bits();
  in.end_at(size.start + bits);
  return true;
}

BITFLECT_DETAIL_INLINE bool end_size(auto& in, const row_scope& scope, std::size_t i) {
  const row_state& size = scope.states[i];
  if (size.present == 0) return true;
  in.point_at(in.position());
  if (!in.expect(in.remaining_bits() == 0, errc::invalid_value, "the size is {} bytes, but its rows take {}",
                 size.value * scope.rows[i].unit, (in.position() - size.start) / 8))
    return false;
  in.end_at(size.outer_end);
  return true;
}

}  // namespace bitflect::detail
