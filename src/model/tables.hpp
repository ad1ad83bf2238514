// A model in the form in which it codes.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <vector>

#include "../byte_hash.hpp"
#include "numbers.hpp"
#include "range_coder.hpp"

namespace bitflect::detail {

/// What becomes of the next element of the baseline's list, or what comes before it.
enum class list_step : std::uint8_t { same, changed, removed, added, end };
inline constexpr unsigned list_step_count = 5;

struct alignas(64) symbol_context {
  static constexpr std::uint32_t slices = 32;

  /// The first symbol of each slice of the frequencies, from which a decoder searches.
  std::array<std::uint8_t, slices> first_in{};
  std::array<std::uint16_t, most_common_masks + 2> starts{};  ///< For each symbol and for the end.
};

/// A question in the form in which it is quickest to ask. The default's answer is always no.
struct prepared_question {
  std::int32_t threshold = std::numeric_limits<std::int32_t>::max();
  std::uint32_t mask = 0;  ///< The bits of the number that count.
  std::uint16_t index = 0;
  std::uint16_t from = question::fact;
};

/// A coder waits mostly for memory, so what it needs for one symbol is kept in few cache lines.
struct alignas(64) symbol_table {
  /// Asking all the questions, used or not, is quicker than a loop whose length cannot be predicted.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::size_t answers_for(const number_view& view) const noexcept {
    const auto answer = [&](std::size_t i) {
      const prepared_question& asked = questions[i];
      const auto number = static_cast<std::int32_t>(view.sources[asked.from][asked.index] & asked.mask);
      return std::uint32_t{number > asked.threshold};
    };
    static_assert(most_questions == 6);
    return answer(0) + 2 * answer(1) + 4 * (answer(2) + 2 * answer(3) + 4 * (answer(4) + 2 * answer(5)));
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE const symbol_context& context_for(const number_view& view) const noexcept {
    return contexts[context_of[answers_for(view)]];
  }

  std::array<prepared_question, most_questions> questions{};
  const symbol_context* contexts = nullptr;  ///< In `model_tables::contexts`.
  std::array<std::uint8_t, 64> context_of{};
};

struct number_table {
  symbol_table symbol;
  std::array<std::uint8_t, 64> predictor_of{};  ///< By the answers.
  std::span<const prepared_predictor> predictors;
  number_form form;
  bool is_untrained = false;  ///< It is coded by the rules of untrained.hpp, and asks no questions.
};

struct mask_table {
  /// The place in `symbols` that has a mask's symbol, or that is free if it is not common.
  [[nodiscard]] std::size_t place_of(std::uint32_t mask) const noexcept {
    std::size_t place = mask * 0x9e3779b1U >> 23U;
    while (symbols[place] != common.size() && common[symbols[place]] != mask) place = (place + 1) % symbols.size();
    return place;
  }

  symbol_table symbol;  ///< The last symbol is for a mask that is not common.
  std::vector<std::uint16_t> common;
  std::vector<std::uint8_t> chances;
  bool is_untrained = false;                ///< It is coded by the rules of untrained.hpp.
  std::array<std::uint8_t, 512> symbols{};  ///< A hash table.
};

struct part_table {
  symbol_table is_changed;
  symbol_table step;
};

struct record_table {
  std::vector<float_grid> grids;
  std::vector<std::uint32_t> rank_of;
  std::vector<std::uint32_t> with_rank;
  std::vector<std::uint32_t> asked_trends;  ///< For each 16 numbers, those whose trend some symbol looks at.
  bool has_grids = false;
  std::vector<number_table> numbers;
  std::vector<mask_table> masks;
  std::vector<part_table> parts;
};

/// The memory that coding needs.
struct coder_room {
  /// Call it before coding, and again after an exception.
  void prepare(const record_layout& layout) {
    notes.resize(greater(notes.size(), 2 * (layout.largest_record + mask_group)));
    changed.assign(layout.largest_record / 64 + 1, 0);
    keys.clear();
  }

  record_store store;
  record_store baseline_store;
  std::vector<std::uint32_t> notes;                           ///< For `record_notes`.
  std::vector<std::uint64_t> changed;                         ///< A bit for each number, by its rank.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;  ///< For pairing entries whose keys do not ascend.
  bit_string coded;

  // For `model_call`.
  encoded_value baseline;
  encoded_value value;
  std::vector<std::byte> packet;
};

/// The versions of a model's file. They differ in how a symbol with no trained table is coded.
inline constexpr std::uint32_t first_model_version = 1;
inline constexpr std::uint32_t model_version = 2;

struct coding_model {
  coding_model() = default;
  coding_model(const coding_model&) = delete;
  coding_model& operator=(const coding_model&) = delete;
  ~coding_model() { delete spare.load(); }

  std::shared_ptr<const record_layout> layout;
  std::vector<record_table> records;
  std::deque<std::vector<symbol_context>> contexts;  ///< Those of all the symbols.
  std::deque<std::vector<prepared_predictor>> predictors;
  std::vector<std::byte> file;
  std::uint64_t hash = 0;
  /// The untrained model of version 2, which snapshots use where it does better. It is null in that model itself.
  std::shared_ptr<const coding_model> untrained;
  bool is_trained = false;  ///< The default model is of version 1, since a bare delta may not name its model.
  mutable std::atomic<coder_room*> spare = nullptr;

  /// What the checks of packets start from. The hash of a model of version 1 does not see all of the schema.
  [[nodiscard]] std::uint64_t link_hash() const noexcept {
    return hash + (layout->hashes.current ^ layout->hashes.former);
  }
};

/// A record with one number and nothing else sends it without a mask.
inline bool has_mask(const record_type& type) noexcept { return type.numbers.size() > 1 || !type.parts.empty(); }

inline std::size_t mask_count(const record_type& type) noexcept {
  return has_mask(type) ? (type.numbers.size() + mask_group - 1) / mask_group : 0;
}

/// The weights of a number that has no trained ones: each length of the residual is equally likely.
std::vector<std::uint8_t> untrained_weights(unsigned width, float_grid grid);

/// The frequency that a weight stands for, before all of them are scaled.
constexpr std::uint32_t size_of_weight(std::uint8_t weight) { return (8U + weight % 8U) << (weight % 128U / 8U); }

stored_model untrained_tables(const record_layout& layout);

/// Returns the first record whose stored tables do not fit the layout, or `none`.
std::size_t build_tables(const record_layout& layout, const stored_model& stored, std::uint32_t version,
                         coding_model& model);

/// Gives null and a `failure` if `stored` does not fit the layout.
std::shared_ptr<coding_model> make_model(std::shared_ptr<const record_layout> layout, const stored_model& stored,
                                         std::uint32_t version, report& failure);

}  // namespace bitflect::detail
