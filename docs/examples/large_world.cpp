// Replicates entities that the game keeps in an array of its own, to a client that sees some of them.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <span>
#include <vector>

#include <bitflect/snapshot.hpp>

struct Tank {
  float x = 0;
};

struct Score {
  std::uint8_t team = 0;
  std::uint16_t points = 0;
};

struct World {
  std::uint32_t tick = 0;
  std::map<std::uint16_t, Tank> tanks;
  std::vector<Score> scores;
};
BITFLECT_STRUCT(World, (tick, bitflect::snapshot_time), tanks, (scores, bitflect::for_everyone));

int main() {
  bitflect::snapshot_history<World> history;
  bitflect::snapshot_sender<World> sender(history, bitflect::reliable);
  bitflect::snapshot_receiver<World> receiver;
  std::vector<Tank> tanks(1000);
  World world;
  const std::vector<std::uint16_t> moved{3, 4, 900};
  const std::vector<std::uint16_t> destroyed{5};
  const std::vector<std::uint16_t> nearby{2, 3, 4, 5};
  std::array<std::byte, 1200> buffer{};

  for (world.tick = 0; world.tick < 3; ++world.tick) {
    for (const auto id : moved) tanks[id].x += 1;
    for (const auto id : moved) history.update(&World::tanks, id, tanks[id]);
    for (const auto id : destroyed) history.remove(&World::tanks, id);
    history.push(world, bitflect::only_updates);
    const auto sent = sender.write(buffer, bitflect::visible(&World::tanks, nearby));

    if (!sent || !receiver.read(std::span(buffer).first(sent.bytes()))) return 1;
  }
  std::cout << receiver.value().tanks.size() << " tanks; tank 3 is at " << receiver.value().tanks.at(3).x << " in tick "
            << receiver.time_of(&World::tanks, 3).value_or(0) << '\n';
}
