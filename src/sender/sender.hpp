// What a sender knows of its client.
//
// Each entity that the client may see has a slot in its map, and packets name slots. Slots are handed out from what
// this client may see alone, so they tell nothing of other entities.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "../snapshot/header.hpp"
#include "history.hpp"
#include "sent_states.hpp"
#include "transfer.hpp"

namespace bitflect::detail {

/// Packets and ticks are held in 16 bits. One that is further back than this is moved up to it from time to time.
inline constexpr std::uint16_t long_ago = 16384;

inline constexpr std::uint8_t unknown_lead = 255;

/// The ticks whose states the history still has for a sender.
struct kept_ticks {
  /// Whether it has a state that was the newest in `tick`, or `lead` ticks before.
  [[nodiscard]] bool has(std::uint16_t tick, unsigned lead = 0) const noexcept {
    return narrow<std::uint16_t>(newest - tick) + lead <= count;
  }

  std::uint32_t newest;
  std::uint32_t count;  ///< Before the newest.
};

struct sender_slot {
  [[nodiscard]] bool has_baseline(kept_ticks kept) const noexcept {
    return confirmed != 0 && (kept.has(base_tick) || is_pinned);
  }

  state_id wanted = 0;          ///< What the client should have.
  state_id confirmed = 0;       ///< Its last state as of the last acknowledgement, or 0 if that is not known.
  state_id older = 0;           ///< The one before.
  std::uint32_t moment = 0;     ///< Of the packet that first gave the client `confirmed`.
  short_gap gap;                ///< How long after `older` that was, or 0.
  std::uint16_t since = 0;      ///< The first packet that can have `wanted`.
  std::uint16_t base_tick = 0;  ///< `confirmed` was the newest state in this tick or later, if the slot is pending.
  std::uint8_t older_lead = 0;  ///< `older` was so at most this many ticks earlier.
  bool has_lost : 1 = false;    ///< A packet with this slot was lost after the one that had `confirmed`.
  bool is_pinned : 1 = false;   ///< `confirmed` is kept for this sender, however old it is.
  bool has_pinned_wanted : 1 = false;
  bool is_returning : 1 = false;  ///< The slot was empty, and no state since then is confirmed.
};

/// A bit for each of 64 slots.
struct slot_marks {
  void clear_pending(std::uint64_t slots) noexcept {
    pending &= ~slots;
    due &= ~slots;
    repeats &= ~slots;
    removing &= ~slots;
  }

  /// These slots want another state. With `differs`, it is known not to be the one that they wanted.
  void note_wanted(std::uint64_t slots, bool differs) noexcept {
    successors = (successors & ~slots) | (differs ? slots & ~due & ~in_parts : 0);
    pending |= slots;
    due |= slots;
  }

  std::uint64_t pending = 0;     ///< The client is not known to have `wanted`.
  std::uint64_t due = 0;         ///< That has not been sent, or was lost.
  std::uint64_t repeats = 0;     ///< It is sent again where there is room, until it is acknowledged.
  std::uint64_t removing = 0;    ///< It is pending, and should be empty.
  std::uint64_t held = 0;        ///< The client may have an entity in it.
  std::uint64_t successors = 0;  ///< `wanted` is not yet sent, and is known to differ from what was sent last.
  std::uint64_t in_parts = 0;
  std::uint64_t frozen = 0;  ///< Its entity cannot be encoded, so `wanted` is old.
};

/// A slot whose entity has gone. It is kept for a while, in case that returns.
struct departure {
  std::uint32_t key_hash;
  std::uint32_t slot;
};

struct sender_map {
  /// A model that was trained on quite another kind of play can cost more than none.
  [[nodiscard]] bool is_untrained() const noexcept { return model_gain < 0; }

  std::vector<entity_index> entities;  ///< By slot. It is 0 for an empty one.
  std::vector<sender_slot> slots;
  std::vector<slot_marks> marks;
  std::vector<std::uint32_t> slot_of;  ///< By entity, for a client that sees much of a large map. It may be stale.
  std::vector<std::uint16_t> waits;    ///< By slot, once there are weights: the full packets that it has missed.
  std::vector<departure> departed;     ///< The oldest is first.
  std::vector<std::uint32_t> unused;
  std::map<std::uint32_t, world_time> frozen_at;  ///< By slot.
  std::uint64_t seen = 0;                         ///< The tick that the slots follow.
  std::uint32_t shown = 0;
  std::int16_t model_gain = 16;  ///< The bits that the trained model has lately saved on samples.
  std::uint8_t packets_to_sample = 0;
  bool has_viewer = false;
  bool saw_everything = false;
  bool lacks_keys = true;    ///< The game has listed a key that has no slot.
  bool has_refused = false;  ///< An entity that the client may see has no slot.
};

struct sent_packet {
  packet_summary summary;
  std::uint64_t tick = 0;
  sent_states states;  ///< One for each carried slot, in their order.
};

/// A slot in a packet that is too old to be a baseline, but that may still be acknowledged.
struct old_slot {
  std::uint16_t sequence;
  std::uint16_t map;
  std::uint32_t slot;
};

/// Is shown what a sender would code, in place of coding it.
class example_sink {
 public:
  virtual ~example_sink() = default;
  virtual void add(const coding_task& task, record_ref value) = 0;
};

struct sender_core {
  sender_core(std::shared_ptr<history_core> shared, std::shared_ptr<const coding_model> given, link_kind kind);
  sender_core(const sender_core&) = delete;
  sender_core& operator=(const sender_core&) = delete;
  ~sender_core();

  /// Gives up the states that the history may have freed. Each call that looks at the slots starts with it.
  void follow_clock() noexcept;
  /// Starts to fetch what the next acknowledgement and the next packet will use.
  void prefetch_memory() noexcept;
  /// Tells the history which states this sender may still use.
  void declare_needs() noexcept;

  [[nodiscard]] kept_ticks kept() const noexcept {
    return {narrow<std::uint32_t>(clock), narrow<std::uint32_t>(clock - kept_since)};
  }
  [[nodiscard]] bool has_baseline(const sender_slot& slot) const noexcept { return slot.has_baseline(kept()); }
  /// Whether the next packet can be coded against the last acknowledged one.
  [[nodiscard]] bool has_baseline() const noexcept {
    return acked != 0 && baseline.sequence == acked && next - acked <= baseline_window;
  }

  void pin(std::size_t map, state_id state) const noexcept;
  void unpin(std::size_t map, state_id state) const noexcept;
  /// As `unpin`, but only once the state would be freed if it had been replaced now.
  void retire_pin(std::size_t map, state_id state) const;
  void drop_baseline(std::size_t map, sender_slot& slot) const noexcept;
  /// The client has `wanted`, whichever packets arrive from now on.
  void settle(std::size_t map, std::uint32_t slot) noexcept;
  void cancel_transfer(std::size_t map, std::uint32_t slot) noexcept;

  /// Takes an acknowledgement that is new and has passed its check.
  void learn(std::uint64_t newest, std::uint64_t missed) noexcept;
  /// The same for all packets up to `newest`, on a link that loses none.
  void assume_arrival(std::uint64_t newest) noexcept;
  /// Makes room among the packets in flight for the next one.
  void retire_old_packets();
  /// From now on nothing is taken for known about the client.
  void restart() noexcept;

  bool is_busy = false;  ///< Its last packet had states, and it has not been used since.
  std::shared_ptr<history_core> history;
  std::shared_ptr<const coding_model> model;
  std::uint64_t link_hash;
  link_kind link;
  std::array<std::uint32_t, 2> model_indices{};  ///< Among the history's, by `sender_map::is_untrained`.
  example_sink* examples = nullptr;
  write_room* room = nullptr;  ///< The one that it had last, which is likely to be its thread's.

  std::vector<sender_map> maps;
  std::vector<transfer> transfers;  ///< The oldest is first.

  std::uint64_t clock = 0;       ///< The history's tick.
  std::uint64_t kept_since = 0;  ///< It uses no state that was replaced before this tick.
  std::uint64_t* oldest_needed = nullptr;
  std::uint64_t last_write_tick = 0;
  std::uint64_t last_crowded_tick = 0;  ///< The last in which a change had no room.
  std::uint64_t next_sweep = 0;         ///< Counted in ticks and packets together.
  world_time last_time;

  packet_origin origin;
  std::uint64_t next = 1;
  std::uint64_t first_packet = 1;  ///< Since the last restart.
  ring<sent_packet> in_flight;
  ring<old_slot> old_slots;
  packet_hashes hashes;

  std::uint64_t acked = 0;
  snapshot_ack ack;
  packet_summary baseline;
  std::uint64_t baseline_tick = 0;

  /// The acknowledgements since the last good one.
  struct {
    snapshot_ack last;
    std::uint32_t count = 0;
    std::uint64_t first_packet = 0;
  } bad_acks;

  slot_place next_due;  ///< Where the last full packet stopped.
  slot_place next_repeat;
  bool was_full = false;
  std::uint32_t contents_bits = 0;  ///< Of the last packet.
};

}  // namespace bitflect::detail
