// Gives each row of a struct its place in the flag array: a number for its flag, and a cell for its value.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/wire/rows/row.hpp>
#include <bitflect/wire/steps/details.hpp>

namespace bitflect::detail {

/// What the steps make of one row.
struct row_place {
  [[nodiscard]] constexpr bool has_flag() const { return flag != no_index; }

  step_index flag = no_index;  ///< Of a word: the first of its flags.
  step_index cell = no_index;
  condition_list conditions{};
  bool is_named = false;  ///< Another row depends on its flag or its value.

  // These are about a word.
  bool is_only_flags = false;  ///< Its members' flags fill it from bit 0 on, so a plain step of flags moves it.
  std::uint64_t flag_mask = 0;

  // These are only for `row_lowering` itself.
  step_index presence = no_index;    ///< The flag that says whether it travels, once a test has needed that.
  step_index outer_size = no_index;  ///< Of a size: the one that bounded the input before it.
};

/// The most that a struct's rows can need.
struct step_room {
  std::size_t steps = 0;
  std::size_t details = 0;
  std::size_t flags = 0;
};

constexpr step_room room_for(std::span<const row> rows) {
  step_room room;
  for (const row& next : rows) {
    // Each test, each of its operands, each part of a head and a shared flag may need a step that sets a flag.
    std::size_t tests = std::size_t{next.head_count} + (next.flag_at == row::flag_kind::shared ? 1U : 0U);
    for (std::size_t t = 0; t < next.test_count; ++t) tests += 1U + next.tests[t].operand_count;
    room.flags += tests + (next.presence != rule::always ? 1U : 0U);
    room.details += tests + (next.type == row::kind::member ? 2U : 4U);
  }
  room.steps = room.details + rows.size();
  return room;
}

/// How a struct with rows uses its flag array.
struct flag_numbers {
  std::size_t first_word_flags = 0;
  std::size_t member_flags = 0;
  std::size_t all_flags = 0;  ///< With those that tests set.
  std::size_t state_words = 0;
  step_index child_cells = no_index;  ///< With a child that names its parent, each row has a cell, from here on.
};

class flag_numberer {
 public:
  /// With `has_given_word`, the first word does not travel with the struct.
  constexpr flag_numberer(std::span<const row> rows, row_place* places, bool has_given_word)
      : rows_(rows.data()), count_(rows.size()), places_(places), has_given_word_(has_given_word) {}

  /// The flags of each word come first, then the members' other flags, and then that of `more_follows`.
  constexpr flag_numbers number(const step_room& room) {
    bool is_first_word = true;
    for (std::size_t i = 0; i < count_; ++i) {
      if (rows_[i].type != row::kind::word) continue;
      number_word(i, is_first_word && has_given_word_);
      if (is_first_word && places_[i].is_only_flags) result_.first_word_flags = result_.all_flags;
      is_first_word = false;
    }
    number_others(row::kind::member);
    result_.member_flags = result_.all_flags;
    number_others(row::kind::more);
    result_.state_words = room.flags / 64 + 1;
    assign_cells();
    return result_;
  }

 private:
  [[nodiscard]] constexpr bool has_flag_in(std::size_t i, std::size_t word) const {
    return rows_[i].flag_at == row::flag_kind::in_word && rows_[i].flag.row == word;
  }

  constexpr void number_word(std::size_t word, bool is_given) {
    const row& whole = rows_[word];
    row_place& place = places_[word];
    std::uint64_t numbers = 0;  // The protocol's numbers of the flags, as a mask.
    bool has_needs = false;     // Such an error points at the word, which must then note its position.
    for (std::size_t i = word + 1; i < count_; ++i) {
      if (!has_flag_in(i, word) || rows_[i].type != row::kind::member) continue;
      place.flag_mask |= std::uint64_t{1} << rows_[i].flag.shift;
      numbers |= std::uint64_t{1} << whole.bit_number(rows_[i].flag.shift);
      has_needs = has_needs || rows_[i].has_test(row_test::kind::needs);
    }
    const auto flag_count = static_cast<unsigned>(std::popcount(numbers));
    const bool has_gaps = numbers != low_bits(flag_count) || whole.used != place.flag_mask;
    const bool fits_one_word = result_.all_flags % 64 + flag_count <= 64;
    place.is_only_flags =
        !has_gaps && fits_one_word && !has_needs && !is_given && whole.test_count == 0 && !whole.ignores_reserved;
    place.flag = narrow<step_index>(result_.all_flags);
    for (std::size_t i = word + 1; i < count_; ++i) {
      if (!has_flag_in(i, word) || rows_[i].type != row::kind::member) continue;
      const unsigned shift = rows_[i].flag.shift;
      const auto lower_flags = static_cast<unsigned>(std::popcount(place.flag_mask & low_bits(shift)));
      places_[i].flag = narrow<step_index>(place.flag + (place.is_only_flags ? whole.bit_number(shift) : lower_flags));
    }
    result_.all_flags += flag_count;
  }

  constexpr void number_others(row::kind type) {
    for (std::size_t i = 0; i < count_; ++i) {
      const row& next = rows_[i];
      const bool owns_flag = next.presence != rule::always && next.presence != rule::gated;
      if (next.type == type && owns_flag && !places_[i].has_flag())
        places_[i].flag = narrow<step_index>(result_.all_flags++);
    }
  }

  constexpr void assign_cells() {
    std::size_t last_parent = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (!rows_[i].has_child) continue;
      result_.child_cells = narrow<step_index>(result_.state_words);
      last_parent = i;
    }
    for (std::size_t i = 0; i < last_parent; ++i)
      if (rows_[i].type == row::kind::member)
        places_[i].cell = narrow<step_index>(result_.child_cells + cell_word::count * i);
    result_.state_words += cell_word::count * last_parent;

    for (std::size_t i = 0; i < count_; ++i) {
      const row& next = rows_[i];
      if (next.type == row::kind::size) give_cell(i, cell_word::count_of_size);
      if (next.type == row::kind::number || (next.type == row::kind::word && !places_[i].is_only_flags))
        give_cell(i, cell_word::count);
      for (std::size_t k = 0; k < next.head_count; ++k) keep_value(next.head[k]);
      for (std::size_t t = 0; t < next.test_count; ++t) keep_value(next.tests[t].operands[0]);
    }
  }

  constexpr void keep_value(const row_bits& bits) {
    if (bits.from == row_bits::kind::value && !bits.is_outer) give_cell(bits.row, cell_word::count);
  }

  constexpr void give_cell(std::size_t i, std::size_t words) {
    if (places_[i].cell != no_index) return;
    places_[i].cell = narrow<step_index>(result_.state_words);
    result_.state_words += words;
  }

  const row* rows_;
  std::size_t count_;
  row_place* places_;
  bool has_given_word_;
  flag_numbers result_;
};

}  // namespace bitflect::detail
