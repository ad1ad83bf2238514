// Adds and removes the keys of a `number_index`.
#include <bitflect/core/hide_macros.inc>

#include <bitflect/snapshot/key_index.hpp>

namespace bitflect::detail {

void number_index::set(std::uint64_t key, std::uint32_t value) {
  if (find(key) == 0 && 2 * (size_ + 1) > items_.size()) {
    std::vector<item> old(2 * items_.size());
    items_.swap(old);
    mask_ = items_.size() - 1;
    // No byte of a packet depends on the order of this table.
    seed_ = reinterpret_cast<std::uintptr_t>(items_.data());
    for (const item& held : old)
      if (held.value != 0) items_[place_of(key_of(held))] = held;
  }
  item& place = items_[place_of(key)];
  size_ += place.value == 0 ? 1 : 0;
  place = {narrow<std::uint32_t>(key), narrow<std::uint32_t>(key >> 32U), value};
}

void number_index::erase(std::uint64_t key) noexcept {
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
