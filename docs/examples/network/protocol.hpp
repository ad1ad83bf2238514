// Everything that the server and the client agree on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

#include <bitflect/protocol.hpp>
#include <bitflect/snapshot.hpp>

#include "../vec3.hpp"

struct Viewer {
  std::uint8_t player = 0;
};

struct Creature {
  Vec3 position;
  std::uint8_t owner = 0;
  std::int32_t ammo = 0;
};

inline bool is_owned(const Creature& creature, const Viewer& viewer) { return creature.owner == viewer.player; }
BITFLECT_STRUCT(Creature, (position, quantize(-128, 128, 1.0 / 64)), owner, (ammo, range(0, 99), present_if(is_owned)));

struct World {
  std::map<std::uint16_t, Creature> creatures;
};

struct Input {
  std::int8_t step = 0;
  bool fires = false;
};

/// The last input is that of `tick`.
struct Commands {
  bitflect::snapshot_ack ack;
  std::uint32_t tick = 0;
  std::deque<Input> inputs;
};
BITFLECT_STRUCT(Commands, ack, (tick, varint), (inputs, bitflect::each_as_delta, max_size(15)));

inline const auto protocol_hash =
    static_cast<std::uint32_t>(bitflect::schema_hash<World> ^ bitflect::schema_hash<Commands>);

/// ENet would split a packet above its MTU of about 1,400 bytes, and send the parts reliably.
using PacketBuffer = std::array<std::byte, 1200>;

inline constexpr std::uint32_t ticks_of_play = 600;
