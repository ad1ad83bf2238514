// Turns a struct's checked rows into steps. It serves the compiler and the schema's loader alike, and nothing after it
// reads or writes by rows.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/reflect/misuse.hpp>
#include <bitflect/wire/rows/flag_numbers.hpp>

namespace bitflect::detail {

struct lowering_options {
  bool is_extensible = false;
  bool has_given_word = false;  ///< The first word does not travel with the struct.
};

/// Where the results go. Each array is as large as `room_for` says, and `places` has an item for each row.
struct lowering_output {
  row_place* places;
  step* steps;
  step_details* details;
};

struct lowered_rows {
  flag_numbers flags;
  std::size_t step_count = 0;
  std::size_t detail_count = 0;
  fault mistake{};
};

/// A step's `member` counts only the rows that are members.
class row_lowering {
 public:
  constexpr row_lowering(std::span<const row> rows, const lowering_options& options, const lowering_output& output)
      : rows_(rows.data()), count_(rows.size()), options_(options), out_(output) {}

  /// It may be called once.
  constexpr lowered_rows lower() {
    const std::span<const row> rows(rows_, count_);
    result_.flags = flag_numberer(rows, out_.places, options_.has_given_word).number(room_for(rows));
    for (std::size_t i = 0; i < count_; ++i) {
      if (rows_[i].type == row::kind::more) more_row_ = i;
      has_sizes_ = has_sizes_ || rows_[i].type == row::kind::size;
    }
    if (more_row_ != none) add_detailed(kind::more_start, more_row_);
    for (std::size_t i = 0; i < count_ && result_.mistake.what == problem::none; ++i) {
      if (has_sizes_) start_sizes(i);
      add_row(i);
      if (has_sizes_) end_sizes(i);
    }
    if (more_row_ != none) add_detailed(kind::more_end, more_row_);
    return result_;
  }

 private:
  using kind = step::kind;

  constexpr row_place& place(std::size_t i) const { return out_.places[i]; }
  constexpr step& last_step() const { return out_.steps[result_.step_count - 1]; }

  /// Adds a step that has the flag and the conditions of row `i`.
  constexpr step& add(kind type, std::size_t i) {
    step& next = out_.steps[result_.step_count++] = step();
    next.type = type;
    next.row = narrow<step_index>(i);
    next.flag = place(i).flag;
    next.conditions = place(i).conditions;
    return next;
  }

  constexpr step_details& add_detailed(kind type, std::size_t i) {
    add(type, i).details = narrow<step_index>(result_.detail_count);
    step_details& details = out_.details[result_.detail_count++] = step_details();
    details.cell = place(i).cell;
    details.unit = rows_[i].unit;
    details.ignores_reserved = rows_[i].ignores_reserved;
    return details;
  }

  constexpr void add_row(std::size_t i) {
    const row& next = rows_[i];
    head_places head;
    for (; head.count < next.head_count; ++head.count) head.parts[head.count] = head_part(i, next.head[head.count]);
    head.may_be_set_if_absent = head.starts_in_word() && rows_[next.head[0].row].ignores_reserved;
    add_conditions(i);
    add_flag(i, head);

    if (next.type == row::kind::member) add_member(i, head);
    if (next.type == row::kind::word) add_word(i);
    if (next.type == row::kind::constant) add_constant(i, head);
    if (next.type == row::kind::padding) add_detailed(kind::padding, i);
    if (next.type == row::kind::number) add_detailed(kind::number, i);
    if (next.type == row::kind::size) add_detailed(kind::size, i);
    for (std::size_t t = 0; t < next.test_count; ++t)
      if (next.tests[t].use == row_test::kind::needs) add_need(i, next.tests[t], head);
  }

  // ---- Tests. Each becomes one flag, so that a row's conditions are a list of flags, as any step's are.

  constexpr std::size_t add_test(std::size_t i, const condition_list& conditions, const step_test& test) {
    add_detailed(kind::test, i).test = test;
    last_step().conditions = conditions;
    last_step().flag = narrow<step_index>(result_.flags.all_flags);
    return result_.flags.all_flags++;
  }

  static constexpr step_test test_of_flag(std::size_t flag) {
    return {.operand_count = 1, .operands = {state_bits::of_flag(flag)}};
  }

  /// The flag that is set if row `named` travels. A reader may find the row's own flag set although it is left out.
  constexpr std::size_t presence_of(std::size_t named, std::size_t user) {
    row_place& known = place(named);
    const bool has_flag = known.has_flag() && rows_[named].type != row::kind::word;
    if (known.presence != no_index) return known.presence;
    if (has_flag && known.conditions.size() == 0) return known.flag;
    known.presence =
        narrow<step_index>(add_test(user, known.conditions, has_flag ? test_of_flag(known.flag) : step_test{}));
    return known.presence;
  }

  /// The bits that stand for the value or the presence of a member.
  constexpr state_bits given_bits(std::size_t user, const row_bits& bits) {
    const bool is_presence = bits.from == row_bits::kind::presence;
    if (bits.is_outer) {
      const std::size_t word = cell_word::count * bits.row + (is_presence ? cell_word::presence : cell_word::value);
      return {.word = narrow<step_index>(word), .shift = bits.shift, .width = bits.width, .is_outer = true};
    }
    place(bits.row).is_named = true;
    if (is_presence) return state_bits::of_flag(presence_of(bits.row, user));
    return {.word = place(bits.row).cell, .shift = bits.shift, .width = bits.width};
  }

  constexpr state_bits head_part(std::size_t user, const row_bits& bits) {
    if (bits.from != row_bits::kind::word) return given_bits(user, bits);
    return {.word = place(bits.row).cell, .shift = bits.shift, .width = bits.width, .is_given = false};
  }

  /// A test names the flag of a later member by that flag's bit.
  constexpr state_bits operand(std::size_t user, const row_bits& bits) {
    if (bits.from != row_bits::kind::word) return given_bits(user, bits);
    for (std::size_t i = 0; i < count_; ++i) {
      if (rows_[i].flag_at != row::flag_kind::in_word || !(rows_[i].flag == bits)) continue;
      place(i).is_named = true;
      return state_bits::of_flag(place(i).flag);
    }
    result_.mistake = {problem::bad_row, rows_[user].name};
    return state_bits::of_flag(0);
  }

  constexpr step_test lower_test(std::size_t user, const row_test& from) {
    step_test to{.operand_count = from.operand_count, .value_count = from.value_count};
    if (from.value_count != 0) to.how = from.is_mask ? step_test::kind::has_bits : step_test::kind::equals;
    for (std::size_t k = 0; k < from.operand_count; ++k) to.operands[k] = operand(user, from.operands[k]);
    for (std::size_t k = 0; k < from.value_count; ++k) to.values[k] = from.values[k];
    return to;
  }

  constexpr std::size_t flag_for(std::size_t user, const row_test& from) {
    const step_test test = lower_test(user, from);
    const bool is_one_flag = test.value_count == 0 && test.operand_count == 1 && test.operands[0].is_flag;
    return is_one_flag ? test.operands[0].flag() : add_test(user, {}, test);
  }

  /// For a row without a flag, `present_with` is one more `when`.
  constexpr void add_conditions(std::size_t i) {
    const row& next = rows_[i];
    for (std::size_t t = 0; t < next.test_count; ++t) {
      const row_test::kind use = next.tests[t].use;
      if (use == row_test::kind::needs || (use == row_test::kind::present_with && next.presence != rule::always))
        continue;
      const std::size_t flag = flag_for(i, next.tests[t]);
      place(i).conditions.add(flag, use != row_test::kind::unless);
    }
  }

  /// The flag that is set if all of a row's `present_with` hold.
  constexpr std::size_t shared_flag_of(std::size_t i) {
    const row& next = rows_[i];
    condition_list all;
    for (std::size_t t = 0; t < next.test_count; ++t)
      if (next.tests[t].use == row_test::kind::present_with) all.add(flag_for(i, next.tests[t]), true);
    return all.size() == 1 ? all.flag(0) : add_test(i, all, {});
  }

  constexpr void add_need(std::size_t i, const row_test& from, const head_places& head) {
    const row& next = rows_[i];
    const step_test test = lower_test(i, from);
    step_details& details = add_detailed(kind::need, i);
    details.test = test;
    details.needed = from.name;
    details.cell = no_index;
    if (next.type == row::kind::word) last_step().flag = no_index;
    if (next.flag_at == row::flag_kind::no_flag) details.head = head;
    if (head.starts_in_word()) details.cell = head.parts[0].word;
    if (next.flag_at == row::flag_kind::in_word) details.cell = place(next.flag.row).cell;
  }

  // ---- The rows themselves

  /// Adds the step by which a reader learns a flag that is not in a word.
  constexpr void add_flag(std::size_t i, const head_places& head) {
    const row& next = rows_[i];
    if (next.flag_at == row::flag_kind::inlined) {
      step& flag = add(kind::flags, i);
      flag.inverted = std::uint64_t{next.flag.is_inverted};
      flag.flag_count = flag.bits = 1;
      if (next.type == row::kind::member) flag.member = member_count_;
      // As in any extensible struct, such a flag travels even if its conditions fail.
      if (options_.is_extensible) flag.conditions = {};
    } else if (next.flag_at == row::flag_kind::selector) {
      add_detailed(kind::selector_flag, i).head = head;
    } else if (next.presence == rule::gated) {
      place(i).flag = narrow<step_index>(shared_flag_of(i));
    } else if (next.flag_at == row::flag_kind::shared && next.presence != rule::always) {
      const std::size_t shared = shared_flag_of(i);
      add_detailed(kind::shared_flag, i).test = test_of_flag(shared);
    }
  }

  constexpr void add_member(std::size_t i, const head_places& head) {
    const row& next = rows_[i];
    if (head.count != 0 || next.has_child || place(i).cell != no_index) {
      step_details& details = add_detailed(kind::payload, i);
      details.head = head;
      if (next.has_child) details.child_cells = result_.flags.child_cells;
    } else {
      add(kind::payload, i);
    }
    last_step().member = member_count_++;
    last_step().presence = next.presence;
  }

  constexpr void add_word(std::size_t i) {
    const row& whole = rows_[i];
    if (place(i).is_only_flags)
      add(kind::flags, i).is_reversed = whole.highest_first;
    else
      add_detailed(kind::word, i).word = details_of_word(i);
    step& next = last_step();
    next.bits = narrow<std::uint8_t>(whole.bits);
    next.flag_count = narrow<std::uint8_t>(std::popcount(place(i).flag_mask));
    for (std::size_t k = i + 1; k < count_; ++k) {
      const row& user = rows_[k];
      if (user.flag_at == row::flag_kind::in_word && user.flag.row == i && user.type == row::kind::member)
        next.inverted |= std::uint64_t{user.flag.is_inverted} << (place(k).flag - next.flag);
    }
    options_.has_given_word = false;
  }

  constexpr word_details details_of_word(std::size_t i) {
    const row& whole = rows_[i];
    const std::uint64_t mask = place(i).flag_mask;
    word_details to{.part_count = narrow<std::uint8_t>(std::popcount(whole.continued) + 1),
                    .flag_runs = narrow<std::uint8_t>(std::popcount(mask & ~(mask << 1U))),
                    .highest_first = whole.highest_first,
                    .is_given = options_.has_given_word,
                    .continued = whole.continued,
                    .used = whole.used,
                    .flag_mask = mask};
    if (more_row_ == none) return to;
    if (const row& more = rows_[more_row_]; more.flag_at == row::flag_kind::in_word && more.flag.row == i) {
      to.more_mask = std::uint64_t{1} << more.flag.shift;
      to.is_more_inverted = more.flag.is_inverted;
      to.more_flag = place(more_row_).flag;
    }
    return to;
  }

  constexpr void add_constant(std::size_t i, const head_places& head) {
    const row& next = rows_[i];
    step_test word_travels;
    if (next.has_head() && place(next.head[0].row).conditions.size() != 0)
      word_travels = test_of_flag(presence_of(next.head[0].row, i));
    step_details& details = add_detailed(kind::constant, i);
    details.head = head;
    details.test = word_travels;
    details.constant.value = next.value;
    details.constant.text_size = next.text_size;
    for (std::size_t k = 0; k < next.text_size; ++k) details.constant.text[k] = next.text[k];
    last_step().bits = narrow<std::uint8_t>(next.bits);
  }

  // ---- Sizes. Those that bound the reader form a stack, so each must end within the one around it.

  constexpr void start_sizes(std::size_t at) {
    for (std::size_t size = 0; size < count_; ++size) {
      if (rows_[size].type != row::kind::size || rows_[size].first != at) continue;
      add_detailed(kind::size_start, size);
      last_step().conditions = {};
      if (size < at) bound_by(size);
    }
  }

  constexpr void end_sizes(std::size_t at) {
    if (rows_[at].type == row::kind::size && rows_[at].first <= at) bound_by(at);
    for (; open_size_ != no_index && rows_[open_size_].last == at; open_size_ = place(open_size_).outer_size)
      add_detailed(kind::size_end, open_size_);
  }

  constexpr void bound_by(std::size_t size) {
    if (open_size_ != no_index && rows_[open_size_].last < rows_[size].last)
      result_.mistake = {problem::bad_size, rows_[size].name};
    add_detailed(kind::size_bound, size);
    place(size).outer_size = open_size_;
    open_size_ = narrow<step_index>(size);
  }

  const row* rows_;
  std::size_t count_;
  lowering_options options_;
  lowering_output out_;
  lowered_rows result_;
  std::size_t more_row_ = none;
  step_index member_count_ = 0;
  step_index open_size_ = no_index;
  bool has_sizes_ = false;
};

/// Whether a step ties rows together in a way that only the struct's whole wire can express. A delta, a model and
/// generated C# take a struct member by member only if it has no such step.
constexpr bool ties_rows(const step& next, const step_details& details) {
  if (next.type == step::kind::word) return details.word.continued != 0 || next.conditions.size() != 0;
  if (next.type == step::kind::payload) return details.head.count != 0 || details.child_cells != no_index;
  if (next.type == step::kind::constant) return false;
  if (next.type != step::kind::test) return true;
  for (std::size_t k = 0; k < details.test.operand_count; ++k)
    if (details.test.operands[k].is_outer) return true;
  return false;
}

}  // namespace bitflect::detail
