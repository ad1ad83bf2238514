// Everything that the server and the clients agree on. The C# and the TypeScript are generated from it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

#include <bitflect/protocol.hpp>
#include <bitflect/snapshot.hpp>

struct Viewer {
  std::uint8_t player = 0;
};

struct Point {
  float x = 0, y = 0;
};
BITFLECT_STRUCT(Point, x, y);

struct Creature {
  Point position;
  std::uint8_t player = 0;  ///< 0 for an animal.
  bool is_yours = false;
  std::int32_t ammo = 0;
};

inline bool is_owned(const Creature& creature, const Viewer& viewer) { return creature.player == viewer.player; }
BITFLECT_STRUCT(Creature, (position, quantize(-64, 64, 1.0 / 64)), player, (is_yours, present_if(is_owned)),
                (ammo, range(0, 99), present_if(is_owned)));

struct World {
  std::uint32_t tick = 0;
  std::map<std::uint16_t, Creature> creatures;
};
BITFLECT_STRUCT(World, (tick, bitflect::snapshot_time), creatures);

/// One tick of a player. Each step is -1, 0 or 1.
struct Input {
  std::int8_t right = 0, down = 0;
  bool fires = false;
};
BITFLECT_STRUCT(Input, right, down, fires);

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

inline constexpr std::uint32_t ticks_a_second = 60;
