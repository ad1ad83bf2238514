// Adds and removes the keys of a `number_index`.
#include <bitflect/core/hide_macros.inc>

#include <bit>
#include <utility>

#include <bitflect/snapshot/key_index.hpp>

namespace bitflect::detail {

/// The array grows only while a sixteenth of it is in use, so memory stays in step with the number of keys.
void number_index::rebuild() {
  std::size_t small_size = 8 * (size_ + small_count_);
  std::size_t moved = 0;
  for (const item& held : items_) moved += held.value != 0 && key_of(held) < small_size ? 1U : 0U;
  if (8 * (small_count_ + moved) < small_size / 2 || small_size < small_.size()) {
    small_size = small_.size();
    moved = 0;
  }
  std::vector<item> old(std::bit_ceil(4 * (size_ - moved) + (size_ + small_count_) / 4 + 8));
  small_.resize(small_size);
  items_.swap(old);
  mask_ = items_.size() - 1;
  size_ -= moved;
  small_count_ += moved;
  // No byte of a packet depends on the order of this table.
  seed_ = reinterpret_cast<std::uintptr_t>(items_.data());
  for (const item& held : old) {
    if (held.value == 0) continue;
    if (key_of(held) < small_size)
      small_[narrow<std::size_t>(key_of(held))] = held.value;
    else
      items_[place_of(key_of(held))] = held;
  }
}

void number_index::set(std::uint64_t key, std::uint32_t value) {
  if (key >= small_.size() && find(key) == 0 && 2 * (size_ + 1) > items_.size()) rebuild();
  if (key < small_.size()) {
    small_count_ += std::exchange(small_[narrow<std::size_t>(key)], value) == 0 ? 1U : 0U;
    return;
  }
  item& place = items_[place_of(key)];
  size_ += place.value == 0 ? 1 : 0;
  place = {narrow<std::uint32_t>(key), narrow<std::uint32_t>(key >> 32U), value};
}

void number_index::erase(std::uint64_t key) noexcept {
  if (key < small_.size()) {
    small_count_ -= std::exchange(small_[narrow<std::size_t>(key)], 0) != 0 ? 1U : 0U;
    return;
  }
  std::size_t hole = place_of(key);
  if (items_[hole].value == 0) return;
  --size_;
  // An item moves into the hole unless that lies before its home.
  for (std::size_t next = (hole + 1) & mask_; items_[next].value != 0; next = (next + 1) & mask_) {
    if (((next - home_of(key_of(items_[next]))) & mask_) < ((next - hole) & mask_)) continue;
    items_[hole] = items_[next];
    hole = next;
  }
  items_[hole].value = 0;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
