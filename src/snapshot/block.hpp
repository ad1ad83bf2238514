// A state as bytes: whole, or as the runs in which it differs from a baseline. docs/formats/wire-format-snapshot.md has
// the form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "state_pool.hpp"

namespace bitflect::detail {

/// A block travels in parts of whole cells, but for the last cell.
inline constexpr std::size_t cell_bytes = 8;

/// A state, the lengths of its codecs and a block's head take no more.
inline constexpr std::size_t largest_block_bytes = 2 * largest_state_bytes;

/// Its bytes are `head` and then `tail`, which is a part of the state and is not copied.
struct state_block {
  [[nodiscard]] std::size_t size() const noexcept { return head.size() + tail.size(); }

  std::vector<std::byte> head;
  std::span<const std::byte> tail;
};

/// `base` is used only where that is shorter, and may be null. Without a `time` the state is that of its packet.
void write_block(const encoding_ref& state, const encoding_ref* base, const world_time* time, state_block& to);

inline bool needs_baseline(std::span<const std::byte> block) noexcept {
  return !block.empty() && (load<1>(block.data()) & 1U) != 0;
}

/// Returns false if the block is damaged. `base` is empty unless the block needs it.
bool read_block(std::span<const std::byte> block, std::span<const std::byte> base, encoded_value& to,
                std::optional<world_time>& time);

}  // namespace bitflect::detail
