// The examples that a trainer keeps, and the two searches that turn them into tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <bitflect/snapshot/trainer.hpp>

#include "../snapshot/world_layout.hpp"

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
  example_rows
      numbers;  ///< The facts, and the numbers of the baseline, the value, the previous element and the older state.
  std::vector<part_examples> parts;
};

struct match_in_training;

struct training_set {
  std::shared_ptr<const record_layout> layout;
  std::shared_ptr<const coding_model> untrained;
  std::vector<record_examples> records;
  coder_room room;
  std::shared_ptr<match_in_training> match;
  std::uint64_t ticks = 0;  ///< Of all matches.
};

/// Keeps what a sender would code.
void add_entity_example(training_set& set, const coding_task& task, record_ref value);
/// Keeps what only a bare delta codes: the time, and which entities have changed.
void add_frame_example(training_set& set, const encoded_value& baseline, const encoded_value& value,
                       const world_layout& world);

/// With fewer examples, the rules of untrained.hpp are a better guess than a table.
inline constexpr std::size_t least_examples = 12;

/// For `predict`.
struct grid_finder {
  float_grid operator()(std::size_t index) const { return grids[index]; }

  std::span<const float_grid> grids;
};

/// A rough size in bits: the symbol is taken to cost as much as the residual's length.
inline unsigned rough_bits(const number_code& code) {
  return code.surprise - 2 + code.open_bits + (code.symbol == whole_symbol ? 2 : 0);
}

/// At most `most` of `all`, evenly spread.
template <class T>
std::vector<T> spread_sample(const std::vector<T>& all, std::size_t most) {
  if (all.size() <= most) return all;
  std::vector<T> some;
  for (std::uint64_t i = 0; i < most; ++i) some.push_back(all[narrow<std::size_t>(i * all.size() / most)]);
  return some;
}

/// `changes` has, for each number, the examples that send it.
using number_changes = std::vector<std::vector<number_view>>;

std::vector<float_grid> choose_grids(const record_type& type, const number_changes& changes);
/// Chooses each number's rank and its predictors.
void choose_predictors(const record_type& type, const number_changes& changes, const std::vector<float_grid>& grids,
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

struct learnt_symbol {
  stored_symbol symbol;
  double bits = 0;  ///< Of all the examples, each under tables that were learnt without its half of them.
};

learnt_symbol learn_symbol(const symbol_examples& examples);

}  // namespace bitflect::detail
