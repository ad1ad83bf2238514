// The examples that a trainer keeps, and the two searches that turn them into tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "pairing.hpp"

namespace bitflect::detail {

/// Rows of words. When it is full it keeps a random half, and from then on half as many of the new ones.
class example_rows {
 public:
  example_rows(std::size_t width, std::size_t most_words)
      : width_(width), most_(greater<std::size_t>(lesser<std::size_t>(most_words / width, 1U << 16U), 64)) {}

  /// Room for the row, or null if it is not kept.
  std::uint32_t* add();

  [[nodiscard]] std::size_t size() const { return words_.size() / width_; }
  [[nodiscard]] const std::uint32_t* operator[](std::size_t index) const { return words_.data() + index * width_; }

 private:
  std::uint32_t next_random();

  std::size_t width_;
  std::size_t most_;
  std::vector<std::uint32_t> words_;
  std::uint32_t rarity_ = 1;
  std::uint64_t random_ = 0;
};

struct part_examples {
  example_rows changes;  ///< The facts, and whether it has changed.
  example_rows steps;    ///< The facts, the step, and the numbers of the baseline's next element.
};

struct record_examples {
  example_rows numbers;  ///< The facts, and the numbers of the baseline, the value and the previous element.
  std::vector<part_examples> parts;
};

struct training_set {
  std::shared_ptr<const record_layout> layout;
  std::vector<record_examples> records;
  coder_room room;
};

/// A row of `record_examples::numbers`, for a record with `count` numbers.
inline number_view view_of_row(const std::uint32_t* row, std::size_t count, const std::uint32_t* surprises = nullptr) {
  const std::uint32_t* const base = row + question::fact_count;
  return {{base, base + count, surprises, row}, base + 2 * count};
}

/// At most `most` of `all`, evenly spread.
template <class T>
std::vector<T> spread_sample(const std::vector<T>& all, std::size_t most) {
  if (all.size() <= most) return all;
  std::vector<T> some;
  for (std::uint64_t i = 0; i < most; ++i) some.push_back(all[narrow<std::size_t>(i * all.size() / most)]);
  return some;
}

/// Chooses each number's grid, its rank and its predictors. `changes` has, for each number, the examples that send it.
void choose_predictors(const record_type& type, const std::vector<std::vector<number_view>>& changes,
                       stored_record& to);

/// What a symbol's table is learnt from.
struct symbol_examples {
  std::vector<number_view> views;
  std::size_t predictors = 1;
  std::vector<std::uint8_t> symbols;     ///< For each example, one for each predictor.
  std::vector<std::uint8_t> plain_bits;  ///< The same; or empty.
  std::vector<question> subjects;        ///< What may be asked about. Their thresholds are not used.
  std::vector<std::uint8_t> untrained;   ///< The weights for what the examples do not show.
};

stored_symbol learn_symbol(const symbol_examples& examples);

}  // namespace bitflect::detail
