// One map of a world whose type is known only by its schema.
#include <bitflect/core/hide_macros.inc>

#include "entity_table.hpp"

#include <algorithm>
#include <functional>

namespace bitflect::detail {
namespace {

std::string key_bytes(std::span<const flat_value> key) {
  return {reinterpret_cast<const char*>(key.data()), key.size_bytes()};
}

void make_room(auto& list, std::size_t size) {
  if (list.capacity() < size) list.reserve(2 * size);
}

}  // namespace

const entity_table::entry* entity_table::find(std::span<const flat_value> key) const {
  const auto found = entries_.find(key_bytes(key));
  return found != entries_.end() ? &*found : nullptr;
}

entity_table::entry& entity_table::add(std::span<const flat_value> key) {
  make_room(moves_, moves_.size() + 1);
  make_room(ids_, entries_.size() + 1);
  make_room(free_ids_, ids_.capacity());
  entry& found = *entries_.try_emplace(key_bytes(key)).first;
  moves_.emplace_back(&found, found.second.slot);
  return found;
}

void entity_table::move(entry& moved, std::uint32_t slot) {
  if (slot != no_slot && slot >= slots_.size()) slots_.resize(std::size_t{slot} + 1);
  moves_.emplace_back(&moved, moved.second.slot);
  place(moved, slot);
}

void entity_table::place(entry& moved, std::uint32_t slot) noexcept {
  if (const std::uint32_t former = std::exchange(moved.second.slot, slot); former != no_slot) {
    slots_[former] = nullptr;
    --size_;
  }
  if (slot == no_slot) return;
  slots_[slot] = &moved;
  ++size_;
}

void entity_table::undo() noexcept {
  for (std::size_t i = moves_.size(); i-- != 0;) place(*moves_[i].first, moves_[i].second);
  drop_slotless();
}

void entity_table::keep() noexcept {
  for (const auto& [moved, former] : moves_) {
    if (moved->second.slot == no_slot || moved->second.id != no_slot) continue;
    if (free_ids_.empty()) {
      moved->second.id = narrow<std::uint32_t>(ids_.size());
      ids_.push_back(moved);
    } else {
      moved->second.id = free_ids_.back();
      free_ids_.pop_back();
      ids_[moved->second.id] = moved;
    }
  }
  // An id is freed last, so that one packet's events never use it for two keys.
  drop_slotless();
}

void entity_table::drop_slotless() noexcept {
  std::erase_if(moves_, [](const auto& next) { return next.first->second.slot != no_slot; });
  // An entity may have moved several times.
  std::ranges::sort(moves_, std::less{}, [](const auto& next) { return std::string_view(next.first->first); });
  const auto repeats = std::ranges::unique(moves_, {}, [](const auto& next) { return next.first; });
  moves_.erase(repeats.begin(), repeats.end());
  for (const auto& [gone, former] : moves_) {
    if (gone->second.id != no_slot) {
      ids_[gone->second.id] = nullptr;
      free_ids_.push_back(gone->second.id);
    }
    entries_.erase(entries_.find(gone->first));
  }
  moves_.clear();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
