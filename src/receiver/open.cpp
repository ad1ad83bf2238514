// Reads a packet's table of contents, and then each of its slots.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <utility>

#include "../snapshot/contents.hpp"
#include "header.hpp"
#include "slot_reader.hpp"

namespace bitflect::detail {
namespace {

constexpr std::size_t slots_at_once = 64;

/// A slot's states form a list. Following the lists of many slots side by side lets the waits for memory overlap.
void prefetch_states(const receiver_map& map, std::span<const std::uint32_t> slots) noexcept {
  for (const std::uint32_t slot : slots) prefetch(&map.slots[slot], 0);
  std::array<const std::uint32_t*, slots_at_once> heads;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  for (const std::uint32_t slot : slots) {
    if (map.slots[slot].oldest == 0) continue;
    heads[count++] = map.states.prefetch_state(map.slots[slot].oldest);
    map.states.prefetch_state(map.slots[slot].newest);
  }
  // The oldest is usually freed, the next two are the baselines, and the fourth shows that they are.
  for (int step = 0; step < 3; ++step) {
    const std::span<const std::uint32_t* const> before(heads.data(), std::exchange(count, 0));
    for (const std::uint32_t* const head : before)
      if (const state_id next = state_head::next_of(head); next != 0) heads[count++] = map.states.prefetch_state(next);
  }
}

class snapshot_reader {
 public:
  snapshot_reader(slot_reader& reader, const packet_header& header) noexcept
      : reader_(&reader),
        receiver_(reader.receiver),
        in_(&reader.in),
        base_(header.base),
        summary_(header.summary),
        names_baseline_(header.names_baseline) {}

  bool read() {
    if (!read_contents()) return false;
    for (std::size_t map = 0; map < receiver_->maps.size(); ++map)
      if (!read_map(map)) return false;
    return reader_->expect_end() && reader_->finish(globals_time());
  }

 private:
  bool fail(errc code, literal cause) { return reader_->fail(code, cause); }

  bool read_contents() {
    range_decoder decoder(in_->input, in_->bit);
    contents_coder contents(decoder, base_ != nullptr ? *base_ : receiver_->no_baseline, *summary_, receiver_->news,
                            receiver_->list);
    if (names_baseline_) contents.code_distance();
    if (base_ != nullptr) {
      summary_->sequence = base_->sequence + summary_->distance;
      if (summary_->distance > baseline_window)
        return fail(errc::invalid_value, "the snapshot is too far from its baseline");
      if (summary_->sequence <= receiver_->newest)
        return fail(errc::out_of_date, "the snapshot is no newer than the last one");
      receiver_->oldest_baseline = base_->sequence;
      receiver_->packet.origin.ack_age = summary_->distance;
    }
    contents.code_time(receiver_->world);
    receiver_->packet.time = with_message(summary_->time);

    std::uint64_t most_slots = reader_->memory_left() / slot_reader::slot_memory;
    for (const auto& map : receiver_->maps) most_slots += map->slots.size();
    if (!contents.code_slot_counts(lesser<std::uint64_t>(most_slots, no_slot - 1)))
      return reader_->expect_memory(unbounded);
    const bool is_sound = contents.code_slots(*receiver_->model);
    in_->bit = decoder.end();
    if (!reader_->expect_input()) return false;
    if (!is_sound) return fail(errc::invalid_value, "the snapshot names a slot that it does not have");
    receiver_->hashes.reserve(ack_window + 1);
    return true;
  }

  slot_time with_message(const world_time& time) const {
    slot_time made{time, {}};
    if (!time.is_known) return made;
    const record_layout& layout = *receiver_->world.records;
    encoded_value& encoded = receiver_->encoding;
    join_value(layout, layout.clock, {time.numbers.data(), nullptr}, encoded);
    const std::span<const std::byte> bytes =
        encoded.message().first(lesser(encoded.message().size(), made.message.bytes.size()));
    std::ranges::copy(bytes, made.message.bytes.begin());
    made.message.size = narrow<std::uint8_t>(bytes.size());
    made.message.is_known = true;
    return made;
  }

  bool read_map(std::size_t map) {
    const map_news& news = receiver_->news.maps[map];
    if (!reader_->grow_slots(map, news.slots)) return false;
    if (news.is_quiet) return true;
    receiver_map& to = *receiver_->maps[map];
    // No state may be lost between its pool and this list.
    std::vector<std::uint32_t>& carried = receiver_->list;
    carried.clear();
    for (std::size_t word = 0; word < news.words.size(); ++word)
      for_each_bit(word, news.words[word].carried, [&](std::uint32_t slot) { carried.push_back(slot); });
    to.arrivals.reserve(receiver_->packet.starts_stream ? to.slots.size() : carried.size());
    if (receiver_->packet.starts_stream && map != receiver_->world.globals()) return read_first_map(map);
    for (std::span<const std::uint32_t> rest = carried; !rest.empty();) {
      const std::span<const std::uint32_t> some = rest.first(lesser(rest.size(), slots_at_once));
      rest = rest.subspan(some.size());
      prefetch_states(to, some);
      for (const std::uint32_t slot : some)
        if (!read_slot(map, slot)) return false;
    }
    return true;
  }

  /// A sender that has restarted sends each of its slots again, so their entities stay until then.
  BITFLECT_DETAIL_COLD bool read_first_map(std::size_t map) {
    const map_news& news = receiver_->news.maps[map];
    const packet_origin& origin = receiver_->packet.origin;
    const bool is_restart = origin.connection == receiver_->origin.connection && origin.restarts != 0;
    for (std::uint32_t slot = 0; slot < receiver_->maps[map]->slots.size(); ++slot) {
      const std::size_t arrivals = receiver_->maps[map]->arrivals.size();
      if (slot < news.slots && news.form_of(slot) != slot_form::absent && !read_slot(map, slot)) return false;
      const bool stays = arrivals != receiver_->maps[map]->arrivals.size() || (is_restart && slot < news.slots);
      if (!stays && receiver_->maps[map]->slots[slot].is_shown) reader_->add_removal(map, slot);
    }
    return true;
  }

  bool read_slot(std::size_t map, std::uint32_t slot) {
    const slot_form form = receiver_->news.maps[map].form_of(slot);
    receiver_map& to = *receiver_->maps[map];
    baseline_states states = receiver_->prune(to, to.slots[slot]);
    if (base_ == nullptr) states = {};
    if (form == slot_form::removal) {
      if (map == receiver_->world.globals()) return fail(errc::invalid_value, "the snapshot removes the world");
      reader_->add_removal(map, slot);
      return true;
    }
    if (form == slot_form::part) return read_part(map, slot);
    const state_id state =
        form == slot_form::block ? read_whole_block(map, slot, states.base) : read_record(map, form, states);
    if (state == 0) return false;
    reader_->add_state(map, slot, state, summary_->sequence, summary_->moment, form != slot_form::change);
    return true;
  }

  state_id lacks_baseline() {
    fail(errc::invalid_value, "the snapshot changes an entity that its baseline does not have");
    return 0;
  }

  state_id read_record(std::size_t map, slot_form form, baseline_states states) {
    const receiver_map& from = *receiver_->maps[map];
    range_decoder decoder(in_->input, in_->bit);
    entity_times times{summary_->time.is_known ? summary_->moment : 0, 0, 0};
    record_ref base = zeros_of(*receiver_->world.records);
    const std::uint32_t* older = nullptr;
    if (form != slot_form::fresh) {
      if (states.base == 0 || !from.states.is_record(states.base)) return lacks_baseline();
      base = from.states.record(states.base);
      times.elapsed = summary_->moment - from.head(states.base).moment();
      if (states.older != 0)
        times.gap = short_gap(from.head(states.base).moment() - from.head(states.older).moment()).value();
    }
    if (form == slot_form::change && has_trend(times.elapsed, times.gap) && decoder.code(false, trend_chance)) {
      if (!from.states.is_record(states.older)) return lacks_baseline();
      older = from.states.numbers(states.older);
    }
    const coding_task task = entity_task(snapshot_tables(*receiver_->model, receiver_->news.maps[map].is_untrained),
                                         receiver_->world.maps[map], form, base, older, times);
    return reader_->read_coded(map, task, decoder);
  }

  void note_bytes(std::size_t map, std::uint64_t start) const {
    if (receiver_->watcher != nullptr)
      receiver_->watcher->note(receiver_->world.maps[map].record, nullptr, {}, in_->bit - start);
  }

  state_id read_whole_block(std::size_t map, std::uint32_t slot, state_id base) {
    const std::uint64_t start = in_->bit;
    const std::uint64_t size = in_->take_gamma();
    if (!reader_->expect_input(saturating_multiply(size, 8))) return 0;
    receiver_->block.resize(narrow<std::size_t>(size));
    in_->take_bytes(receiver_->block);
    note_bytes(map, start);
    return open_block(map, slot, base);
  }

  /// The block is the receiver's scratch one.
  BITFLECT_DETAIL_COLD state_id open_block(std::size_t map, std::uint32_t slot, state_id base) {
    receiver_map& to = *receiver_->maps[map];
    encoding_ref before;
    if (needs_baseline(receiver_->block)) {
      if (base == 0) return lacks_baseline();
      before = to.states.encoding(base, receiver_->base_encoding);
    }
    std::optional<world_time> time;
    if (!read_block(receiver_->block, before.bytes, receiver_->block_encoding, time) ||
        (time && time->is_known && receiver_->world.records->clock.numbers.empty())) {
      fail(errc::invalid_value, "the snapshot has a damaged block");
      return 0;
    }
    if (time) to.dated.emplace_back(slot, with_message(*time));
    return reader_->add_encoded(map, receiver_->block_encoding);
  }

  /// A part is stored at once. If its packet is then refused, it only comes again.
  BITFLECT_DETAIL_COLD bool read_part(std::size_t map, std::uint32_t slot) {
    const std::uint64_t first_bit = in_->bit;
    const bool is_current = in_->take(1) != 0;
    const std::uint64_t age = in_->take_gamma();
    const std::uint64_t size = in_->take_gamma();
    if (age >= summary_->sequence || size > largest_block_bytes)
      return fail(errc::invalid_value, "the snapshot has a damaged part");
    const auto cells = narrow<std::size_t>((size + cell_bytes - 1) / cell_bytes);
    const std::size_t first = in_->take(bits_for(cells));
    const std::size_t count = in_->take(bits_for(cells));
    if (count == 0 || first + count > cells) return fail(errc::invalid_value, "the snapshot has a damaged part");
    const std::uint64_t bits = 8 * lesser<std::uint64_t>(count * cell_bytes, size - first * cell_bytes);
    if (!reader_->expect_input(bits) || !reader_->expect_memory(assembly::memory_for(count))) return false;

    const std::uint64_t start = summary_->sequence - age;
    assembly& parts =
        receiver_->assemblies[{receiver_->stream_count + (receiver_->packet.starts_stream ? 1 : 0), map, slot}];
    const bool is_needed = parts.delivered != start;
    if (is_needed)
      add_part(parts, {start, narrow<std::size_t>(size), first, count});
    else
      in_->bit += bits;
    note_bytes(map, first_bit);
    if (is_needed && !parts.is_complete()) return true;
    receiver_map& to = *receiver_->maps[map];
    const std::size_t dated = to.dated.size();
    if (is_needed && !deliver(map, slot, parts)) return false;
    if (is_current) {
      to.dated.resize(dated);
      to.whole_and_current.push_back(slot);
    }
    return true;
  }

  struct part_head {
    std::uint64_t start;
    std::size_t size;
    std::size_t first;
    std::size_t count;
  };

  BITFLECT_DETAIL_COLD void add_part(assembly& parts, const part_head& head) const {
    receiver_->held_bytes -= std::exchange(parts.counted, 0);
    if (parts.start != head.start || parts.size != head.size) parts.clear();
    parts.start = head.start;
    parts.size = head.size;
    parts.add(head.first, head.count, *in_);
    parts.counted = parts.memory();
    receiver_->held_bytes += parts.counted;
  }

  BITFLECT_DETAIL_COLD bool deliver(std::size_t map, std::uint32_t slot, const assembly& parts) {
    receiver_map& to = *receiver_->maps[map];
    parts.copy_to(receiver_->block);
    const std::size_t dated = to.dated.size();
    const state_id state = open_block(map, slot, to.slots[slot].newest);
    if (state == 0) return false;
    const world_time time = dated != to.dated.size() ? to.dated.back().second.numbers : world_time{};
    const std::uint32_t moment = time.is_known ? receiver_->world.now(time) : narrow<std::uint32_t>(parts.start);
    reader_->add_state(map, slot, state, summary_->sequence, moment, true);
    return true;
  }

  /// The last time at which the server had the other members that the client will hold.
  [[nodiscard]] world_time globals_time() const {
    const receiver_map& globals = *receiver_->maps.back();
    const map_news& news = receiver_->news.maps.back();
    world_time time = summary_->time;
    if (!globals.dated.empty())
      time = globals.dated[0].second.numbers;
    else if (news.words[0].behind != 0 || (news.form_of(0) == slot_form::part && globals.whole_and_current.empty()))
      time = globals.is_behind(0) ? globals.slots[0].time.numbers : receiver_->time.numbers;
    return time.is_known ? time : summary_->time;
  }

  slot_reader* reader_;
  receiver_core* receiver_;
  bit_cursor* in_;
  const packet_summary* base_;
  packet_summary* summary_;
  bool names_baseline_;
};

bool read_version_2(slot_reader& reader) {
  packet_header header;
  return read_header(reader, header) && snapshot_reader(reader, header).read();
}

}  // namespace

opened_snapshot* open_snapshot(receiver_core& receiver, std::span<const std::byte> packet, const limits& bounds,
                               report& failure) {
  receiver.close_packet();
  if (!std::exchange(receiver.is_room_clean, false)) receiver.room.prepare(*receiver.world.records);
  slot_reader reader(receiver, packet, bounds, failure);
  receiver.packet.is_version_1 = is_version_1(receiver, packet);
  const bool ok = receiver.packet.is_version_1 ? read_version_1(reader) : read_version_2(reader);
  receiver.is_room_clean = true;
  return ok ? &receiver.opened : nullptr;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
