// A number as a symbol and plain bits, given a prediction. All of it is integer arithmetic.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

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
BITFLECT_DETAIL_INLINE std::int32_t trend_of(std::size_t index, float_grid grid, unsigned width,
                                             const number_view& view) noexcept {
  const std::uint32_t moved =
      number_on(grid, view.sources[question::baseline][index]) - number_on(grid, view.older[index]);
  return narrow<std::int32_t>((sign_extend(moved, width) * view.sources[question::fact][question::reach] + 128) >> 8U);
}

/// For `question::trend`, of a number that has changed before the baseline. It is never 0.
inline std::uint32_t trend_size(std::int32_t trend) noexcept {
  return lesser(static_cast<std::uint32_t>(trend ^ trend >> 31U) + 1, 0x7fffffffU);
}

/// How far a `rate` or a `velocity` goes for each unit of its factor. `grid_of(index)` gives a number's grid.
BITFLECT_DETAIL_INLINE std::int64_t travel_of(const predictor& rule, auto grid_of, const number_view& view) noexcept {
  const auto at = [&](question::source from, std::size_t index) {
    return number_on(grid_of(index), view.sources[from][index]);
  };
  const auto elapsed = static_cast<std::int32_t>(rule.clock == 0 ? view.sources[question::fact][question::elapsed]
                                                                 : at(question::current, rule.clock - 1) -
                                                                       at(question::baseline, rule.clock - 1));
  if (rule.how == predictor::rate) return elapsed;
  return std::int64_t{
             static_cast<std::int32_t>(at(question::baseline, rule.source) + at(question::current, rule.source))} *
         elapsed;
}

BITFLECT_DETAIL_INLINE std::uint32_t predict(const predictor& rule, std::size_t index, unsigned width, auto grid_of,
                                             const number_view& view) noexcept {
  const float_grid grid = grid_of(index);
  const std::uint32_t* const before = view.sources[question::baseline];
  const std::uint32_t* const current = view.sources[question::current];
  const std::uint32_t base = number_on(grid, before[index]);
  if (rule.how <= predictor::baseline_bits) return base;
  if (rule.how == predictor::trend) return base + static_cast<std::uint32_t>(trend_of(index, grid, width, view));
  switch (rule.how) {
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
          static_cast<std::uint64_t>(travel_of(rule, grid_of, view)) * static_cast<std::uint64_t>(rule.factor);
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

/// The code of a residual whose symbols start at `first`. It may be one of the `frequent`, which are in rising order.
inline number_code code_residual(std::uint32_t residual, unsigned first, std::span<const std::uint32_t> frequent) {
  const unsigned length = bits_for(residual);
  if (residual < 16) return {first + residual, 2 + length};
  if (!frequent.empty() && residual <= frequent.back()) {
    unsigned below = 0;
    for (const std::uint32_t known : frequent) below += unsigned{known < residual};
    if (frequent[below] == residual) return {frequent_symbols + below, 2 + length};
  }
  return {first + 11 + length, 2 + length, residual ^ 1U << (length - 1), length - 1};
}

/// A predictor with the codes of the small residuals, which are looked up since their branches are hard to predict.
struct prepared_predictor : predictor {
  explicit prepared_predictor(const predictor& rule) : predictor(rule) {
    for (std::uint32_t residual = 0; residual < small_codes.size(); ++residual) {
      const number_code code = code_residual(residual, small_symbols, frequent);
      small_codes[residual] = {narrow<std::uint8_t>(code.symbol), narrow<std::uint8_t>(code.surprise),
                               narrow<std::uint8_t>(code.residual), narrow<std::uint8_t>(code.residual_bits)};
    }
  }

  std::array<std::array<std::uint8_t, 4>, 256> small_codes{};
};

inline number_code code_on_grid(const predictor& rule, std::uint32_t residual) noexcept {
  return code_residual(residual, small_symbols, rule.frequent);
}

BITFLECT_DETAIL_INLINE number_code code_on_grid(const prepared_predictor& rule, std::uint32_t residual) noexcept {
  if (residual >= rule.small_codes.size()) return code_residual(residual, small_symbols, rule.frequent);
  const std::array<std::uint8_t, 4>& code = rule.small_codes[residual];
  return {code[0], code[1], code[2], code[3]};
}

/// `Predictor` is a `predictor` or a `prepared_predictor`.
template <class Predictor = predictor>
BITFLECT_DETAIL_INLINE number_code code_number(const Predictor& rule, float_grid grid, unsigned width,
                                               std::uint32_t word, std::uint32_t predicted) noexcept {
  const grid_cell cell = cell_of(grid, word);
  const std::uint32_t residual = residual_of(rule, cell.number, predicted, width);
  if (word == 0 && (residual > 1 || grid.factor != float_grid::no_grid)) return {zero_symbol};
  if (cell.is_exact) return code_on_grid(rule, residual);
  if (cell.number == 0 || grid.factor != 1) return {whole_symbol, whole_surprise, word, 32};
  number_code code = code_residual(residual, off_grid_symbols, {});
  code.open_bits = start_of(grid, cell.number).open_bits;
  return code;
}

}  // namespace bitflect::detail
