// Finds the grid that each float of a record is usually on.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "training.hpp"

namespace bitflect::detail {
namespace {

std::uint64_t grid_cost(float_grid grid, const std::vector<number_view>& some, std::size_t index) {
  std::uint64_t bits = 0;
  for (const number_view& view : some)
    bits += rough_bits(code_number({}, grid, 32, view.sources[question::current][index],
                                   number_on(grid, view.sources[question::baseline][index])));
  return bits;
}

/// The odd factor that most pairs of values share.
std::uint8_t common_odd_factor(const std::vector<number_view>& some, std::size_t index) {
  std::map<std::uint32_t, std::size_t> counts{{1, 0}};
  std::uint32_t last = 1;
  for (const number_view& view : some) {
    const std::uint32_t mantissa = (view.sources[question::current][index] & 0x7fffffU) | 0x800000U;
    const std::uint32_t odd = mantissa >> std::countr_zero(mantissa);
    if (const std::uint32_t shared = std::gcd(odd, last); odd != last && shared > 1 && shared < 256) ++counts[shared];
    last = odd;
  }
  return narrow<std::uint8_t>(
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first);
}

/// Where values have random low bits, a wide range of grids cost the same. The coarsest of those leaves a predictor too
/// little to predict, so a finer one is taken.
float_grid choose_grid(const std::vector<number_view>& some, std::size_t index) {
  float_grid best;
  std::uint64_t least = grid_cost(best, some, index) + some.size();
  const auto try_grid = [&](std::uint8_t factor, int exponent) {
    const float_grid grid{factor, static_cast<std::int8_t>(exponent)};
    const std::uint64_t cost = grid_cost(grid, some, index);
    if (cost + some.size() / 8 >= least) return;
    least = cost;
    best = grid;
  };
  for (const std::uint8_t odd : {std::uint8_t{1}, common_odd_factor(some, index)})
    for (int exponent = 8; exponent >= -30; --exponent) try_grid(odd, exponent);
  for (std::size_t divisor = 0; divisor < decimal_divisors.size(); ++divisor)
    for (const std::uint8_t factor : {float_grid::quotients, float_grid::products})
      try_grid(factor, static_cast<int>(divisor));
  // A grid ends at 2^24 steps, and another map may be far larger than those of the examples.
  const auto has_headroom = [&](const number_view& view) {
    return static_cast<int>(view.sources[question::current][index] >> 23U & 0xffU) - 127 < best.exponent + 19;
  };
  for (int finer = 0; finer < 6 && best.factor == 1 && std::ranges::all_of(some, has_headroom); ++finer) {
    const float_grid grid{1, static_cast<std::int8_t>(best.exponent - 1)};
    const auto exact = std::ranges::count_if(
        some, [&](const number_view& view) { return cell_of(best, view.sources[question::current][index]).is_exact; });
    if (4 * static_cast<std::size_t>(exact) > some.size() || grid_cost(grid, some, index) > least + some.size() / 4)
      break;
    best = grid;
  }
  return best;
}

}  // namespace

std::vector<float_grid> choose_grids(const record_type& type, const number_changes& changes) {
  std::vector<float_grid> grids(changes.size());
  for (std::size_t index = 0; index < grids.size(); ++index)
    if (type.numbers[index].is_float && changes[index].size() >= least_examples)
      grids[index] = choose_grid(spread_sample(changes[index], 1600), index);
  return grids;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
