// What the encoder and the decoder of a record share: which numbers have changed, and how each is predicted.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "pairing.hpp"
#include "untrained.hpp"

namespace bitflect::detail {

/// A bit for each of up to 16 numbers that differ.
BITFLECT_DETAIL_INLINE std::uint32_t changed_mask(const std::uint32_t* a, const std::uint32_t* b,
                                                  std::size_t count) noexcept {
  std::uint32_t mask = 0;
#if BITFLECT_DETAIL_SSE2
  const auto four_from = [&](std::size_t i) {
    const __m128i same = _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(a + i)),
                                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(b + i)));
    return (static_cast<std::uint32_t>(_mm_movemask_ps(_mm_castsi128_ps(same))) ^ 15U) << i;
  };
  // The last four may overlap those before them.
  if (count >= 4)
    return four_from(0) | (count > 8 ? four_from(4) : 0) | (count > 12 ? four_from(8) : 0) | four_from(count - 4);
#endif
  for (std::size_t i = 0; i < count; ++i) mask |= std::uint32_t{a[i] != b[i]} << i;
  return mask;
}

/// The words for the surprises of one record, and as many again for its trends.
constexpr std::size_t note_stride(std::size_t numbers) noexcept {
  return (numbers + mask_group - 1) / mask_group * mask_group;
}

/// A record that is being coded: what its symbols may look at, and its surprises and trends, which they see too.
struct record_notes {
  record_notes() = default;
  /// `words` has room for twice the `stride`.
  record_notes(const record_numbers& given, const known_facts& facts, std::uint32_t* words, std::size_t stride) noexcept
      : view{{given.base, given.current, words, facts.data(), words + stride}, given.previous, given.older},
        surprises(words) {}

  /// Sets the surprises of the 16 numbers from `first` on to their bits of `mask`.
  void mark_changed(std::size_t first, std::uint32_t mask) const noexcept {
    static constexpr auto spread = [] {
      std::array<std::array<std::uint32_t, 4>, 16> bits{};
      for (std::uint32_t i = 0; i < 64; ++i) bits[i / 4][i % 4] = i / 4 >> i % 4 & 1U;
      return bits;
    }();
    std::uint32_t* const to = surprises + first;
    std::memcpy(to, &spread[mask & 15U], sizeof spread[0]);
    std::memcpy(to + 4, &spread[mask >> 4U & 15U], sizeof spread[0]);
    std::memcpy(to + 8, &spread[mask >> 8U & 15U], sizeof spread[0]);
    std::memcpy(to + 12, &spread[mask >> 12U & 15U], sizeof spread[0]);
  }

  number_view view;
  std::uint32_t* surprises;
};

/// Sets the trends that the table looks at, for records that are `record_notes`.
BITFLECT_DETAIL_INLINE void find_trends(const record_table& table, auto records) noexcept {
  const std::size_t count = table.grids.size();
  const std::size_t stride = note_stride(count);
  for (std::size_t first = 0; first < count; first += mask_group) {
    const std::uint32_t asked = table.asked_trends[first / mask_group];
    if (asked == 0) continue;
    std::uint32_t moved = 0;
    for (const record_notes& record : records) {
      std::memset(record.surprises + stride + first, 0, mask_group * sizeof(std::uint32_t));
      const std::uint32_t* const base = record.view.sources[question::baseline];
      if (record.view.older != base && (moved & asked) != asked)
        moved |= changed_mask(base + first, record.view.older + first, lesser(count - first, mask_group));
    }
    for (moved &= asked; moved != 0; moved &= moved - 1) {
      const std::size_t index = first + static_cast<std::size_t>(std::countr_zero(moved));
      const float_grid grid = table.grids[index];
      const unsigned width = table.numbers[index].form.width;
      for (const record_notes& record : records) {
        const bool has_moved = record.view.sources[question::baseline][index] != record.view.older[index];
        record.surprises[stride + index] =
            trend_size(trend_of(index, grid, width, record.view)) & (0 - std::uint32_t{has_moved});
      }
    }
  }
}

/// A set of a record's numbers, which gives them back in the order of sending. Between records it is empty.
class ranked_numbers {
 public:
  ranked_numbers(const record_table& table, coder_room& room) noexcept : table_(&table), ranks_(room.changed.data()) {}

  void add(std::size_t first, std::uint32_t mask) noexcept {
    const std::uint32_t* const rank_of = table_->rank_of.data() + first;
    for (; mask != 0; mask &= mask - 1) {
      const std::uint32_t rank = rank_of[std::countr_zero(mask)];
      // Most records have no more numbers than this word has bits, and it can stay in a register.
      if (rank < 64) [[likely]]
        first_ranks_ |= std::uint64_t{1} << rank;
      else
        ranks_[rank / 64] |= std::uint64_t{1} << rank % 64;
    }
  }

  /// Calls `visit(index)` for each, and empties the set.
  BITFLECT_DETAIL_INLINE void take_all(auto visit) {
    const std::span<const std::uint32_t> with_rank = table_->with_rank;
    for (std::size_t first = 0; first < with_rank.size(); first += 64) {
      std::uint64_t rest = first == 0 ? first_ranks_ : std::exchange(ranks_[first / 64], 0);
      for (; rest != 0; rest &= rest - 1) visit(with_rank[first + static_cast<std::size_t>(std::countr_zero(rest))]);
    }
  }

 private:
  const record_table* table_;
  std::uint64_t* ranks_;
  std::uint64_t first_ranks_ = 0;
};

/// The context of a number's symbol, and what the number is compared to.
struct number_plan {
  const symbol_context* context;
  const prepared_predictor* rule;
  float_grid grid;
  std::uint32_t predicted;
};

/// `IsPlain` says that the number is trained and that its record has no grids, which spares the tests for them.
template <bool IsPlain = false>
BITFLECT_DETAIL_INLINE number_plan plan_number(const record_table& table, const number_table& number, std::size_t index,
                                               const number_view& view) noexcept {
  if (!IsPlain && number.is_untrained) {
    const untrained_guess guess = guess_number(number.form, index, view);
    return {&number.symbol.contexts[guess.context], number.predictors.data(), guess.grid, guess.predicted};
  }
  const std::size_t answers = number.symbol.answers_for(view);
  const prepared_predictor& rule = number.predictors[number.predictor_of[answers]];
  const auto grid_of = [&](std::size_t other) { return IsPlain ? float_grid{} : table.grids[other]; };
  return {&number.symbol.contexts[number.symbol.context_of[answers]], &rule, grid_of(index),
          predict(rule, index, number.form.width, grid_of, view)};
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
