// The commands in a datagram of ENet 1.3, as its protocol.h lays them out. wireshark/enet.lua reads the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace bitflect::tool {

/// A command that carries a packet of the game, or a fragment of one.
struct enet_command {
  std::uint8_t channel = 0;
  bool is_reliable = false;
  std::uint16_t sequence = 0;  ///< Its own if it is reliable, or else that of the channel's last reliable command.
  std::span<const std::byte> data{};

  // Only a fragment has a count.
  std::uint32_t fragment_count = 0;
  std::uint32_t fragment_number = 0;
  std::uint16_t start_sequence = 0;
  std::uint32_t packet_size = 0;
  std::uint32_t offset = 0;
};

struct enet_datagram {
  std::vector<enet_command> sends;
  std::uint16_t peer = 0;  ///< The receiver's number for the sender, which tells apart the connections of one socket.
  std::optional<std::uint32_t> connection;  ///< Its id, if the datagram opens one.
};

/// Nothing in a datagram says whether its host adds a checksum. So both forms are tried, the last that fitted first.
class enet_parser {
 public:
  /// Nothing unless the commands fill the datagram exactly. A compressed one gives nothing too.
  std::optional<enet_datagram> parse(std::span<const std::byte> datagram);

 private:
  bool has_checksum_ = false;
};

}  // namespace bitflect::tool
