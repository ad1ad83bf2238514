// A float as a whole number of a grid's steps. All of it is integer arithmetic, so that every platform agrees.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "stored.hpp"

namespace bitflect::detail {

/// A float on a grid.
struct grid_cell {
  std::uint32_t number = 0;
  bool is_exact = false;
};

/// The float at the start of a cell, and the bits below it that the cell leaves open.
struct cell_start {
  std::uint32_t word;
  unsigned open_bits;
};

/// A decimal grid's `exponent` is an index into these.
inline constexpr std::array<std::uint32_t, 13> decimal_divisors{5,   10,  20,   25,   50,   100,  200,
                                                                250, 500, 1000, 2000, 5000, 10000};
inline constexpr float_grid hundredths{float_grid::quotients, 5};

/// Drops the lowest `bits` of `value`, to the nearest, and a tie to the even number.
constexpr std::uint64_t round_off(std::uint64_t value, unsigned bits) noexcept {
  return (value + low_bits(bits - 1) + (value >> bits & 1U)) >> bits;
}

/// A decimal grid's step is `mantissa` over two to the `shift`.
struct decimal_step {
  std::uint64_t mantissa;
  unsigned shift;
};

/// For quotients, and then for products. Forty bits are enough to round a product as the division would be rounded.
inline constexpr auto decimal_steps = [] {
  std::array<std::array<decimal_step, decimal_divisors.size()>, 2> steps{};
  for (std::size_t i = 0; i < decimal_divisors.size(); ++i) {
    const unsigned shift = 39 + bits_for(decimal_divisors[i]);
    const std::uint64_t mantissa = ((std::uint64_t{2} << shift) / decimal_divisors[i] + 1) / 2;
    steps[0][i] = {mantissa, shift};
    steps[1][i] = {round_off(mantissa, 16) << 16U, shift};
  }
  return steps;
}();

/// The float that is so many steps from zero.
inline std::uint32_t decimal_word(float_grid grid, std::uint32_t cell) noexcept {
  const std::uint32_t sign = 0 - (cell >> 31U);
  const std::uint32_t size = ((cell ^ sign) - sign) & 0x7fffffU;
  if (size == 0) return 0;
  const decimal_step step =
      decimal_steps[grid.factor == float_grid::products ? 1 : 0][static_cast<std::uint8_t>(grid.exponent)];
  const std::uint64_t product = size * step.mantissa;
  const unsigned dropped = bits_for(product) - 24;
  // The mantissa's leading one adds to the exponent, and so does a carry out of the rounding.
  return sign << 31U | (((149 + dropped - step.shift) << 23U) + narrow<std::uint32_t>(round_off(product, dropped)));
}

/// The nearest cell of a decimal grid.
inline std::uint32_t decimal_cell(float_grid grid, std::uint32_t word) noexcept {
  const std::uint32_t shift = 150 - (word >> 23U & 0xffU);
  if (shift - 1 > 40) return 0;
  const std::uint64_t mantissa = (word & 0x7fffffU) | 0x800000U;
  const std::uint64_t size = round_off(mantissa * decimal_divisors[static_cast<std::uint8_t>(grid.exponent)], shift);
  const std::uint32_t sign = 0 - (word >> 31U);
  return size <= 0x7fffffU ? (narrow<std::uint32_t>(size) ^ sign) - sign : 0;
}

/// The cell of a binary grid, rounded towards zero.
inline grid_cell binary_cell(float_grid grid, std::uint32_t word) noexcept {
  const auto shift = static_cast<unsigned>(150 + grid.exponent) - (word >> 23U & 0xffU);
  if (shift > 23) return {};
  const std::uint32_t mantissa = (word & 0x7fffffU) | 0x800000U;
  const std::uint32_t cell = grid.factor == 1 ? mantissa >> shift : (mantissa >> shift) / grid.factor;
  const std::uint32_t sign = 0 - (word >> 31U);
  return {(cell ^ sign) - sign, (cell * grid.factor << shift) == mantissa};
}

/// A float that is too small or too large for the grid, or is not finite, is in cell 0.
BITFLECT_DETAIL_INLINE grid_cell cell_of(float_grid grid, std::uint32_t word) noexcept {
  if (grid.factor == float_grid::no_grid) return {word, true};
  if (grid.is_binary()) return binary_cell(grid, word);
  const std::uint32_t cell = decimal_cell(grid, word);
  return {cell, cell != 0 && decimal_word(grid, cell) == word};
}

/// The same, without finding out whether it is exact.
BITFLECT_DETAIL_INLINE std::uint32_t number_on(float_grid grid, std::uint32_t word) noexcept {
  if (grid.factor == float_grid::no_grid) return word;
  return grid.is_binary() ? binary_cell(grid, word).number : decimal_cell(grid, word);
}

inline cell_start start_of(float_grid grid, std::uint32_t cell) noexcept {
  if (!grid.is_binary()) return {decimal_word(grid, cell), 0};
  const std::uint32_t sign = 0 - (cell >> 31U);
  const std::uint32_t size = ((cell ^ sign) - sign) * grid.factor & 0xffffffU;
  const unsigned open = 24 - bits_for(size | 1U);
  const std::uint32_t exponent = static_cast<std::uint32_t>(150 + grid.exponent) - open;
  return {sign << 31U | exponent << 23U | (size << open & 0x7fffffU), open};
}

/// The grid for a float of which nothing is known but its last two values. Games round to whole numbers, to a power of
/// two or to hundredths, so it is the first of those that both values are on. A value that is on none has random low
/// bits, and gets a grid of about a sixteen-thousandth of its size, which keeps distances meaningful.
inline float_grid grid_from_values(std::uint32_t base, std::uint32_t older) noexcept {
  const auto lowest_bit = [](std::uint32_t word) {
    const int exponent = static_cast<int>(word >> 23U & 0xffU) - 150;
    return word << 1U == 0 ? 0 : exponent + std::countr_zero(word | 0x800000U);
  };
  const int lowest = lesser(lowest_bit(base), lowest_bit(older));
  if (lowest >= 0) return {1, 0};
  const int highest = static_cast<int>(greater(base >> 23U & 0xffU, older >> 23U & 0xffU)) - 127;
  if (lowest >= -8 && highest - lowest <= 17) return {1, narrow<std::int8_t>(lowest >= -3 ? -3 : -8)};
  const auto is_hundredths = [](std::uint32_t word) { return word == 0 || cell_of(hundredths, word).is_exact; };
  if (highest <= 13 && is_hundredths(base) && is_hundredths(older)) return hundredths;
  return {1, narrow<std::int8_t>(lesser(greater(highest - 14, -64), 64))};
}

}  // namespace bitflect::detail
