// Pairs the elements of two sequences by a schema. delta/match.hpp has the reasons for each step.
#include <bitflect/core/hide_macros.inc>

#include <utility>

#include <bitflect/delta/match.hpp>

#include "delta_writer.hpp"

namespace bitflect::detail {
namespace {

class element_pairer {
 public:
  element_pairer(delta_writer& writer, const delta_form& form, std::span<const datum> olds,
                 std::span<const datum> items, edit_list& edits)
      : writer_(&writer),
        form_(&form),
        edits_(&edits),
        olds_(olds),
        items_(items),
        long_steps_left_(8 * (olds.size() + items.size())) {}

  void run() {
    const bool may_shift = form_->type->count != nullptr;
    bool follows_change = false;
    while (!olds_.empty() && !items_.empty()) {
      const bool is_changed = !writer_->is_unchanged(*form_->value, olds_[0], items_[0]);
      if (is_changed && may_shift) {
        const bool is_worth_a_search = excess() != 0 || (searches_ != 0 && !follows_change);
        if (is_worth_a_search && !writer_->is_alike(*form_->value, olds_[0], items_[0]) && find_shift()) continue;
        if (form_->weighs && writer_->may_weigh() && find_moving_shift()) continue;
      }
      edits_->keep(is_changed);
      follows_change = is_changed;
      olds_ = olds_.subspan(1);
      items_ = items_.subspan(1);
    }
  }

 private:
  /// Elements that are removed, and elements that are added.
  struct skip {
    std::size_t olds;
    std::size_t items;
  };

  [[nodiscard]] std::size_t shorter() const { return lesser(olds_.size(), items_.size()); }
  [[nodiscard]] std::size_t excess() const { return greater(olds_.size(), items_.size()) - shorter(); }
  [[nodiscard]] skip in_longer(std::size_t count) const {
    return olds_.size() > items_.size() ? skip{count, 0} : skip{0, count};
  }

  bool find_shift() {
    constexpr skip lone_change{1, 1};
    if (excess() == 0 && agree_after(lone_change)) return false;
    if (searches_ != 0) --searches_;
    if (excess() != 0) {
      if (may_walk(excess()) && try_shift(in_longer(excess()))) return true;
      if (agree_after(lone_change)) return false;
    }
    for (std::size_t count = 1; count <= farthest_shift; ++count)
      if (try_shift({count, 0}) || try_shift({0, count})) return true;
    return false;
  }

  bool may_walk(std::size_t steps) {
    if (!form_->is_linked || steps <= farthest_shift) return true;
    const bool is_allowed = searches_ != 0 && steps <= long_steps_left_;
    if (is_allowed) long_steps_left_ -= steps;
    return is_allowed;
  }

  bool find_moving_shift() {
    if (excess() == 0) return false;
    const std::uint64_t last = std::exchange(last_change_, weight({0, 0}));
    if (4 * last_change_ <= 5 * last || shorter() < 2) return false;
    const std::uint64_t unshifted = last_change_ + weight({1, 1});
    for (std::size_t count = 1; count <= excess(); ++count) {
      if (count > farthest_shift) count = excess();
      const skip ahead = in_longer(count);
      if (4 * (weight(ahead) + weight({ahead.olds + 1, ahead.items + 1})) > 3 * unshifted) continue;
      pass(ahead);
      last_change_ = 0;
      return true;
    }
    return false;
  }

  [[nodiscard]] std::uint64_t weight(skip ahead) const {
    return writer_->weigh(*form_->value, olds_[ahead.olds], items_[ahead.items]);
  }

  [[nodiscard]] bool agree_after(skip ahead) const {
    if (ahead.olds >= olds_.size() || ahead.items >= items_.size()) return false;
    const std::span<const datum> olds = olds_.subspan(ahead.olds);
    const std::span<const datum> items = items_.subspan(ahead.items);
    const std::size_t count = olds.size() == items.size() ? lesser(form_->proof, olds.size()) : form_->proof;
    if (count > lesser(olds.size(), items.size())) return false;
    for (std::size_t i = 0; i < count; ++i)
      if (!writer_->is_alike(*form_->value, olds[i], items[i])) return false;
    return true;
  }

  bool try_shift(skip ahead) {
    if (!agree_after(ahead)) return false;
    pass(ahead);
    searches_ = searches_a_find;
    return true;
  }

  void pass(skip ahead) {
    for (std::size_t i = 0; i < ahead.olds; ++i) edits_->remove();
    for (std::size_t i = 0; i < ahead.items; ++i) edits_->add();
    olds_ = olds_.subspan(ahead.olds);
    items_ = items_.subspan(ahead.items);
  }

  delta_writer* writer_;
  const delta_form* form_;
  edit_list* edits_;
  std::span<const datum> olds_;  // Those that are left.
  std::span<const datum> items_;
  std::size_t long_steps_left_;
  std::size_t searches_ = searches_a_find;
  std::uint64_t last_change_ = 0;
};

}  // namespace

void pair_elements(delta_writer& writer, const delta_form& form, std::span<const datum> olds,
                   std::span<const datum> items, edit_list& edits) {
  element_pairer(writer, form, olds, items, edits).run();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
