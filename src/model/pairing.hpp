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

/// A snapshot's time, and how long after its baseline's that is.
struct snapshot_clock {
  std::uint32_t now = 0;
  std::uint32_t elapsed = 0;
  bool operator==(const snapshot_clock&) const = default;
};

/// A float's time is in 1,024ths.
inline std::uint32_t time_from(const record_layout& layout, std::uint32_t word) noexcept {
  return layout.records[layout.time_record].numbers[0].is_float ? cell_of({1, -10}, word).number : word;
}

/// `Visitor` has:
///
///     numbers(record, baseline, current, previous, facts)
///     part(record, index, facts, is_changed)
///     bits(words, count)                                    for a run that has changed
///     step(record, index, element, facts, step)             for a list that has; `element` is the baseline's next
template <class Visitor>
class record_pairing {
 public:
  record_pairing(const record_layout& layout, coder_room& room, Visitor& visitor)
      : layout_(&layout), room_(&room), words_(room.store.words.data()), visitor_(&visitor) {}

  /// A whole message. Its time goes first.
  void walk_message(std::uint32_t base, std::uint32_t current) {
    if (layout_->time_number != none) {
      std::uint32_t& time = words_[current + layout_->time_number];
      const std::uint32_t before = words_[base + layout_->time_number];
      facts_[question::is_new] = base == 0 ? 1 : 0;
      visitor_->numbers(layout_->time_record, &before, &time, &before, facts_);
      facts_[question::now] = time_from(*layout_, time);
      facts_[question::elapsed] = facts_[question::now] - time_from(*layout_, before);
      time = before;
    }
    walk(0, base, current, base);
  }

  void walk_entity(std::size_t record, std::uint32_t base, std::uint32_t current, snapshot_clock clock) {
    facts_[question::now] = clock.now;
    facts_[question::elapsed] = clock.elapsed;
    walk(record, base, current, base);
  }

 private:
  void walk(std::size_t record, std::uint32_t base, std::uint32_t current, std::uint32_t previous) {
    const record_type& type = layout_->records[record];
    facts_[question::last_step] = 0;
    facts_[question::is_new] = base == 0 ? 1 : 0;
    if (!type.numbers.empty()) visitor_->numbers(record, words_ + base, words_ + current, words_ + previous, facts_);
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      const std::uint32_t* const old = part_of(type, base, i);
      const std::uint32_t* const next = part_of(type, current, i);
      const bool is_changed = !same_part(type.parts[i], old, next);
      facts_[question::last_step] = old[1] != 0 ? 1 : 0;
      facts_[question::is_new] = base == 0 ? 1 : 0;
      visitor_->part(record, i, facts_, is_changed);
      if (is_changed && type.parts[i].record == none) visitor_->bits(words_ + next[0], next[1]);
      if (is_changed && type.parts[i].record != none)
        walk_list(record, i, {words_ + old[0], old[1]}, {words_ + next[0], next[1]});
    }
  }

  using offsets = std::span<const std::uint32_t>;

  void walk_list(std::size_t record, std::size_t index, offsets olds, offsets items) {
    const std::size_t element = layout_->records[record].parts[index].record;
    const record_type& type = layout_->records[element];
    const std::size_t first_key = room_->keys.size();
    std::size_t old = 0;
    std::uint32_t previous = 0;
    list_step last = list_step::end;
    const auto take = [&](list_step step) {
      facts_[question::last_step] = static_cast<std::uint32_t>(std::exchange(last, step));
      facts_[question::is_new] = old == olds.size() ? 1 : 0;
      visitor_->step(record, index, words_ + (old < olds.size() ? olds[old] : 0), facts_, step);
    };
    for (const std::uint32_t item : items) {
      const auto [end, is_partner] = find_partner(type, olds, old, item, first_key);
      for (; old < end; ++old) take(list_step::removed);
      const std::uint32_t base = is_partner ? olds[old] : 0;
      const bool is_same = is_partner && same_record(type, base, item, type.numbers.size(), type.parts.size());
      const list_step otherwise = is_partner ? list_step::changed : list_step::added;
      take(is_same ? list_step::same : otherwise);
      if (!is_same) walk(element, base, item, previous);
      old += is_partner ? 1 : 0;
      previous = item;
    }
    for (; old < olds.size(); ++old) take(list_step::removed);
    take(list_step::end);
    room_->keys.resize(first_key);
  }

  /// The first of the baseline's elements from `old` on that is not removed before `item`, and whether it has its key.
  /// Any answer would give the right value.
  std::pair<std::size_t, bool> find_partner(const record_type& type, offsets olds, std::size_t old, std::uint32_t item,
                                            std::size_t first_key) {
    if (type.keys_ascend) {
      const std::uint32_t bias = type.numbers[0].is_signed ? 0x80000000U : 0;
      while (old < olds.size() && (words_[olds[old]] ^ bias) < (words_[item] ^ bias)) ++old;
      return {old, old < olds.size() && words_[olds[old]] == words_[item]};
    }
    if (old == olds.size()) return {old, false};
    if (same_record(type, olds[old], item, type.key_numbers, type.key_parts)) return {old, true};
    auto& keys = room_->keys;
    if (keys.size() == first_key) {
      for (std::size_t i = 0; i < olds.size(); ++i) keys.emplace_back(key_hash(type, olds[i]), i);
      std::sort(keys.begin() + narrow<std::ptrdiff_t>(first_key), keys.end());
    }
    const std::pair wanted{key_hash(type, item), narrow<std::uint32_t>(old)};
    const auto found = std::lower_bound(keys.begin() + narrow<std::ptrdiff_t>(first_key), keys.end(), wanted);
    if (found == keys.end() || found->first != wanted.first) return {old, false};
    return {found->second, true};
  }

  [[nodiscard]] std::uint64_t key_hash(const record_type& type, std::uint32_t offset) const {
    std::uint64_t hash = 0;
    const auto add = [&](const std::uint32_t* words, std::size_t count) {
      for (std::size_t i = 0; i < count; ++i) hash = std::rotl((hash + words[i] + 1) * 0x9e3779b97f4a7c15, 29);
    };
    add(words_ + offset, type.key_numbers);
    for (std::size_t i = 0; i < type.key_parts; ++i)
      if (const std::uint32_t* part = part_of(type, offset, i); type.parts[i].record == none)
        add(words_ + part[0], (part[1] + 31) / 32);
    return hash;
  }

  [[nodiscard]] const std::uint32_t* part_of(const record_type& type, std::uint32_t offset, std::size_t index) const {
    return words_ + offset + type.numbers.size() + 2 * index;
  }

  /// Compares the first so many numbers and parts.
  [[nodiscard]] bool same_record(const record_type& type, std::uint32_t a, std::uint32_t b, std::size_t numbers,
                                 std::size_t parts) const {
    if (std::memcmp(words_ + a, words_ + b, 4 * numbers) != 0) return false;
    for (std::size_t i = 0; i < parts; ++i)
      if (!same_part(type.parts[i], part_of(type, a, i), part_of(type, b, i))) return false;
    return true;
  }

  [[nodiscard]] bool same_part(const part_field& field, const std::uint32_t* a, const std::uint32_t* b) const {
    if (a[1] != b[1]) return false;
    if (field.record == none)
      return std::memcmp(words_ + a[0], words_ + b[0], std::size_t{4} * ((a[1] + 31) / 32)) == 0;
    const record_type& type = layout_->records[field.record];
    for (std::size_t i = 0; i < a[1]; ++i)
      if (!same_record(type, words_[a[0] + i], words_[b[0] + i], type.numbers.size(), type.parts.size())) return false;
    return true;
  }

  const record_layout* layout_;
  coder_room* room_;
  std::uint32_t* words_;
  Visitor* visitor_;
  known_facts facts_{};
};

}  // namespace bitflect::detail
