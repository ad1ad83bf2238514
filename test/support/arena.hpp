// A simulated game, and a bad link between its server and a client.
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

/// Loses, repeats and reorders what it carries.
template <class Item>
struct bad_link {
  void send(const Item& item) {
    for (std::size_t copies = random.below(100) < loss ? 0 : 1 + random.below(8) / 7; copies != 0; --copies)
      on_the_way.emplace(now + random.below(most_delay + 1), item);
  }

  std::vector<Item> arrivals() {
    std::vector<Item> arrived;
    for (auto at = on_the_way.begin(); at != on_the_way.end() && at->first <= now; at = on_the_way.erase(at))
      arrived.push_back(at->second);
    ++now;
    return arrived;
  }

  random_bits random;
  std::size_t loss = 0;  ///< In percent.
  std::size_t most_delay = 0;
  std::size_t now = 0;
  std::multimap<std::size_t, Item> on_the_way{};
};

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
  explicit connection(const bitflect::model<World>& model = {}) : sender(history, model), receiver(model) {}

  /// `arguments` follow the buffer in `write`.
  bytes tick(const World& world, const auto&... arguments) {
    history.push(world);
    bytes packet = packet_of(sender, room, arguments...);
    const bitflect::result got = receiver.read(packet);
    REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
    REQUIRE(sender.acknowledge(receiver.ack()));
    return packet;
  }

  bitflect::snapshot_history<World> history;
  bitflect::snapshot_sender<World> sender;
  bitflect::snapshot_receiver<World> receiver;
  std::size_t room = 1200;
};

}  // namespace support
