// The compiled half of snapshots. It works on the encodings of entities, and knows no C++ type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/model/runtime.hpp>
#include <bitflect/snapshot/ack.hpp>

namespace bitflect::detail {

/// The encoding of one entity, or of the world's other members. It never changes.
struct entity_state;
struct history_core;
struct sender_core;
struct receiver_core;

/// One entity of the newest world.
struct listed_entity {
  const void* entry = nullptr;
  entity_state* shared = nullptr;  ///< Its state, once a sender has found one that holds for all clients.
  std::uint64_t id = 0;            ///< It lasts as long as the key stays in the world.
  std::uint32_t index = 0;         ///< So does this, which is small and is used again.
  bool repeats_key = false;
};

/// An entity that a client may see.
struct visible_entity {
  const listed_entity* entity;
  entity_state* state;
  float weight;
};

/// What all the senders of a history share.
struct history_view {
  std::vector<std::span<listed_entity>> maps;  ///< Each is in the order of its keys' encodings.
  listed_entity globals;                       ///< The world's other members.
  bool is_listed = false;
  encoded_value scratch;
  std::vector<visible_entity> visible;
};

/// `members` has, for each map of entities, its index among the schema's members of the world.
BITFLECT_EXPORT std::shared_ptr<history_core> make_history(std::shared_ptr<const record_layout> layout,
                                                           std::span<const std::size_t> members);
BITFLECT_EXPORT history_view& view_of(history_core& history) noexcept;
/// Adds an entity of a new world, whose key is in `scratch`. `finish_listing` follows the last.
BITFLECT_EXPORT void list_entity(history_core& history, std::size_t map, const void* entry);
BITFLECT_EXPORT void finish_listing(history_core& history);
/// The state of `entity` that is in `scratch`. Equal ones are shared.
BITFLECT_EXPORT entity_state* keep_state(history_core& history, const listed_entity& entity);

BITFLECT_EXPORT std::shared_ptr<sender_core> make_sender(std::shared_ptr<history_core> history,
                                                         std::shared_ptr<const coding_model> model);

/// The size of a packet, or 0 after a failure.
struct written_snapshot {
  std::size_t bytes = 0;
  const listed_entity* too_large = nullptr;  ///< The entity that the failure is about.
};

/// Writes a packet for the history's `visible` entities.
BITFLECT_EXPORT written_snapshot write_snapshot(sender_core& sender, entity_state* globals, std::span<std::byte> buffer,
                                                const limits& bounds, report& failure);
BITFLECT_EXPORT bool take_ack(sender_core& sender, const snapshot_ack& ack);

/// What a packet does to one of the receiver's slots.
struct slot_update {
  const encoded_value* value = nullptr;  ///< Null for a removal.
  std::size_t map = 0;

  // The typed half gives these.
  std::uint64_t key_bits = 0;
  std::size_t memory = 0;
  std::shared_ptr<const void> key;  ///< Only if the slot has a new one.

  // `match_keys` gives these.
  const void* removed_key = nullptr;  ///< Of an entity that leaves the world with this update.
  std::size_t removed_map = 0;
  bool has_new_key = false;
  bool is_news = true;  ///< False for an entity that has only moved to another slot.
};

/// A packet that has been read, but not yet accepted.
struct opened_snapshot {
  const encoded_value* globals = nullptr;  ///< Null if they have not changed.
  std::size_t globals_memory = 0;          ///< The typed half gives it.
  std::span<slot_update> updates;
  std::size_t memory_left = 0;      ///< What the updates may take.
  std::vector<std::size_t> counts;  ///< The entities of each map afterwards, from `match_keys`.
};

BITFLECT_EXPORT std::shared_ptr<receiver_core> make_receiver(std::shared_ptr<const coding_model> model,
                                                             std::span<const std::size_t> members);
/// Gives null and a `failure` for a bad packet.
BITFLECT_EXPORT opened_snapshot* open_snapshot(receiver_core& receiver, std::span<const std::byte> packet,
                                               const limits& bounds, report& failure);
/// Finds which entities leave the world, which only their keys can tell.
BITFLECT_EXPORT bool match_keys(receiver_core& receiver, report& failure);
BITFLECT_EXPORT void accept_snapshot(receiver_core& receiver);
BITFLECT_EXPORT snapshot_ack ack_of(const receiver_core& receiver) noexcept;

}  // namespace bitflect::detail
