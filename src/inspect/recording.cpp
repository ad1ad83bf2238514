// Writes a file of recorded packets.
#include <bitflect/core/hide_macros.inc>

#include "recording.hpp"

#include <array>
#include <ostream>

#include <bitflect/inspect/runtime.hpp>

namespace bitflect::detail {

void write_recording_head(std::ostream& out, const std::string& schema_json) {
  out.write(recording_magic.data(), recording_magic.size());
  write_recorded_packet(out, std::as_bytes(std::span(schema_json)));
}

bool write_recorded_packet(std::ostream& out, std::span<const std::byte> packet) {
  if (packet.size() > low_bits(31)) return false;
  std::array<std::byte, 4> size{};
  store<4>(size.data(), packet.size());
  for (const std::span<const std::byte> part : {std::span<const std::byte>(size), packet})
    out.write(reinterpret_cast<const char*>(part.data()), static_cast<std::streamsize>(part.size()));
  return static_cast<bool>(out.flush());
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
