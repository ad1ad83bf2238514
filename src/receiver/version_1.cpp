// Reads the packets of the release 0.2, which users may have kept as demos or captures. No sender writes them.
//
// All maps share one row of slots, and the world's other members, with their time, have a place of their own.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <utility>

#include "slot_reader.hpp"

namespace bitflect::detail {

struct version_1_stream {
  struct packet {
    std::uint64_t sequence = 0;
    std::uint64_t hash = 0;
    std::uint32_t check = 0;  ///< Of the acknowledgement that had it as the newest.
    std::uint32_t time = 0;
  };

  packet& operator[](std::uint64_t sequence) { return accepted[narrow<std::size_t>(sequence % accepted.size())]; }

  std::array<packet, 2 * ack_window> accepted{};
  std::uint64_t newest = 0;
  packet open;
};

namespace {

class version_1_reader {
 public:
  explicit version_1_reader(slot_reader& reader)
      : reader_(&reader), receiver_(reader.receiver), in_(&reader.in), stream_(receiver_->version_1.get()) {}

  bool read() {
    if (!reader_->expect_input(8 * head_bytes + 1)) return false;
    if (load<2>(in_->input.data()) != (receiver_->model->hash & 0xffffU))
      return reader_->fail(errc::other_schema, "the snapshot is of another schema or another model");
    in_->bit = 8 * head_bytes;
    return read_sequence() && read_globals() && read_slots() && reader_->expect_end() && reader_->finish({});
  }

 private:
  static constexpr std::size_t head_bytes = 4;

  /// So many ones, and a zero unless there are three.
  enum class form : std::uint8_t { against_baseline, from_nothing, whole, removed };

  form take_form() {
    unsigned ones = 0;
    while (ones < 3 && in_->take(1) != 0) ++ones;
    return static_cast<form>(ones);
  }

  bool read_sequence() {
    const std::uint64_t newest = stream_->newest;
    std::uint64_t sequence = 0;
    if (in_->take(1) != 0) {
      const std::uint64_t age = (newest - in_->take(9)) & low_bits(9);
      base_ = (*stream_)[newest - age];
      if (age >= newest || base_.sequence != newest - age || base_.sequence < receiver_->oldest_baseline)
        return reader_->fail(errc::out_of_date, "the snapshot's baseline is not held");
      sequence = base_.sequence + 1 + in_->take(6);
    } else {
      const std::uint64_t ahead = (in_->take(31) - newest) & low_bits(31);
      sequence = newest == 0 || ahead >> 30U == 0 ? newest + ahead : 0;
    }
    if (sequence <= newest) return reader_->fail(errc::out_of_date, "the snapshot is no newer than the last one");
    stream_->open = {sequence, hash_of_bytes(in_->input.subspan(head_bytes), receiver_->model->hash + base_.check)};
    if (load<2>(in_->input.data() + 2) != (stream_->open.hash & 0xffffU))
      return reader_->fail(errc::invalid_value, "the snapshot is damaged or cut short, or is of another baseline");
    receiver_->packet.origin.sequence = sequence;
    receiver_->oldest_baseline = greater(receiver_->oldest_baseline, base_.sequence);
    return true;
  }

  /// What a slot of one map held after the baseline packet, or 0.
  state_id baseline_of(std::size_t map, std::uint64_t slot) {
    receiver_map& from = *receiver_->maps[map];
    if (slot >= from.slots.size()) return 0;
    const state_id state = receiver_->prune(from, from.slots[narrow<std::size_t>(slot)]).base;
    return base_.sequence != 0 ? state : 0;
  }

  /// This version codes even a large state as a record.
  record_ref record_of(std::size_t map, state_id state) {
    const record_layout& layout = *receiver_->world.records;
    const state_pool& states = receiver_->maps[map]->states;
    if (state == 0) return zeros_of(layout);
    if (states.is_record(state)) return states.record(state);
    record_store& store = receiver_->room.baseline_store;
    const std::uint32_t offset = split_value(layout, *receiver_->world.maps[map].type, copy_of(map, state), store);
    return offset != 0 ? store.at(offset) : zeros_of(layout);
  }

  const encoded_value& copy_of(std::size_t map, state_id state) {
    const encoding_ref stored = receiver_->maps[map]->states.encoding(state, receiver_->encoding);
    receiver_->block_encoding.assign(stored.bytes, stored.bits);
    receiver_->block_encoding.codec_bits.assign(stored.codec_bits.begin(), stored.codec_bits.end());
    return receiver_->block_encoding;
  }

  state_id read_whole(std::size_t map) {
    const std::uint64_t start = in_->bit;
    encoded_value& value = receiver_->block_encoding;
    value.bits = in_->take_gamma();
    if (!reader_->expect_input(value.bits >> 32U == 0 ? value.bits : unbounded)) return 0;
    const auto whole_bytes = narrow<std::size_t>(value.bits / 8);
    value.bytes.resize(whole_bytes + 1 + encoded_value::slack);
    in_->take_bytes(std::span(value.bytes).first(whole_bytes));
    value.bytes[whole_bytes] = static_cast<std::byte>(in_->take(narrow<unsigned>(value.bits % 8)));
    value.codec_bits.clear();
    for (std::uint64_t left = in_->take_gamma(); left != 0 && in_->has(); --left)
      value.codec_bits.push_back(narrow<std::uint32_t>(in_->take_gamma()));
    if (receiver_->watcher != nullptr)
      receiver_->watcher->note(receiver_->world.maps[map].record, nullptr, {}, in_->bit - start);
    return reader_->expect_input() ? reader_->add_encoded(map, value) : 0;
  }

  state_id read_state(form how, std::size_t map, state_id base) {
    if (how == form::whole) return read_whole(map);
    if (how == form::against_baseline && base == 0) {
      reader_->fail(errc::invalid_value, "the snapshot changes an entity that its baseline does not have");
      return 0;
    }
    const record_ref before = record_of(map, how == form::against_baseline ? base : 0);
    const coding_task task{receiver_->model.get(),           receiver_->world.maps[map].record, before, nullptr, facts_,
                           map == receiver_->world.globals()};
    range_decoder decoder(in_->input, in_->bit);
    return reader_->read_coded(map, task, decoder);
  }

  bool read_globals() {
    const std::size_t map = receiver_->world.globals();
    const state_id base = baseline_of(map, 0);
    const bool is_changed = in_->take(1) != 0;
    const form how = is_changed ? take_form() : form::against_baseline;
    if (how == form::removed || (!is_changed && base == 0))
      return reader_->fail(errc::invalid_value, "the snapshot has no world");
    const state_id state = is_changed ? read_state(how, map, base) : reader_->add_encoded(map, copy_of(map, base));
    if (state == 0) return false;
    reader_->add_state(map, 0, state, stream_->open.sequence, 0, true);

    const record_layout& layout = *receiver_->world.records;
    if (layout.time_number != none)
      stream_->open.time = time_from(layout, record_of(map, state).numbers[layout.time_number]);
    facts_[question::now] = stream_->open.time;
    facts_[question::elapsed] = base_.sequence != 0 ? stream_->open.time - base_.time : 0;
    return true;
  }

  /// The gaps between slots travel in Rice's code.
  bool read_slots() {
    std::uint64_t count = in_->take_gamma();
    const unsigned rice = count != 0 ? in_->take(5) : 0;
    for (std::uint64_t slot = 0; count != 0; --count, ++slot) {
      const std::uint64_t high = saturating_multiply(in_->take_zeros(), std::uint64_t{1} << rice);
      slot = saturating_add(slot, saturating_add(high, in_->take(rice)));
      if (!reader_->expect_input() || !reader_->expect_memory(slot < no_slot ? 0 : unbounded) ||
          !read_slot(narrow<std::uint32_t>(slot)))
        return false;
    }
    return true;
  }

  bool read_slot(std::uint32_t slot) {
    const std::size_t map_count = receiver_->world.globals();
    // The slot's baseline is in the map where it was last filled.
    std::size_t map = 0;
    state_id base = 0;
    for (std::size_t other = 0; other < map_count; ++other) {
      const state_id state = baseline_of(other, slot);
      if (state == 0 ||
          (base != 0 && receiver_->maps[other]->head(state).sequence() < receiver_->maps[map]->head(base).sequence()))
        continue;
      map = other;
      base = state;
    }
    const form how = take_form();
    if (how == form::from_nothing || how == form::whole)
      map = in_->take(bits_for(greater<std::size_t>(map_count, 1) - 1));
    if (how == form::removed) map = none;
    for (std::size_t other = 0; other < map_count; ++other)
      if (other != map && slot < receiver_->maps[other]->slots.size()) reader_->add_removal(other, slot);
    if (how == form::removed) return true;
    if (map >= map_count)
      return reader_->fail(errc::invalid_value, "the snapshot has an entity of a map that the world lacks");
    const state_id state = reader_->grow_slots(map, std::uint64_t{slot} + 1) ? read_state(how, map, base) : 0;
    if (state != 0) reader_->add_state(map, slot, state, stream_->open.sequence, 0, true);
    return state != 0;
  }

  slot_reader* reader_;
  receiver_core* receiver_;
  bit_cursor* in_;
  version_1_stream* stream_;
  version_1_stream::packet base_;  // Its sequence is 0 if the packet has none.
  known_facts facts_{};
};

}  // namespace

bool read_version_1(slot_reader& reader) {
  std::shared_ptr<version_1_stream>& stream = reader.receiver->version_1;
  if (stream == nullptr) stream = std::make_shared<version_1_stream>();
  const bool ok = version_1_reader(reader).read();
  if (!ok && stream->newest == 0) stream = nullptr;
  return ok;
}

void accept_version_1(receiver_core& receiver) noexcept {
  version_1_stream& stream = *receiver.version_1;
  const std::uint64_t sequence = stream.newest = stream.open.sequence;
  stream[sequence] = stream.open;
  std::uint64_t missed = 0;
  std::uint64_t sum = stream.open.hash;
  for (std::uint64_t age = 1; age <= ack_window && age < sequence; ++age) {
    const bool is_missed = stream[sequence - age].sequence != sequence - age;
    missed |= std::uint64_t{is_missed} << (age - 1);
    sum += is_missed ? 0 : stream[sequence - age].hash;
  }
  std::array<std::byte, 8> bytes{};
  store<8>(bytes.data(), missed);
  stream[sequence].check = narrow<std::uint32_t>(hash_of_bytes(bytes, sum));
  receiver.ack = {narrow<std::uint16_t>(sequence), missed, stream[sequence].check};
  receiver.oldest_baseline = greater(receiver.oldest_baseline, sequence - lesser(sequence, ack_window));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
