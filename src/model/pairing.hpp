// Walks a value's records beside its baseline's, for the encoder and for the trainer.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tables.hpp"

namespace bitflect::detail {

/// By `question::fact_index`.
using known_facts = std::array<std::uint32_t, question::fact_count>;

/// A float's time is in 1,024ths.
inline std::uint32_t time_from(const record_layout& layout, std::uint32_t word) noexcept {
  return layout.records[layout.time_record].numbers[0].is_float ? binary_cell({1, -10}, word).number : word;
}

/// What a value is coded against.
struct coding_task {
  const coding_model* model;
  std::size_t record;
  record_ref base;                       ///< `zeros_of` the layout if there is none.
  const std::uint32_t* older = nullptr;  ///< The numbers of the state before it, if the `reach` is not 0.
  known_facts facts{};                   ///< `last_step` is 1 for an entity that returns.
  bool is_message = false;               ///< It is a whole message, whose time travels first and gives the facts.
};

/// The numbers of a record, with those that they are compared to.
struct record_numbers {
  const std::uint32_t* base;
  const std::uint32_t* current;
  const std::uint32_t* previous;
  const std::uint32_t* older;
};

/// Sets the facts that follow from the times of a message and of its baseline.
inline void set_times(const record_layout& layout, std::uint32_t before, std::uint32_t time, known_facts& facts) {
  facts[question::now] = time_from(layout, time);
  facts[question::elapsed] = facts[question::now] - time_from(layout, before);
}

/// `Visitor` has:
///
///     numbers(record, numbers, facts)
///     part(record, index, facts, is_changed)
///     bits(words, count)                                    for a run that has changed
///     step(record, index, element, facts, step)             for a list that has; `element` is the baseline's next
template <class Visitor>
class record_pairing {
 public:
  record_pairing(const coding_task& task, coder_room& room, Visitor& visitor)
      : task_(&task), layout_(task.model->layout.get()), room_(&room), visitor_(&visitor), facts_(task.facts) {}

  /// The value of a message lies in the room's store.
  void walk_value(record_ref current) {
    const record_ref base = task_->base;
    if (task_->is_message && layout_->time_number != none) {
      std::uint32_t& time =
          room_->store.words[static_cast<std::size_t>(current.numbers - current.store) + layout_->time_number];
      const std::uint32_t before = base.numbers[layout_->time_number];
      facts_[question::is_new] = is_new(base);
      visitor_->numbers(layout_->time_record, {&before, &time, &before, &before}, facts_);
      set_times(*layout_, before, time, facts_);
      time = before;
    }
    walk(task_->record, base, current, base.numbers, task_->older != nullptr ? task_->older : base.numbers);
  }

  /// For an entity whose numbers have been taken already.
  void walk_parts(record_ref current) { walk_parts(task_->record, task_->base, current); }

 private:
  [[nodiscard]] std::uint32_t is_new(record_ref base) const { return base.numbers == layout_->zeros.data() ? 1 : 0; }

  void walk(std::size_t record, record_ref base, record_ref current, const std::uint32_t* previous,
            const std::uint32_t* older) {
    const record_type& type = layout_->records[record];
    facts_[question::is_new] = is_new(base);
    if (!type.numbers.empty()) visitor_->numbers(record, {base.numbers, current.numbers, previous, older}, facts_);
    walk_parts(record, base, current);
  }

  void walk_parts(std::size_t record, record_ref base, record_ref current) {
    const record_type& type = layout_->records[record];
    // Only the outermost record has a trend.
    facts_[question::reach] = 0;
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      const std::uint32_t* const old = base.part(type, i);
      const std::uint32_t* const next = current.part(type, i);
      const bool is_changed = !same_part(*layout_, type, i, base, current);
      facts_[question::last_step] = old[1] != 0 ? 1 : 0;
      facts_[question::is_new] = is_new(base);
      visitor_->part(record, i, facts_, is_changed);
      if (is_changed && type.parts[i].record == none) visitor_->bits(current.store + next[0], next[1]);
      if (is_changed && type.parts[i].record != none) walk_list(record, i, {base, old}, {current, next});
    }
  }

  /// The elements of a part.
  struct list_ref {
    [[nodiscard]] std::size_t size() const { return part[1]; }
    record_ref operator[](std::size_t index) const { return owner.at(owner.store[part[0] + index]); }

    record_ref owner;
    const std::uint32_t* part;
  };

  void walk_list(std::size_t record, std::size_t index, const list_ref& olds, const list_ref& items) {
    const std::size_t element = layout_->records[record].parts[index].record;
    const record_type& type = layout_->records[element];
    const record_ref nothing = zeros_of(*layout_);
    const std::size_t first_key = room_->keys.size();
    std::size_t old = 0;
    const std::uint32_t* previous = nothing.numbers;
    list_step last = list_step::end;
    const auto take = [&](list_step step) {
      facts_[question::last_step] = static_cast<std::uint32_t>(std::exchange(last, step));
      facts_[question::is_new] = old == olds.size() ? 1 : 0;
      visitor_->step(record, index, old < olds.size() ? olds[old].numbers : nothing.numbers, facts_, step);
    };
    for (std::size_t i = 0; i < items.size(); ++i) {
      const record_ref item = items[i];
      const auto [end, is_partner] = find_partner(type, olds, old, item, first_key);
      for (; old < end; ++old) take(list_step::removed);
      const record_ref base = is_partner ? olds[old] : nothing;
      const bool is_same = is_partner && same_record(*layout_, type, base, item);
      const list_step otherwise = is_partner ? list_step::changed : list_step::added;
      take(is_same ? list_step::same : otherwise);
      facts_[question::last_step] = 0;
      if (!is_same) walk(element, base, item, previous, base.numbers);
      old += is_partner ? 1 : 0;
      previous = item.numbers;
    }
    for (; old < olds.size(); ++old) take(list_step::removed);
    take(list_step::end);
    room_->keys.resize(first_key);
  }

  /// The first of the baseline's elements from `old` on that is not removed before `item`, and whether it has its key.
  /// A poor choice of partner only costs bits: the value is decoded rightly either way.
  std::pair<std::size_t, bool> find_partner(const record_type& type, const list_ref& olds, std::size_t old,
                                            record_ref item, std::size_t first_key) {
    if (type.keys_ascend) {
      const std::uint32_t bias = type.numbers[0].is_signed ? 0x80000000U : 0;
      while (old < olds.size() && (*olds[old].numbers ^ bias) < (*item.numbers ^ bias)) ++old;
      return {old, old < olds.size() && *olds[old].numbers == *item.numbers};
    }
    if (old == olds.size()) return {old, false};
    if (same_fields(*layout_, type, olds[old], item, type.key_numbers, type.key_parts)) return {old, true};
    auto& keys = room_->keys;
    if (keys.size() == first_key) {
      for (std::size_t i = 0; i < olds.size(); ++i) keys.emplace_back(hash_of_key(*layout_, type, olds[i]), i);
      std::sort(keys.begin() + narrow<std::ptrdiff_t>(first_key), keys.end());
    }
    const std::pair wanted{hash_of_key(*layout_, type, item), narrow<std::uint32_t>(old)};
    const auto found = std::lower_bound(keys.begin() + narrow<std::ptrdiff_t>(first_key), keys.end(), wanted);
    if (found == keys.end() || found->first != wanted.first) return {old, false};
    return {found->second, true};
  }

  const coding_task* task_;
  const record_layout* layout_;
  coder_room* room_;
  Visitor* visitor_;
  known_facts facts_;
};

}  // namespace bitflect::detail
