// Reads a snapshot's packet into updates, and changes nothing yet.
#include <bitflect/core/hide_macros.inc>

#include <bit>
#include <utility>

#include "receiver.hpp"

namespace bitflect::detail {
namespace {

class snapshot_reader {
 public:
  snapshot_reader(receiver_core& receiver, std::span<const std::byte> packet, const limits& bounds, report& failure)
      : receiver_(&receiver),
        packet_(packet),
        bounds_(bounds),
        failure_(&failure),
        end_(std::uint64_t{8} * packet.size()) {
    // Encodings and slots may take a few times the memory of the world, whose own limit applies later.
    const std::uint64_t most = saturating_add(saturating_multiply(bounds.max_decoded_bytes, 4), std::size_t{16} << 20U);
    const std::uint64_t held = receiver.version_bytes + receiver.slots.size() * sizeof(receiver_slot);
    memory_left_ = narrow<std::size_t>(lesser<std::uint64_t>(most - lesser(most, held), none));
  }

  bool read() {
    if (packet_.size() <= packet_head_bytes)
      return fail(errc::truncated, "the input ends inside the snapshot's header");
    if (load<2>(packet_.data()) != (receiver_->model->hash & 0xffffU))
      return bit_ = 0, fail(errc::other_schema, "the snapshot is of another schema or another model");
    if (!read_sequence() || !read_globals() || !read_slots() || !expect_input()) return false;
    if (end_ - bit_ >= 8) return fail(errc::trailing_data, "bytes are left over after the snapshot");
    return bits_at(packet_, bit_) == 0 || fail(errc::stray_bits, "a padding bit after the snapshot is set");
  }

 private:
  bool fail(errc code, literal cause) {
    failure_->start(code, lesser(bit_, end_), cause.text);
    return false;
  }

  bool expect_input() { return bit_ <= end_ || fail(errc::truncated, "the input ends inside the snapshot"); }

  bool charge(std::uint64_t bytes) {
    if (bytes > memory_left_) return fail(errc::too_large, "the decoded data is larger than the limit");
    memory_left_ -= narrow<std::size_t>(bytes);
    return true;
  }

  /// Up to 32 bits. Beyond the end they are zeros.
  std::uint32_t take(unsigned bits) {
    bit_ += bits;
    return narrow<std::uint32_t>(std::uint64_t{bits_at(packet_, bit_ - bits)} >> (32 - bits));
  }

  /// The zeros before the next one, which is taken too.
  std::uint64_t take_zeros() {
    const std::uint64_t start = bit_;
    while (bit_ < end_ && bits_at(packet_, bit_) == 0) bit_ += 32;
    bit_ += static_cast<unsigned>(std::countl_zero(bits_at(packet_, bit_))) + 1;
    return bit_ - start - 1;
  }

  /// A number that no packet could need is `unbounded`.
  std::uint64_t take_gamma() {
    const std::uint64_t zeros = take_zeros();
    if (zeros > 40) return unbounded;
    const auto high = narrow<unsigned>(zeros - lesser<std::uint64_t>(zeros, 32));
    const std::uint64_t top = 1U << high | take(high);
    return (top << (zeros - high) | take(narrow<unsigned>(zeros - high))) - 1;
  }

  bool read_sequence() {
    const std::uint64_t newest = receiver_->newest;
    std::uint64_t sequence = 0;
    if (take(1) != 0) {
      const std::uint64_t age = (newest - take(base_bits)) & low_bits(base_bits);
      base_ = receiver_->packets[newest - age];
      if (age >= newest || base_.sequence != newest - age)
        return fail(errc::out_of_date, "the snapshot's baseline is not held");
      sequence = base_.sequence + 1 + take(distance_bits);
    } else {
      const std::uint64_t ahead = (take(sequence_bits) - newest) & low_bits(sequence_bits);
      sequence = newest == 0 || ahead >> (sequence_bits - 1) == 0 ? newest + ahead : 0;
    }
    if (!expect_input()) return false;
    if (sequence <= newest) return fail(errc::out_of_date, "the snapshot is no newer than the last one");
    receiver_->packet = {sequence, hash_of_packet(*receiver_->model, packet_.subspan(packet_head_bytes), base_.check)};
    receiver_->oldest_baseline = greater(base_.sequence, sequence - lesser(sequence, window));
    return load<2>(packet_.data() + 2) == (receiver_->packet.hash & 0xffffU) ||
           (bit_ = 16, fail(errc::invalid_value, "the snapshot is damaged or cut short, or is of another baseline"));
  }

  state_form take_form() {
    unsigned ones = 0;
    while (ones < 3 && take(1) != 0) ++ones;
    return static_cast<state_form>(ones);
  }

  bool read_whole(encoded_value& to) {
    const std::uint64_t bits = take_gamma();
    if (!expect_input() || bits > end_ - bit_) return fail(errc::truncated, "the input ends inside the snapshot");
    to.bits = bits;
    to.bytes.resize(greater(to.bytes.size(), narrow<std::size_t>(bytes_for(bits)) + encoded_value::slack));
    for (std::uint64_t done = 0; done < bits; done += 8)
      to.bytes[narrow<std::size_t>(done / 8)] =
          static_cast<std::byte>(take(narrow<unsigned>(lesser<std::uint64_t>(bits - done, 8))));
    to.codec_bits.clear();
    for (std::uint64_t left = take_gamma(); left != 0 && bit_ <= end_; --left)
      to.codec_bits.push_back(narrow<std::uint32_t>(take_gamma()));
    return expect_input();
  }

  bool read_value(state_form how, const slot_version* base, slot_version& to) {
    if (how == state_form::against_baseline && base == nullptr)
      return fail(errc::invalid_value, "the snapshot changes an entity that its baseline does not have");
    const std::uint64_t start = bit_;
    const coding_task task{receiver_->model.get(), receiver_->records[to.map],
                           how == state_form::against_baseline ? &base->value : nullptr, bounds_, clock_};
    if (!(how == state_form::whole ? read_whole(to.value) : read_coded(task, to.value))) return false;
    if (receiver_->watcher != nullptr) receiver_->watcher->note(task, how != state_form::whole, to.value, bit_ - start);
    return charge(memory_of(to));
  }

  bool read_coded(const coding_task& task, encoded_value& to) {
    range_decoder in(packet_, bit_);
    std::size_t for_records = memory_left_;
    if (!decode_value_by(task, in, end_, for_records, receiver_->room, to, *failure_)) return false;
    bit_ = in.end();
    return true;
  }

  bool read_globals() {
    const slot_version* const base = receiver_->globals.as_of(base_.sequence);
    const auto version = receiver_->add_version(receiver_->records.size() - 1);
    std::uint32_t time = base_.time;
    if (take(1) != 0) {
      const state_form how = take_form();
      if (how == state_form::removed) return fail(errc::invalid_value, "the snapshot removes the world");
      if (!read_value(how, base, *version)) return false;
      time = time_in(*receiver_->model->layout, version->value, receiver_->room);
    } else if (base != nullptr) {
      version->value.assign(base->value);
    } else {
      return fail(errc::invalid_value, "the snapshot has no world and no baseline");
    }
    receiver_->packet.time = time;
    clock_ = {time, base_.sequence != 0 ? time - base_.time : 0};

    const slot_version* const newest = receiver_->globals.newest();
    if (newest != nullptr && newest->value == version->value)
      return receiver_->release(receiver_->pending_versions, version), true;
    receiver_->opened.globals = &version->value;
    receiver_->opened.memory_left += receiver_->globals.memory;
    return true;
  }

  bool read_slots() {
    std::uint64_t count = take_gamma();
    const unsigned rice = count != 0 ? take(rice_bits) : 0;
    std::uint64_t slots = receiver_->slots.size();
    for (std::uint64_t handle = 0; count != 0; --count, ++handle) {
      const std::uint64_t high = take_zeros();
      handle = saturating_add(handle, saturating_add(saturating_multiply(high, std::uint64_t{1} << rice), take(rice)));
      if (!expect_input() || (handle >= slots && !charge(saturating_multiply(handle - slots, sizeof(receiver_slot)))))
        return false;
      slots = greater(slots, handle + 1);
      if (!read_slot(narrow<std::size_t>(handle))) return false;
    }
    return true;
  }

  bool read_slot(std::size_t handle) {
    const receiver_slot* const slot = handle < receiver_->slots.size() ? &receiver_->slots[handle] : nullptr;
    const slot_version* const base = slot != nullptr ? slot->as_of(base_.sequence) : nullptr;
    const slot_version* const newest = slot != nullptr ? slot->newest() : nullptr;
    const state_form how = take_form();
    if (how == state_form::removed) {
      if (newest != nullptr) receiver_->add_update(handle, receiver_->add_version(none));
      return true;
    }
    const std::size_t map =
        how != state_form::against_baseline ? take(map_bits(receiver_->records)) : (base != nullptr ? base->map : 0);
    if (map + 1 >= receiver_->records.size())
      return fail(errc::invalid_value, "the snapshot has an entity of a map that the world lacks");
    const auto version = receiver_->add_version(map);
    if (!read_value(how, base, *version)) return false;
    if (newest != nullptr && newest->map == map && newest->value == version->value)
      receiver_->release(receiver_->pending_versions, version);
    else
      receiver_->add_update(handle, version);
    return true;
  }

  receiver_core* receiver_;
  std::span<const std::byte> packet_;
  limits bounds_;
  report* failure_;
  std::uint64_t end_;
  std::uint64_t bit_ = 8 * packet_head_bytes;
  std::size_t memory_left_;
  accepted_packet base_;  // Its sequence is 0 if the packet has none.
  snapshot_clock clock_;
};

}  // namespace

opened_snapshot* open_snapshot(receiver_core& receiver, std::span<const std::byte> packet, const limits& bounds,
                               report& failure) {
  while (!receiver.pending_versions.empty())
    receiver.release(receiver.pending_versions, receiver.pending_versions.begin());
  receiver.updates.clear();
  receiver.pending.clear();
  opened_snapshot& opened = receiver.opened;
  opened.globals = nullptr;
  opened.memory_left = 0;
  if (!snapshot_reader(receiver, packet, bounds, failure).read()) return nullptr;

  // So far `memory_left` is what the packet replaces.
  const std::size_t kept = receiver.decoded_bytes - opened.memory_left;
  if (kept > bounds.max_decoded_bytes) {
    failure.start(errc::too_large, 0, "the decoded data is larger than the limit of {} bytes",
                  argument(bounds.max_decoded_bytes));
    return nullptr;
  }
  opened.memory_left = bounds.max_decoded_bytes - kept;
  opened.updates = receiver.updates;
  return &opened;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
