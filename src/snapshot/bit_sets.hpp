// Sets of small numbers, as words of 64 bits.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

constexpr std::size_t words_for(std::size_t count) noexcept { return (count + 63) / 64; }

/// A number's bit in its word.
constexpr std::uint64_t bit_of(std::size_t number) noexcept { return std::uint64_t{1} << number % 64; }

/// `std::popcount` is a call into the compiler's library unless the build names a processor, and most words are empty
/// or full.
inline std::size_t count_of(std::uint64_t bits) noexcept {
  if (bits == 0) return 0;
  return bits == ~std::uint64_t{0} ? 64 : static_cast<std::size_t>(std::popcount(bits));
}

/// Calls `visit(number)` for each number of a set's word `word`, in rising order.
BITFLECT_DETAIL_INLINE void for_each_bit(std::size_t word, std::uint64_t bits, auto visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(static_cast<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(std::countr_zero(bits)));
}

}  // namespace bitflect::detail
