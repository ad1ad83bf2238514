// Checks that a struct's rows can be written and read. It serves the compiler and the schema's loader alike.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/reflect/misuse.hpp>
#include <bitflect/wire/rows/row.hpp>

namespace bitflect::detail {

class row_checker {
 public:
  constexpr row_checker(row* rows, std::size_t count, bool is_extensible)
      : rows_(rows), count_(count), is_extensible_(is_extensible) {}

  /// Also fills in each word's `used`. It returns false after a `mistake`.
  constexpr bool check() {
    for (std::size_t i = 0; i < count_; ++i)
      if (!check_row(i)) return false;
    return true;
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
    if (!require(next.unit >= 1 && next.unit <= 1024 && next.head_bits() <= 64, problem::bad_row, i) ||
        !require(!is_extensible_ || can_be_appended(next), problem::rows_in_extensible, i) ||
        !require(has_sound_flag(i), problem::bad_row, i))
      return false;

    if (next.flag_at == row::flag_kind::in_word && !take_bits(i, next.flag)) return false;
    for (std::size_t k = 0; k < next.head_count; ++k)
      if (!take_bits(i, next.head[k])) return false;
    for (std::size_t t = 0; t < next.test_count; ++t)
      if (!check_test(i, next.tests[t])) return false;
    return true;
  }

  /// Whether it needs no other row to travel, so that an extensible struct may end right before it.
  static constexpr bool can_be_appended(const row& next) {
    return (next.type == row::kind::member || next.type == row::kind::constant) && !next.has_head() &&
           next.flag_at != row::flag_kind::in_word;
  }

  constexpr bool has_sound_flag(std::size_t i) {
    const row& next = rows_[i];
    if (next.type == row::kind::more) {
      if (has_more_row_ || next.presence != rule::truth) return false;
      has_more_row_ = true;
    } else if (next.type != row::kind::member && next.presence != rule::always) {
      return false;
    }
    if (next.flag_at == row::flag_kind::shared)
      return next.presence == rule::always || next.presence == rule::engaged || next.presence == rule::truth ||
             next.presence == rule::gated;
    if (next.presence == rule::gated || next.has_test(row_test::kind::present_with)) return false;
    if (next.flag_at == row::flag_kind::selector) return next.has_head();
    return next.flag_at != row::flag_kind::in_word ||
           (next.flag.row < i && rows_[next.flag.row].type == row::kind::word);
  }

  /// A test either compares one operand with values, or asks whether any of several flags is set.
  constexpr bool check_test(std::size_t i, const row_test& test) {
    const bool has_values = test.value_count != 0;
    if (!require(has_values ? test.operand_count == 1 : test.operand_count != 0 && !test.is_mask, problem::bad_row, i))
      return false;
    for (std::size_t k = 0; k < test.operand_count; ++k)
      if (!require(has_values || test.operands[k].from != row_bits::kind::value, problem::bad_row, i) ||
          !can_see(i, test.operands[k]))
        return false;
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
    if (bits.from == row_bits::kind::value)
      return require(rows_[bits.row].type == row::kind::member, problem::not_a_number, i);
    if (bits.from == row_bits::kind::presence || rows_[bits.row].type == row::kind::number) return true;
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

  row* rows_;
  std::size_t count_;
  bool is_extensible_;
  bool has_more_row_ = false;
};

}  // namespace bitflect::detail
