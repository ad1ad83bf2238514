// What a receiver keeps: for each slot, its states since the oldest packet that can still be a baseline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "packet.hpp"

namespace bitflect::detail {

/// What a slot holds from one packet on.
struct slot_version {
  std::uint64_t sequence = 0;
  std::size_t map = none;  ///< `none` if the slot is empty.
  encoded_value value;
};

/// The newest is first.
using version_list = std::list<slot_version>;

struct receiver_slot {
  /// Null if it had no entity then.
  [[nodiscard]] const slot_version* as_of(std::uint64_t sequence) const {
    for (const slot_version& version : versions)
      if (version.sequence <= sequence) return version.map != none ? &version : nullptr;
    return nullptr;
  }
  [[nodiscard]] const slot_version* newest() const { return as_of(unbounded); }

  version_list versions;
  std::string name;                 ///< The map's index and the key's encoding, or empty.
  std::shared_ptr<const void> key;  ///< The same, decoded.
  std::size_t memory = 0;           ///< What its entity counts against the limit on decoded data.
};

struct accepted_packet {
  std::uint64_t sequence = 0;
  std::uint64_t hash = 0;
  std::uint32_t check = 0;  ///< Of the acknowledgement that had it as the newest.
  std::uint32_t time = 0;
};

/// What goes with a `slot_update`.
struct pending_update {
  std::size_t handle;
  version_list::iterator version;  ///< In `receiver_core::pending_versions`.
  std::string name{};              ///< Only if the key is new.
};

/// Is told of each value that a packet holds, and of its bits. A value that is not coded travels whole.
class state_watcher {
 public:
  virtual ~state_watcher() = default;
  virtual void note(const coding_task& task, bool is_coded, const encoded_value& value, std::uint64_t bits) = 0;
};

struct receiver_core {
  /// A version at the end of `pending_versions`.
  version_list::iterator add_version(std::size_t map);
  /// Moves a version to the spare ones.
  void release(version_list& from, version_list::iterator version);
  /// Adds an update that takes the slot's place, and gives the slot's memory to the packet.
  void add_update(std::size_t handle, version_list::iterator version);

  std::shared_ptr<const coding_model> model;
  std::vector<std::size_t> records;
  coder_room room;
  state_watcher* watcher = nullptr;

  receiver_slot globals;
  std::vector<receiver_slot> slots;
  std::map<std::string, std::size_t> handle_of;  ///< By name.
  std::vector<std::size_t> counts;               ///< The entities of each map.
  std::size_t decoded_bytes = 0;
  std::size_t version_bytes = 0;
  std::vector<version_list> spare;  ///< By map, and then those of empty slots.
  std::size_t spare_bytes = 0;
  std::size_t next_to_prune = 0;

  std::uint64_t newest = 0;
  snapshot_ack ack;
  packet_ring<accepted_packet> packets;

  // These are about the packet that is open.
  accepted_packet packet;
  std::uint64_t oldest_baseline = 0;  ///< Of any later packet.
  opened_snapshot opened;
  std::vector<slot_update> updates;
  std::vector<pending_update> pending;
  std::vector<std::size_t> left_behind;  ///< The slots whose entities now have another.
  std::string scratch_name;
  version_list pending_versions;  ///< That of the world's other members is first, if they have changed.
};

/// What a version counts against the limit on the receiver's own memory.
inline std::size_t memory_of(const slot_version& version) {
  return sizeof(slot_version) + 64 + version.value.message().size() + 4 * version.value.codec_bits.size();
}

}  // namespace bitflect::detail
