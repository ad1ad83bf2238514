// Picks the questions that best tell which symbol comes, and counts the symbols for each set of answers.
//
// The examples are cut into an earlier and a later half. A context is judged by how well each half's counts code the
// other half, so a relation that holds in one match only does not count.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "training.hpp"

namespace bitflect::detail {
namespace {

/// How many examples a context's parent counts for.
constexpr float parent_weight = 24;
/// The bits that a further context must save.
constexpr float least_gain = 10;

class symbol_learner {
 public:
  explicit symbol_learner(const symbol_examples& examples)
      : examples_(&examples),
        alphabet_(examples.untrained.size()),
        half_(examples.predictors * alphabet_),
        context_of_(examples.views.size()) {
    all_.resize(examples.views.size());
    std::iota(all_.begin(), all_.end(), 0U);
    float total = 0;
    for (const std::uint8_t weight : examples.untrained) total += static_cast<float>(size_of_weight(weight));
    context root;
    for (std::size_t i = 0; i < 3 * half_; ++i)
      root.prior.push_back(static_cast<float>(size_of_weight(examples.untrained[i % alphabet_])) / total);
    contexts_.push_back(root);
  }

  learnt_symbol learn() {
    stored_symbol learnt{{}, {0}, {}};
    const std::vector<std::uint32_t> few = spread_sample(all_, 5000);
    const std::vector<question> all_questions = possible_questions(few);
    std::vector<question> likely;
    while (learnt.questions.size() < most_questions) {
      if (learnt.questions.size() % 2 == 0) likely = best_of(all_questions, few, 24);
      const std::vector<question> best = best_of(likely, all_, 1);
      if (best.empty()) break;
      split(best[0], learnt);
    }
    const std::vector<counts> totals = count(all_, nullptr);
    double bits = 0;
    for (std::size_t i = 0; i < contexts_.size(); ++i) {
      learnt.contexts.push_back(store(contexts_[i], totals[i]));
      bits += cost(contexts_[i], totals[i]).first;
    }
    return {learnt, bits};
  }

 private:
  struct counts {
    std::vector<float> symbols;  ///< By half, predictor and symbol.
    std::array<float, most_predictors> plain_bits{};
    std::array<float, 2> examples{};
  };

  struct context {
    /// The parent's chances, by predictor and symbol: from the first half, from the second, and from both.
    std::vector<float> prior;
  };

  [[nodiscard]] bool answer(const question& asked, std::size_t example) const {
    return asked.holds_for(examples_->views[example].sources[asked.from][asked.index]);
  }

  /// For each context, the counts of the examples that answer yes; or of all.
  [[nodiscard]] std::vector<counts> count(const std::vector<std::uint32_t>& some, const question* asked) const {
    std::vector<counts> found(contexts_.size(), {std::vector<float>(2 * half_)});
    const std::size_t predictors = examples_->predictors;
    for (const std::size_t example : some) {
      if (asked != nullptr && !answer(*asked, example)) continue;
      const std::size_t half = 2 * example >= all_.size() ? 1 : 0;
      counts& to = found[context_of_[example]];
      ++to.examples[half];
      for (std::size_t p = 0; p < predictors; ++p) {
        ++to.symbols[half * half_ + p * alphabet_ + examples_->symbols[example * predictors + p]];
        if (!examples_->plain_bits.empty())
          to.plain_bits[p] += static_cast<float>(examples_->plain_bits[example * predictors + p]);
      }
    }
    return found;
  }

  static counts difference(counts all, const counts& some) {
    for (std::size_t i = 0; i < all.symbols.size(); ++i) all.symbols[i] -= some.symbols[i];
    for (std::size_t p = 0; p < most_predictors; ++p) all.plain_bits[p] -= some.plain_bits[p];
    for (std::size_t half = 0; half < 2; ++half) all.examples[half] -= some.examples[half];
    return all;
  }

  /// The bits of a context's examples under its best predictor, and that predictor.
  [[nodiscard]] std::pair<float, std::size_t> cost(const context& place, const counts& seen) const {
    std::pair<float, std::size_t> best{1e30F, 0};
    for (std::size_t p = 0; p < examples_->predictors; ++p) {
      float bits = seen.plain_bits[p];
      for (std::size_t half = 0; half < 2 && bits < best.first; ++half) {
        const std::size_t own = half * half_ + p * alphabet_;
        const std::size_t other = (1 - half) * half_ + p * alphabet_;
        const float scale = 1 / (seen.examples[1 - half] + parent_weight);
        for (std::size_t s = 0; s < alphabet_; ++s)
          if (seen.symbols[own + s] != 0)
            bits -= seen.symbols[own + s] *
                    std::log2((seen.symbols[other + s] + parent_weight * place.prior[other + s]) * scale + 0x1p-15F);
      }
      best = lesser(best, std::pair(bits, p));
    }
    return best;
  }

  /// The chances in a context, which are the prior of those that it is split into.
  [[nodiscard]] context blended(const context& place, const counts& seen) const {
    context made = place;
    for (std::size_t i = 0; i < half_; ++i) {
      const std::array<float, 3> hits{seen.symbols[i], seen.symbols[half_ + i],
                                      seen.symbols[i] + seen.symbols[half_ + i]};
      const std::array<float, 3> tries{seen.examples[0], seen.examples[1], seen.examples[0] + seen.examples[1]};
      for (std::size_t k = 0; k < 3; ++k)
        made.prior[k * half_ + i] = (hits[k] + parent_weight * place.prior[k * half_ + i]) / (tries[k] + parent_weight);
    }
    return made;
  }

  /// What each context holds before a question is asked.
  struct standing {
    std::vector<counts> totals;
    std::vector<float> costs{};
    std::vector<context> children{};
  };

  [[nodiscard]] standing standing_of(const std::vector<std::uint32_t>& some) const {
    standing now{count(some, nullptr)};
    for (std::size_t i = 0; i < contexts_.size(); ++i) {
      now.children.push_back(blended(contexts_[i], now.totals[i]));
      now.costs.push_back(cost(contexts_[i], now.totals[i]).first);
    }
    return now;
  }

  /// For each context, what splitting it saves; or 0.
  [[nodiscard]] std::vector<float> gains(const question& asked, const std::vector<std::uint32_t>& some,
                                         const standing& now) const {
    const std::vector<counts> yes = count(some, &asked);
    std::vector<float> saved(contexts_.size());
    for (std::size_t i = 0; i < contexts_.size(); ++i) {
      if (yes[i].examples == now.totals[i].examples || yes[i].examples[0] + yes[i].examples[1] == 0) continue;
      const float after =
          cost(now.children[i], yes[i]).first + cost(now.children[i], difference(now.totals[i], yes[i])).first;
      saved[i] = greater(now.costs[i] - after - least_gain - now.costs[i] / 500, 0.0F);
    }
    return saved;
  }

  [[nodiscard]] std::vector<question> best_of(const std::vector<question>& questions,
                                              const std::vector<std::uint32_t>& some, std::size_t most) const {
    const standing now = standing_of(some);
    std::vector<std::pair<float, std::size_t>> ranking;
    for (std::size_t i = 0; i < questions.size(); ++i) {
      const std::vector<float> saved = gains(questions[i], some, now);
      if (const float sum = std::accumulate(saved.begin(), saved.end(), 0.0F); sum > 0) ranking.emplace_back(-sum, i);
    }
    std::ranges::sort(ranking);
    std::vector<question> best;
    for (std::size_t i = 0; i < lesser(ranking.size(), most); ++i) best.push_back(questions[ranking[i].second]);
    return best;
  }

  void split(const question& asked, stored_symbol& learnt) {
    const standing now = standing_of(all_);
    const std::vector<float> saved = gains(asked, all_, now);
    std::vector<std::uint8_t> after_yes;
    for (std::size_t i = 0; i < saved.size(); ++i) {
      after_yes.push_back(narrow<std::uint8_t>(saved[i] > 0 ? contexts_.size() : i));
      if (saved[i] > 0) contexts_.push_back(contexts_[i] = now.children[i]);
    }
    for (const std::size_t example : all_)
      if (answer(asked, example)) context_of_[example] = after_yes[context_of_[example]];
    for (std::size_t i = 0, size = learnt.context_of.size(); i < size; ++i)
      learnt.context_of.push_back(after_yes[learnt.context_of[i]]);
    learnt.questions.push_back(asked);
  }

  [[nodiscard]] std::vector<question> possible_questions(const std::vector<std::uint32_t>& some) const {
    std::vector<question> found;
    const std::vector<std::uint32_t> fewer = spread_sample(some, 400);
    for (question asked : examples_->subjects) {
      std::vector<std::int32_t> values;
      for (const std::size_t example : fewer)
        values.push_back(static_cast<std::int32_t>(examples_->views[example].sources[asked.from][asked.index] &
                                                   (asked.ignores_sign ? 0x7fffffffU : ~0U)));
      std::ranges::sort(values);
      std::vector<std::int32_t> thresholds = spread_sample(values, 6);
      thresholds.push_back(0);
      if (const auto below = std::ranges::lower_bound(values, values.back()); below != values.begin())
        thresholds.push_back(below[-1]);
      std::ranges::sort(thresholds);
      std::size_t last = 0;
      for (const std::int32_t threshold : thresholds) {
        const auto place = static_cast<std::size_t>(std::ranges::upper_bound(values, threshold) - values.begin());
        if (place == last || place == values.size()) continue;
        asked.threshold = threshold;
        found.push_back(asked);
        last = place;
      }
    }
    return found;
  }

  [[nodiscard]] stored_context store(const context& place, const counts& seen) const {
    stored_context stored{narrow<std::uint8_t>(cost(place, seen).second), {}};
    const context chances = blended(place, seen);
    const float* const first = chances.prior.data() + 2 * half_ + stored.predictor * alphabet_;
    const float scale = static_cast<float>(size_of_weight(127)) / *std::max_element(first, first + alphabet_);
    for (std::size_t s = 0; s < alphabet_; ++s) {
      std::uint8_t weight = 0;
      while (weight < 127 && static_cast<float>(size_of_weight(weight)) * 1.04F < first[s] * scale) ++weight;
      stored.weights.push_back(weight);
    }
    return stored;
  }

  const symbol_examples* examples_;
  std::size_t alphabet_;
  std::size_t half_;  // The counts of one half.
  std::vector<std::uint32_t> all_;
  std::vector<std::uint8_t> context_of_;  // By example.
  std::vector<context> contexts_;
};

}  // namespace

learnt_symbol learn_symbol(const symbol_examples& examples) {
  return examples.views.empty() ? learnt_symbol{} : symbol_learner(examples).learn();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
