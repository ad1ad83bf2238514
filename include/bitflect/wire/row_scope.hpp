// The rows of the struct that is being written or read, and what follows from them alone.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>
#include <bitflect/wire/row.hpp>

namespace bitflect::detail {

/// Some bits of a head, and which bits those are.
struct head_bits {
  [[nodiscard]] constexpr bool agree_with(std::uint64_t head) const noexcept { return (head & mask) == value; }

  std::uint64_t value = 0;
  std::uint64_t mask = 0;
};

/// The compiled codecs and the schema's both use this and the functions that take it. In the compiled ones the rows are
/// constants, so the optimiser keeps only the code that each row needs.
struct row_scope {
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t get(const row_bits& bits) const noexcept {
    if (bits.is_outer && outer == nullptr) return 0;  // A default is encoded without the struct around it.
    const row_state& source = (bits.is_outer ? outer : states)[bits.row];
    const std::uint64_t whole = bits.from == row_bits::kind::presence ? source.present : source.value;
    return (whole >> bits.shift & low_bits(bits.width)) ^ std::uint64_t{bits.is_inverted};
  }

  /// Whether each of a row's tests of this use gives `wanted`.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool all_give(const row& info, row_test::kind use, bool wanted) const noexcept {
    bool result = true;
    for (std::size_t t = 0; t < info.test_count; ++t)
      if (info.tests[t].use == use) result = result && holds(info.tests[t]) == wanted;
    return result;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bool holds(const row_test& test) const noexcept {
    bool result = false;
    for (std::size_t k = 0; k < test.operand_count; ++k) {
      const std::uint64_t number = get(test.operands[k]);
      result = result || (test.value_count == 0 && number != 0);
      for (std::size_t v = 0; v < test.value_count; ++v) result = result || number == test.values[v];
    }
    return result;
  }

  /// Whether `when` and `unless` let a row travel.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool allows(const row& info) const noexcept {
    return info.test_count == 0 ||
           (all_give(info, row_test::kind::when, true) && all_give(info, row_test::kind::unless, false));
  }

  /// The parts of a row's head that are in words or, with `in_words` false, those that are other members' values.
  [[nodiscard]] BITFLECT_DETAIL_INLINE head_bits head_parts(const row& info, bool in_words) const noexcept {
    head_bits result;
    for_each_head_part(info, [&](const row_bits& part, unsigned shift) BITFLECT_DETAIL_INLINE_LAMBDA {
      if ((part.from == row_bits::kind::word) != in_words) return;
      result.value |= get(part) << shift;
      result.mask |= low_bits(part.width) << shift;
    });
    return result;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t head(const row& info) const noexcept {
    return head_parts(info, true).value | head_parts(info, false).value;
  }

  /// Calls `visit(part, shift)`, with the part's place in the head. It is not a loop, so that it is sure to be
  /// unrolled.
  BITFLECT_DETAIL_INLINE static void for_each_head_part(const row& info, auto visit) {
    static_assert(row::most_head_parts == 4);
    const row_bits* const part = info.head;
    if (info.head_count > 0) visit(part[0], 0U);
    if (info.head_count > 1) visit(part[1], unsigned{part[0].width});
    if (info.head_count > 2) visit(part[2], unsigned{part[0].width} + part[1].width);
    if (info.head_count > 3) visit(part[3], unsigned{part[0].width} + part[1].width + part[2].width);
  }

  /// Fails if a row is set although its `needs` does not hold. A number in a word is set if it is not zero.
  BITFLECT_DETAIL_INLINE bool expect_needs(auto& cursor, std::size_t i) const {
    const row& info = rows[i];
    if (info.test_count == 0 || states[i].present == 0) return true;
    if (info.flag_at == row::flag_kind::no_flag && info.has_head() && head(info) == 0) return true;
    for (std::size_t t = 0; t < info.test_count; ++t)
      if (info.tests[t].use == row_test::kind::needs && !holds(info.tests[t]))
        return cursor.fail(errc::invalid_value, "it must be absent or 0, as it needs {}",
                           static_text{info.tests[t].name});
    return true;
  }

  const row* rows;
  row_state* states;
  const row_state* outer;
};

/// How a word that has `continued` bits is cut up. A word without them is one part.
struct word_parts {
  BITFLECT_DETAIL_INLINE explicit word_parts(const row& whole) noexcept
      : word(&whole), count(static_cast<unsigned>(std::popcount(whole.continued)) + 1), width(whole.bits / count) {}

  [[nodiscard]] BITFLECT_DETAIL_INLINE unsigned shift(unsigned part) const noexcept {
    return word->highest_first ? word->bits - (part + 1) * width : part * width;
  }
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t mask(unsigned part) const noexcept {
    return low_bits(width) << shift(part);
  }

  const row* word;
  unsigned count;
  unsigned width;
};

/// Up to eight bytes of a constant's text, as the number that has those bytes in a byte order.
BITFLECT_DETAIL_INLINE std::uint64_t text_as_number(const row& constant, unsigned first, unsigned size,
                                                    bool big_endian) noexcept {
  const std::uint64_t number = load<8>(reinterpret_cast<const std::byte*>(constant.text) + first) & low_bits(8 * size);
  return big_endian ? swap_bytes(number, size) : number;
}

}  // namespace bitflect::detail
