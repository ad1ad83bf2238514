// How a symbol is coded when no table was trained for it. The rules expect things to go on as they did before.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "numbers.hpp"
#include "range_coder.hpp"

namespace bitflect::detail {

/// A number's context is the length of its trend in bits, which is 0 if it has none; or this one in a new record.
inline constexpr unsigned new_number_context = 32;
/// A float whose baseline is not on its grid has contexts of its own, from this one on.
inline constexpr unsigned off_grid_contexts = new_number_context + 1;

std::vector<stored_context> contexts_without_training(const number_form& form);
stored_part part_without_training();

struct untrained_guess {
  unsigned context;
  float_grid grid;
  std::uint32_t predicted;
};

inline untrained_guess guess_number(const number_form& form, std::size_t index, const number_view& view) noexcept {
  const std::uint32_t base = view.sources[question::baseline][index];
  const float_grid grid = form.is_float ? grid_from_values(base, view.older[index]) : float_grid{};
  if (view.sources[question::fact][question::is_new] != 0) return {new_number_context, grid, 0};
  const grid_cell cell = cell_of(grid, base);
  const unsigned first = cell.is_exact || base == 0 ? 0 : off_grid_contexts;
  if (base == view.older[index]) return {first, grid, cell.number};
  const std::int32_t trend = trend_of(index, grid, form.width, view);
  return {first + bits_for(trend_size(trend)), grid, cell.number + static_cast<std::uint32_t>(trend)};
}

/// The numbers that one mask covers.
struct mask_range {
  std::size_t first;
  unsigned bits;
  bool is_whole_record;
};

/// Codes the bits of `mask` that are among `places`, each with a chance of so many 16ths.
std::uint32_t code_mask_bits(auto& coder, std::uint32_t mask, std::uint32_t places, std::uint32_t sixteenths) {
  std::uint32_t coded = 0;
  for (; places != 0; places &= places - 1) {
    const std::uint32_t place = places & (0 - places);
    coded |= coder.code((mask & place) != 0, sixteenths * (frequency_total / 16)) ? place : 0;
  }
  return coded;
}

/// Codes a mask with an encoder or a decoder: first the numbers that had changed before, and then the others.
std::uint32_t code_untrained_mask(auto& coder, const number_view& view, const mask_range& range, std::uint32_t mask) {
  const auto all = narrow<std::uint32_t>(low_bits(range.bits));
  const std::uint32_t* const facts = view.sources[question::fact];
  if (facts[question::is_new] != 0 && range.is_whole_record) return code_mask_bits(coder, mask, all, 10);
  std::uint32_t moving = 0;
  for (unsigned i = 0; i < range.bits; ++i)
    moving |= std::uint32_t{view.sources[question::trend][range.first + i] != 0} << i;
  const std::uint32_t coded = code_mask_bits(coder, mask, moving, 13);
  if (moving == all) return coded;
  std::uint32_t sixteenths = moving != 0 ? 6 : 3;
  if (facts[question::reach] == 0) sixteenths = 8;
  if (range.is_whole_record && coded == 0) sixteenths = 14;
  if (!coder.code((mask & ~moving) != 0, sixteenths * (frequency_total / 16))) return coded;
  return coded | code_mask_bits(coder, mask, all & ~moving, facts[question::reach] != 0 ? 3 : 4);
}

}  // namespace bitflect::detail
