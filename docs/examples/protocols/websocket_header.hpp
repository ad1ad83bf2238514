// The header of a WebSocket frame (RFC 6455).
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include <bitflect/wire.hpp>

namespace protocols::websocket_header {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "WebSocket",
                                                .byte_order = std::endian::big,
                                                .bit_order = bitflect::bit_order::highest_first,
                                                .canonical = true};
};

enum class operation : std::uint8_t { continuation, text, binary, close = 8, ping, pong };
BOOST_DESCRIBE_ENUM(operation, continuation, text, binary, close, ping, pong)

struct message {
  bool fin = false;
  bool rsv1 = false;
  operation opcode{};
  std::uint64_t length = 0;
  std::optional<std::array<std::uint8_t, 4>> masking_key;
};

// clang-format off
BITFLECT_STRUCT(message,
    (header, word(16)),
    (fin, bit(0)),
    (rsv1, bit(1)),
    (opcode, bits_at(4, 4)),
    (length, selector(bits_at(9, 7)), escape(126, bits(16), bits(63))),
    (masking_key, bit(8)));
// clang-format on

}  // namespace protocols::websocket_header
