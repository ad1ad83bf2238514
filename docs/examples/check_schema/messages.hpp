#pragma once

#include <cstdint>

#include <bitflect/bitflect.hpp>

struct Shot {
  std::uint16_t player = 0;
  std::uint8_t health = 100;
};
BITFLECT_STRUCT(Shot, player, (health, range(0, 100)));
