// Reads a packet's header, and decides whether the receiver follows its stream.
#include <bitflect/core/hide_macros.inc>

#include "header.hpp"

#include <cstdint>

namespace bitflect::detail {
namespace {

/// A receiver that has a stream takes up another only after so many of its packets in a row.
constexpr std::uint32_t rival_packets = 8;

bool is_opening(const receiver_core& receiver, std::span<const std::byte> packet) {
  bit_cursor in{packet, 8 * check_bytes};
  return in.take(8) == opening_byte && in.take(32) == narrow<std::uint32_t>(receiver.link_hash);
}

class header_reader {
 public:
  header_reader(slot_reader& reader, packet_header& header) noexcept
      : reader_(&reader), receiver_(reader.receiver), in_(&reader.in), header_(&header) {}

  bool read() {
    // The summary that is being read must not move the baseline's.
    receiver_->accepted.reserve(receiver_->accepted.size() + 1);
    header_->summary = &receiver_->accepted[receiver_->accepted.size()].summary;
    receiver_->packet.starts_stream = false;
    in_->bit = 8 * check_bytes;
    if (in_->take(1) != 0) return read_next_in_stream();
    if (in_->take(1) != 0) return read_baseline();
    return read_origin();
  }

 private:
  bool fail(errc code, literal cause) { return reader_->fail(code, cause); }

  bool passes_check(std::uint32_t base_check) {
    receiver_->packet.hash = hash_of_packet(in_->input.subspan(check_bytes), receiver_->link_hash + base_check);
    return load<check_bytes>(in_->input.data()) == (receiver_->packet.hash & 0xffffU);
  }

  bool read_next_in_stream() {
    if (!receiver_->accepted.empty() && passes_check(receiver_->accepted.back().check)) {
      header_->base = &receiver_->accepted.back().summary;
      header_->summary->distance = 1;
      return true;
    }
    if (receiver_->newest != 0 && load<check_bytes>(in_->input.data()) == (receiver_->newest_hash & 0xffffU))
      return fail(errc::out_of_date, "the snapshot is no newer than the last one");
    return fail(errc::invalid_value,
                "the reliable stream has a gap: a snapshot is missing before this one, or this one is damaged");
  }

  bool read_baseline() {
    header_->names_baseline = true;
    const std::uint64_t age = (receiver_->newest - in_->take(baseline_bits)) & low_bits(baseline_bits);
    const ring<receiver_core::accepted_packet>& accepted = receiver_->accepted;
    for (std::size_t i = 0; i < accepted.size(); ++i) {
      const std::uint64_t sequence = accepted[i].summary.sequence;
      if (sequence + age != receiver_->newest || sequence < receiver_->oldest_baseline) continue;
      header_->base = &accepted[i].summary;
      // A packet that is very late looks the same as a damaged one.
      return passes_check(accepted[i].check) ||
             fail(errc::out_of_date, "the snapshot is late, damaged or of another connection");
    }
    return fail(errc::out_of_date, "the snapshot's baseline is not held");
  }

  bool read_origin() {
    if (!reader_->expect_input(6 + 32)) return false;
    if (!is_opening(*receiver_, in_->input))
      return fail(errc::other_schema, "the snapshot is of another schema or another model");
    if (!passes_check(0)) return fail(errc::invalid_value, "the snapshot is damaged or cut short");
    in_->bit += 6 + 32;
    packet_origin& origin = receiver_->packet.origin;
    for (std::uint64_t* const number : {&origin.connection, &origin.restarts, &origin.sequence, &origin.ack_age})
      *number = in_->take_gamma();
    if (!reader_->expect_input()) return false;
    if (origin.sequence == unbounded || origin.ack_age >= origin.sequence)
      return fail(errc::invalid_value, "the snapshot's header has a number that it cannot have");
    header_->summary->sequence = origin.sequence;
    header_->summary->distance = 0;
    const bool is_same_stream = receiver_->newest != 0 && origin.is_stream_of(receiver_->origin);
    if (is_same_stream && origin.sequence <= receiver_->newest)
      return fail(errc::out_of_date, "the snapshot is no newer than the last one");
    return is_same_stream ? continue_stream(origin) : start_stream(origin);
  }

  /// The sender leaves out what it has heard that its client has, so it must have heard that from this receiver.
  bool continue_stream(const packet_origin& origin) {
    const std::uint64_t acked = origin.sequence - origin.ack_age;
    if (origin.ack_age == 0 || (acked >= receiver_->origin.sequence && acked <= receiver_->newest)) return true;
    return complain(origin);
  }

  bool complain(const packet_origin& origin) {
    receiver_->complaint = snapshot_ack{narrow<std::uint16_t>(origin.sequence), unbounded, 0};
    return fail(errc::out_of_date, "the snapshot builds on packets that another receiver has had");
  }

  bool start_stream(const packet_origin& origin) {
    const bool is_first = receiver_->newest == 0;
    const bool is_later = origin.follows(receiver_->origin);
    const bool is_restart = is_later && origin.connection == receiver_->origin.connection;
    // A sender takes the acknowledgements from before its restart for late ones, so they would never move it.
    if (origin.ack_age != 0 && (is_first || is_restart)) return complain(origin);
    if (origin.ack_age != 0) return fail(errc::out_of_date, "the snapshot is of another connection");
    const bool is_expected = is_restart || (is_later && !receiver_->is_established);
    if (!is_first && !is_expected) {
      // A sender restarts when it gets only bad acknowledgements, so the stream that is being followed may be false.
      const bool goes_on = origin.is_stream_of(receiver_->rival) && origin.sequence > receiver_->rival.sequence;
      receiver_->rival_count = goes_on ? receiver_->rival_count + 1 : 1;
      receiver_->rival = origin;
      if (receiver_->rival_count < rival_packets || (!is_later && origin.restarts == 0))
        return fail(errc::out_of_date, "the snapshot is of another connection");
    }
    receiver_->packet.starts_stream = true;
    drop_assemblies(*receiver_, receiver_->stream_count);
    return true;
  }

  slot_reader* reader_;
  receiver_core* receiver_;
  bit_cursor* in_;
  packet_header* header_;
};

}  // namespace

bool read_header(slot_reader& reader, packet_header& header) {
  return reader.expect_input(8 * check_bytes + 1) && header_reader(reader, header).read();
}

// A packet of version 1 starts with the low bits of its model's hash.
bool is_version_1(const receiver_core& receiver, std::span<const std::byte> packet) {
  if (receiver.newest != 0 || is_opening(receiver, packet)) return false;
  return receiver.version_1 != nullptr ||
         (packet.size() >= 2 && load<2>(packet.data()) == (receiver.model->hash & 0xffffU));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
