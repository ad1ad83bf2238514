// Reads a packet's header: which stream the packet is of, and which earlier packet it builds on.
#pragma once

#include <cstddef>
#include <span>

#include "slot_reader.hpp"

namespace bitflect::detail {

struct packet_header {
  const packet_summary* base = nullptr;  ///< Null if the packet has no baseline.
  packet_summary* summary = nullptr;     ///< The packet's own, which its table of contents completes.
  bool names_baseline = false;           ///< Its distance from the baseline comes next.
};

/// It refuses a packet that is late, damaged, or of another schema or connection.
bool read_header(slot_reader& reader, packet_header& header);

/// Whether a sender of the release 0.2 wrote the packet.
bool is_version_1(const receiver_core& receiver, std::span<const std::byte> packet);

}  // namespace bitflect::detail
