// Everything that the server and the client agree on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>

#include "../action_request.hpp"
#include "../effect_context.hpp"
#include "world.hpp"

/// What the client has: its newest snapshot, and how many effects.
struct Ack {
  std::uint32_t tick = 0;
  std::uint32_t effects = 0;
};
BITFLECT_STRUCT(Ack, (tick, varint), (effects, varint));

/// Repeated in every packet until its effect arrives.
struct Request {
  std::uint32_t number = 0;
  ActionRequest action;
};
BITFLECT_STRUCT(Request, (number, varint), action);

/// The world at `tick` follows it, as a delta against the world at `baseline`. At tick 0 the world is empty.
struct Snapshot {
  std::uint32_t tick = 0;
  std::uint32_t baseline = 0;
};
BITFLECT_STRUCT(Snapshot, (tick, varint), (baseline, varint));

/// The answer to the request of the same number. Repeated in every packet until it is acknowledged.
struct Effect {
  std::uint32_t number = 0;
  GameEffectContext context;
};
BITFLECT_STRUCT(Effect, (number, varint), context);

// With a set for each direction, each program compiles a message's encoder or its decoder, never both.
using ToServer = bitflect::message_set<Ack, Request>;
using ToClient = bitflect::message_set<Snapshot, Effect>;

// The world is in neither set, so its hash has to be added.
inline constexpr std::uint64_t messages_hash = bitflect::schema_hash<ToServer> ^ bitflect::schema_hash<ToClient>;
inline constexpr std::uint64_t protocol_hash = messages_hash ^ bitflect::schema_hash<World>;

using PacketBuffer = std::array<std::byte, 1200>;

inline constexpr std::uint32_t creature_count = 64;

/// The objects that effects refer to, which have the same ids on both machines.
struct Level {
  engine::ObjectMap objects;
  engine::ObjectRef hero = objects.spawn("Hero");
  engine::ObjectRef staff = objects.spawn("staff");
};

/// The size of what was written or read. Any failure ends the session.
inline std::size_t require(const bitflect::result& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error().message());
  return outcome.bytes();
}
