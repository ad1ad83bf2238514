// A player's state of twelve ranged and quantised members, half of them optional.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include <bitflect/bitflect.hpp>

#include "workloads/dice.hpp"

namespace bench {

struct player {
  std::uint16_t id;
  float x, y, z, heading;
  std::uint8_t health;
  std::optional<float> speed_x, speed_y, speed_z, pitch;
  std::optional<std::uint16_t> ammo;
  std::optional<std::uint8_t> weapon;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.id, m.x, m.y, m.z, m.heading, m.health, m.speed_x, m.speed_y, m.speed_z, m.pitch, m.ammo, m.weapon);
  }
};
BITFLECT_STRUCT(player, (id, range(0, 4095)), (x, quantize(-1000, 1000, 0.01)), (y, quantize(-1000, 1000, 0.01)),
                (z, quantize(-1000, 1000, 0.01)), (heading, quantize(0, 360, 0.5)), (health, range(0, 100)),
                (speed_x, quantize(-50, 50, 0.1)), (speed_y, quantize(-50, 50, 0.1)), (speed_z, quantize(-50, 50, 0.1)),
                (pitch, quantize(-90, 90, 0.5)), (ammo, range(0, 300)), (weapon, range(0, 11)));

/// Within half a step, and a float's rounding.
inline bool is_near(std::optional<float> sent, std::optional<float> got, float step) {
  return sent && got ? std::abs(*sent - *got) <= step * 0.52F : sent == got;
}

inline bool has_arrived(const player& sent, const player& got) {
  return sent.id == got.id && sent.health == got.health && sent.ammo == got.ammo && sent.weapon == got.weapon &&
         is_near(sent.x, got.x, 0.01F) && is_near(sent.y, got.y, 0.01F) && is_near(sent.z, got.z, 0.01F) &&
         is_near(sent.heading, got.heading, 0.5F) && is_near(sent.pitch, got.pitch, 0.5F) &&
         is_near(sent.speed_x, got.speed_x, 0.1F) && is_near(sent.speed_y, got.speed_y, 0.1F) &&
         is_near(sent.speed_z, got.speed_z, 0.1F);
}

inline player any_player(dice& roll) {
  const auto maybe = [&](auto value) { return roll.chance(0.5) ? std::optional(value) : std::nullopt; };
  return {static_cast<std::uint16_t>(roll.below(4096)),
          roll.any<float>(),
          roll.any<float>(),
          roll.any<float>(),
          roll.between(0, 360),
          static_cast<std::uint8_t>(roll.below(101)),
          maybe(roll.between(-50, 50)),
          maybe(roll.between(-50, 50)),
          maybe(roll.between(-50, 50)),
          maybe(roll.between(-90, 90)),
          maybe(static_cast<std::uint16_t>(roll.below(301))),
          maybe(static_cast<std::uint8_t>(roll.below(12)))};
}

}  // namespace bench
