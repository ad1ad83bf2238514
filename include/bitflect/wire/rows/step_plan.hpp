// What follows from the steps of a struct with rows: its member table, its shape, and what a delta can do with it.
#pragma once

#include <cstddef>
#include <span>

#include <bitflect/plan/shape.hpp>
#include <bitflect/wire/rows/linker.hpp>
#include <bitflect/wire/rows/lowering.hpp>

namespace bitflect::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays): see `member_table`
template <step_room Room, std::size_t RowCount, std::size_t MemberCount>
struct step_plan {
  row_place places[RowCount + 1]{};
  step items[Room.steps + MemberCount + 1]{};
  step_details details[Room.details + 1]{};
  std::size_t size = 0;  ///< Of `items`.
  flag_numbers flags{};
  fault mistake{};
};
// NOLINTEND(modernize-avoid-c-arrays)

/// A member that this version of the dialect lacks has no row, but gets a step that stores its default.
template <step_room Room, std::size_t RowCount, std::size_t N>
constexpr auto plan_steps(const member_table<N>& table, const row_source* sources, const row* rows,
                          const lowering_options& options) {
  step_plan<Room, RowCount, N> result;
  for (row_place& place : result.places) place = row_place();
  const lowered_rows lowered =
      row_lowering({rows, RowCount}, options, {result.places, result.items, result.details}).lower();
  result.flags = lowered.flags;
  result.mistake = lowered.mistake;
  if (lowered.mistake.what != problem::none) return result;
  for (; result.size < lowered.step_count; ++result.size)
    if (step& next = result.items[result.size]; next.member != no_index)
      next.member = narrow<step_index>(sources[next.row].member);
  for (std::size_t i = 0; i < N; ++i)
    if (table.members[i].presence == rule::missing)
      result.items[result.size++] = {.member = narrow<step_index>(i), .presence = rule::missing};
  return result;
}

/// Gives the members of `table` the flags and the conditions that their steps have.
template <std::size_t N>
constexpr member_table<N> place_members(member_table<N> table, std::span<const step> steps, const row_place* places,
                                        const flag_numbers& flags) {
  table.has_rows = true;
  table.has_gates = table.has_conditions = false;
  table.constrained_count = 0;
  table.all_flags = flags.member_flags;
  // Eight bools are read at once only where no child needs them one by one.
  table.word_flags = flags.child_cells == no_index ? flags.first_word_flags : 0;
  for (std::size_t i = 0; i < N; ++i) {
    table.members[i].flag = 0;
    table.members[i].rules.condition_count = 0;
  }
  for (const step& next : steps) {
    if (!next.is_payload() || !next.has_row()) continue;
    member_entry& member = table.members[next.member];
    member.flag = next.has_flag() ? next.flag : none;
    member.conditions = next.conditions;
    member.rules.condition_count = next.conditions.size();
    member.is_named = places[next.row].is_named;
    table.has_conditions = table.has_conditions || member.has_conditions();
    if (next.owns_flag()) table.owners[next.flag] = next.member;
    if (next.owns_flag() && member.has_conditions()) table.constrained[table.constrained_count++] = next.member;
  }
  return table;
}

struct checked_shape {
  shape whole;
  fault mistake;
};

/// A size whose width depends on its value moves the rows after it, so those must be its own, and have no padding.
constexpr bool can_vary(const row& size, std::size_t index, std::span<const step> steps, const shape* shapes) {
  for (std::size_t s = 0; s < steps.size(); ++s)
    if (shapes[s].has_padding && steps[s].row >= size.first && steps[s].row <= size.last) return false;
  return size.first == index + 1;
}

/// `shapes` has the shape of each step, and `is_misplaced` says whether its codec lacks a head that its row places.
constexpr checked_shape shape_of_steps(const row* rows, std::span<const step> steps, const shape* shapes,
                                       const bool* is_misplaced) {
  shape whole;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    const step& next = steps[s];
    if (next.type == step::kind::size_end && next.conditions.size() == 0) whole.takes_rest = false;
    whole = whole.then(shapes[s]);
    if (next.has_details()) whole.hints.fixed_size = false;
    if (whole.misuse == problem::none && is_misplaced[s]) whole.misuse = problem::option_fits_nothing;
    const bool varies = next.type == step::kind::size && shapes[s].min_bits != shapes[s].max_bits;
    if (whole.misuse == problem::none && varies && !can_vary(rows[next.row], next.row, steps, shapes))
      whole.misuse = problem::bad_size;
    if (whole.misuse != problem::none) return {whole, {whole.misuse, next.has_row() ? rows[next.row].name : ""}};
  }
  whole.has_rows = true;
  whole.canonical = whole.exact = whole.hints.copyable_as_bytes = false;
  return {whole, {}};
}

/// Whether the reader of a delta can run each test itself. It cannot if a test looks at a member whose presence only
/// the writer knows, or at a retired one, whose value is not kept.
template <std::size_t N>
constexpr bool can_reader_test(const member_table<N>& table, std::span<const step> steps, const row_source* sources,
                               const row_place* places) {
  bool has_tests = false;
  for (const step& next : steps) has_tests = has_tests || next.type == step::kind::test;
  bool can_test = true;
  for (const step& next : steps) {
    if (!has_tests || !next.is_payload() || !next.has_row() || !places[next.row].is_named) continue;
    const member_entry& named = table.members[next.member];
    const bool may_run_user_code = named.presence == rule::differs && !sources[next.row].is_number;
    if (named.has_predicate() || named.rules.is_retired || may_run_user_code) can_test = false;
  }
  return can_test;
}

/// `before_flags` can give the members another order on the wire, and so in the schema, than in the list.
constexpr bool keeps_list_order(std::span<const step> steps) {
  std::size_t next_member = 0;
  for (const step& next : steps) {
    if (!next.is_payload() || !next.has_row()) continue;
    if (next.member < next_member) return false;
    next_member = next.member;
  }
  return true;
}

}  // namespace bitflect::detail
