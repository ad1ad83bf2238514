// Checks a stored model against a layout, and builds its tables.
#include <bitflect/core/hide_macros.inc>

#include "../tables.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "../untrained.hpp"

namespace bitflect::detail {
namespace {

/// No symbol has a frequency of zero. The likeliest takes what rounding leaves.
symbol_context context_from(const stored_context& stored) {
  std::uint64_t total = 0;
  for (const std::uint8_t weight : stored.weights) total += size_of_weight(weight);
  total = greater<std::uint64_t>(total, 1);
  std::vector<std::uint32_t> frequencies;
  std::uint32_t left = frequency_total;
  for (const std::uint8_t weight : stored.weights) {
    frequencies.push_back(narrow<std::uint32_t>(
        1 + size_of_weight(weight) * std::uint64_t{frequency_total - stored.weights.size()} / total));
    left -= frequencies.back();
  }
  *std::ranges::max_element(frequencies) += left;

  symbol_context made;
  std::uint32_t slice = 0;
  for (std::size_t i = 0; i < frequencies.size(); ++i) {
    made.starts[i + 1] = narrow<std::uint16_t>(made.starts[i] + frequencies[i]);
    for (; slice * (frequency_total / symbol_context::slices) < made.starts[i + 1]; ++slice)
      made.first_in[slice] = narrow<std::uint8_t>(i);
  }
  return made;
}

/// What a symbol's table may refer to.
struct symbol_scope {
  std::vector<std::uint8_t> untrained;  ///< It also gives the size of the alphabet.
  std::size_t numbers = 0;
  std::size_t predictors = 1;
  bool sees_surprises = false;
  std::size_t known_surprises = none;  ///< The surprises from this one on count as zero.
  std::function<bool(std::size_t)> is_sent = [](std::size_t /*number*/) { return false; };
};

bool may_ask(const question& asked, const symbol_scope& scope) {
  if (asked.from == question::fact) return asked.index < question::fact_count;
  return asked.index < lesser<std::size_t>(scope.numbers, 0x10000) &&
         (asked.from == question::baseline ||
          ((asked.from == question::surprise || asked.from == question::trend) && scope.sees_surprises) ||
          (asked.from == question::current && scope.is_sent(asked.index)));
}

bool is_sound(const predictor& rule, const symbol_scope& scope) {
  const auto is_known = [&](std::size_t number) { return number < scope.numbers && scope.is_sent(number); };
  const bool needs_current =
      rule.how == predictor::other || rule.how == predictor::other_change || rule.how == predictor::velocity;
  return rule.how < predictor::kind_count && rule.source < scope.numbers && (!needs_current || is_known(rule.source)) &&
         (rule.clock == 0 || is_known(rule.clock - 1)) &&
         std::ranges::adjacent_find(rule.frequent, std::greater_equal{}) == rule.frequent.end();
}

bool is_sound(float_grid grid, const number_form& form) {
  if (grid.factor == float_grid::no_grid) return true;
  if (grid.is_binary()) return form.is_float && grid.exponent >= -64 && grid.exponent <= 64;
  return form.is_float && grid.factor <= float_grid::products &&
         static_cast<std::uint8_t>(grid.exponent) < decimal_divisors.size();
}

/// Its functions return whether the stored tables fit the layout.
class table_builder {
 public:
  table_builder(const record_layout& layout, std::uint32_t version, coding_model& model)
      : layout_(&layout),
        model_(&model),
        baseline_predictor_(model.predictors.emplace_back(1, prepared_predictor({}))),
        has_rules_(version != first_model_version) {}

  bool build_record(const record_type& type, const stored_record& stored, record_table& to) {
    record_ = &to;
    to.asked_trends.resize((type.numbers.size() + mask_group - 1) / mask_group);
    if (stored.numbers.size() != type.numbers.size() || stored.masks.size() != mask_count(type) ||
        stored.parts.size() != type.parts.size() || !build_numbers(type, stored, to))
      return false;
    for (std::size_t group = 0; group < stored.masks.size(); ++group)
      if (!build_mask(type, stored.masks[group], group, to.masks.emplace_back())) return false;
    for (std::size_t i = 0; i < type.parts.size(); ++i)
      if (!build_part(type.parts[i], stored.parts[i], to.parts.emplace_back())) return false;
    return true;
  }

 private:
  bool build_symbol(const stored_symbol& stored, const symbol_scope& scope, symbol_table& to) {
    if (stored.contexts.empty()) {
      to.contexts = model_->contexts.emplace_back(1, context_from({0, scope.untrained})).data();
      return true;
    }
    if (stored.context_of.size() != std::size_t{1} << stored.questions.size() ||
        std::ranges::max(stored.context_of) >= stored.contexts.size() ||
        !std::ranges::all_of(stored.questions, [&](const question& asked) { return may_ask(asked, scope); }))
      return false;
    for (std::size_t i = 0; i < stored.questions.size(); ++i) {
      const question& asked = stored.questions[i];
      const bool is_zero = asked.from == question::surprise && asked.index >= scope.known_surprises;
      const std::uint32_t mask = asked.ignores_sign ? 0x7fffffffU : ~0U;
      to.questions[i] = {asked.threshold, is_zero ? 0 : mask, narrow<std::uint16_t>(asked.index), asked.from};
      if (asked.from == question::trend)
        record_->asked_trends[asked.index / mask_group] |= 1U << asked.index % mask_group;
    }
    std::ranges::copy(stored.context_of, to.context_of.begin());
    std::vector<symbol_context>& contexts = model_->contexts.emplace_back();
    contexts.reserve(stored.contexts.size());
    for (const stored_context& context : stored.contexts) {
      if (context.weights.size() != scope.untrained.size() || context.predictor >= scope.predictors) return false;
      contexts.push_back(context_from(context));
    }
    to.contexts = contexts.data();
    return true;
  }

  /// All untrained numbers of one form share them.
  const symbol_context* untrained_contexts(const number_form& form) {
    const symbol_context*& shared = untrained_[form.is_float ? 0 : form.width];
    if (shared == nullptr) {
      std::vector<symbol_context>& contexts = model_->contexts.emplace_back();
      for (const stored_context& context : contexts_without_training(form)) contexts.push_back(context_from(context));
      shared = contexts.data();
    }
    return shared;
  }

  bool build_numbers(const record_type& type, const stored_record& stored, record_table& to) {
    const std::size_t count = type.numbers.size();
    to.with_rank.assign(count, ~0U);
    for (std::size_t i = 0; i < count; ++i) {
      const stored_number& number = stored.numbers[i];
      if (!is_sound(number.grid, type.numbers[i]) || number.rank >= count ||
          std::exchange(to.with_rank[number.rank], i) != ~0U)
        return false;
      const symbol_scope scope{untrained_weights(type.numbers[i].width, number.grid),
                               count,
                               number.predictors.size(),
                               true,
                               none,
                               [&](std::size_t other) { return stored.numbers[other].rank < number.rank; }};
      if (number.predictors.empty() ||
          !std::ranges::all_of(number.predictors, [&](const predictor& rule) { return is_sound(rule, scope); }))
        return false;
      to.grids.push_back(number.grid);
      to.rank_of.push_back(number.rank);
      to.has_grids = to.has_grids || number.grid.factor != float_grid::no_grid;
      if (!build_number(type.numbers[i], number, scope, to.numbers.emplace_back())) return false;
    }
    return true;
  }

  bool build_number(const number_form& form, const stored_number& stored, const symbol_scope& scope, number_table& to) {
    to.form = form;
    to.is_untrained = has_rules_ && stored.symbol.contexts.empty();
    const bool has_only_baseline = stored.predictors[0].how == predictor::baseline &&
                                   stored.predictors[0].frequent.empty() && stored.symbol.contexts.empty();
    if (to.is_untrained || has_only_baseline)
      to.predictors = baseline_predictor_;
    else
      to.predictors = model_->predictors.emplace_back(stored.predictors.begin(), stored.predictors.end());
    if (to.is_untrained) {
      to.symbol.contexts = untrained_contexts(form);
      return true;
    }
    if (!build_symbol(stored.symbol, scope, to.symbol)) return false;
    for (std::size_t i = 0; !stored.symbol.contexts.empty() && i < stored.symbol.context_of.size(); ++i)
      to.predictor_of[i] = stored.symbol.contexts[stored.symbol.context_of[i]].predictor;
    return true;
  }

  bool build_mask(const record_type& type, const stored_mask& mask, std::size_t group, mask_table& to) {
    const std::size_t bits = lesser(type.numbers.size() - mask_group * group, mask_group);
    to.common = mask.common;
    to.chances = mask.chances;
    to.is_untrained = has_rules_ && mask.chances.empty();
    if (to.is_untrained) record_->asked_trends[group] = narrow<std::uint32_t>(low_bits(narrow<unsigned>(bits)));
    to.symbols.fill(narrow<std::uint8_t>(mask.common.size()));
    for (std::size_t i = 0; i < mask.common.size(); ++i)
      to.symbols[to.place_of(mask.common[i])] = narrow<std::uint8_t>(i);
    return std::ranges::adjacent_find(mask.common, std::greater_equal{}) == mask.common.end() &&
           (mask.common.empty() || mask.common.back() >> bits == 0) &&
           (mask.chances.empty() || mask.chances.size() == 2 * bits) && std::ranges::count(mask.chances, 0) == 0 &&
           build_symbol(
               mask.symbol,
               {std::vector<std::uint8_t>(mask.common.size() + 1), type.numbers.size(), 1, true, mask_group * group},
               to.symbol);
  }

  bool build_part(const part_field& field, const stored_part& stored, part_table& to) {
    const stored_part rules = has_rules_ ? part_without_training() : stored_part{};
    const stored_symbol& is_changed = stored.is_changed.contexts.empty() ? rules.is_changed : stored.is_changed;
    const stored_symbol& step = stored.step.contexts.empty() ? rules.step : stored.step;
    const std::size_t numbers = field.record != none ? layout_->records[field.record].numbers.size() : 0;
    return build_symbol(is_changed, {{0, 0}}, to.is_changed) &&
           build_symbol(step, {{24, 20, 4, 12, 8}, numbers}, to.step);
  }

  const record_layout* layout_;
  coding_model* model_;
  record_table* record_ = nullptr;
  std::span<const prepared_predictor> baseline_predictor_;
  bool has_rules_;                                     // Whether a symbol with no table follows untrained.hpp.
  std::array<const symbol_context*, 33> untrained_{};  // By width, and first those of floats.
};

}  // namespace

std::vector<std::uint8_t> untrained_weights(unsigned width, float_grid grid) {
  constexpr unsigned length_weight = 96;
  std::vector<std::uint8_t> weights(symbol_count(grid));
  weights[zero_symbol] = length_weight;
  weights[whole_symbol] = grid.factor != float_grid::no_grid ? length_weight : 0;
  for (unsigned i = 0; i < residual_symbols; ++i) {
    const unsigned length = i < 16 ? bits_for(i) : i - 11;
    if (length > width) break;
    weights[small_symbols + i] = narrow<std::uint8_t>(length_weight - (i < 16 ? 8 * (greater(length, 1U) - 1) : 0));
    if (grid.factor == 1) weights[off_grid_symbols + i] = weights[small_symbols + i];
  }
  return weights;
}

stored_model untrained_tables(const record_layout& layout) {
  stored_model stored;
  for (const record_type& type : layout.records) {
    stored_record& record = stored.emplace_back();
    for (std::uint32_t rank = 0; rank < type.numbers.size(); ++rank)
      record.numbers.push_back({{}, rank, {predictor{}}, {}});
    record.masks.resize(mask_count(type));
    // In a wide record, most groups do not change.
    for (stored_mask& mask : record.masks) mask.common.resize(record.masks.size() > 1 ? 1 : 0);
    record.parts.resize(type.parts.size());
  }
  return stored;
}

std::size_t build_tables(const record_layout& layout, const stored_model& stored, std::uint32_t version,
                         coding_model& model) {
  if (stored.size() != layout.records.size()) return 0;
  model.records.resize(stored.size());
  table_builder builder(layout, version, model);
  for (std::size_t i = 0; i < stored.size(); ++i)
    if (!builder.build_record(layout.records[i], stored[i], model.records[i])) return i;
  return none;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
