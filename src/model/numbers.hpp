// A number as a symbol and plain bits, given a prediction. All of it is integer arithmetic.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "grids.hpp"
#include "records.hpp"
#include "stored.hpp"

namespace bitflect::detail {

/// What a question or a predictor may look at.
struct number_view {
  /// By `question::source`. A number's surprise is 0 if it has not changed, 1 if it is still to come, and otherwise 2
  /// more than the bits of its residual.
  std::array<const std::uint32_t*, question::source_count> sources;
  const std::uint32_t* previous;  ///< The element before this one.
  const std::uint32_t* older;     ///< The state before the baseline, or else the baseline.
};

// The symbols of a number.
inline constexpr unsigned zero_symbol = 0;
inline constexpr unsigned whole_symbol = 1;
inline constexpr unsigned small_symbols = 2;  ///< A residual below 16 is its own symbol. Any other gives its length.
inline constexpr unsigned residual_symbols = 16 + 28;
inline constexpr unsigned frequent_symbols = small_symbols + residual_symbols;
inline constexpr unsigned off_grid_symbols = frequent_symbols + most_frequent;

constexpr unsigned symbol_count(float_grid grid) {
  return off_grid_symbols + (grid.factor == 1 ? residual_symbols : 0);
}

/// How far a number would move from the baseline if it went on as it did before.
inline std::int32_t trend_of(std::size_t index, float_grid grid, unsigned width, const number_view& view) noexcept {
  const std::uint32_t moved =
      number_on(grid, view.sources[question::baseline][index]) - number_on(grid, view.older[index]);
  return narrow<std::int32_t>((sign_extend(moved, width) * view.sources[question::fact][question::reach] + 128) >> 8U);
}

/// For `question::trend`, of a number that has changed before the baseline. It is never 0.
inline std::uint32_t trend_size(std::int32_t trend) noexcept {
  return narrow<std::uint32_t>(lesser<std::uint64_t>(zigzag(trend) / 2 + 1, 0x7fffffffU));
}

/// How far a `rate` or a `velocity` goes for each unit of its factor.
inline std::int64_t travel_of(const predictor& rule, const float_grid* grids, const number_view& view) noexcept {
  const auto at = [&](question::source from, std::size_t index) {
    return number_on(grids[index], view.sources[from][index]);
  };
  const auto elapsed = static_cast<std::int32_t>(rule.clock == 0 ? view.sources[question::fact][question::elapsed]
                                                                 : at(question::current, rule.clock - 1) -
                                                                       at(question::baseline, rule.clock - 1));
  if (rule.how == predictor::rate) return elapsed;
  return std::int64_t{
             static_cast<std::int32_t>(at(question::baseline, rule.source) + at(question::current, rule.source))} *
         elapsed;
}

/// `grids` has one for each number of the record.
inline std::uint32_t predict(const predictor& rule, std::size_t index, unsigned width, const float_grid* grids,
                             const number_view& view) noexcept {
  const float_grid grid = grids[index];
  const std::uint32_t* const before = view.sources[question::baseline];
  const std::uint32_t* const current = view.sources[question::current];
  const std::uint32_t base = number_on(grid, before[index]);
  if (rule.how <= predictor::baseline_bits) return base;
  switch (rule.how) {
    case predictor::trend:
      return base + static_cast<std::uint32_t>(trend_of(index, grid, width, view));
    case predictor::zero:
      return 0;
    case predictor::time:
      return view.sources[question::fact][question::now];
    case predictor::previous_element:
      return number_on(grid, view.previous[index]);
    case predictor::other:
      return number_on(grid, current[rule.source]);
    case predictor::other_baseline:
      return number_on(grid, before[rule.source]);
    case predictor::other_change:
      return base + number_on(grid, current[rule.source]) - number_on(grid, before[rule.source]);
    default: {
      const std::uint64_t scaled =
          static_cast<std::uint64_t>(travel_of(rule, grids, view)) * static_cast<std::uint64_t>(rule.factor);
      return base + narrow<std::uint32_t>((scaled + (1U << (predictor::factor_bits - 1))) >> predictor::factor_bits);
    }
  }
}

/// The distance within `width` bits, with its sign in the lowest.
inline std::uint32_t residual_of(const predictor& rule, std::uint32_t number, std::uint32_t predicted,
                                 unsigned width) noexcept {
  const unsigned unused = 32 - width;
  if (rule.how == predictor::baseline_bits) return (number ^ predicted) << unused >> unused;
  const std::int32_t distance = static_cast<std::int32_t>((number - predicted) << unused) >> unused;
  return static_cast<std::uint32_t>(distance) << 1U ^ static_cast<std::uint32_t>(distance >> 31U);
}

inline std::uint32_t undo_residual(const predictor& rule, std::uint32_t residual, std::uint32_t predicted) noexcept {
  return rule.how == predictor::baseline_bits ? predicted ^ residual
                                              : predicted + (residual >> 1U ^ (0 - (residual & 1U)));
}

/// A symbol, and the plain bits after it: those of the residual, and then those within a float's cell.
struct number_code {
  unsigned symbol = 0;
  std::uint32_t surprise = 2;
  std::uint32_t residual = 0;
  unsigned residual_bits = 0;
  unsigned open_bits = 0;
};

inline constexpr std::uint32_t whole_surprise = 2 + 32;

inline number_code code_number(const predictor& rule, float_grid grid, unsigned width, std::uint32_t word,
                               std::uint32_t predicted) noexcept {
  const grid_cell cell = cell_of(grid, word);
  const std::uint32_t residual = residual_of(rule, cell.number, predicted, width);
  if (word == 0 && (residual > 1 || grid.factor != float_grid::no_grid)) return {zero_symbol};
  if (!cell.is_exact && (cell.number == 0 || grid.factor != 1)) return {whole_symbol, whole_surprise, word, 32};
  const unsigned length = bits_for(residual);
  const unsigned first = cell.is_exact ? small_symbols : off_grid_symbols;
  const unsigned open = cell.is_exact ? 0 : start_of(grid, cell.number).open_bits;
  if (residual < 16) return {first + residual, 2 + length, 0, 0, open};
  if (cell.is_exact && !rule.frequent.empty()) {
    unsigned below = 0;
    for (const std::uint32_t known : rule.frequent) below += unsigned{known < residual};
    if (below < rule.frequent.size() && rule.frequent[below] == residual) return {frequent_symbols + below, 2 + length};
  }
  return {first + 11 + length, 2 + length, residual ^ 1U << (length - 1), length - 1, open};
}

}  // namespace bitflect::detail
