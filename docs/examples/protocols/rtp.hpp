// An RTP packet without padding (RFC 3550).
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::rtp {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{
      .name = "RTP", .byte_order = std::endian::big, .bit_order = bitflect::bit_order::highest_first};
};

struct header_extension {
  std::uint16_t profile = 0;
  std::vector<std::uint32_t> words;
};

struct message {
  bool marker = false;
  std::uint8_t payload_type = 0;
  std::uint16_t sequence = 0;
  std::uint32_t timestamp = 0;
  std::uint32_t ssrc = 0;
  std::vector<std::uint32_t> csrc;
  std::optional<header_extension> extension;
  std::vector<std::uint8_t> payload;
};

// clang-format off
BITFLECT_STRUCT(header_extension, profile, (words, count(bits(16))));

BITFLECT_STRUCT(message,
    (header, word(16)),
    (version, constant(2), bits_at(0, 2)),
    (marker, bit(8)),
    (payload_type, bits_at(9, 7)),
    sequence,
    timestamp,
    ssrc,
    (csrc, count(bits_at(4, 4))),
    (extension, bit(3)),
    (payload, count(to_end)));
// clang-format on

}  // namespace protocols::rtp
