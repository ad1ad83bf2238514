// Keeps examples, and trains a model from them record by record.
#include <bitflect/core/hide_macros.inc>

#include "training.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "../model/changed_numbers.hpp"
#include "../model/coding.hpp"

namespace bitflect::detail {
namespace {

/// The most examples from which one table is learnt.
constexpr std::size_t most_examples = 60000;
/// A question is about a number that is no further away than this, which keeps the time in step with the record.
constexpr std::size_t question_reach = 64;
constexpr std::size_t trend_reach = 4;

/// The visitor of a `record_pairing` that keeps what it is shown.
struct example_taker {
  static std::uint32_t* start_row(example_rows& rows, const known_facts& facts) {
    std::uint32_t* const row = rows.add();
    return row != nullptr ? std::ranges::copy(facts, row).out : nullptr;
  }

  void numbers(std::size_t record, const record_numbers& given, const known_facts& facts) const {
    if (world != nullptr && record != set->layout->time_record) return;
    std::uint32_t* row = start_row(set->records[record].numbers, facts);
    if (row == nullptr) return;
    for (const std::uint32_t* from : {given.base, given.current, given.previous, given.older})
      row = std::copy_n(from, set->layout->records[record].numbers.size(), row);
  }

  [[nodiscard]] bool takes_part(std::size_t record, std::size_t index) const {
    const auto is_map = [&](const map_layout& map) {
      return map.record == set->layout->records[0].parts[index].record;
    };
    return world == nullptr || (record == 0 && std::ranges::any_of(world->maps, is_map));
  }

  void part(std::size_t record, std::size_t index, const known_facts& facts, bool is_changed) const {
    if (!takes_part(record, index)) return;
    if (std::uint32_t* const row = start_row(set->records[record].parts[index].changes, facts))
      *row = is_changed ? 1 : 0;
  }

  static void bits(const std::uint32_t* /*words*/, std::uint32_t /*count*/) {}

  void step(std::size_t record, std::size_t index, const std::uint32_t* element, const known_facts& facts,
            list_step step) const {
    if (!takes_part(record, index)) return;
    std::uint32_t* const row = start_row(set->records[record].parts[index].steps, facts);
    if (row == nullptr) return;
    *row = static_cast<std::uint32_t>(step);
    std::copy_n(element, set->layout->records[set->layout->records[record].parts[index].record].numbers.size(),
                row + 1);
  }

  training_set* set;
  const world_layout* world = nullptr;  ///< If it is given, only the time and the steps of its maps are kept.
};

void take_message(example_taker taker, const encoded_value* baseline, const encoded_value& value) {
  training_set& set = *taker.set;
  const coding_task task = message_task(*set.untrained, baseline, set.room);
  const std::uint32_t offset = split_value(*set.layout, set.layout->records[0], value, set.room.store);
  if (offset != 0) record_pairing(task, set.room, taker).walk_value(set.room.store.at(offset));
}

/// The facts, and the numbers of the baseline around `index` that are not a key.
std::vector<question> usual_subjects(const record_type& type, std::size_t index) {
  std::vector<question> subjects;
  for (const std::uint32_t fact : {question::elapsed, question::is_new, question::last_step, question::reach})
    subjects.push_back({question::fact, false, fact});
  for (std::size_t i = greater(index - lesser(index, question_reach), type.key_numbers);
       i < lesser(index + question_reach, type.numbers.size()); ++i)
    subjects.push_back({question::baseline, type.numbers[i].is_float, narrow<std::uint32_t>(i)});
  return subjects;
}

/// For rows that have a symbol after their facts.
stored_symbol learn_from_rows(const example_rows& rows, const record_type& element,
                              std::vector<std::uint8_t> untrained) {
  std::vector<const std::uint32_t*> all;
  for (std::size_t i = 0; i < rows.size(); ++i) all.push_back(rows[i]);
  symbol_examples examples{{}, 1, {}, {}, usual_subjects(element, 0), std::move(untrained)};
  for (const std::uint32_t* row : spread_sample(all, most_examples)) {
    examples.views.push_back({{row + question::fact_count + 1, nullptr, nullptr, row}, nullptr, nullptr});
    examples.symbols.push_back(narrow<std::uint8_t>(row[question::fact_count]));
  }
  return examples.views.size() >= least_examples ? learn_symbol(examples).symbol : stored_symbol{};
}

class record_trainer {
 public:
  record_trainer(const record_type& type, const record_table& untrained, const example_rows& rows, stored_record& to)
      : type_(&type),
        untrained_(&untrained),
        to_(&to),
        count_(type.numbers.size()),
        surprises_(rows.size() * count_),
        trends_(rows.size() * count_),
        changes_(count_),
        has_trend_(count_) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint32_t* const base = rows[i] + question::fact_count;
      views_.push_back({{base, base + count_, &surprises_[i * count_], rows[i], &trends_[i * count_]},
                        base + 2 * count_,
                        base + 3 * count_});
    }
  }

  /// Each step sees the surprises that the coder will have at that point.
  void train(auto& after_each_number) {
    for (const number_view& view : views_)
      for (std::size_t index = 0; index < count_; ++index)
        if (to_->masks.empty() || view.sources[question::baseline][index] != view.sources[question::current][index])
          changes_[index].push_back(view);
    grids_ = choose_grids(*type_, changes_);
    find_trends();
    for (std::size_t group = 0; group < to_->masks.size(); ++group) {
      if (views_.size() >= least_examples) train_mask(group);
      for (std::size_t index = group * mask_group; index < lesser((group + 1) * mask_group, count_); ++index)
        for (const number_view& view : changes_[index]) surprise(view, index) = 1;
    }
    choose_predictors(*type_, changes_, grids_, *to_);
    std::vector<std::size_t> order(count_);
    for (std::size_t index = 0; index < count_; ++index) order[to_->numbers[index].rank] = index;
    for (const std::size_t index : order) {
      train_number(index);
      after_each_number();
    }
  }

 private:
  std::uint32_t& surprise(const number_view& view, std::size_t index) {
    return surprises_[static_cast<std::size_t>(view.sources[question::surprise] - surprises_.data()) + index];
  }

  void find_trends() {
    for (std::size_t row = 0; row < views_.size(); ++row) {
      const number_view& view = views_[row];
      for (std::size_t index = 0; index < count_; ++index) {
        if (view.sources[question::baseline][index] == view.older[index]) continue;
        trends_[row * count_ + index] = trend_size(trend_of(index, grids_[index], type_->numbers[index].width, view));
        has_trend_[index] = true;
      }
    }
  }

  /// The trends of the numbers from `first` up to `end`.
  void add_trend_subjects(std::size_t first, std::size_t end, std::vector<question>& subjects) const {
    for (std::size_t i = first; i < lesser(end, count_); ++i)
      if (has_trend_[i]) subjects.push_back({question::trend, false, narrow<std::uint32_t>(i)});
  }

  void train_mask(std::size_t group) {
    const std::size_t first = group * mask_group;
    const std::size_t bits = lesser(count_ - first, mask_group);
    const auto mask_of = [&](const number_view& view) {
      return narrow<std::uint16_t>(
          changed_mask(view.sources[question::baseline] + first, view.sources[question::current] + first, bits));
    };
    std::map<std::uint16_t, std::size_t> counts;
    for (const number_view& view : views_) ++counts[mask_of(view)];
    std::vector<std::pair<std::size_t, std::uint16_t>> ranking;
    for (const auto& [mask, count] : counts)
      if (count >= 2) ranking.emplace_back(count, mask);
    std::ranges::sort(ranking, std::greater{});
    stored_mask& to = to_->masks[group];
    to.common.clear();
    for (std::size_t i = 0; i < lesser(ranking.size(), most_common_masks); ++i) to.common.push_back(ranking[i].second);
    std::ranges::sort(to.common);

    // Each different mask counts once, since a rare one is more like the other rare ones than like the commonest.
    std::array<std::map<std::uint16_t, int>, 2> kinds;
    for (const number_view& view : views_) kinds[view.sources[question::fact][question::is_new]][mask_of(view)];
    for (const auto& masks : kinds) {
      for (std::size_t bit = 0; bit < bits; ++bit) {
        const auto set = std::ranges::count_if(masks, [&](const auto& entry) { return (entry.first >> bit & 1) != 0; });
        to.chances.push_back(narrow<std::uint8_t>(
            std::clamp<std::size_t>(256 * (2 * static_cast<std::size_t>(set) + 1) / (2 * masks.size() + 2), 4, 252)));
      }
    }
    if (to.common.empty()) return;

    symbol_examples examples{spread_sample(views_, most_examples),       1, {}, {}, usual_subjects(*type_, first),
                             std::vector<std::uint8_t>(to.common.size())};
    examples.untrained.push_back(narrow<std::uint8_t>(8 * bits_for(to.common.size())));
    for (std::size_t i = first - lesser(first, question_reach); i < first; ++i)
      examples.subjects.push_back({question::surprise, false, narrow<std::uint32_t>(i)});
    add_trend_subjects(first, first + bits, examples.subjects);
    for (const number_view& view : examples.views) {
      const auto found = std::ranges::lower_bound(to.common, mask_of(view));
      examples.symbols.push_back(narrow<std::uint8_t>(
          (found != to.common.end() && *found == mask_of(view) ? found : to.common.end()) - to.common.begin()));
    }
    to.symbol = learn_symbol(examples).symbol;
  }

  [[nodiscard]] number_code code(const predictor& rule, std::size_t index, const number_view& view) const {
    return code_number(rule, grids_[index], type_->numbers[index].width, view.sources[question::current][index],
                       predict(rule, index, type_->numbers[index].width, grid_finder{grids_}, view));
  }

  /// The code of a number under the rules of untrained.hpp, and its bits.
  [[nodiscard]] std::pair<number_code, double> untrained_code(std::size_t index, const number_view& view) const {
    const number_plan plan = plan_number(*untrained_, untrained_->numbers[index], index, view);
    const number_code sent = code_number(*plan.rule, plan.grid, type_->numbers[index].width,
                                         view.sources[question::current][index], plan.predicted);
    const double frequency = plan.context->starts[sent.symbol + 1] - plan.context->starts[sent.symbol];
    return {sent, frequency_bits - std::log2(frequency) + sent.residual_bits + sent.open_bits};
  }

  void train_number(std::size_t index) {
    stored_number& to = to_->numbers[index];
    if (type_->numbers[index].width == 1 && !to_->masks.empty()) {
      for (const number_view& view : changes_[index]) surprise(view, index) = 2;
      return;
    }
    symbol_examples examples{spread_sample(changes_[index], most_examples),
                             to.predictors.size(),
                             {},
                             {},
                             usual_subjects(*type_, index),
                             untrained_weights(type_->numbers[index].width, to.grid)};
    for (std::size_t i = index - lesser(index, question_reach); i < lesser(index + question_reach, count_); ++i) {
      if (i == index || changes_[i].empty()) continue;
      examples.subjects.push_back({question::surprise, false, narrow<std::uint32_t>(i)});
      if (i >= type_->key_numbers && to_->numbers[i].rank < to.rank)
        examples.subjects.push_back({question::current, type_->numbers[i].is_float, narrow<std::uint32_t>(i)});
    }
    add_trend_subjects(index - lesser(index, trend_reach), index + trend_reach + 1, examples.subjects);
    double untrained_bits = 0;
    for (const number_view& view : examples.views) {
      untrained_bits += untrained_code(index, view).second;
      for (const predictor& rule : to.predictors) {
        const number_code sent = code(rule, index, view);
        examples.symbols.push_back(narrow<std::uint8_t>(sent.symbol));
        examples.plain_bits.push_back(narrow<std::uint8_t>(sent.residual_bits + sent.open_bits));
      }
    }
    // A table must beat the untrained rules on examples that it has not seen, so that a model is never worse than none.
    const learnt_symbol learnt = learn_symbol(examples);
    const bool is_better = examples.views.size() >= least_examples && learnt.bits < untrained_bits;
    if (is_better) to.symbol = learnt.symbol;
    for (const number_view& view : changes_[index])
      surprise(view, index) = is_better ? code(to.predictors[predictor_for(to.symbol, view)], index, view).surprise
                                        : untrained_code(index, view).first.surprise;
  }

  static std::size_t predictor_for(const stored_symbol& symbol, const number_view& view) {
    std::size_t answers = 0;
    for (std::size_t i = 0; i < symbol.questions.size(); ++i)
      answers |=
          std::size_t{symbol.questions[i].holds_for(view.sources[symbol.questions[i].from][symbol.questions[i].index])}
          << i;
    return symbol.contexts[symbol.context_of[answers]].predictor;
  }

  const record_type* type_;
  const record_table* untrained_;
  stored_record* to_;
  std::size_t count_;
  std::vector<std::uint32_t> surprises_;
  std::vector<std::uint32_t> trends_;
  std::vector<number_view> views_;
  number_changes changes_;
  std::vector<bool> has_trend_;
  std::vector<float_grid> grids_;
};

}  // namespace

std::uint32_t example_rows::next_random() {
  random_ = random_ * 6364136223846793005U + 1442695040888963407U;
  return narrow<std::uint32_t>(random_ >> 33U);
}

std::uint32_t* example_rows::add() {
  if (size() == most_) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < most_; ++i)
      if (next_random() % 2 != 0 && kept++ != i) std::copy_n((*this)[i], width_, words_.data() + (kept - 1) * width_);
    words_.resize(lesser(kept, most_ - 1) * width_);
    rarity_ = greater(rarity_, 2 * rarity_);
  }
  if (next_random() % rarity_ != 0) return nullptr;
  words_.resize(words_.size() + width_);
  return words_.data() + words_.size() - width_;
}

std::shared_ptr<training_set> start_training(std::shared_ptr<const record_layout> layout) {
  auto set = std::make_shared<training_set>();
  // All records together keep at most 256 MB.
  const std::size_t share = lesser((std::size_t{1} << 25U) / layout->records.size(), std::size_t{1} << 24U);
  for (const record_type& type : layout->records) {
    set->records.push_back({{question::fact_count + 4 * type.numbers.size(), share}, {}});
    for (const part_field& part : type.parts) {
      const std::size_t numbers = part.record != none ? layout->records[part.record].numbers.size() : 0;
      const std::size_t half = share / type.parts.size() / 2;
      set->records.back().parts.push_back(
          {{question::fact_count + 1, half}, {question::fact_count + 1 + numbers, half}});
    }
  }
  set->untrained = untrained_model(layout);
  set->layout = std::move(layout);
  return set;
}

void add_example(training_set& set, const encoded_value* baseline, const encoded_value& value) {
  take_message({&set}, baseline, value);
}

void add_frame_example(training_set& set, const encoded_value& baseline, const encoded_value& value,
                       const world_layout& world) {
  take_message({&set, &world}, &baseline, value);
}

void add_entity_example(training_set& set, const coding_task& task, record_ref value) {
  example_taker taker{&set};
  record_pairing(task, set.room, taker).walk_value(value);
}

std::shared_ptr<const coding_model> train_model(const training_set& set, training_watcher* watcher) {
  const record_layout& layout = *set.layout;
  stored_model stored = untrained_tables(layout);
  std::size_t all = 0;
  for (std::size_t r = 0; r < layout.records.size(); ++r)
    all += set.records[r].numbers.size() != 0 ? layout.records[r].numbers.size() : 0;
  auto count_number = [&, done = std::size_t{0}]() mutable {
    if (watcher != nullptr) watcher->show(++done, all);
  };
  for (std::size_t r = 0; r < layout.records.size(); ++r) {
    const record_type& type = layout.records[r];
    if (set.records[r].numbers.size() != 0)
      record_trainer(type, snapshot_tables(*set.untrained).records[r], set.records[r].numbers, stored[r])
          .train(count_number);
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      stored[r].parts[i].is_changed = learn_from_rows(set.records[r].parts[i].changes, {}, {0, 0});
      if (type.parts[i].record != none)
        stored[r].parts[i].step = learn_from_rows(set.records[r].parts[i].steps, layout.records[type.parts[i].record],
                                                  std::vector<std::uint8_t>(list_step_count));
    }
  }
  report unused;
  return make_model(set.layout, stored, model_version, unused);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
