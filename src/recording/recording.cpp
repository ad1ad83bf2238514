// Writes a file of recorded packets.
#include <bitflect/core/hide_macros.inc>

#include "recording.hpp"

#include <array>
#include <ostream>
#include <utility>
#include <vector>

#include "../schema/compact/compact.hpp"

namespace bitflect::detail {
namespace {

bool write_record(std::ostream& out, std::span<const std::byte> first, std::span<const std::byte> second = {}) {
  if (second.size() > low_bits(31) - first.size()) return false;
  std::array<std::byte, 4> size{};
  store<4>(size.data(), first.size() + second.size());
  for (const std::span<const std::byte> part : {std::span<const std::byte>(size), first, second})
    out.write(reinterpret_cast<const char*>(part.data()), static_cast<std::streamsize>(part.size()));
  return static_cast<bool>(out.flush());
}

void write_head(std::ostream& out, char version, std::span<const std::byte> schema_record) {
  out.write(recording_magic.data(), recording_magic.size()).put(version);
  write_record(out, {}, schema_record);
}

}  // namespace

void write_recording_head(std::ostream& out, const std::string& schema_json) {
  write_head(out, untimed_recording, std::as_bytes(std::span(schema_json)));
}

bool write_recorded_packet(std::ostream& out, std::span<const std::byte> packet) {
  return write_record(out, {}, packet);
}

void write_replay_head(std::ostream& out, const schema& source) {
  if (const std::vector<std::byte> record = schema_message(source); !record.empty())
    write_head(out, timed_recording, record);
  else
    out.setstate(std::ios::failbit);
}

bool write_timed_packet(std::ostream& out, const timed_packet& packet) {
  std::array<std::byte, recorded_time_bytes + 1> start{};
  store<recorded_time_bytes>(start.data(), static_cast<std::uint64_t>(packet.nanoseconds));
  start.back() = std::byte{packet.is_delta};
  return write_record(out, start, packet.bytes);
}

std::optional<bad_start> check_recording_start(std::string_view start) {
  constexpr std::size_t name_end = recording_magic.find('\r');
  if (start.size() <= recording_magic.size() || !start.starts_with(recording_magic.substr(0, name_end)))
    return bad_start{0, "this is not a recording; bitflect::recorder writes them"};
  if (!start.starts_with(recording_magic))
    return bad_start{name_end, "the line ends were changed; write and copy a recording in binary mode"};
  const char version = start[recording_magic.size()];
  if (version == untimed_recording || version == timed_recording) return std::nullopt;
  return bad_start{recording_magic.size(), "version " + std::to_string(static_cast<unsigned char>(version)) +
                                               " is not known to this version of bitflect"};
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
