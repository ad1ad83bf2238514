// The state that the server owns and the client mirrors.
#pragma once

#include <cstdint>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "../vec3.hpp"

struct Creature {
  Vec3 position;
  std::int32_t health = 100;
  bool walking = false;
};
BITFLECT_STRUCT(Creature, (position, quantize(-128, 128, 1.0 / 64)), (health, range(0, 100)), walking);

struct World {
  std::vector<Creature> creatures;
};
