// Bluetooth FTMS Indoor Bike Data (0x2AD2).
#pragma once

#include <cstdint>
#include <optional>

#include <bitflect/wire.hpp>

namespace protocols::ble_indoor_bike {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "GATT"};
};

struct expended_energy {
  std::uint16_t total = 0;
  std::uint16_t per_hour = 0;
  std::uint8_t per_minute = 0;
};

struct message {
  std::optional<std::uint16_t> speed, average_speed;      ///< In 0.01 km/h.
  std::optional<std::uint16_t> cadence, average_cadence;  ///< In 0.5 rpm.
  std::optional<std::uint32_t> distance;
  std::optional<std::int16_t> resistance, power, average_power;
  std::optional<expended_energy> energy;
  std::optional<std::uint8_t> heart_rate, met;
  std::optional<std::uint16_t> elapsed, remaining;
};

// clang-format off
BITFLECT_STRUCT(expended_energy, total, per_hour, per_minute);

BITFLECT_STRUCT((message, flag_bits(16)),
    (speed, inverted_flag), average_speed,
    cadence, average_cadence,
    (distance, bits(24)),
    resistance, power, average_power,
    energy,
    heart_rate, met,
    elapsed, remaining);
// clang-format on

}  // namespace protocols::ble_indoor_bike
