// The compiled half of a receiver. It turns packets into the encodings of entities, and knows no C++ type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/snapshot/runtime.hpp>

namespace bitflect::detail {

struct receiver_core;

inline constexpr std::uint32_t no_slot = ~std::uint32_t{0};

/// What a packet does to one slot of a map. A slot holds one entity.
struct slot_update {
  std::span<const std::byte> message;  ///< The key and the entity. Its data is null for a removal.
  std::uint32_t slot = 0;
  bool has_new_key = false;  ///< The slot was empty, or its key had another encoding.

  // The typed half gives these.
  std::uint32_t takes_over = no_slot;  ///< The slot that had this key, and that is empty from now on.
  std::size_t memory = 0;              ///< What the entity counts against the limit on decoded data.
};

/// A packet that has been read, but not yet accepted.
struct opened_snapshot {
  std::vector<std::span<slot_update>> maps;  ///< A slot has one update at most, and they are in rising order.
  std::size_t memory_left = 0;               ///< What the updates may take.
  bool has_globals = false;                  ///< The world's other members have arrived, now or earlier.
};

/// A time as the message of the `snapshot_time` member.
struct encoded_time {
  std::array<std::byte, 10> bytes{};
  std::uint8_t size = 0;
  bool is_known = false;
};

BITFLECT_EXPORT std::shared_ptr<receiver_core> make_receiver(std::shared_ptr<const coding_model> model,
                                                             std::span<const map_form> maps);
/// Gives null and a `failure` for a bad packet.
BITFLECT_EXPORT opened_snapshot* open_snapshot(receiver_core& receiver, std::span<const std::byte> packet,
                                               const limits& bounds, report& failure);
/// Whether the open packet gives `slot` the state that `other` has.
BITFLECT_EXPORT bool repeats_state(const receiver_core& receiver, std::size_t map, std::uint32_t slot,
                                   std::uint32_t other) noexcept;
BITFLECT_EXPORT void accept_snapshot(receiver_core& receiver) noexcept;
BITFLECT_EXPORT snapshot_ack ack_of(const receiver_core& receiver) noexcept;
BITFLECT_EXPORT encoded_time time_of_slot(const receiver_core& receiver, std::size_t map, std::uint32_t slot) noexcept;

}  // namespace bitflect::detail
