// The frequencies of the symbols that have no trained table.
#include <bitflect/core/hide_macros.inc>

#include "../untrained.hpp"

#include "../tables.hpp"

namespace bitflect::detail {
namespace {

/// A weight is eight times a logarithm, so this much less halves a chance.
constexpr int halving = 8;

/// How much less likely a residual of `length` bits is than the likeliest, in the units of a weight.
int rarity_of_length(int length, int context, int width) {
  if (context == new_number_context) return length >= width - 1 ? 0 : halving;
  if (context == 0) return length == 0 ? 6 * halving : greater(length - 8, 0) * 2;
  // A number that moves smoothly misses its prediction by less than its trend, and any other by about twice that.
  if (length > context + 2) return lesser(halving * (length - context - 2), 4 * halving);
  return lesser(3 * greater(context - 2 - length, 0), 2 * halving);
}

stored_context context_for_trend(const number_form& form, int context, bool is_off_grid) {
  constexpr int likeliest = 120;
  stored_context made{0, std::vector<std::uint8_t>(symbol_count({form.is_float ? std::uint8_t{1} : std::uint8_t{0}}))};
  const auto set = [&](std::size_t symbol, int rarity) {
    made.weights[symbol] = narrow<std::uint8_t>(greater(likeliest - rarity, 0));
  };
  // In a new record, or after a zero, nothing tells whether a float is on the grid.
  const bool is_unknown = context == new_number_context || context == 0;
  const int other_side = is_unknown ? halving : 4 * halving;
  set(zero_symbol, context == new_number_context ? likeliest : halving);
  set(whole_symbol, form.is_float ? other_side : likeliest);
  for (unsigned i = 0; i < residual_symbols; ++i) {
    const auto length = static_cast<int>(i < 16 ? bits_for(i) : i - 11);
    if (length > static_cast<int>(form.is_float ? 25 : form.width)) break;
    // The residuals below 16 share the chance of their length.
    const int rarity = rarity_of_length(length, context, static_cast<int>(form.width)) +
                       (i < 16 ? halving * greater(length - 1, 0) : 0);
    set(small_symbols + i, rarity + (is_off_grid ? 6 * halving : 0));
    if (form.is_float) set(off_grid_symbols + i, rarity + (is_off_grid ? 0 : other_side));
  }
  return made;
}

}  // namespace

std::vector<stored_context> contexts_without_training(const number_form& form) {
  std::vector<stored_context> contexts;
  for (unsigned context = 0; context < (form.is_float ? 2 : 1) * off_grid_contexts; ++context)
    contexts.push_back(
        context_for_trend(form, static_cast<int>(context % off_grid_contexts), context >= off_grid_contexts));
  return contexts;
}

stored_part part_without_training() {
  const auto fact_above = [](question::fact_index fact, int threshold) {
    return question{question::fact, false, fact, threshold};
  };
  // A part seldom changes, unless its record is new.
  const stored_symbol is_changed{{fact_above(question::is_new, 0)}, {0, 1}, {{0, {24, 0}}, {0, {0, 0}}}};
  // An element usually follows the one before it. After the baseline's last, one is added or the list ends.
  const stored_symbol step{
      {fact_above(question::last_step, static_cast<int>(list_step::same)), fact_above(question::is_new, 0)},
      {0, 1, 2, 3},
      {{0, {100, 74, 50, 50, 0}}, {0, {100, 104, 84, 76, 0}}, {0, {0, 0, 0, 84, 100}}, {0, {0, 0, 0, 100, 86}}}};
  return {is_changed, step};
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
