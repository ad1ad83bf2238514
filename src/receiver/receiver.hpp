// What a receiver keeps: for each slot, its states since the oldest packet that can still be a baseline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <bitflect/snapshot/receiver_runtime.hpp>

#include "../snapshot/header.hpp"
#include "../snapshot/state_pool.hpp"
#include "../snapshot/summary.hpp"
#include "assembly.hpp"

namespace bitflect::detail {

/// The words before each of a receiver's states. The states of a slot form a list, with the oldest first.
class state_head {
 public:
  static constexpr std::size_t word_count = 5;

  explicit state_head(std::uint32_t* words) noexcept : words_(words) {}

  void set(std::uint64_t sequence, std::uint32_t moment, bool is_restart) const noexcept {
    words_[0] = 0;
    words_[1] = narrow<std::uint32_t>(sequence);
    words_[2] = narrow<std::uint32_t>(sequence >> 32U);
    words_[3] = moment;
    words_[4] = is_restart ? 1 : 0;
  }

  [[nodiscard]] state_id& next() const noexcept { return words_[0]; }
  static state_id next_of(const std::uint32_t* words) noexcept { return words[0]; }
  /// Of the first packet that had it.
  [[nodiscard]] std::uint64_t sequence() const noexcept { return words_[1] | std::uint64_t{words_[2]} << 32U; }
  [[nodiscard]] std::uint32_t moment() const noexcept { return words_[3]; }
  /// It was not coded as a change, so the state before it gives no trend.
  [[nodiscard]] bool is_restart() const noexcept { return words_[4] != 0; }

 private:
  std::uint32_t* words_;
};

struct slot_time {
  world_time numbers;
  encoded_time message;
};

struct receiver_slot {
  state_id oldest = 0;
  state_id newest = 0;
  std::uint64_t removed_in = 0;  ///< The packet that emptied it, or 0.
  std::size_t memory = 0;        ///< What its entity counts against the limit on decoded data.
  slot_time time;                ///< It counts only while the slot is behind.
  bool is_shown = false;         ///< The world has its entity.
};

/// What the open packet brings for a slot.
struct arrival {
  std::uint32_t slot;
  state_id state;  ///< 0 for a removal.
  bool is_kept;    ///< False if it only repeats the slot's newest state.
};

struct baseline_states {
  state_id base = 0;
  state_id older = 0;
};

struct receiver_map {
  receiver_map(const world_layout& world, std::size_t map) : states(world, map, state_head::word_count) {}

  [[nodiscard]] state_head head(state_id state) const noexcept { return state_head(states.head(state)); }
  [[nodiscard]] bool is_behind(std::uint32_t slot) const noexcept { return (behind[slot / 64] & bit_of(slot)) != 0; }

  state_pool states;
  std::vector<receiver_slot> slots;
  bool has_behind = false;
  std::vector<std::uint64_t> behind;  ///< A bit for each slot whose state is not known to be that of the newest packet.

  // These are about the packet that is open.
  std::vector<arrival> arrivals;
  std::vector<slot_update> updates;
  std::vector<std::pair<std::uint32_t, slot_time>> dated;
  std::vector<std::uint32_t> whole_and_current;  ///< The slots in parts that have the server's newest state.
};

/// Is told of each value that a packet holds, and of its bits. `task` is null for one that travels as bytes.
class state_watcher {
 public:
  virtual ~state_watcher() = default;
  virtual void note(std::size_t record, const coding_task* task, record_ref value, std::uint64_t bits) = 0;
};

/// What the reader of version 1 remembers.
struct version_1_stream;

struct receiver_core {
  receiver_core(std::shared_ptr<const coding_model> given, std::span<const map_form> forms);

  /// Frees the states of a slot that no later packet can need, and returns those as of `oldest_baseline`.
  baseline_states prune(receiver_map& map, receiver_slot& slot) noexcept;
  void release(receiver_map& map, state_id state) noexcept;
  /// Forgets a packet that was opened and not accepted.
  void close_packet() noexcept;

  std::shared_ptr<const coding_model> model;
  world_layout world;
  std::uint64_t link_hash;
  state_watcher* watcher = nullptr;

  std::vector<std::unique_ptr<receiver_map>> maps;
  std::map<assembly_key, assembly> assemblies;
  std::size_t decoded_bytes = 0;
  std::size_t held_bytes = 0;  ///< In states, slots and assemblies.
  std::size_t next_map_to_prune = 0;
  std::size_t next_slot_to_prune = 0;

  // These are about the stream of packets that it follows.
  packet_origin origin;  ///< Its sequence is that of the first accepted packet.
  std::uint64_t stream_count = 0;
  bool is_established = false;  ///< The sender has heard from this receiver.
  std::uint64_t newest = 0;
  std::uint64_t newest_missed = 0;  ///< The last packet that was not accepted.
  std::uint64_t oldest_baseline = 0;
  std::uint32_t newest_hash = 0;
  slot_time time;
  world_time shown_time;  ///< The one that the world's other members have.
  packet_hashes hashes;
  snapshot_ack ack;
  std::optional<snapshot_ack> complaint;  ///< A bad acknowledgement, which makes the sender start again.

  struct accepted_packet {
    packet_summary summary;
    std::uint32_t check = 0;  ///< Of the acknowledgement that had it as the newest.
  };
  ring<accepted_packet> accepted;

  /// Another stream, and how many of its packets have come in a row.
  packet_origin rival;
  std::uint32_t rival_count = 0;

  std::shared_ptr<version_1_stream> version_1;

  // These are about the packet that is open. Its summary is the one after the last of `accepted`.
  struct {
    packet_origin origin;
    bool is_version_1 = false;
    bool starts_stream = false;
    std::uint32_t hash = 0;
    slot_time time;
    world_time shown_time;
  } packet;
  packet_news news;
  packet_summary no_baseline;
  opened_snapshot opened;
  std::vector<std::byte> messages;

  coder_room room;
  bool is_room_clean = false;
  encoded_value encoding;
  encoded_value base_encoding;
  encoded_value block_encoding;
  std::vector<std::byte> block;
  std::vector<std::uint32_t> list;
};

/// Drops the assemblies of all streams but one.
void drop_assemblies(receiver_core& receiver, std::uint64_t kept_stream) noexcept;

}  // namespace bitflect::detail
