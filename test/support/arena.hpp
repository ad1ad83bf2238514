// A simulated game, and a link between its server and a client.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/snapshot.hpp>

#include "support/bad_link.hpp"
#include "support/wire.hpp"

namespace support {

struct runner {
  std::array<float, 2> position{};
  std::array<std::int32_t, 2> velocity{};
  std::uint8_t health = 100;
  std::optional<std::uint32_t> target;
  std::string name;
  bool operator==(const runner&) const = default;
};

struct arena {
  std::uint32_t time = 0;
  std::map<std::uint16_t, runner> runners;
  std::map<std::string, std::int32_t> scores;
  bool operator==(const arena&) const = default;
};
BITFLECT_STRUCT(arena, (time, bitflect::snapshot_time), runners, (scores, omit_empty));

/// All its numbers are exact, so a seed gives the same game on every platform.
struct arena_game {
  arena_game(std::uint64_t seed, std::size_t count) : random{seed} {
    while (world.runners.size() < count) spawn();
  }

  void spawn() {
    runner& added = world.runners[next_id++];
    added.position = {static_cast<float>(random.below(4000)), static_cast<float>(random.below(4000))};
    added.name = "runner " + std::to_string(next_id);
  }

  /// One in `rarity` moves.
  void move(std::size_t rarity = 1) {
    world.time += 16;
    for (auto& [id, one] : world.runners) {
      if (id % rarity != 0) continue;
      for (std::size_t axis = 0; axis < 2; ++axis) {
        if (random.below(20) == 0) one.velocity[axis] = static_cast<std::int32_t>(random.below(401)) - 200;
        one.position[axis] += static_cast<float>(one.velocity[axis]) / 8;
      }
    }
  }

  void step() {
    move();
    for (auto& [id, one] : world.runners) {
      if (random.below(40) == 0) one.health = static_cast<std::uint8_t>(random.below(101));
      if (random.below(60) == 0) one.target = one.target ? std::nullopt : std::optional<std::uint32_t>(id + 1U);
    }
    if (random.below(4) == 0) {
      world.runners.erase(
          std::next(world.runners.begin(), static_cast<std::ptrdiff_t>(random.below(world.runners.size()))));
      spawn();
    }
    const std::string team = "the team of number " + std::to_string(random.below(3));
    if (random.below(10) == 0 && ++world.scores[team] > 2) world.scores.erase(team);
  }

  arena world;
  random_bits random;
  std::uint16_t next_id = 0;
};

inline const bitflect::model<arena>& arena_model() {
  static const bitflect::model<arena> trained = [] {
    bitflect::trainer<arena> trainer;
    arena_game game(1000, 12);
    for (std::size_t pair = 0; pair < 100; ++pair) {
      const arena baseline = game.world;
      for (std::size_t ticks = 0; ticks <= pair % 3; ++ticks) game.step();
      trainer.add(baseline, game.world);
    }
    return trainer.train();
  }();
  return trained;
}

/// The most bytes of a packet that has no change.
inline constexpr std::size_t idle_bytes = 5;

/// The next packet of a sender, which must have one.
template <class World>
bytes packet_of(bitflect::snapshot_sender<World>& sender, std::size_t room, const auto&... arguments) {
  bytes packet(room);
  const bitflect::result sent = sender.write(packet, arguments...);
  REQUIRE_MESSAGE(static_cast<bool>(sent), summary(sent));
  REQUIRE(sent.bytes() <= room);
  return {packet.begin(), packet.begin() + static_cast<std::ptrdiff_t>(sent.bytes())};
}

/// A server and a client with a perfect link.
template <class World>
struct connection {
  explicit connection(const bitflect::model<World>& model = {}, bitflect::snapshot_link link = {})
      : sender(history, model, link), receiver(model), is_reliable(link.kind == bitflect::reliable.kind) {}

  /// `arguments` follow the buffer in `write`.
  bytes tick(const World& world, const auto&... arguments) {
    history.push(world);
    return send(arguments...);
  }

  bytes send(const auto&... arguments) {
    bytes packet(room);
    sent = sender.write(packet, arguments...);
    require_ok(sent);
    REQUIRE(sent.bytes() <= room);
    packet.resize(sent.bytes());
    const bitflect::result got = receiver.read(packet);
    REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
    REQUIRE(sender.acknowledge(receiver.ack()) == !is_reliable);
    return packet;
  }

  bitflect::snapshot_history<World> history;
  bitflect::snapshot_sender<World> sender;
  bitflect::snapshot_receiver<World> receiver;
  bool is_reliable;
  std::size_t room = 1200;
  bitflect::write_result sent;  ///< Of the last packet.
};

}  // namespace support
