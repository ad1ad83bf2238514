// One map of a world whose type is known only by its schema: which key each slot has, and each entity's message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <bitflect/snapshot/receiver_runtime.hpp>

#include "flat_values.hpp"

namespace bitflect::detail {

/// Changes are made, and then either kept or undone. Neither of those allocates.
class entity_table {
 public:
  struct entity {
    std::uint32_t slot = no_slot;  ///< It has none while it is leaving.
    std::uint32_t id = no_slot;    ///< It has none until its arrival is kept.
    std::string message;
  };
  /// The key is the bytes of its flat values.
  using entry = std::pair<const std::string, entity>;

  [[nodiscard]] entry* in_slot(std::uint32_t slot) const noexcept {
    return slot < slots_.size() ? slots_[slot] : nullptr;
  }
  [[nodiscard]] const entry* with_id(std::uint32_t id) const noexcept { return id < ids_.size() ? ids_[id] : nullptr; }
  [[nodiscard]] const entry* find(std::span<const flat_value> key) const;
  [[nodiscard]] const auto& all() const noexcept { return entries_; }
  /// Those that have a slot.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// The entry for a key, which may be a new one with no slot.
  entry& add(std::span<const flat_value> key);
  /// Gives an entity another slot, which must be empty, or with `no_slot` none.
  void move(entry& moved, std::uint32_t slot);

  void undo() noexcept;
  /// Gives an id to each new entity, and drops those with no slot.
  void keep() noexcept;

 private:
  void place(entry& moved, std::uint32_t slot) noexcept;
  void drop_slotless() noexcept;

  std::unordered_map<std::string, entity> entries_;
  std::vector<entry*> slots_;
  std::vector<entry*> ids_;
  std::vector<std::uint32_t> free_ids_;
  std::vector<std::pair<entry*, std::uint32_t>> moves_;  // Each has the slot before it.
  std::size_t size_ = 0;
};

}  // namespace bitflect::detail
