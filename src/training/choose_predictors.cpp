// Finds, for each number of a record, what predicts it.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "training.hpp"

namespace bitflect::detail {
namespace {

using views = std::vector<number_view>;

class predictor_search {
 public:
  predictor_search(const record_type& type, const number_changes& changes, std::vector<float_grid> grids,
                   stored_record& to)
      : type_(&type), changes_(&changes), to_(&to), grids_(std::move(grids)), ranks_(type.numbers.size()) {
    for (std::size_t i = 0; i < changes.size(); ++i)
      if (changes[i].size() >= least_examples && type.numbers[i].width > 1) active_.push_back(i);
  }

  void run() {
    for (const std::size_t index : active_)
      if (clocks_.size() < 3 && is_timestamp(index)) clocks_.push_back(narrow<std::uint32_t>(index + 1));
    put_in_order();
    for (std::size_t index = 0; index < grids_.size(); ++index)
      to_->numbers[index] = {grids_[index], ranks_[index], {predictor{}}, {}};
    for (const std::size_t index : active_) to_->numbers[index].predictors = choose(index);
  }

 private:
  /// The search takes time in step with the numbers, as each is compared only with so many neighbours on either side.
  static constexpr std::size_t neighbours = 64;

  [[nodiscard]] views sample(std::size_t index, std::size_t most) const {
    return spread_sample((*changes_)[index], most);
  }

  [[nodiscard]] number_code code(const predictor& rule, std::size_t index, const number_view& view) const {
    return code_number(rule, grids_[index], type_->numbers[index].width, view.sources[question::current][index],
                       predict(rule, index, type_->numbers[index].width, grid_finder{grids_}, view));
  }

  [[nodiscard]] std::uint64_t cost(const predictor& rule, std::size_t index, const views& some) const {
    std::uint64_t bits = 0;
    for (const number_view& view : some) bits += rough_bits(code(rule, index, view));
    return bits;
  }

  /// Gives a `rate` or a `velocity` the median of the factors that the examples ask for.
  [[nodiscard]] predictor fitted(predictor rule, std::size_t index, const views& some) const {
    std::vector<double> factors;
    for (const number_view& view : some) {
      const std::uint32_t moved = number_on(grids_[index], view.sources[question::current][index]) -
                                  number_on(grids_[index], view.sources[question::baseline][index]);
      if (const std::int64_t travel = travel_of(rule, grid_finder{grids_}, view);
          travel != 0 && view.sources[question::fact][question::is_new] == 0)
        factors.push_back(static_cast<std::int32_t>(moved) / static_cast<double>(travel));
    }
    if (factors.size() < least_examples) return rule;
    const auto middle = factors.begin() + narrow<std::ptrdiff_t>(factors.size() / 2);
    std::nth_element(factors.begin(), middle, factors.end());
    rule.factor = static_cast<std::int64_t>(*middle * (1U << predictor::factor_bits));
    return rule;
  }

  /// It moves with the snapshot's time, and by about as much.
  [[nodiscard]] bool is_timestamp(std::size_t index) const {
    const views some = sample(index, 800);
    const predictor rule = fitted({predictor::rate}, index, some);
    constexpr std::int64_t one = std::int64_t{1} << predictor::factor_bits;
    return grids_[index].factor == float_grid::no_grid && rule.factor > one * 9 / 10 && rule.factor < one * 11 / 10 &&
           cost(rule, index, some) + some.size() < cost({}, index, some);
  }

  /// With all ranks equal, any other number may be used.
  [[nodiscard]] std::vector<predictor> velocities(std::size_t index, const views& some) const {
    std::vector<predictor> found;
    for (const std::size_t other : others_before(index))
      for (const std::uint32_t clock : clocks_)
        if (clock == 0 || (clock - 1 != index && ranks_[clock - 1] <= ranks_[index]))
          found.push_back(fitted({predictor::velocity, narrow<std::uint32_t>(other), clock}, index, some));
    std::erase_if(found, [](const predictor& rule) { return rule.factor == 0; });
    return found;
  }

  [[nodiscard]] std::vector<std::size_t> others_before(std::size_t index) const {
    std::vector<std::size_t> found;
    for (const std::size_t other : active_)
      if (other != index && ranks_[other] <= ranks_[index] && other + neighbours >= index &&
          other <= index + neighbours)
        found.push_back(other);
    return found;
  }

  /// Timestamps go first, and what moves with a velocity last.
  void put_in_order() {
    std::vector<std::pair<int, std::size_t>> order;
    for (std::size_t index = 0; index < grids_.size(); ++index) order.emplace_back(1, index);
    for (const std::size_t index : active_) {
      const views some = sample(index, 600);
      const std::uint64_t plain = cost({}, index, some);
      for (const predictor& rule : velocities(index, some))
        if (cost(rule, index, some) + some.size() < plain) order[index].first = 2;
    }
    for (const std::uint32_t clock : clocks_)
      if (clock != 0) order[clock - 1].first = 0;
    std::ranges::sort(order);
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank].second] = narrow<std::uint32_t>(rank);
  }

  [[nodiscard]] std::vector<predictor> candidates(std::size_t index, const views& some) const {
    std::vector<predictor> all = velocities(index, spread_sample(some, 1200));
    for (const predictor::kind how :
         {predictor::trend, predictor::baseline_bits, predictor::time, predictor::previous_element})
      all.push_back({how});
    for (const std::uint32_t clock : clocks_)
      if (clock == 0 || ranks_[clock - 1] < ranks_[index])
        all.push_back(fitted({predictor::rate, 0, clock}, index, some));
    for (const std::size_t other : others_before(index)) {
      if (type_->numbers[other].is_float != type_->numbers[index].is_float) continue;
      for (const predictor::kind how : {predictor::other, predictor::other_baseline, predictor::other_change})
        all.push_back({how, narrow<std::uint32_t>(other)});
    }
    return all;
  }

  /// The baseline and zero; the best of the others; and then those that most help where these fail.
  [[nodiscard]] std::vector<predictor> choose(std::size_t index) const {
    const views some = sample(index, 2400);
    const std::vector<predictor> all = candidates(index, some);
    std::vector<std::vector<unsigned>> bits;
    for (const predictor& rule : all) bits.push_back(bits_under(rule, index, some));
    std::vector<predictor> chosen{{predictor::baseline}, {predictor::zero}};
    std::vector<unsigned> least = bits_under(chosen[0], index, some);
    while (chosen.size() < most_predictors) {
      // A context must be able to tell where a predictor wins, so a loss counts too, most of all for the first.
      const auto gain = [&](const std::vector<unsigned>& under) {
        double sum = 0;
        for (std::size_t i = 0; i < some.size(); ++i) {
          const double saved = static_cast<double>(least[i]) - under[i];
          sum += saved > 0 ? saved : saved * (chosen.size() == 2 ? 0.5 : 0.05);
        }
        return sum;
      };
      const auto best = std::ranges::max_element(bits, {}, gain);
      if (gain(*best) < 0.05 * static_cast<double>(some.size()) + 24 && chosen.size() > 2) break;
      chosen.push_back(all[static_cast<std::size_t>(best - bits.begin())]);
      std::ranges::transform(least, *best, least.begin(), [](unsigned a, unsigned b) { return lesser(a, b); });
    }
    for (predictor& rule : chosen) rule.frequent = frequent_residuals(rule, index);
    return chosen;
  }

  [[nodiscard]] std::vector<unsigned> bits_under(const predictor& rule, std::size_t index, const views& some) const {
    std::vector<unsigned> bits;
    for (const number_view& view : some) bits.push_back(rough_bits(code(rule, index, view)));
    return bits;
  }

  [[nodiscard]] std::vector<std::uint32_t> frequent_residuals(const predictor& rule, std::size_t index) const {
    const views some = sample(index, 8000);
    std::map<std::uint32_t, std::size_t> counts;
    for (const number_view& view : some)
      if (const number_code sent = code(rule, index, view);
          sent.symbol != whole_symbol && sent.symbol < frequent_symbols && sent.residual_bits != 0)
        ++counts[sent.residual | 1U << sent.residual_bits];
    std::vector<std::pair<std::size_t, std::uint32_t>> savings;
    for (const auto& [residual, count] : counts)
      if (count >= 4 + some.size() / 500) savings.emplace_back(count * bits_for(residual), residual);
    std::ranges::sort(savings, std::greater{});
    std::vector<std::uint32_t> found;
    for (std::size_t i = 0; i < lesser(savings.size(), most_frequent); ++i) found.push_back(savings[i].second);
    std::ranges::sort(found);
    return found;
  }

  const record_type* type_;
  const std::vector<views>* changes_;
  stored_record* to_;
  std::vector<std::size_t> active_;  // The numbers that change often enough to learn from.
  std::vector<float_grid> grids_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> clocks_{0};
};

}  // namespace

void choose_predictors(const record_type& type, const number_changes& changes, const std::vector<float_grid>& grids,
                       stored_record& to) {
  predictor_search(type, changes, grids, to).run();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
