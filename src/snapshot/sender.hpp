// What a sender knows of its client.
//
// Each entity that the client may see has a slot, whose number is its handle in packets. Slots are handed out from
// what this client may see alone, so they tell nothing of other entities.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "history.hpp"

namespace bitflect::detail {

/// The part of a slot that each packet looks at.
struct sender_slot {
  std::uint64_t id = 0;  ///< Of its entity. With 0 the slot is free, or will be once it is settled.
  state_ref wanted;
  float weight = 0;
  bool is_visible = false;  ///< Only while a packet is written.
  bool is_settled = true;   ///< The client has `wanted`, whichever packets arrive.
};

/// The numbers are sequences of packets.
struct slot_progress {
  state_ref confirmed;  ///< What the client had when it sent the last acknowledgement, if `is_known`.
  state_ref sent;
  std::uint64_t since = 0;  ///< The first packet for this entity, or for its removal.
  std::uint64_t waiting_since = 0;
  std::uint64_t last_sent = 0;
  std::uint64_t last_other = 0;  ///< The last packet with another state than `sent`.
  bool is_known = false;
  bool may_be_held = false;  ///< The client may have an entity in this slot.
};

struct sent_state {
  std::uint64_t sequence;
  state_ref state;
  std::uint32_t handle;
};

struct sent_packet {
  std::uint64_t hash = 0;
  state_ref globals;
  std::uint32_t time = 0;
};

struct sender_core {
  /// Brings the slots in line with the history's visible entities, and lists those that are not settled as waiting.
  void find_waiting();
  /// Notes that packet `next` has the history's chosen slots.
  void note_sent(sent_packet packet);
  /// From now on nothing is taken for known about the client.
  void forget_client();

  std::shared_ptr<history_core> history;
  std::shared_ptr<const coding_model> model;

  std::vector<sender_slot> slots;
  std::vector<slot_progress> progress;
  std::vector<std::uint32_t> handle_of;  ///< By `listed_entity::index`. It may be stale.

  std::uint64_t next = 1;
  packet_ring<sent_packet> packets;
  std::vector<sent_state> in_flight;  ///< From `first_in_flight` on, oldest first.
  std::size_t first_in_flight = 0;

  std::uint64_t acked = 0;
  snapshot_ack ack;
  bool has_baseline = false;  ///< Packet `acked` can serve as one.
};

}  // namespace bitflect::detail
