// Checks that a struct's rows can be written and read, and lists their steps. It serves the compiler and the schema's
// loader alike.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/reflect/misuse.hpp>
#include <bitflect/wire/row.hpp>

namespace bitflect::detail {

/// Room for the steps of any struct with so many rows.
constexpr std::size_t most_row_steps(std::size_t row_count) { return 4 * row_count; }

class row_checker {
 public:
  constexpr row_checker(row* rows, std::size_t count) : rows_(rows), count_(count) {}

  /// Fills in each word's `used`, and `steps`, which has room for `most_row_steps`. Returns the number of steps, which
  /// is 0 after a `mistake`.
  constexpr std::size_t check(row_step* steps) {
    for (std::size_t i = 0; i < count_; ++i)
      if (!check_row(i)) return 0;
    return list_steps(steps) ? step_count_ : 0;
  }

  fault mistake{};

 private:
  constexpr bool require(bool holds, problem otherwise, std::size_t i) {
    if (!holds) mistake = {otherwise, rows_[i].name};
    return holds;
  }

  constexpr bool check_row(std::size_t i) {
    row& next = rows_[i];
    if (next.type == row::kind::word && !require(is_sound_word(next), problem::bad_word, i)) return false;
    if (next.type == row::kind::word) next.used = next.continued;
    if (next.type == row::kind::constant && !require(is_sound_constant(next), problem::bad_constant, i)) return false;
    if (next.type == row::kind::size &&
        !require(next.first <= next.last && next.last >= i && next.last < count_, problem::bad_size, i))
      return false;
    if (!require(next.unit >= 1 && next.unit <= 1024 && next.head_bits() <= 64, problem::bad_row, i)) return false;

    if (next.flag_at == row::flag_kind::in_word && !take_bits(i, next.flag)) return false;
    for (std::size_t k = 0; k < next.head_count; ++k)
      if (!take_bits(i, next.head[k])) return false;
    for (std::size_t t = 0; t < next.test_count; ++t)
      for (std::size_t k = 0; k < next.tests[t].operand_count; ++k)
        if (!can_see(i, next.tests[t].operands[k])) return false;
    return true;
  }

  static constexpr bool is_sound_word(const row& word) {
    const auto parts = static_cast<unsigned>(std::popcount(word.continued)) + 1;
    if (word.bits < 1 || word.bits > 64 || word.bits % parts != 0 || word.continued > low_bits(word.bits)) return false;
    const unsigned width = word.bits / parts;
    for (unsigned k = 0; k + 1 < parts; ++k)
      if ((word.continued >> (word.highest_first ? word.bits - (k + 1) * width : k * width) & low_bits(width)) == 0)
        return false;
    return true;
  }

  static constexpr bool is_sound_constant(const row& constant) {
    if (constant.text_size != 0) return constant.text_size <= row::most_text && !constant.has_head();
    const unsigned bits = constant.has_head() ? constant.head_bits() : constant.bits;
    return bits >= 1 && bits <= 64 && constant.value <= low_bits(bits);
  }

  constexpr bool can_see(std::size_t i, const row_bits& bits) {
    if (!require(bits.width >= 1 && bits.shift + bits.width <= 64, problem::bit_outside_word, i)) return false;
    if (bits.is_outer) return require(bits.from != row_bits::kind::word, problem::bad_row, i);
    if (!require(bits.row < i, problem::named_too_late, i)) return false;
    if (bits.from != row_bits::kind::word || rows_[bits.row].type == row::kind::number) return true;
    return require(rows_[bits.row].type == row::kind::word, problem::no_word, i) &&
           require(bits.shift + bits.width <= static_cast<int>(rows_[bits.row].bits), problem::bit_outside_word, i);
  }

  constexpr bool take_bits(std::size_t i, const row_bits& bits) {
    if (!can_see(i, bits)) return false;
    if (bits.from != row_bits::kind::word) return true;
    const std::uint64_t mask = low_bits(bits.width) << bits.shift;
    std::uint64_t& used = rows_[bits.row].used;
    if (!require((used & mask) == 0, problem::bit_taken, i)) return false;
    used |= mask;
    return true;
  }

  /// The sizes that bound the reader form a stack, so each must end within the one around it.
  constexpr bool list_steps(row_step* steps) {
    const auto add = [&](row_step::kind type, std::size_t i) { steps[step_count_++] = {type, narrow<step_index>(i)}; };
    // The last size that was applied and that ends at row `from` or later, but not before the step `before`.
    const auto open_size = [&](std::size_t from, std::size_t& before) {
      while (before-- > 0)
        if (steps[before].type == row_step::kind::apply_size && rows_[steps[before].row].last >= from) return true;
      return false;
    };
    const auto apply = [&](std::size_t size, std::size_t at) {
      std::size_t outer = step_count_;
      add(row_step::kind::apply_size, size);
      return require(!open_size(at, outer) || rows_[steps[outer].row].last >= rows_[size].last, problem::bad_size,
                     size);
    };

    for (std::size_t at = 0; at < count_; ++at) {
      for (std::size_t size = 0; size < count_; ++size) {
        if (rows_[size].type != row::kind::size || rows_[size].first != at) continue;
        add(row_step::kind::start_size, size);
        if (size < at && !apply(size, at)) return false;
      }
      add(row_step::kind::row, at);
      if (rows_[at].type == row::kind::size && rows_[at].first <= at && !apply(at, at)) return false;
      for (std::size_t open = step_count_; open_size(at, open) && rows_[steps[open].row].last == at;)
        add(row_step::kind::end_size, steps[open].row);
    }
    return true;
  }

  row* rows_;
  std::size_t count_;
  std::size_t step_count_ = 0;
};

}  // namespace bitflect::detail
