// Writes all of a row that does not depend on a C++ type: words, constants and flags.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/wire/row_scope.hpp>

namespace bitflect::detail {

// A word comes before the rows that fill it, so the writer goes over the rows three times:
//
//   1. `raise_free_flag` for each, as a condition may name such a flag that comes later;
//   2. `decide_presence` and `place_head` for each, which completes the words;
//   3. the functions that write.

/// The common widths take the cursor's code for a constant width.
BITFLECT_DETAIL_INLINE bool write_number(auto& out, std::uint64_t value, unsigned bits) {
  if (bits == 8) return out.template put<8>(value);
  if (bits == 16) return out.template put<16>(value);
  if (bits == 32) return out.template put<32>(value);
  if (bits == 56) return out.template put<56>(value);
  return out.append(value, bits);
}

BITFLECT_DETAIL_INLINE void put_in_word(const row_scope& scope, const row_bits& bits, std::uint64_t value) noexcept {
  scope.states[bits.row].value |= ((value ^ std::uint64_t{bits.is_inverted}) & low_bits(bits.width)) << bits.shift;
}

/// A flag is free if it is in a word and no condition can clear it.
constexpr bool has_free_flag(const row& info) {
  return info.flag_at == row::flag_kind::in_word && !info.has_conditions();
}

BITFLECT_DETAIL_INLINE void raise_free_flag(const row_scope& scope, std::size_t i, bool is_wanted) noexcept {
  put_in_word(scope, scope.rows[i].flag, std::uint64_t{is_wanted});
}

/// `is_wanted` says whether the member's own presence rule wants it sent.
BITFLECT_DETAIL_INLINE bool decide_presence(auto& out, const row_scope& scope, std::size_t i, bool is_wanted) {
  const row& info = scope.rows[i];
  bool is_present = scope.allows(info);
  if (info.flag_at == row::flag_kind::shared) {
    const bool is_set = scope.all_give(info, row_test::kind::present_with, true);
    const bool can_disagree = is_present && (info.presence == rule::engaged || info.presence == rule::truth);
    if (can_disagree && is_wanted != is_set)
      return is_wanted ? out.fail(errc::invalid_value, "it has a value, but the flag that it shares is clear")
                       : out.fail(errc::invalid_value, "it has no value, but the flag that it shares is set");
    is_wanted = is_set;
  }
  is_present = both(is_present, is_wanted);
  scope.states[i].present = std::uint64_t{is_present};
  if (info.flag_at == row::flag_kind::in_word && info.test_count != 0 && info.has_conditions())
    put_in_word(scope, info.flag, std::uint64_t{is_present});
  if (info.type == row::kind::constant && info.has_head() && is_present && scope.states[info.head[0].row].present != 0)
    put_in_word(scope, info.head[0], info.value);
  return true;
}

/// Puts the head of a member that is present where it travels.
BITFLECT_DETAIL_INLINE bool place_head(auto& out, const row_scope& scope, std::size_t i, std::uint64_t head) {
  const row& info = scope.rows[i];
  const head_bits given = scope.head_parts(info, false);
  if (!out.expect(head <= low_bits(info.head_bits()), errc::out_of_range, "{} does not fit in {} bits", head,
                  info.head_bits()) ||
      !out.expect(given.agree_with(head), errc::invalid_value, "it needs {} in the member that it names, which has {}",
                  head & given.mask, given.value))
    return false;
  row_scope::for_each_head_part(info, [&](const row_bits& part, unsigned shift) BITFLECT_DETAIL_INLINE_LAMBDA {
    if (part.from == row_bits::kind::word) put_in_word(scope, part, head >> shift);
  });
  return true;
}

/// Writes the row's flag if that is inline. It also refuses to leave out a word or a count that holds anything.
BITFLECT_DETAIL_INLINE bool write_presence(auto& out, const row_scope& scope, std::size_t i) {
  const row& info = scope.rows[i];
  const row_state& state = scope.states[i];
  if (info.type == row::kind::word || info.type == row::kind::number)
    return out.expect(state.present != 0 || state.value == 0, errc::invalid_value,
                      "its condition leaves it out, but a later member needs it");
  return info.flag_at != row::flag_kind::inlined || !scope.allows(info) ||
         out.append(state.present ^ std::uint64_t{info.flag.is_inverted}, 1);
}

BITFLECT_DETAIL_INLINE bool write_word(auto& out, const row_scope& scope, std::size_t i) {
  const row& word = scope.rows[i];
  const word_parts parts(word);
  std::uint64_t rest = scope.states[i].value;
  BITFLECT_DETAIL_UNROLL
  for (unsigned k = 0; k < parts.count; ++k) {
    const std::uint64_t part = rest & parts.mask(k);
    rest = word.continued != 0 ? rest ^ part : 0;
    if (!detail::write_number(out, (part | (rest != 0 ? word.continued & parts.mask(k) : 0)) >> parts.shift(k),
                              parts.width))
      return false;
    if (rest == 0) break;
  }
  return true;
}

BITFLECT_DETAIL_INLINE bool write_constant(auto& out, const row& info, bool big_endian) {
  if (info.text_size == 0) return info.has_head() || detail::write_number(out, info.value, info.bits);
  for (unsigned first = 0; first < info.text_size; first += 8) {
    const unsigned size = lesser(info.text_size - first, 8U);
    if (!detail::write_number(out, text_as_number(info, first, size, big_endian), 8 * size)) return false;
  }
  return true;
}

/// The number that the size in row `i` holds, if its rows end at bit `end`.
BITFLECT_DETAIL_INLINE bool find_size(auto& out, const row_scope& scope, std::size_t i, std::uint64_t end) {
  const std::uint64_t bits = end - scope.states[i].start;
  const std::uint64_t unit = std::uint64_t{8} * scope.rows[i].unit;
  scope.states[i].value = bits / unit;
  return out.expect(bits % unit == 0, errc::invalid_value, "its rows take {} bits, which is not a multiple of {}", bits,
                    unit);
}

}  // namespace bitflect::detail
