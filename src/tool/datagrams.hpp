// Finds the UDP datagram in a captured frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace bitflect::tool {

/// What comes before the IP header.
enum class link_header : std::uint8_t { none, ethernet, loopback, linux_any, linux_any_2 };

struct datagram {
  enum class state : std::uint8_t {
    other,           ///< The frame has no UDP, as far as can be told.
    later_fragment,  ///< It has no ports.
    fragmented,
    cut_short,  ///< The capture lacks its end, or its lengths disagree.
    whole,
  };

  [[nodiscard]] bool has_ports() const { return found >= state::fragmented; }

  state found = state::other;
  std::uint16_t from_port = 0;
  std::uint16_t to_port = 0;
  std::span<const std::byte> addresses{};  ///< The sender's, and then the receiver's.
  std::span<const std::byte> payload{};
};

/// Checksums are not checked, as a capture at the sender often has none yet.
datagram find_datagram(link_header link, std::span<const std::byte> frame);

/// The payload of UDP or TCP, without any padding after it, if the bytes seem to be a frame with any link header.
std::optional<std::span<const std::byte>> guess_payload(std::span<const std::byte> frame);

}  // namespace bitflect::tool
