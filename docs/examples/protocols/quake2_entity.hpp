// The update of one entity in Quake 2. A member is present if it has changed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <bitflect/wire.hpp>

namespace protocols::quake2_entity {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "Quake 2"};
};

struct message {
  bool remove = false;
  std::uint16_t number = 0;
  std::optional<std::uint8_t> model, model2, model3, model4;
  std::optional<std::uint16_t> frame;
  std::optional<std::uint32_t> skin, effects, renderfx;
  std::optional<float> x, y, z;
  std::optional<float> pitch, yaw, roll;
  std::optional<std::array<float, 3>> old_origin;
  std::optional<std::uint8_t> sound, event;
  std::optional<std::uint16_t> solid;
};

// clang-format off
BITFLECT_STRUCT(message,
    (changes, word(32), continued(7, 15, 23)),
    (remove, bit(6)),
    (number, selector(bit(8)), choose(bits(8), bits(16))),
    (model, bit(11)), (model2, bit(20)), (model3, bit(21)), (model4, bit(22)),
    (frame, selector(bit(4), bit(17)), choose(bits(8), bits(16))),
    (skin, selector(bit(16), bit(25)), choose(bits(8), bits(16), bits(32))),
    (effects, selector(bit(14), bit(19)), choose(bits(8), bits(15), bits(32))),
    (renderfx, selector(bit(12), bit(18)), choose(bits(8), bits(15), bits(32))),
    (x, bit(0), scale(8), bits(16)), (y, bit(1), scale(8), bits(16)), (z, bit(9), scale(8), bits(16)),
    (pitch, bit(10), angle_degrees(8)), (yaw, bit(2), angle_degrees(8)), (roll, bit(3), angle_degrees(8)),
    (old_origin, bit(24), scale(8), bits(16)),
    (sound, bit(26)),
    (event, bit(5)),
    (solid, bit(27)));
// clang-format on

}  // namespace protocols::quake2_entity
