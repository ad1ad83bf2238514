// snapshot_ack.
#pragma once

#include <cstdint>

#include <bitflect/bitflect.hpp>

namespace bitflect {

/// Which packets a receiver has accepted. Send it to the server in any message, as often as you like.
struct snapshot_ack {
  std::uint16_t sequence = 0;  ///< Of the newest.
  std::uint64_t missed = 0;    ///< A bit for each of the 64 before it, the latest lowest.
  std::uint32_t check = 0;     ///< Only someone who has seen those packets can work it out.

  bool operator==(const snapshot_ack&) const = default;
};
BITFLECT_STRUCT(snapshot_ack, sequence, (missed, varint), check);

}  // namespace bitflect
