// The CONNECT packet of MQTT 3.1.1.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::mqtt_connect {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{
      .name = "MQTT", .byte_order = std::endian::big, .counts = bitflect::count_form::uint16};
};

struct last_will {
  std::string topic;
  std::vector<std::uint8_t> payload;
};

struct message {
  bool clean_session = false;
  std::uint8_t will_qos = 0;
  bool will_retain = false;
  std::uint16_t keep_alive = 0;
  std::string client_id;
  std::optional<last_will> will;
  std::optional<std::string> username;
  std::optional<std::vector<std::uint8_t>> password;
};

// clang-format off
BITFLECT_STRUCT(last_will, (topic, utf8), payload);

BITFLECT_STRUCT(message,
    (packet_type, constant(0x10), bits(8)),
    (remaining_length, size_of_rest, varint),
    (protocol, constant("\0\4MQTT\4")),
    (connect_flags, word(8)),
    (clean_session, bit(1)),
    (will_qos, bits_at(3, 2), range(0, 2), needs("will")),
    (will_retain, bit(5), needs("will")),
    keep_alive,
    (client_id, utf8),
    (will, bit(2)),
    (username, bit(7), utf8),
    (password, bit(6), needs("username")));
// clang-format on

}  // namespace protocols::mqtt_connect
