// The flag array of the struct that is being written or read, as the steps with details use it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>
#include <bitflect/wire/steps/details.hpp>

namespace bitflect::detail {

/// Some bits of a head, and which bits those are.
struct head_bits {
  [[nodiscard]] constexpr bool agree_with(std::uint64_t head) const noexcept { return (head & mask) == value; }

  std::uint64_t value = 0;
  std::uint64_t mask = 0;
};

/// Calls `visit(part, shift)`, with the part's place in the head. It is not a loop, so that it is sure to be unrolled.
BITFLECT_DETAIL_INLINE void for_each_head_part(const head_places& head, auto visit) {
  static_assert(head_places::capacity == 4);
  const state_bits* const part = head.parts;
  if (head.count > 0) visit(part[0], 0U);
  if (head.count > 1) visit(part[1], unsigned{part[0].width});
  if (head.count > 2) visit(part[2], unsigned{part[0].width} + part[1].width);
  if (head.count > 3) visit(part[3], unsigned{part[0].width} + part[1].width + part[2].width);
}

/// The compiled codecs and the schema's both use this and the functions that take it. In the compiled ones the steps
/// are constants, so the optimiser keeps only the code that each step needs.
struct step_state {
  /// 0 or 1.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::size_t operator[](std::size_t flag) const noexcept {
    return narrow<std::size_t>(words[flag / 64] >> (flag % 64) & 1U);
  }

  BITFLECT_DETAIL_INLINE void set_flag(std::size_t flag, bool is_set) const noexcept {
    words[flag / 64] = (words[flag / 64] & ~(std::uint64_t{1} << flag % 64)) | std::uint64_t{is_set} << flag % 64;
  }

  /// Up to 64 flags, which may lie in two words.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t flags_from(std::size_t first, unsigned count) const noexcept {
    std::uint64_t flags = words[first / 64] >> first % 64;
    if (first % 64 + count > 64) flags |= words[first / 64 + 1] << (64 - first % 64);
    return flags & low_bits(count);
  }

  BITFLECT_DETAIL_INLINE void raise_flags(std::size_t first, unsigned count, std::uint64_t flags) const noexcept {
    words[first / 64] |= flags << first % 64;
    if (first % 64 + count > 64) words[first / 64 + 1] |= flags >> (64 - first % 64);
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t& cell(const step_details& details,
                                                           std::size_t word) const noexcept {
    return words[details.cell + word];
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t get(const state_bits& bits) const noexcept {
    if (bits.is_outer && outer == nullptr) return 0;  // A default is encoded without the struct around it.
    const std::uint64_t word = bits.is_outer ? outer[bits.word] : words[bits.word];
    return word >> bits.shift & low_bits(bits.width);
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bool holds(const step_test& test) const noexcept {
    bool result = test.operand_count == 0;
    BITFLECT_DETAIL_UNROLL
    for (std::size_t k = 0; k < step_test::capacity; ++k)
      if (k < test.operand_count) result = either(result, test.accepts(get(test.operands[k])));
    return result;
  }

  /// The parts of a head that are other members' values or, with `are_given` false, those that the writer fills.
  [[nodiscard]] BITFLECT_DETAIL_INLINE head_bits head_parts(const head_places& places, bool are_given) const noexcept {
    head_bits result;
    detail::for_each_head_part(places, [&](const state_bits& part, unsigned shift) BITFLECT_DETAIL_INLINE_LAMBDA {
      if (part.is_given != are_given) return;
      result.value |= get(part) << shift;
      result.mask |= low_bits(part.width) << shift;
    });
    return result;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t head(const head_places& places) const noexcept {
    return head_parts(places, true).value | head_parts(places, false).value;
  }

  /// Keeps a member's value for the tests and the heads of later rows. That of an absent member is 0.
  BITFLECT_DETAIL_INLINE void note(const step_details& details, bool travels, std::uint64_t value) const noexcept {
    cell(details, cell_word::value) = travels ? value : 0;
    cell(details, cell_word::presence) = std::uint64_t{travels};
  }

  BITFLECT_DETAIL_INLINE void run_test(const step& info, const step_details& details) const noexcept {
    set_flag(info.flag, both(info.conditions.hold(*this), holds(details.test)));
  }

  /// Fails if a row is set although its `needs` does not hold. A number in a word is set if it is not zero.
  BITFLECT_DETAIL_INLINE bool expect_need(auto& cursor, const step& info, const step_details& details) const {
    const bool is_set = info.travels(*this) && (details.head.count == 0 || head(details.head) != 0);
    return cursor.expect(!is_set || holds(details.test), errc::invalid_value, "it must be absent or 0, as it needs {}",
                         static_text{details.needed});
  }

  std::uint64_t* words;
  const std::uint64_t* outer;
};

/// Calls `visit(shift, first, width)` for each run of adjacent flags in a word: its lowest bit, and how many of the
/// word's flags come before it.
BITFLECT_DETAIL_INLINE void for_each_flag_run(const word_details& word, auto visit) {
  std::uint64_t left = word.flag_mask;
  unsigned first = 0;
  BITFLECT_DETAIL_UNROLL_ALL
  for (unsigned run = 0; run < word.flag_runs; ++run) {
    const auto shift = static_cast<unsigned>(std::countr_zero(left));
    const auto width = static_cast<unsigned>(std::countr_one(left >> shift));
    visit(shift, first, width);
    left ^= low_bits(width) << shift;
    first += width;
  }
}

/// How a word that has `continued` bits is cut up. A word without them is one part.
struct word_parts {
  BITFLECT_DETAIL_INLINE constexpr word_parts(const step& info, const word_details& word) noexcept
      : count(word.part_count), width(info.bits / count), highest_first(word.highest_first) {}

  [[nodiscard]] BITFLECT_DETAIL_INLINE unsigned shift(unsigned part) const noexcept {
    return (highest_first ? count - 1 - part : part) * width;
  }
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t mask(unsigned part) const noexcept {
    return low_bits(width) << shift(part);
  }

  unsigned count;
  unsigned width;
  bool highest_first;
};

/// Up to eight bytes of a constant's text, as the number that has those bytes in a byte order.
BITFLECT_DETAIL_INLINE std::uint64_t text_as_number(const constant_details& fixed, unsigned first, unsigned size,
                                                    bool big_endian) noexcept {
  const std::uint64_t number = load<8>(reinterpret_cast<const std::byte*>(fixed.text) + first) & low_bits(8 * size);
  return big_endian ? swap_bytes(number, size) : number;
}

}  // namespace bitflect::detail
