// Writes a packet: its header, its table of contents and its slots' codes.
#include <bitflect/core/hide_macros.inc>

#include <cstring>
#include <utility>

#include "../snapshot/contents.hpp"
#include "choose.hpp"

namespace bitflect::detail {
namespace {

/// In a smaller buffer, a part might not fit beside the longest header.
constexpr std::size_t least_useful_buffer = 48;

class snapshot_writer {
 public:
  snapshot_writer(sender_core& sender, write_room& room, std::span<std::byte> buffer)
      : sender_(&sender),
        room_(&room),
        buffer_(buffer),
        has_baseline_(sender.has_baseline()),
        packet_(&prepare_packet(sender)),
        origin_{sender.origin.connection, sender.origin.restarts, sender.next,
                sender.acked != 0 ? sender.next - sender.acked : 0} {}

  /// Returns the size, or 0 if the buffer is too small.
  std::size_t write(std::size_t& waiting) {
    const std::uint64_t head_bits = 8 * check_bytes + header_bits();
    const std::uint64_t all_bits = std::uint64_t{8} * lesser<std::size_t>(buffer_.size(), 1U << 28U);
    if (all_bits <= head_bits) return 0;
    const std::uint64_t room_bits = all_bits - head_bits;
    const history_core& history = *sender_->history;
    const std::uint32_t moment =
        history.time.is_known ? history.world.now(history.time) : narrow<std::uint32_t>(sender_->next);
    slot_coder coder(*sender_, *room_, moment, room_bits);
    slot_chooser chooser(*sender_, *room_, coder, room_bits);
    if (!fill(chooser, room_bits)) return 0;

    if (sender_->model->is_trained) coder.compare_models();
    const std::size_t size = narrow<std::size_t>(bytes_for(head_bits + room_->contents.bits + chooser.used_bits()));
    const std::uint32_t hash = assemble(size);
    waiting = note_sent(hash, chooser);
    return size;
  }

 private:
  static sent_packet& prepare_packet(sender_core& sender) {
    sender.retire_old_packets();
    sender.in_flight.reserve(sender.in_flight.size() + 1);
    return sender.in_flight[sender.in_flight.size()];
  }

  [[nodiscard]] bool is_reliable() const { return sender_->link == link_kind::reliable; }

  [[nodiscard]] std::uint64_t header_bits() const {
    if (has_baseline_) return is_reliable() ? 1 : 2 + baseline_bits;
    return 8 + 32 + gamma_bits(origin_.connection) + gamma_bits(origin_.restarts) + gamma_bits(origin_.sequence) +
           gamma_bits(origin_.ack_age);
  }

  void put_header(bit_sink& out) const {
    if (has_baseline_ && is_reliable()) return out.put(1, 1);
    if (has_baseline_)
      return out.put(1U << baseline_bits | (sender_->acked & low_bits(baseline_bits)), 2 + baseline_bits);
    out.put(opening_byte, 8);
    out.put(narrow<std::uint32_t>(sender_->link_hash), 32);
    for (const std::uint64_t number : {origin_.connection, origin_.restarts, origin_.sequence, origin_.ack_age})
      out.put_gamma(number);
  }

  /// The size of the table of contents is known only once it is coded, so a full packet may take a few tries.
  bool fill(slot_chooser& chooser, std::uint64_t room_bits) {
    chooser.choose(sender_->contents_bits);
    std::size_t most_listed = narrow<std::size_t>(lesser<std::uint64_t>(room_bits / 128, 64));
    bool may_choose_again = true;
    while (true) {
      find_behind();
      code_contents(most_listed);
      const std::uint64_t needed = room_->contents.bits + chooser.used_bits();
      if (needed > room_bits && chooser.give_up(needed - room_bits)) continue;
      const bool is_stuck = chooser.is_full() && room_->chosen_count == 0 && room_->parts.empty();
      if (needed <= room_bits && !is_stuck) return true;
      if (!std::exchange(may_choose_again, false)) return needed <= room_bits && buffer_.size() >= least_useful_buffer;
      most_listed = 0;
      sender_->was_full = true;
      chooser.choose(room_->contents.bits);
    }
  }

  void find_behind() {
    packet_news& news = room_->news;
    std::uint64_t any_behind = 0;
    std::uint64_t any_in_flight = 0;
    for (std::size_t map = 0; map < sender_->maps.size(); ++map) {
      const std::vector<slot_marks>& marks = sender_->maps[map].marks;
      if (news.maps[map].is_quiet) continue;
      const bool is_globals = map + 1 == sender_->maps.size();
      for (std::size_t word = 0; word < marks.size(); ++word) {
        slot_news& told = news.maps[map].words[word];
        const std::uint64_t behind =
            (is_globals ? marks[word].pending : marks[word].due) | marks[word].in_parts | marks[word].frozen;
        told.behind = behind & marks[word].held & ~told.carried;
        any_in_flight |= marks[word].pending & ~behind & ~told.carried;
      }
    }
    for (const transfer& running : sender_->transfers) {
      if (running.unsent() != 0 || !is_current(running.place) || running.place.map + 1 == sender_->maps.size())
        continue;
      std::uint64_t& behind = news.maps[running.place.map].words[running.place.slot / 64].behind;
      any_in_flight |= behind & bit_of(running.place.slot);
      behind &= ~bit_of(running.place.slot);
    }
    for (const map_news& map : news.maps)
      for (std::size_t word = 0; !map.is_quiet && word < map.words.size(); ++word) any_behind |= map.words[word].behind;
    news.has_behind = any_behind != 0;
    news.assumes_arrival = any_in_flight != 0;
  }

  void code_contents(std::size_t most_listed) {
    packet_summary& summary = packet_->summary;
    summary.sequence = sender_->next;
    summary.distance = has_baseline_ ? narrow<std::uint32_t>(sender_->next - sender_->acked) : 0;
    summary.time = sender_->history->time;
    range_encoder out(room_->contents);
    contents_coder contents(out, has_baseline_ ? sender_->baseline : room_->no_baseline, summary, room_->news,
                            room_->list);
    if (has_baseline_ && !is_reliable()) contents.code_distance();
    contents.code_time(sender_->history->world);
    contents.code_slot_counts(unbounded);
    contents.code_slots(*sender_->model, most_listed);
    out.finish();
  }

  [[nodiscard]] std::size_t hashes_to_keep() const {
    const std::uint64_t unanswered = sender_->next - sender_->acked;
    const std::uint64_t needed = lesser(2 * unanswered + ack_window + 32, longest_round_trip + ack_window);
    return greater(narrow<std::size_t>(needed), sender_->hashes.size());
  }

  /// Returns the packet's hash. Once it has the memory, nothing can throw until the packet is noted as sent.
  BITFLECT_DETAIL_FLATTEN std::uint32_t assemble(std::size_t size) {
    if (room_->packet.size() < size + 8) room_->packet.resize(size + size / 2 + 8);
    const std::size_t count = room_->chosen_count + room_->parts.size();
    state_id largest = 0;
    for (const auto& map : sender_->history->maps) largest = greater(largest, map->states.largest_id());
    sent_states::writer states = packet_->states.start(count, largest);
    sender_->hashes.reserve(hashes_to_keep());

    std::byte* const bytes = room_->packet.data();
    bit_sink out(bytes + check_bytes);
    put_header(out);
    out.put_words(room_->contents.words.data(), room_->contents.bits);
    for (std::uint32_t map = 0; count != 0 && map < sender_->maps.size(); ++map) put_slots(out, map, states);

    const std::uint64_t seed = sender_->link_hash + (has_baseline_ ? sender_->ack.check : 0);
    const std::uint32_t hash = hash_of_packet({bytes + check_bytes, size - check_bytes}, seed);
    store<check_bytes>(bytes, hash);
    std::memcpy(buffer_.data(), bytes, size);
    return hash;
  }

  void put_slots(bit_sink& sink, std::uint32_t map, sent_states::writer& sent) const {
    const std::span<const slot_news> words = room_->news.maps[map].words;
    const sender_slot* const slots = sender_->maps[map].slots.data();
    const slot_marks* const marks = sender_->maps[map].marks.data();
    const state_code* const codes = room_->maps[map].codes.data();
    bit_sink out = sink;
    sent_states::writer states = sent;
    for (std::size_t word = 0; word < words.size(); ++word) {
      const std::uint64_t unusual = words[word].unusual;
      const std::uint64_t changes = ~marks[word].successors;
      for_each_bit(word, words[word].carried, [&](std::uint32_t slot) {
        static_assert(sent_state::successor == 0 && sent_state::change == 1);
        auto how = narrow<std::uint32_t>(changes >> slot % 64 & 1U);
        if ((unusual >> slot % 64 & 1U) != 0) [[unlikely]] {
          how = sent_state::restart;
          if ((marks[word].in_parts & bit_of(slot)) != 0) {
            put_part(out, {map, slot});
            states.put(0, sent_state::part);
            return;
          }
        }
        const state_code code = codes[slot];
        if (code.is_short()) [[likely]]
          out.put(code.value(), code.bits());
        else
          out.put_words(code.stored() + state_code::head_words, code.bits());
        states.put(slots[slot].wanted, how);
      });
    }
    sink = out;
    sent = states;
  }

  /// Whether the state that a slot's transfer has is still the entity's.
  [[nodiscard]] bool is_current(slot_place place) const {
    const slot_marks& marks = sender_->maps[place.map].marks[place.slot / 64];
    return ((marks.due | marks.frozen) & bit_of(place.slot)) == 0;
  }

  void put_part(bit_sink& out, slot_place place) const {
    out.put(is_current(place) ? 1 : 0, 1);
    for (const planned_part& part : room_->parts)
      if (part.place.map == place.map && part.place.slot == place.slot)
        out = sender_->transfers[part.transfer].send(sender_->next, part, out);
  }

  /// Returns how many changes wait.
  std::size_t note_sent(std::uint32_t hash, const slot_chooser& chooser) {
    sender_core& sender = *sender_;
    const bool is_full = chooser.is_full();
    const bool is_crowded = !chooser.has_taken_all() || room_->news.has_behind;
    const std::size_t waiting = is_crowded ? count_waiting() : 0;
    for (std::size_t map = 0; !packet_->states.empty() && map < sender.maps.size(); ++map) {
      const bool repeats = sender.link == link_kind::repeating || map + 1 == sender.maps.size();
      std::vector<slot_marks>& marks = sender.maps[map].marks;
      std::vector<std::uint16_t>& waits = sender.maps[map].waits;
      for (std::size_t word = 0; word < marks.size(); ++word) {
        const std::uint64_t carried = room_->news.maps[map].words[word].carried;
        marks[word].due &= ~carried | marks[word].in_parts;
        marks[word].held |= carried;
        marks[word].successors &= ~carried;
        marks[word].repeats |= repeats ? carried : 0;
        for_each_bit(word, waits.empty() ? 0 : carried, [&](std::uint32_t slot) {
          if (slot < waits.size()) waits[slot] = 0;
        });
      }
    }
    packet_->tick = sender.clock;
    sender.in_flight.push();
    sender.hashes.add(hash, hashes_to_keep());
    sender.was_full = is_full;
    sender.is_busy = !packet_->states.empty();
    sender.contents_bits = narrow<std::uint32_t>(room_->contents.bits);
    sender.last_write_tick = sender.clock;
    sender.last_time = sender.history->time;
    if (is_full || waiting != 0) sender.last_crowded_tick = sender.clock;
    ++sender.next;
    if (is_reliable()) sender.assume_arrival(sender.next - 1);
    sender.declare_needs();
    return waiting;
  }

  /// After a tick's first packet, only what a further one could take is counted, so that a loop of writes ends.
  [[nodiscard]] std::size_t count_waiting() const {
    const bool is_first = sender_->last_write_tick != sender_->clock || is_reliable();
    std::size_t count = 0;
    for (std::size_t map = 0; map < sender_->maps.size(); ++map) {
      const std::vector<slot_marks>& marks = sender_->maps[map].marks;
      for (std::size_t word = 0; word < marks.size(); ++word) {
        const std::uint64_t wanting = marks[word].due | (is_first ? marks[word].repeats : 0);
        count += count_of(wanting & ~marks[word].in_parts & ~room_->news.maps[map].words[word].carried);
      }
    }
    if (!is_first) count -= room_->awaiting_acks;
    for (const transfer& running : sender_->transfers) {
      const slot_marks& marks = sender_->maps[running.place.map].marks[running.place.slot / 64];
      const bool has_changed = (marks.due & bit_of(running.place.slot)) != 0;
      count += running.unsent() != 0 || (is_first && (has_changed || running.has_unrepeated(sender_->next))) ? 1U : 0U;
    }
    return count;
  }

  sender_core* sender_;
  write_room* room_;
  std::span<std::byte> buffer_;
  bool has_baseline_;
  sent_packet* packet_;
  packet_origin origin_;
};

}  // namespace

std::size_t snapshot_call::write(std::span<std::byte> buffer, report& failure) {
  std::size_t size = snapshot_writer(*sender_, *room_, buffer).write(waiting);
  if (size == 0 && buffer.size() >= least_useful_buffer && sender_->has_baseline()) [[unlikely]] {
    // After far larger packets, merely naming the slots that this one lacks can take more than its room.
    sender_->baseline.sequence = 0;
    size = snapshot_writer(*sender_, *room_, buffer).write(waiting);
  }
  room_->is_clean = true;
  if (size == 0)
    failure.start(errc::buffer_too_small, std::uint64_t{8} * buffer.size(),
                  "the buffer of {} bytes has no room for the packet's header and a part of a change",
                  argument(buffer.size()));
  return size;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
