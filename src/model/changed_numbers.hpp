// What the encoder and the decoder of a record share: which numbers have changed, and how each is predicted.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "pairing.hpp"
#include "untrained.hpp"

namespace bitflect::detail {

/// A bit for each of up to 16 numbers that differ.
inline std::uint32_t changed_mask(const std::uint32_t* a, const std::uint32_t* b, std::size_t count) noexcept {
  std::uint32_t mask = 0;
  std::size_t i = 0;
#if BITFLECT_DETAIL_SSE2
  for (; i + 4 <= count; i += 4) {
    const __m128i same = _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(a + i)),
                                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(b + i)));
    mask |= (static_cast<std::uint32_t>(_mm_movemask_ps(_mm_castsi128_ps(same))) ^ 15U) << i;
  }
#endif
  for (; i < count; ++i) mask |= std::uint32_t{a[i] != b[i]} << i;
  return mask;
}

/// The numbers of one record that have changed. Between records, all surprises and trends are zero.
class changed_numbers {
 public:
  explicit changed_numbers(coder_room& room) noexcept
      : surprises_(room.surprises.data()), trends_(room.trends.data()), by_rank_(room.changed.data()) {}

  /// Starts a record, and returns what its symbols may look at.
  number_view start(const record_table& table, const record_numbers& given, const known_facts& facts) noexcept {
    const number_view view{{given.base, given.current, surprises_, facts.data(), trends_}, given.previous, given.older};
    const std::size_t count = table.grids.size();
    for (std::size_t first = 0; given.older != given.base && first < count; first += mask_group) {
      std::uint32_t moved = changed_mask(given.base + first, given.older + first, lesser(count - first, mask_group));
      for (; moved != 0; moved &= moved - 1) {
        const std::size_t index = first + static_cast<std::size_t>(std::countr_zero(moved));
        trends_[index] = trend_size(trend_of(index, table.grids[index], table.numbers[index].form.width, view));
      }
    }
    if (table.masks.empty()) add(table, 0, 1);
    return view;
  }

  void add(const record_table& table, std::size_t first, std::uint32_t mask) noexcept {
    for (; mask != 0; mask &= mask - 1) {
      const std::size_t index = first + static_cast<std::size_t>(std::countr_zero(mask));
      surprises_[index] = 1;
      by_rank_[table.rank_of[index] / 64] |= std::uint64_t{1} << table.rank_of[index] % 64;
    }
  }

  /// Calls `code(index)`, which returns the surprise, in the order of sending.
  BITFLECT_DETAIL_INLINE void take_all(const record_table& table, auto code) {
    const std::size_t count = table.with_rank.size();
    for (std::size_t first = 0; first < count; first += 64) {
      for (std::uint64_t rest = std::exchange(by_rank_[first / 64], 0); rest != 0; rest &= rest - 1) {
        const std::uint32_t index = table.with_rank[first + static_cast<std::size_t>(std::countr_zero(rest))];
        surprises_[index] = code(index);
      }
    }
    std::fill_n(surprises_, count, 0);
    std::fill_n(trends_, count, 0);
  }

 private:
  std::uint32_t* surprises_;
  std::uint32_t* trends_;
  std::uint64_t* by_rank_;
};

/// The context of a number's symbol, and what the number is compared to.
struct number_plan {
  const symbol_context* context;
  const predictor* rule;
  float_grid grid;
  std::uint32_t predicted;
};

inline number_plan plan_number(const record_table& table, std::size_t index, const number_view& view) noexcept {
  const number_table& number = table.numbers[index];
  if (number.is_untrained) {
    const untrained_guess guess = guess_number(number.form, index, view);
    return {&number.symbol.contexts[guess.context], number.predictors.data(), guess.grid, guess.predicted};
  }
  const symbol_context& context = number.symbol.context_for(view);
  const predictor& rule = number.predictors[context.predictor];
  return {&context, &rule, table.grids[index], predict(rule, index, number.form.width, table.grids.data(), view)};
}

/// Codes a mask that is not common a bit at a time, with an encoder or a decoder.
std::uint32_t code_rare_mask(auto& coder, const mask_table& table, bool is_new, std::uint32_t mask, unsigned bits) {
  if (table.chances.empty()) return coder.code_raw(mask, bits);
  std::uint32_t coded = 0;
  for (unsigned i = 0; i < bits; ++i) {
    const std::uint32_t chance = table.chances[(is_new ? bits : 0) + i] * (frequency_total / 256);
    coded |= std::uint32_t{coder.code((mask >> i & 1U) != 0, chance)} << i;
  }
  return coded;
}

}  // namespace bitflect::detail
