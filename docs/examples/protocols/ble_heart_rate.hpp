// Bluetooth GATT Heart Rate Measurement (0x2A37).
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::ble_heart_rate {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "GATT"};
};

struct message {
  std::uint16_t heart_rate = 0;
  std::optional<bool> contact;  ///< Empty if the sensor cannot tell.
  std::optional<std::uint16_t> energy;
  std::optional<std::vector<std::uint16_t>> rr;  ///< In 1024ths of a second.
};

// clang-format off
BITFLECT_STRUCT(message,
    (flags, word(8)),
    (heart_rate, selector(bit(0)), choose(bits(8), bits(16))),
    (contact, bit(2), bits_at(1, 1)),
    (energy, bit(3)),
    (rr, bit(4), count(to_end)));
// clang-format on

}  // namespace protocols::ble_heart_rate
