// The user command of Quake 2. A member is present if it differs from the previous command.
#pragma once

#include <cstdint>
#include <optional>

#include <bitflect/wire.hpp>

namespace protocols::quake2_usercmd {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "Quake 2"};
};

struct message {
  std::optional<std::int16_t> pitch, yaw, roll;
  std::optional<std::int16_t> forward, side, up;
  std::optional<std::uint8_t> buttons, impulse;
  std::uint8_t msec = 0;
  std::uint8_t light = 0;
};

BITFLECT_STRUCT(message, pitch, yaw, roll, forward, side, up, buttons, impulse, msec, light);

}  // namespace protocols::quake2_usercmd
