// Writes all of a step with details that does not depend on a C++ type: words, constants and flags.
//
// A word comes before the rows that fill it, so the writer goes over the steps twice. It first *prepares* each, which
// completes the flag array, and then writes each.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/plan/format.hpp>
#include <bitflect/wire/padding.hpp>
#include <bitflect/wire/steps/state.hpp>

namespace bitflect::detail {

/// A member's flag travels clear if its conditions leave the member out.
BITFLECT_DETAIL_INLINE void clear_if_blocked(const step_state& state, const step& info) noexcept {
  state.set_flag(info.flag, info.travels(state));
}

BITFLECT_DETAIL_INLINE void put_in_word(const step_state& state, const state_bits& bits, std::uint64_t value) noexcept {
  state.words[bits.word] |= (value & low_bits(bits.width)) << bits.shift;
}

/// Puts the head of a member that is present where it travels.
BITFLECT_DETAIL_INLINE bool place_head(auto& out, const step_state& state, const head_places& places,
                                       std::uint64_t head) {
  const head_bits given = state.head_parts(places, true);
  if (!out.expect(head <= low_bits(places.bits()), errc::out_of_range, "{} does not fit in {} bits", head,
                  places.bits()) ||
      !out.expect(given.agree_with(head), errc::invalid_value, "it needs {} in the member that it names, which has {}",
                  head & given.mask, given.value))
    return false;
  detail::for_each_head_part(places, [&](const state_bits& part, unsigned shift) BITFLECT_DETAIL_INLINE_LAMBDA {
    if (!part.is_given) put_in_word(state, part, head >> shift);
  });
  return true;
}

BITFLECT_DETAIL_INLINE bool expect_shared_flag(auto& out, const step_state& state, const step& info,
                                               const step_details& details) {
  const bool has_value = state[info.flag] != 0;
  if (!info.conditions.hold(state) || has_value == state.holds(details.test)) return true;
  return has_value ? out.fail(errc::invalid_value, "it has a value, but the flag that it shares is clear")
                   : out.fail(errc::invalid_value, "it has no value, but the flag that it shares is set");
}

/// Prepares a step of kind `Kind`, which is any that has details but a payload.
template <step::kind Kind>
BITFLECT_DETAIL_INLINE bool prepare_untyped([[maybe_unused]] auto& out, [[maybe_unused]] const row_exchange& rows,
                                            [[maybe_unused]] const step_state& state, [[maybe_unused]] const step& info,
                                            [[maybe_unused]] const step_details& details) {
  using step_kind = step::kind;
  if constexpr (Kind == step_kind::shared_flag) {
    return detail::expect_shared_flag(out, state, info, details);
  } else if constexpr (Kind == step_kind::need) {
    return state.expect_need(out, info, details);
  } else {
    if constexpr (Kind == step_kind::test) state.run_test(info, details);
    if constexpr (Kind == step_kind::more_start) state.set_flag(info.flag, rows.has_more);
    if constexpr (Kind == step_kind::more_end) clear_if_blocked(state, info);
    if constexpr (Kind == step_kind::constant) {
      if (details.head.count != 0 && info.conditions.hold(state) && state.holds(details.test))
        put_in_word(state, details.head.parts[0], details.constant.value);
    }
    return true;
  }
}

/// The common widths take the cursor's code for a constant width.
BITFLECT_DETAIL_INLINE bool write_number(auto& out, std::uint64_t value, unsigned bits) {
  if (bits == 8) return out.template put<8>(value);
  if (bits == 16) return out.template put<16>(value);
  if (bits == 32) return out.template put<32>(value);
  if (bits == 56) return out.template put<56>(value);
  return out.append(value, bits);
}

/// For a word or a number that its conditions leave out.
BITFLECT_DETAIL_INLINE bool expect_unused(auto& out, std::uint64_t value) {
  return out.expect(value == 0, errc::invalid_value, "its condition leaves it out, but a later member needs it");
}

/// A word's flags, with the numbers and constants that have been put in its cell. No `continued` bit is set.
BITFLECT_DETAIL_INLINE std::uint64_t value_of_word(const step_state& state, const step& info,
                                                   const step_details& details) noexcept {
  const word_details& word = details.word;
  std::uint64_t value = state.cell(details, cell_word::value);
  const std::uint64_t flags = info.flag_count != 0 ? info.translate(state.flags_from(info.flag, info.flag_count)) : 0;
  detail::for_each_flag_run(word, [&](unsigned shift, unsigned first, unsigned width) BITFLECT_DETAIL_INLINE_LAMBDA {
    value |= (flags >> first & low_bits(width)) << shift;
  });
  if (word.more_mask != 0 && (state[word.more_flag] != 0) != word.is_more_inverted) value |= word.more_mask;
  return value;
}

BITFLECT_DETAIL_INLINE bool write_word_parts(auto& out, const step& info, const word_details& word,
                                             std::uint64_t value) {
  const word_parts parts(info, word);
  BITFLECT_DETAIL_UNROLL
  for (unsigned k = 0; k < parts.count; ++k) {
    const std::uint64_t part = value & parts.mask(k);
    value = word.continued != 0 ? value ^ part : 0;
    const std::uint64_t announces_more = value != 0 ? word.continued & parts.mask(k) : 0;
    if (!detail::write_number(out, (part | announces_more) >> parts.shift(k), parts.width)) return false;
    if (value == 0) break;
  }
  return true;
}

BITFLECT_DETAIL_INLINE bool write_constant(auto& out, const step& info, const step_details& details, bool big_endian) {
  const constant_details& fixed = details.constant;
  if (fixed.text_size == 0) return details.head.count != 0 || detail::write_number(out, fixed.value, info.bits);
  BITFLECT_DETAIL_UNROLL
  for (unsigned first = 0; first < fixed.text_size; first += 8) {
    const unsigned size = lesser(fixed.text_size - first, 8U);
    if (!detail::write_number(out, text_as_number(fixed, first, size, big_endian), 8 * size)) return false;
  }
  return true;
}

/// Gives a size the number that it holds, if its part ends at the writer's position.
BITFLECT_DETAIL_INLINE bool find_size(auto& out, const step_state& state, const step_details& size) {
  const std::uint64_t bits = out.position() - state.cell(size, cell_word::start);
  const std::uint64_t unit = std::uint64_t{8} * size.unit;
  state.cell(size, cell_word::value) = bits / unit;
  return out.expect(bits % unit == 0, errc::invalid_value, "its rows take {} bits, which is not a multiple of {}", bits,
                    unit);
}

/// Writes a step of kind `Kind`, which is any that has details but those that need a codec: a payload, a number, a size
/// and the end of a size.
template <step::kind Kind>
BITFLECT_DETAIL_INLINE bool write_untyped([[maybe_unused]] auto& out, [[maybe_unused]] const row_exchange& rows,
                                          [[maybe_unused]] const step_state& state, [[maybe_unused]] const step& info,
                                          [[maybe_unused]] const step_details& details,
                                          [[maybe_unused]] const wire_format& format) {
  using step_kind = step::kind;
  if constexpr (Kind == step_kind::word) {
    if (details.word.is_given) return true;
    const std::uint64_t value = value_of_word(state, info, details);
    return info.conditions.hold(state) ? detail::write_word_parts(out, info, details.word, value)
                                       : detail::expect_unused(out, value);
  } else if constexpr (Kind == step_kind::constant) {
    return !info.conditions.hold(state) || detail::write_constant(out, info, details, format.is_big_endian());
  } else if constexpr (Kind == step_kind::padding) {
    return !info.conditions.hold(state) || detail::write_padding(out, rows.message_start, details.unit);
  } else {
    if constexpr (Kind == step_kind::size_start) state.cell(details, cell_word::start) = out.position();
    return true;
  }
}

}  // namespace bitflect::detail
