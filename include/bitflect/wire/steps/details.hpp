// What a step that was made from a row needs to know, beyond what every step has.
//
// All that changes while such a struct is written or read is in its flag array. The flags come first: those that
// members own, and then those that tests set. Whole words of the array follow them, for the steps that own a `cell`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/plan/step_list.hpp>

namespace bitflect::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays): indexed without a call at compile time

/// What the words of a step's cell hold.
struct cell_word {
  static constexpr std::size_t value = 0;      ///< Of a word, a number, a size or a member.
  static constexpr std::size_t presence = 1;   ///< Of a member: 1 if it travels.
  static constexpr std::size_t position = 1;   ///< Of any other: the bit where it was read, for errors.
  static constexpr std::size_t start = 2;      ///< Of a size: where the part that it covers starts.
  static constexpr std::size_t outer_end = 3;  ///< Of a size: where the input ended before the size bounded it.

  static constexpr std::size_t count = 2;
  static constexpr std::size_t count_of_size = 4;
};

/// Some bits of one word of the flag array.
struct state_bits {
  static constexpr state_bits of_flag(std::size_t flag) {
    return {
        .word = narrow<step_index>(flag / 64), .shift = narrow<std::uint8_t>(flag % 64), .width = 1, .is_flag = true};
  }
  [[nodiscard]] constexpr std::size_t flag() const { return std::size_t{64} * word + shift; }

  step_index word = 0;
  std::uint8_t shift = 0;
  std::uint8_t width = 0;
  bool is_flag = false;
  bool is_outer = false;  ///< The word is among the cells of the struct around this one.
  bool is_given = true;  ///< They are a member's value or flag. Otherwise the writer fills them, in a word or a number.
};

/// Where a member's value, count or selector travels, or a constant that is in a word.
struct head_places {
  static constexpr std::size_t capacity = 4;

  [[nodiscard]] constexpr unsigned bits() const {
    unsigned total = 0;
    for (std::size_t i = 0; i < count; ++i) total += parts[i].width;
    return total;
  }
  /// Whether its first part is in a word or a number, where errors then point.
  [[nodiscard]] constexpr bool starts_in_word() const { return count != 0 && !parts[0].is_given; }

  std::uint8_t count = 0;
  bool may_be_set_if_absent = false;  ///< Its word has `ignore_reserved`.
  state_bits parts[capacity]{};       ///< The least significant first.
};

/// With no operand, it always holds.
struct step_test {
  static constexpr std::size_t capacity = 4;
  enum class kind : std::uint8_t { any_set, equals, has_bits };

  /// Whether it holds for an operand with this value.
  [[nodiscard]] BITFLECT_DETAIL_INLINE constexpr bool accepts(std::uint64_t number) const {
    if (how == kind::any_set) return number != 0;
    if (how == kind::has_bits) return (number & values[0]) == values[0];
    bool is_equal = false;
    BITFLECT_DETAIL_UNROLL
    for (std::size_t v = 0; v < capacity; ++v) is_equal = either(is_equal, v < value_count && number == values[v]);
    return is_equal;
  }

  kind how = kind::any_set;
  std::uint8_t operand_count = 0;
  std::uint8_t value_count = 0;
  state_bits operands[capacity]{};
  std::uint64_t values[capacity]{};
};

/// The step itself has the word's width, its first flag, and the flags that are inverted.
struct word_details {
  /// It travels in equal parts, and all but the last have a bit of `continued`.
  std::uint8_t part_count = 1;
  std::uint8_t flag_runs = 0;  ///< The runs of adjacent bits in `flag_mask`.
  bool highest_first = false;
  bool is_given = false;  ///< It does not travel here; see `encode_payload`.
  std::uint64_t continued = 0;
  std::uint64_t used = 0;       ///< The bits that are not reserved.
  std::uint64_t flag_mask = 0;  ///< The bits of its members' flags, which are numbered from the lowest of them.
  std::uint64_t more_mask = 0;  ///< The bit of `more_follows`, if it has that.
  bool is_more_inverted = false;
  step_index more_flag = 0;
};

struct constant_details {
  std::uint64_t value = 0;  ///< The step has its width.
  std::uint8_t text_size = 0;
  std::uint8_t text[32]{};
};

struct step_details {
  [[nodiscard]] constexpr bool has_cell() const { return cell != no_index; }

  step_index cell = no_index;         ///< The first word of the flag array that it fills. A `need` only points there.
  step_index child_cells = no_index;  ///< Of a member with a child that names its parent: the cell of row 0.
  bool ignores_reserved = false;
  unsigned unit = 1;        ///< In bytes, of a size or of padding.
  const char* needed = "";  ///< The name that the error of a `need` gives.
  head_places head{};
  step_test test{};  ///< Of a constant in a word: whether that word travels.
  word_details word{};
  constant_details constant{};
};

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace bitflect::detail
