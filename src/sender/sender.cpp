// A sender's life, and the states that it keeps alive in the history.
#include <bitflect/core/hide_macros.inc>

#include "sender.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace bitflect::detail {
namespace {

/// Moves the packets and ticks that are long ago up, before their 16 bits can be taken for recent ones.
void sweep_slots(sender_core& sender, bool are_all_old) noexcept {
  const auto move_up = [](std::uint16_t& then, std::uint64_t now, bool is_old) {
    if (is_old || narrow<std::uint16_t>(now - then) > long_ago) then = narrow<std::uint16_t>(now - long_ago);
  };
  for (sender_map& map : sender.maps) {
    for (sender_slot& slot : map.slots) {
      move_up(slot.since, sender.next, false);
      move_up(slot.base_tick, sender.clock, are_all_old);
    }
  }
}

write_room& take_room(history_core& history, write_room* usual) {
  if (usual != nullptr && !usual->is_taken.exchange(true, std::memory_order_acquire)) return *usual;
  const spin_guard guard(history.is_locked);
  for (const auto& room : history.rooms)
    if (!room->is_taken.exchange(true, std::memory_order_acquire)) return *room;
  write_room& added = history.add_room();
  added.is_taken = true;
  return added;
}

}  // namespace

sender_core::sender_core(std::shared_ptr<history_core> shared, std::shared_ptr<const coding_model> given,
                         link_kind kind)
    : history(std::move(shared)),
      model(std::move(given)),
      link_hash(history->world.hash_with(snapshot_tables(*model))),
      link(kind),
      maps(history->maps.size()) {
  hashes.restart(1);
  sender_map& globals = maps.back();
  globals.entities.resize(1);
  globals.slots.resize(1);
  globals.marks.resize(1);
  globals.unused.push_back(0);

  const spin_guard guard(history->is_locked);
  std::vector<std::uint64_t>& models = history->model_hashes;
  for (std::size_t i = 0; i < model_indices.size(); ++i) {
    const std::uint64_t hash = snapshot_tables(*model, i != 0).hash;
    model_indices[i] = narrow<std::uint32_t>(std::ranges::find(models, hash) - models.begin());
    if (model_indices[i] == models.size() && models.size() < code_cache::most_models) models.push_back(hash);
  }
  std::vector<std::uint64_t*>& unused = history->unused_needs;
  if (unused.empty()) {
    if (unused.capacity() <= history->oldest_needed.size()) unused.reserve(2 * history->oldest_needed.size() + 1);
    unused.push_back(&history->oldest_needed.emplace_back(unbounded));
  }
  oldest_needed = unused.back();
  unused.pop_back();
  origin.connection = history->connections++;
  ++history->sender_count;
}

sender_core::~sender_core() {
  for (const transfer& running : transfers) unpin(running.place.map, running.state);
  for (std::size_t map = 0; map < maps.size(); ++map) {
    for (sender_slot& slot : maps[map].slots) {
      drop_baseline(map, slot);
      if (slot.has_pinned_wanted) unpin(map, slot.wanted);
    }
  }
  const spin_guard guard(history->is_locked);
  *oldest_needed = unbounded;
  history->unused_needs.push_back(oldest_needed);
  --history->sender_count;
}

std::shared_ptr<sender_core> make_sender(std::shared_ptr<history_core> history,
                                         std::shared_ptr<const coding_model> model, link_kind link) {
  return std::make_shared<sender_core>(std::move(history), std::move(model), link);
}

void sender_core::follow_clock() noexcept {
  const bool has_paused = history->tick - clock > longest_retention;
  clock = history->tick;
  if (*oldest_needed == unbounded) *oldest_needed = kept_since = clock;
  kept_since = greater(kept_since, clock - lesser(clock, longest_retention));
  if (!has_paused && clock + next < next_sweep) return;
  sweep_slots(*this, has_paused);
  next_sweep = clock + next + long_ago / 2;
}

/// With many clients, a sender's memory has left the processor's caches since its last tick. Each step here asks for
/// all that the step before it has found, so the waits overlap.
void sender_core::prefetch_memory() noexcept {
  if (!std::exchange(is_busy, false)) return;
  prefetch_bytes(this, sizeof *this);
  prefetch_items(maps);
  const std::array<const sent_packet*, 2> packets{&in_flight[0], &in_flight[in_flight.size() % in_flight.capacity()]};
  for (const sent_packet* const packet : packets) prefetch_bytes(packet, sizeof *packet);
  hashes.prefetch_sums();
  for (const packet_summary* const summary : {&std::as_const(baseline), &packets[0]->summary, &packets[1]->summary}) {
    prefetch_items(summary->maps);
    prefetch_items(summary->past);
  }
  for (const sent_packet* const packet : packets) packet->states.prefetch_all();
  for (const sender_map& map : maps) {
    prefetch_items(map.marks);
    prefetch_items(map.entities);
  }
}

void sender_core::declare_needs() noexcept {
  // A trend needs the state before the baseline, and a slot that is sent once may be lost a round trip later.
  constexpr std::uint64_t trend_ticks = 8;
  constexpr std::uint64_t first_round_trip = 32;
  std::uint64_t ticks = first_round_trip;
  if (has_baseline()) ticks = (clock - baseline_tick) * (link == link_kind::send_once ? 2 : 1) + trend_ticks;
  // A change that waits for room needs its baseline for as long as it waits.
  if (has_baseline() && last_crowded_tick != 0 && last_crowded_tick >= baseline_tick) ticks += longest_retention / 2;
  kept_since = greater(kept_since, clock - lesser(clock, ticks));
  *oldest_needed = kept_since;
}

void sender_core::pin(std::size_t map, state_id state) const noexcept {
  const spin_guard guard(history->is_locked);
  ++history->maps[map]->users_of(state);
}

void sender_core::unpin(std::size_t map, state_id state) const noexcept {
  const spin_guard guard(history->is_locked);
  history->maps[map]->drop_user(state);
}

void sender_core::retire_pin(std::size_t map, state_id state) const {
  const spin_guard guard(history->is_locked);
  history->maps[map]->retired.push() = {state, narrow<std::uint32_t>(clock)};
}

void sender_core::drop_baseline(std::size_t map, sender_slot& slot) const noexcept {
  if (slot.is_pinned) unpin(map, slot.confirmed);
  slot.is_pinned = false;
  slot.confirmed = 0;
}

void sender_core::cancel_transfer(std::size_t map, std::uint32_t slot) noexcept {
  const auto found = std::ranges::find_if(
      transfers, [&](const transfer& running) { return running.place.map == map && running.place.slot == slot; });
  unpin(map, found->state);
  transfers.erase(found);
  maps[map].marks[slot / 64].in_parts &= ~bit_of(slot);
  // All its parts may have arrived.
  drop_baseline(map, maps[map].slots[slot]);
}

void sender_core::restart() noexcept {
  while (!transfers.empty()) cancel_transfer(transfers.back().place.map, transfers.back().place.slot);
  for (std::size_t index = 0; index < maps.size(); ++index) {
    sender_map& map = maps[index];
    for (std::uint32_t slot = 0; slot < map.slots.size(); ++slot) {
      drop_baseline(index, map.slots[slot]);
      map.slots[slot].since = narrow<std::uint16_t>(next);
      const bool is_empty = map.slots[slot].wanted == 0;
      if (is_empty && index + 1 == maps.size()) continue;
      slot_marks& marks = map.marks[slot / 64];
      marks.pending |= bit_of(slot);
      marks.due |= bit_of(slot);
      marks.held |= bit_of(slot);
      marks.removing |= is_empty ? bit_of(slot) : 0;
    }
  }
  ++origin.restarts;
  first_packet = next;
  acked = 0;
  ack = {};
  bad_acks.count = 0;
  in_flight.clear();
  old_slots.clear();
}

snapshot_call::snapshot_call(sender_core& sender, result& skipped)
    : skipped_(&skipped), sender_(&sender), history_(sender.history.get()), room_(&take_room(*history_, sender.room)) {
  sender.prefetch_memory();
  sender.room = room_;
  view = &room_->view;
  encoding = &room_->encoding;
  if (!std::exchange(room_->is_clean, false)) {
    // The sizes stay as they are, so this allocates nothing.
    room_->coder.prepare(*history_->world.records);
    std::ranges::fill(room_->weight_of, 0.0F);
  }
  sender.follow_clock();
}

snapshot_call::~snapshot_call() { room_->is_taken.store(false, std::memory_order_release); }

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
