// Checks an acknowledgement, and learns from it what the client has.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <utility>

#include "sender.hpp"

namespace bitflect::detail {
namespace {

/// A client that never answers makes its sender remember no more.
constexpr std::size_t most_old_slots = 65536;

/// Takes the fate of one packet's slots in one map.
class slot_learner {
 public:
  slot_learner(sender_core& sender, std::size_t map, std::uint64_t sequence)
      : sender_(&sender), map_(&sender.maps[map]), index_(map), sequence_(narrow<std::uint16_t>(sequence)) {}

  /// Whether the packet had the state that is still wanted, and that the client is not known to have.
  [[nodiscard]] bool had_wanted(std::uint32_t slot) const noexcept {
    return narrow<std::int16_t>(sequence_ - map_->slots[slot].since) >= 0 &&
           (map_->marks[slot / 64].pending & bit_of(slot)) != 0;
  }

  void take_fate(std::uint32_t slot, fate outcome) const noexcept {
    if (!had_wanted(slot)) return;
    slot_marks& marks = map_->marks[slot / 64];
    if ((marks.in_parts & bit_of(slot)) != 0) return;
    if (outcome == fate::accepted) return sender_->settle(index_, slot);
    marks.due |= bit_of(slot);
    // Acknowledgements that are so rare might never tell of a slot that is sent only once.
    if (outcome == fate::unknown) marks.repeats |= bit_of(slot);
  }

  /// A transfer that was given up may have arrived whole, after a state that an earlier packet has just confirmed.
  /// One that has finished has left its own state pinned.
  void take_part(std::uint32_t slot) const noexcept {
    const bool is_running = (map_->marks[slot / 64].in_parts & bit_of(slot)) != 0;
    if (!is_running && !map_->slots[slot].is_pinned) sender_->drop_baseline(index_, map_->slots[slot]);
  }

  /// Takes the states of a word's slots in a packet that has arrived, and returns those that are left.
  sent_states::reader take_word(std::size_t word, std::uint64_t carried, sent_states::reader states,
                                const sent_packet& packet) const noexcept {
    sender_slot* const slots = map_->slots.data() + 64 * word;
    const arrival_time time{packet.summary.moment, narrow<std::uint16_t>(packet.tick)};
    const std::uint16_t sequence = sequence_;
    std::uint64_t with_wanted = 0;
    for (; carried != 0; carried &= carried - 1) {
      const auto index = static_cast<std::uint32_t>(std::countr_zero(carried));
      sender_slot& slot = slots[index];
      const sent_state sent = states.take();
      if (sent.how() == sent_state::successor && slot.confirmed != 0 && !slot.has_lost && !slot.is_pinned) [[likely]] {
        advance(slot, sent.state(), time);
      } else if (sent.how() == sent_state::part) {
        take_part(narrow<std::uint32_t>(64 * word) + index);
        continue;
      } else {
        take_state(slot, sent, time);
      }
      with_wanted |= narrow<std::int16_t>(sequence - slot.since) >= 0 ? carried & (0 - carried) : 0;
    }
    slot_marks& marks = map_->marks[word];
    const std::uint64_t settled = with_wanted & marks.pending & ~marks.in_parts;
    for_each_bit(word, settled & marks.removing, [&](std::uint32_t slot) { sender_->settle(index_, slot); });
    marks.clear_pending(settled);
    return states;
  }

 private:
  /// That of the packet which had a state.
  struct arrival_time {
    std::uint32_t moment;
    std::uint16_t tick;
  };

  /// Follows the receiver's own rule for a slot's baseline, its trend and their times.
  BITFLECT_DETAIL_NOINLINE void take_state(sender_slot& slot, sent_state sent, arrival_time time) const noexcept {
    const std::uint16_t tick = time.tick;
    if (sent.state() == 0) {
      // A receiver does not keep a large state for an entity that has gone.
      if (!sender_->has_baseline(slot) || !states().is_record(slot.confirmed)) sender_->drop_baseline(index_, slot);
      return;
    }
    slot.has_lost = false;
    if (sent.how() == sent_state::restart) {
      sender_->drop_baseline(index_, slot);
      slot.is_returning = false;
      advance(slot, sent.state(), time);
      slot.gap = {};
    } else if (!sender_->has_baseline(slot)) {
      sender_->drop_baseline(index_, slot);
    } else if (sent.state() == slot.confirmed || states().same(sent.state(), slot.confirmed)) {
      if (narrow<std::int16_t>(tick - slot.base_tick) <= 0 || slot.is_pinned) return;
      slot.older_lead = lead_of(slot.older_lead + narrow<std::uint16_t>(tick - slot.base_tick));
      slot.base_tick = tick;
      slot.confirmed = sent.state();
    } else {
      const bool was_pinned = slot.is_pinned;
      if (was_pinned) sender_->drop_baseline(index_, slot);
      advance(slot, sent.state(), time);
      if (was_pinned) slot.older_lead = unknown_lead;
    }
  }

  static std::uint8_t lead_of(int ticks) noexcept { return narrow<std::uint8_t>(lesser<int>(ticks, unknown_lead)); }

  [[nodiscard]] const state_pool& states() const noexcept { return sender_->history->maps[index_]->states; }

  static void advance(sender_slot& slot, state_id state, arrival_time time) noexcept {
    slot.older = std::exchange(slot.confirmed, state);
    slot.gap = short_gap(time.moment - std::exchange(slot.moment, time.moment));
    slot.older_lead = lead_of(narrow<std::uint16_t>(time.tick - std::exchange(slot.base_tick, time.tick)));
  }

  sender_core* sender_;
  sender_map* map_;
  std::size_t index_;
  std::uint16_t sequence_;
};

/// Calls `visit(learner, map, slot)` for each slot of a packet that is leaving the flight, but those in parts.
void for_each_sent(sender_core& sender, const sent_packet& packet, auto visit) {
  sent_states::reader states = packet.states.read();
  for (std::size_t map = 0; map < sender.maps.size() && !states.is_done(); ++map) {
    const map_summary& summary = packet.summary.maps[map];
    const slot_learner learner(sender, map, packet.summary.sequence);
    for (std::size_t word = 0; word < words_for(summary.slots); ++word) {
      for_each_bit(word, packet.summary.past[summary.first_word + word].carried,
                   [&](std::uint32_t slot) BITFLECT_DETAIL_INLINE_LAMBDA {
                     const sent_state sent = states.take();
                     if (sent.how() == sent_state::part) [[unlikely]]
                       return learner.take_part(slot);
                     visit(learner, map, slot);
                   });
    }
  }
}

void learn_arrival(sender_core& sender, const sent_packet& packet) noexcept {
  sent_states::reader states = packet.states.read();
  for (std::size_t map = 0; map < sender.maps.size() && !states.is_done(); ++map) {
    const map_summary& summary = packet.summary.maps[map];
    const std::span<const slot_past> past(packet.summary.past.data() + summary.first_word, words_for(summary.slots));
    const sender_slot* const slots = sender.maps[map].slots.data();
    const bool is_sparse = 4 * packet.states.size() < summary.slots;
    for (std::size_t word = 0; is_sparse && word < past.size(); ++word) {
      for_each_bit(word, past[word].carried, [&](std::uint32_t slot) {
        prefetch(slots + slot, 0);
        prefetch(slots + slot, sizeof *slots - 1);
      });
    }
    const slot_learner learner(sender, map, packet.summary.sequence);
    for (std::size_t word = 0; word < past.size(); ++word) {
      // Where most slots are carried, the next word's are fetched while this one's are taken.
      if (!is_sparse) prefetch_bytes(slots + 64 * word, 64 * sizeof *slots, 64 * sizeof *slots);
      if (past[word].carried != 0) states = learner.take_word(word, past[word].carried, states, packet);
    }
  }
}

void learn_packet(sender_core& sender, const sent_packet& packet, fate outcome) noexcept {
  if (outcome == fate::accepted && packet.tick >= sender.kept_since) return learn_arrival(sender, packet);
  for_each_sent(sender, packet, [&](const slot_learner& learner, std::size_t map, std::uint32_t slot) {
    if (outcome == fate::lost)
      sender.maps[map].slots[slot].has_lost = true;
    else
      sender.drop_baseline(map, sender.maps[map].slots[slot]);
    learner.take_fate(slot, outcome);
  });
}

void learn_old_slots(sender_core& sender, std::uint64_t newest, auto fate_of) noexcept {
  for (; !sender.old_slots.empty(); sender.old_slots.pop()) {
    const old_slot& old = sender.old_slots.front();
    const std::uint64_t sequence = sender.next - narrow<std::uint16_t>(sender.next - old.sequence);
    if (sequence > newest) break;
    slot_learner(sender, old.map, sequence).take_fate(old.slot, fate_of(sequence));
  }
}

/// The transfer's pin passes to the slot.
void finish_transfer(sender_core& sender, const transfer& done) noexcept {
  sender_map& map = sender.maps[done.place.map];
  sender_slot& slot = map.slots[done.place.slot];
  sender.drop_baseline(done.place.map, slot);
  slot.confirmed = done.state;
  slot.is_pinned = true;
  slot.is_returning = slot.has_lost = false;
  slot.moment = done.moment;
  slot.gap = {};
  slot_marks& marks = map.marks[done.place.slot / 64];
  marks.in_parts &= ~bit_of(done.place.slot);
  if ((marks.due & bit_of(done.place.slot)) == 0) sender.settle(done.place.map, done.place.slot);
}

/// Whether two acknowledgements disagree about a packet, so that they are not of one receiver.
bool contradicts(const snapshot_ack& earlier, const snapshot_ack& later, std::uint64_t distance) {
  if (distance == 0) return earlier.missed != later.missed;
  if (distance > ack_window) return false;
  return ((later.missed >> (distance - 1) ^ earlier.missed << 1U) &
          low_bits(narrow<unsigned>(ack_window + 1 - distance))) != 0;
}

/// A client that has accepted a damaged packet, or one of another connection, gives only bad acknowledgements. One
/// that is merely damaged or forged comes among good ones.
void note_bad_ack(sender_core& sender) {
  constexpr std::uint32_t least_count = 3;
  constexpr std::uint64_t least_packets = 32;
  if (sender.bad_acks.count++ == 0) sender.bad_acks.first_packet = sender.next;
  // The answers to a restart take a round trip, so each further one waits twice as long.
  const bool is_unanswered = sender.origin.restarts != 0 && sender.acked == 0;
  const std::uint64_t patience =
      is_unanswered ? 4 * least_packets << lesser<std::uint64_t>(sender.origin.restarts, 7) : least_packets;
  if (sender.bad_acks.count >= least_count && sender.next - sender.bad_acks.first_packet >= patience) sender.restart();
}

}  // namespace

void sender_core::settle(std::size_t map, std::uint32_t slot) noexcept {
  slot_marks& marks = maps[map].marks[slot / 64];
  marks.clear_pending(bit_of(slot));
  sender_slot& settled = maps[map].slots[slot];
  if (settled.wanted != 0) return;
  marks.held &= ~bit_of(slot);
  if (!has_baseline(settled) || !history->maps[map]->states.is_record(settled.confirmed))
    return drop_baseline(map, settled);
  if (!settled.is_pinned) pin(map, settled.confirmed);
  settled.is_pinned = true;
}

void sender_core::learn(std::uint64_t newest, std::uint64_t missed) noexcept {
  const auto fate_of = [&](std::uint64_t sequence) {
    if (newest - sequence > ack_window) return fate::unknown;
    return sequence != newest && (missed >> (newest - sequence - 1) & 1U) != 0 ? fate::lost : fate::accepted;
  };
  learn_old_slots(*this, newest, fate_of);
  for (; !in_flight.empty() && in_flight.front().summary.sequence <= newest; in_flight.pop()) {
    sent_packet& packet = in_flight.front();
    if (!packet.states.empty()) learn_packet(*this, packet, fate_of(packet.summary.sequence));
    if (packet.summary.sequence != newest) continue;
    std::swap(baseline, packet.summary);
    baseline_tick = packet.tick;
  }
  std::erase_if(transfers, [&](transfer& running) {
    running.learn(newest, fate_of);
    if (running.unacknowledged() == 0) finish_transfer(*this, running);
    return running.unacknowledged() == 0;
  });
  acked = newest;
}

void sender_core::assume_arrival(std::uint64_t newest) noexcept {
  learn(newest, 0);
  ack = {narrow<std::uint16_t>(newest), 0, hashes.check_of(newest, 0)};
}

void sender_core::retire_old_packets() {
  if (next > longest_round_trip)
    learn_old_slots(*this, next - longest_round_trip, [](std::uint64_t) { return fate::unknown; });
  for (; !in_flight.empty() && next - in_flight.front().summary.sequence >= baseline_window; in_flight.pop()) {
    const sent_packet& packet = in_flight.front();
    old_slots.reserve(lesser(old_slots.size() + packet.states.size(), most_old_slots));
    for_each_sent(*this, packet, [&](const slot_learner& learner, std::size_t map, std::uint32_t slot) {
      drop_baseline(map, maps[map].slots[slot]);
      if (!learner.had_wanted(slot)) return;
      if (old_slots.size() == most_old_slots) return learner.take_fate(slot, fate::unknown);
      old_slots.push() = {narrow<std::uint16_t>(packet.summary.sequence), narrow<std::uint16_t>(map), slot};
    });
  }
}

bool take_ack(sender_core& sender, const snapshot_ack& ack) {
  if (sender.link == link_kind::reliable || ack == snapshot_ack{}) return false;
  sender.prefetch_memory();
  const bool is_repeated = std::exchange(sender.bad_acks.last, ack) == ack;
  const std::uint64_t age = narrow<std::uint16_t>(sender.next - 1 - ack.sequence);
  const std::uint64_t newest = sender.next - 1 - age;
  const bool was_sent = age < sender.next - 1;
  const bool is_known = sender.acked != 0 && ack == sender.ack;
  if (!is_known && (!was_sent || !sender.hashes.covers(newest))) {
    // It may only be very late, but a client that is stuck repeats itself.
    if (is_repeated || !was_sent) note_bad_ack(sender);
    return false;
  }
  if (!is_known && ack.check != sender.hashes.check_of(newest, ack.missed)) {
    note_bad_ack(sender);
    return false;
  }
  if (newest < sender.first_packet && !is_known) return false;
  sender.bad_acks.count = 0;
  if (is_known) return false;

  const bool is_news = newest > sender.acked;
  if (sender.acked != 0 && (is_news ? contradicts(sender.ack, ack, newest - sender.acked)
                                    : contradicts(ack, sender.ack, sender.acked - newest))) {
    sender.restart();
    return false;
  }
  if (!is_news) return false;
  sender.follow_clock();
  sender.learn(newest, ack.missed);
  sender.ack = ack;
  return true;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
