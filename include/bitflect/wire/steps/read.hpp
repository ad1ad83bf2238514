// Reads all of a step with details that does not depend on a C++ type: words, constants, flags and the bounds of sizes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/codec/struct/steps.hpp>
#include <bitflect/plan/format.hpp>
#include <bitflect/wire/padding.hpp>
#include <bitflect/wire/steps/state.hpp>

namespace bitflect::detail {

/// The common widths take the cursor's code for a constant width.
BITFLECT_DETAIL_INLINE bool read_number(auto& in, std::uint64_t& value, unsigned bits) {
  if (bits == 8) return in.template take<8>(value);
  if (bits == 16) return in.template take<16>(value);
  if (bits == 32) return in.template take<32>(value);
  if (bits == 56) return in.template take<56>(value);
  return in.read(value, bits);
}

/// Where the word that holds the start of a head was read, or else the reader's position.
BITFLECT_DETAIL_INLINE std::uint64_t start_of_head(const auto& in, const step_state& state, const head_places& head) {
  return head.starts_in_word() ? state.words[head.parts[0].word + cell_word::position] : in.position();
}

/// The bits that an absent row has in a word count as reserved.
BITFLECT_DETAIL_INLINE bool expect_no_head(auto& in, const step_state& state, const head_places& head) {
  if (!head.starts_in_word() || head.may_be_set_if_absent) return true;
  in.point_at(detail::start_of_head(in, state, head));
  const std::uint64_t found = state.head_parts(head, false).value;
  return in.expect(found == 0, errc::stray_bits, "it is absent, so its bits must be 0, not {}", found);
}

/// Before a member's payload: passes its head on to its codec, or checks that an absent member has none.
BITFLECT_DETAIL_INLINE bool pass_on_head(auto& in, row_exchange& to, const step_state& state, const head_places& head,
                                         bool travels) {
  if (!travels) return detail::expect_no_head(in, state, head);
  if (head.count == 0) return true;
  to.head = state.head(head);
  to.head_start = detail::start_of_head(in, state, head);
  return true;
}

BITFLECT_DETAIL_INLINE bool read_word_parts(auto& in, const step& info, const word_details& word, bool canonical,
                                            std::uint64_t& value) {
  const word_parts parts(info, word);
  BITFLECT_DETAIL_UNROLL
  for (unsigned k = 0; k < parts.count; ++k) {
    std::uint64_t part = 0;
    if (!detail::read_number(in, part, parts.width)) return false;
    part <<= parts.shift(k);
    value |= part;
    if ((part & word.continued) == 0)
      return in.expect(!canonical || k == 0 || part != 0, errc::not_canonical,
                       "the word is longer than it needs to be");
  }
  return true;
}

/// A word that its conditions leave out counts as all zeros.
BITFLECT_DETAIL_INLINE bool read_word(auto& in, const row_exchange& rows, const step_state& state, const step& info,
                                      const step_details& details, bool canonical) {
  const word_details& word = details.word;
  const std::uint64_t start = in.position();
  std::uint64_t value = word.is_given ? rows.given_word : 0;
  if (!word.is_given && info.conditions.hold(state) && !detail::read_word_parts(in, info, word, canonical, value))
    return false;
  in.point_at(start);
  if (!details.ignores_reserved &&
      !detail::expect_no_reserved_bit(in, value & ~word.used, info.bits, word.highest_first))
    return false;
  state.cell(details, cell_word::value) = value;
  state.cell(details, cell_word::position) = start;
  std::uint64_t flags = 0;
  detail::for_each_flag_run(word, [&](unsigned shift, unsigned first, unsigned width) BITFLECT_DETAIL_INLINE_LAMBDA {
    flags |= (value >> shift & low_bits(width)) << first;
  });
  if (info.flag_count != 0) state.raise_flags(info.flag, info.flag_count, info.translate(flags));
  if (word.more_mask != 0) state.set_flag(word.more_flag, ((value & word.more_mask) != 0) != word.is_more_inverted);
  return true;
}

BITFLECT_DETAIL_INLINE bool expect_constant(auto& in, const step_details& details, std::uint64_t found) {
  return in.expect(found == details.constant.value || details.ignores_reserved, errc::invalid_value,
                   "it must be {}, not {}", details.constant.value, found);
}

BITFLECT_DETAIL_INLINE bool read_constant_text(auto& in, const step_details& details, bool big_endian) {
  const constant_details& fixed = details.constant;
  BITFLECT_DETAIL_UNROLL
  for (unsigned first = 0; first < fixed.text_size; first += 8) {
    const unsigned size = lesser(fixed.text_size - first, 8U);
    const std::uint64_t start = in.position();
    std::uint64_t found = 0;
    if (!detail::read_number(in, found, 8 * size)) return false;
    if (found == text_as_number(fixed, first, size, big_endian) || details.ignores_reserved) [[likely]]
      continue;
    if (big_endian) found = swap_bytes(found, size);
    const auto wrong = static_cast<unsigned>(std::countr_zero(found ^ text_as_number(fixed, first, size, false))) / 8;
    in.point_at(start + std::uint64_t{8} * wrong);
    return in.fail(errc::invalid_value, "its byte {} must be {}, not {}", first + wrong, fixed.text[first + wrong],
                   found >> (8 * wrong) & 0xffU);
  }
  return true;
}

BITFLECT_DETAIL_INLINE bool read_constant(auto& in, const step_state& state, const step& info,
                                          const step_details& details, bool big_endian) {
  if (!info.conditions.hold(state)) return detail::expect_no_head(in, state, details.head);
  if (details.head.count != 0) {
    in.point_at(detail::start_of_head(in, state, details.head));
    return !state.holds(details.test) || detail::expect_constant(in, details, state.head(details.head));
  }
  if (details.constant.text_size != 0) return detail::read_constant_text(in, details, big_endian);
  std::uint64_t found = 0;
  return detail::read_number(in, found, info.bits) && detail::expect_constant(in, details, found);
}

/// Ends the input where a size says. Errors point at the size.
BITFLECT_DETAIL_INLINE bool bound_by_size(auto& in, const step_state& state, const step_details& size) {
  const std::uint64_t bits = saturating_multiply(state.cell(size, cell_word::value), std::uint64_t{8} * size.unit);
  const std::uint64_t start = state.cell(size, cell_word::start);
  const std::uint64_t done = in.position() - start;
  in.point_at(state.cell(size, cell_word::position));
  if (!in.expect(bits >= done, errc::invalid_value, "the size is {} bytes, but {} have been read already", bits / 8,
                 detail::bytes_for(done)) ||
      !in.expect(bits - done <= in.remaining_bits(), errc::truncated, "the size is {} bytes, but the input has {}",
                 bits / 8, (done + in.remaining_bits()) / 8))
    return false;
  state.cell(size, cell_word::outer_end) = in.position() + in.remaining_bits();
  in.end_at(start + bits);
  return true;
}

BITFLECT_DETAIL_INLINE bool end_size(auto& in, const step_state& state, const step_details& size) {
  in.point_at(in.position());
  if (!in.expect(in.remaining_bits() == 0, errc::invalid_value, "the size is {} bytes, but its rows take {}",
                 state.cell(size, cell_word::value) * size.unit,
                 (in.position() - state.cell(size, cell_word::start)) / 8))
    return false;
  in.end_at(state.cell(size, cell_word::outer_end));
  return true;
}

/// Reads a step of kind `Kind`, which is any that has details but a payload, a number and a size: those need a codec.
template <step::kind Kind>
BITFLECT_DETAIL_INLINE bool read_untyped([[maybe_unused]] auto& in, [[maybe_unused]] row_exchange& rows,
                                         [[maybe_unused]] const step_state& state, [[maybe_unused]] const step& info,
                                         [[maybe_unused]] const step_details& details,
                                         [[maybe_unused]] const wire_format& format) {
  using step_kind = step::kind;
  if constexpr (Kind == step_kind::word) {
    return detail::read_word(in, rows, state, info, details, format.canonical);
  } else if constexpr (Kind == step_kind::constant) {
    return detail::read_constant(in, state, info, details, format.is_big_endian());
  } else if constexpr (Kind == step_kind::padding) {
    return !info.conditions.hold(state) ||
           detail::read_padding(in, rows.message_start, details.unit, details.ignores_reserved);
  } else if constexpr (Kind == step_kind::size_bound) {
    return !info.conditions.hold(state) || detail::bound_by_size(in, state, details);
  } else if constexpr (Kind == step_kind::size_end) {
    return !info.conditions.hold(state) || detail::end_size(in, state, details);
  } else if constexpr (Kind == step_kind::need) {
    in.point_at(details.has_cell() ? state.cell(details, cell_word::position) : in.position());
    return state.expect_need(in, info, details);
  } else {
    if constexpr (Kind == step_kind::size_start) state.cell(details, cell_word::start) = in.position();
    if constexpr (Kind == step_kind::test || Kind == step_kind::shared_flag) state.run_test(info, details);
    if constexpr (Kind == step_kind::selector_flag)
      state.set_flag(info.flag, both(info.conditions.hold(state), state.head(details.head) != 0));
    if constexpr (Kind == step_kind::more_end) rows.has_more = info.travels(state);
    return true;
  }
}

}  // namespace bitflect::detail
