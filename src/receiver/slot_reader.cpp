// Turns the states of a packet into updates.
#include <bitflect/core/hide_macros.inc>

#include "slot_reader.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace bitflect::detail {

slot_reader::slot_reader(receiver_core& core, std::span<const std::byte> packet, const limits& bounds,
                         report& failure) noexcept
    : receiver(&core),
      in{packet},
      bounds_(bounds),
      failure_(&failure),
      // States and slots may take a few times the memory of the world, whose own limit applies later.
      most_memory_(narrow<std::size_t>(lesser<std::uint64_t>(
          saturating_add(saturating_multiply(bounds.max_decoded_bytes, 8), std::size_t{64} << 20U), none))) {}

bool slot_reader::fail(errc code, literal cause) {
  failure_->start(code, lesser(in.bit, in.end()), cause.text);
  return false;
}

bool slot_reader::expect_input(std::uint64_t bits) {
  return in.has(bits) || fail(errc::truncated, "the input ends inside the snapshot");
}

bool slot_reader::expect_end() {
  if (!expect_input()) return false;
  if (in.has(8)) return fail(errc::trailing_data, "bytes are left over after the snapshot");
  return bits_at(in.input, in.bit) == 0 || fail(errc::stray_bits, "a padding bit after the snapshot is set");
}

bool slot_reader::expect_memory(std::uint64_t bytes) {
  return bytes <= memory_left() || fail(errc::too_large, "the snapshot's baselines are larger than the limit");
}

bool slot_reader::grow_slots(std::size_t map, std::uint64_t count) {
  receiver_map& to = *receiver->maps[map];
  if (count <= to.slots.size()) return true;
  const std::uint64_t bytes = saturating_multiply(count - to.slots.size(), slot_memory);
  if (!expect_memory(count < no_slot ? bytes : unbounded)) return false;
  to.behind.resize(words_for(narrow<std::size_t>(count)));
  to.slots.resize(narrow<std::size_t>(count));
  receiver->held_bytes += narrow<std::size_t>(bytes);
  return true;
}

state_id slot_reader::keep(std::size_t map, state_id state) {
  receiver_map& to = *receiver->maps[map];
  if (!expect_memory(to.states.memory_of(state))) {
    to.states.release(state);
    return 0;
  }
  receiver->held_bytes += to.states.memory_of(state);
  return state;
}

state_id slot_reader::read_coded(std::size_t map, const coding_task& task, range_decoder& from) {
  decoding_limits most{in.end(), memory_left(), record_depth(bounds_)};
  const record_ref record = decode_record(task, from, most, receiver->room, *failure_);
  if (record.numbers == nullptr) return 0;
  if (receiver->watcher != nullptr) receiver->watcher->note(task.record, &task, record, from.end() - in.bit);
  in.bit = from.end();
  return keep(map, receiver->maps[map]->states.add(receiver->room.store));
}

state_id slot_reader::add_encoded(std::size_t map, const encoded_value& value) {
  const state_id state = receiver->maps[map]->states.add(value, receiver->room.store);
  if (state != 0) return keep(map, state);
  fail(errc::invalid_value, "the snapshot has a state that is not one of its type");
  return 0;
}

void slot_reader::add_state(std::size_t map, std::uint32_t slot, state_id state, std::uint64_t sequence,
                            std::uint32_t moment, bool is_restart) const {
  receiver_map& to = *receiver->maps[map];
  to.head(state).set(sequence, moment, is_restart);
  to.arrivals.push_back({slot, state, is_restart});
}

void slot_reader::add_removal(std::size_t map, std::uint32_t slot) const {
  receiver->maps[map]->arrivals.push_back({slot, 0, false});
}

/// Makes room for another message. The updates that have one already follow it to its new place.
std::byte* slot_reader::add_message(std::size_t size) {
  std::vector<std::byte>& messages = receiver->messages;
  if (message_bytes_ + size >= messages.size()) {
    std::vector<std::byte> larger(2 * (message_bytes_ + size) + 1);
    std::copy_n(messages.data(), message_bytes_, larger.data());
    const std::less<> is_before;
    for (const auto& map : receiver->maps) {
      for (slot_update& update : map->updates) {
        const std::byte* const start = update.message.data();
        if (!is_before(start, messages.data()) && is_before(start, messages.data() + messages.size()))
          update.message = {larger.data() + (start - messages.data()), update.message.size()};
      }
    }
    messages.swap(larger);
  }
  message_bytes_ += size;
  return messages.data() + message_bytes_ - size;
}

bool slot_reader::add_update(std::size_t map, const arrival& next) {
  receiver_map& to = *receiver->maps[map];
  const receiver_slot& slot = to.slots[next.slot];
  replaced_bytes_ += slot.memory;
  slot_update& update = to.updates.emplace_back();
  update.slot = next.slot;
  if (next.state == 0) return true;
  update.has_new_key = !slot.is_shown || !to.states.same_key(slot.newest, next.state);
  const encoding_ref encoded = to.states.encoding(next.state, receiver->encoding);
  if (encoded.bytes.data() == nullptr) return fail(errc::over_limit, "a container has a count that it cannot have");
  update.message = encoded.bytes;
  if (!to.states.is_record(next.state)) return true;
  std::byte* const copy = add_message(encoded.bytes.size());
  std::ranges::copy(encoded.bytes, copy);
  update.message = {copy, encoded.bytes.size()};
  return true;
}

bool slot_reader::update_globals(const world_time& time) {
  const std::size_t map = receiver->world.globals();
  receiver_map& to = *receiver->maps[map];
  const receiver_slot& slot = to.slots[0];
  arrival* const arrived = to.arrivals.empty() ? nullptr : to.arrivals.data();
  const bool is_changed = arrived != nullptr && (slot.newest == 0 || !to.states.same(arrived->state, slot.newest));
  if (is_changed) arrived->is_kept = true;
  const state_id state = arrived != nullptr ? arrived->state : slot.newest;
  receiver->opened.has_globals = state != 0;
  receiver->packet.shown_time = state != 0 && to.states.is_record(state) ? time : world_time{};
  const world_time& shown = receiver->packet.shown_time;
  if (!is_changed && (!shown.is_known || shown == receiver->shown_time)) return true;
  if (!shown.is_known) return add_update(map, {0, state, false});

  // The state stays as the sender has it, also after an exception.
  const struct time_restorer {
    ~time_restorer() { world->set_time(numbers, own); }
    const world_layout* world;
    std::uint32_t* numbers;
    world_time own;
  } restorer{&receiver->world, to.states.numbers(state), receiver->world.time_in(to.states.numbers(state))};
  receiver->world.set_time(restorer.numbers, shown);
  return add_update(map, {0, state, false});
}

bool slot_reader::finish(const world_time& time) {
  for (std::size_t map = 0; map < receiver->world.globals(); ++map) {
    receiver_map& to = *receiver->maps[map];
    for (arrival& next : to.arrivals) {
      const receiver_slot& slot = to.slots[next.slot];
      const bool is_same = next.state != 0 && slot.newest != 0 && to.states.same(next.state, slot.newest);
      next.is_kept = next.state != 0 && (next.is_kept || !is_same);
      const bool is_news = next.state != 0 ? !is_same || !slot.is_shown : slot.is_shown;
      if (is_news && !add_update(map, next)) return false;
    }
  }
  if (!update_globals(time)) return false;

  for (std::size_t map = 0; map < receiver->maps.size(); ++map)
    receiver->opened.maps[map] = receiver->maps[map]->updates;

  const std::size_t kept = receiver->decoded_bytes - replaced_bytes_;
  receiver->opened.memory_left = bounds_.max_decoded_bytes - kept;
  if (kept <= bounds_.max_decoded_bytes) return true;
  failure_->start(errc::too_large, 0, "the decoded data is larger than the limit of {} bytes",
                  argument(bounds_.max_decoded_bytes));
  return false;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
