// Makes an open packet the receiver's newest, and frees what no later packet can need.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <utility>

#include "slot_reader.hpp"

namespace bitflect::detail {
namespace {

/// Besides those that a packet carries, so many slots drop their old states.
constexpr std::size_t slots_to_prune = 8;

void take_arrivals(receiver_core& receiver, receiver_map& map, std::uint64_t sequence) noexcept {
  for (const arrival& next : map.arrivals) {
    receiver_slot& slot = map.slots[next.slot];
    if (next.state == 0) {
      if (slot.removed_in == 0) slot.removed_in = sequence;
      continue;
    }
    slot.removed_in = 0;
    if (!next.is_kept) {
      receiver.release(map, next.state);
      continue;
    }
    (slot.newest != 0 ? map.head(slot.newest).next() : slot.oldest) = next.state;
    slot.newest = next.state;
  }
  map.arrivals.clear();

  const auto show = [&](std::uint32_t slot, bool is_shown, std::size_t memory) {
    map.slots[slot].is_shown = is_shown;
    receiver.decoded_bytes += memory - std::exchange(map.slots[slot].memory, memory);
  };
  for (const slot_update& update : map.updates) {
    if (update.takes_over != no_slot) show(update.takes_over, false, 0);
    show(update.slot, update.message.data() != nullptr, update.memory);
  }
}

/// The numbers of the old stream's packets mean nothing in the new one.
BITFLECT_DETAIL_COLD void forget_stream(receiver_core& receiver) noexcept {
  receiver.oldest_baseline = unbounded;
  for (const auto& map : receiver.maps) {
    for (receiver_slot& slot : map->slots) {
      if (slot.newest != 0) map->head(slot.newest).set(0, 0, true);
      receiver.prune(*map, slot);
      slot.removed_in = 0;
    }
  }
  receiver.oldest_baseline = 0;
  drop_assemblies(receiver, ++receiver.stream_count);
  std::swap(receiver.accepted[0], receiver.accepted[receiver.accepted.size()]);
  receiver.accepted.clear();
  receiver.origin = receiver.packet.origin;
  receiver.is_established = false;
  receiver.newest = 0;
  receiver.version_1 = nullptr;
}

/// A block that is whole is remembered only by its start, and any other form ends a transfer.
void settle_assemblies(receiver_core& receiver) noexcept {
  for (auto next = receiver.assemblies.begin(); next != receiver.assemblies.end();) {
    const auto entry = next++;
    const map_news& news = receiver.news.maps[entry->first.map];
    const slot_form form = entry->first.slot < news.slots ? news.form_of(entry->first.slot) : slot_form::absent;
    assembly& parts = entry->second;
    if (form == slot_form::absent || (form == slot_form::part && !parts.is_complete())) continue;
    receiver.held_bytes -= std::exchange(parts.counted, 0);
    parts.delivered = parts.start;
    parts.clear();
    if (form != slot_form::part) receiver.assemblies.erase(entry);
  }
}

void note_sequence(receiver_core& receiver, std::uint64_t sequence) noexcept {
  const std::uint64_t step = sequence - receiver.newest;
  std::uint64_t missed = low_bits(narrow<unsigned>(lesser(step - 1, ack_window)));
  if (receiver.newest == 0 || step > ack_window) {
    receiver.hashes.restart(sequence);
  } else {
    if (step < ack_window) missed |= receiver.ack.missed << step;
    for (std::uint64_t i = 1; i < step; ++i) receiver.hashes.add(0, ack_window + 1);
  }
  receiver.hashes.add(receiver.packet.hash, ack_window + 1);
  if (step > 1 || receiver.newest == 0) receiver.newest_missed = sequence - 1;
  receiver.newest = sequence;
  receiver.newest_hash = receiver.packet.hash;
  receiver.ack = {narrow<std::uint16_t>(sequence), missed, receiver.hashes.check_of(sequence, missed)};
  receiver.complaint.reset();
  receiver.rival_count = 0;
  receiver.is_established = receiver.is_established || receiver.packet.origin.ack_age != 0;
}

/// A slot that falls behind keeps the time of the last packet.
void note_times(receiver_core& receiver) noexcept {
  const std::uint64_t ack_age = receiver.packet.origin.ack_age;
  const std::uint64_t acked = ack_age != 0 ? receiver.newest - ack_age : 0;
  const bool lacks_changes = receiver.news.assumes_arrival && receiver.newest_missed > acked;
  for (std::size_t index = 0; index < receiver.maps.size(); ++index) {
    receiver_map& map = *receiver.maps[index];
    const map_news& news = receiver.news.maps[index];
    const bool is_all = lacks_changes && index != receiver.world.globals();
    if (news.is_quiet && !is_all && !map.has_behind) continue;
    map.has_behind = !map.dated.empty();
    for (std::size_t word = 0; word < news.words.size(); ++word) {
      std::uint64_t behind = is_all ? ~news.words[word].carried : news.words[word].behind;
      for_each_bit(word, news.words[word].unusual,
                   [&](std::uint32_t slot) { behind |= news.forms[slot] == slot_form::part ? bit_of(slot) : 0; });
      behind &= low_bits(narrow<unsigned>(lesser<std::size_t>(news.slots - 64 * word, 64)));
      for_each_bit(word, behind & ~map.behind[word], [&](std::uint32_t slot) { map.slots[slot].time = receiver.time; });
      map.behind[word] = behind;
      map.has_behind = map.has_behind || behind != 0;
    }
    for (const std::uint32_t slot : map.whole_and_current) map.behind[slot / 64] &= ~bit_of(slot);
    for (const auto& [slot, time] : map.dated) {
      map.behind[slot / 64] |= bit_of(slot);
      map.slots[slot].time = time;
    }
  }
  receiver.time = receiver.packet.time;
}

void accept_header(receiver_core& receiver) noexcept {
  ring<receiver_core::accepted_packet>& accepted = receiver.accepted;
  const std::uint64_t sequence = accepted.push().summary.sequence;
  note_sequence(receiver, sequence);
  accepted.back().check = receiver.ack.check;
  receiver.oldest_baseline = greater(receiver.oldest_baseline, sequence - lesser(sequence, baseline_window));
  while (accepted.front().summary.sequence < receiver.oldest_baseline) accepted.pop();
  settle_assemblies(receiver);
  note_times(receiver);
}

void prune_some(receiver_core& receiver) noexcept {
  for (std::size_t i = 0; i < slots_to_prune; ++i) {
    receiver_map& map = *receiver.maps[receiver.next_map_to_prune];
    if (receiver.next_slot_to_prune < map.slots.size()) {
      receiver_slot& slot = map.slots[receiver.next_slot_to_prune++];
      if (slot.oldest != slot.newest || (slot.removed_in != 0 && !map.states.is_flat())) receiver.prune(map, slot);
      continue;
    }
    receiver.next_slot_to_prune = 0;
    if (++receiver.next_map_to_prune == receiver.maps.size()) receiver.next_map_to_prune = 0;
  }
}

/// Scratch memory that one large state needed is not kept for the small ones after it.
void trim_scratch(receiver_core& receiver) noexcept {
  constexpr std::size_t most_spare = std::size_t{1} << 18U;
  if (receiver.block.capacity() > most_spare) std::vector<std::byte>().swap(receiver.block);
  if (receiver.block_encoding.bytes.size() > most_spare) receiver.block_encoding = {};
}

}  // namespace

BITFLECT_DETAIL_COLD receiver_core::receiver_core(std::shared_ptr<const coding_model> given,
                                                  std::span<const map_form> forms)
    : model(std::move(given)), world(model->layout, forms), link_hash(world.hash_with(snapshot_tables(*model))) {
  for (std::size_t map = 0; map < world.maps.size(); ++map) maps.push_back(std::make_unique<receiver_map>(world, map));
  maps.back()->slots.resize(1);
  maps.back()->behind.resize(1);
  news.maps.resize(maps.size());
  opened.maps.resize(maps.size());
}

std::shared_ptr<receiver_core> make_receiver(std::shared_ptr<const coding_model> model,
                                             std::span<const map_form> maps) {
  return std::make_shared<receiver_core>(std::move(model), maps);
}

void receiver_core::release(receiver_map& map, state_id state) noexcept {
  held_bytes -= map.states.memory_of(state);
  map.states.release(state);
}

baseline_states receiver_core::prune(receiver_map& map, receiver_slot& slot) noexcept {
  const auto is_settled = [&](state_id state) { return state != 0 && map.head(state).sequence() <= oldest_baseline; };
  const auto drop_oldest = [&] { release(map, std::exchange(slot.oldest, map.head(slot.oldest).next())); };
  while (slot.oldest != slot.newest) {
    const state_id second = map.head(slot.oldest).next();
    if (!is_settled(second)) break;
    if (!map.head(second).is_restart() && !is_settled(map.head(second).next())) return {second, slot.oldest};
    drop_oldest();
  }
  if (!is_settled(slot.oldest)) return {};
  const bool is_gone = slot.removed_in != 0 && slot.removed_in <= oldest_baseline && slot.oldest == slot.newest;
  if (!is_gone || map.states.is_record(slot.oldest)) return {slot.oldest, 0};
  // A large state is not kept for an entity that may return.
  drop_oldest();
  slot.newest = 0;
  return {};
}

void receiver_core::close_packet() noexcept {
  for (const auto& map : maps) {
    for (const arrival& next : map->arrivals)
      if (next.state != 0) release(*map, next.state);
    map->arrivals.clear();
    map->updates.clear();
    map->dated.clear();
    map->whole_and_current.clear();
  }
}

void drop_assemblies(receiver_core& receiver, std::uint64_t kept_stream) noexcept {
  std::erase_if(receiver.assemblies, [&](const auto& entry) {
    if (entry.first.stream == kept_stream) return false;
    receiver.held_bytes -= entry.second.counted;
    return true;
  });
}

bool repeats_state(const receiver_core& receiver, std::size_t map, std::uint32_t slot, std::uint32_t other) noexcept {
  const receiver_map& from = *receiver.maps[map];
  const auto found = std::ranges::lower_bound(from.arrivals, slot, {}, &arrival::slot);
  return from.slots[other].newest != 0 && from.states.same(found->state, from.slots[other].newest);
}

void accept_snapshot(receiver_core& receiver) noexcept {
  if (receiver.packet.is_version_1) {
    accept_version_1(receiver);
  } else {
    if (receiver.packet.starts_stream) forget_stream(receiver);
    accept_header(receiver);
  }
  const std::uint64_t sequence = receiver.packet.is_version_1 ? receiver.packet.origin.sequence : receiver.newest;
  for (const auto& map : receiver.maps) take_arrivals(receiver, *map, sequence);
  receiver.shown_time = receiver.packet.shown_time;
  prune_some(receiver);
  trim_scratch(receiver);
}

snapshot_ack ack_of(const receiver_core& receiver) noexcept { return receiver.complaint.value_or(receiver.ack); }

encoded_time time_of_slot(const receiver_core& receiver, std::size_t map, std::uint32_t slot) noexcept {
  const receiver_map& from = *receiver.maps[map];
  return from.is_behind(slot) ? from.slots[slot].time.message : receiver.time.message;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
