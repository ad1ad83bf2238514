// Runs the game for one client: takes its inputs, and sends it what it can see.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <random>
#include <span>
#include <vector>

#include "link.hpp"
#include "program.hpp"
#include "protocol.hpp"

namespace {

void serve(std::uint32_t seed) {
  Link link(seed);
  std::cout << "listening on 127.0.0.1:" << link.port() << '\n' << std::flush;
  link.accept(protocol_hash);

  std::mt19937 random(seed);
  // A whole number of the wire's steps, so that the client's copy can be compared exactly.
  const auto offset = [&](int most) {
    return static_cast<float>(static_cast<int>(random() >> 1U) % (2 * most + 1) - most) / 64;
  };
  World world;
  for (std::uint16_t id = 1; id <= 200; ++id) world.creatures[id] = {{offset(4096), 0, offset(4096)}, 0, 50};
  const Viewer viewer{1};
  Creature& hero = world.creatures[0] = {{}, viewer.player, 99};
  const auto interest = [&](std::uint16_t /*id*/, const Creature& creature) {
    const float distance = std::abs(creature.position.x - hero.position.x);
    return distance < 32 ? 1 / (1 + distance) : 0;
  };

  bitflect::snapshot_history<World> history;
  bitflect::snapshot_sender<World> sender(history);
  std::uint32_t inputs = 0;
  std::size_t bytes = 0;
  // When play ends the world stands still for a second.
  for (std::uint32_t tick = 0; tick < ticks_of_play + 60; ++tick) {
    for (auto& [id, creature] : world.creatures)
      if (tick < ticks_of_play && id % 4 == 1) creature.position.z += offset(4);

    history.push(world);
    PacketBuffer buffer;
    const std::size_t size = require(sender.write(buffer, interest, bitflect::with_context(viewer)));
    link.send(std::span(buffer).first(size));
    bytes += size;

    for (const Packet& packet : link.receive().value_or(std::vector<Packet>())) {
      const auto commands = bitflect::decode<Commands>(packet);
      if (!commands) continue;
      sender.acknowledge(commands->ack);
      // Each input counts once, however often it arrives.
      auto number = static_cast<std::uint32_t>(commands->tick + 1 - commands->inputs.size());
      for (const Input& input : commands->inputs) {
        if (number++ != inputs) continue;
        ++inputs;
        hero.position.x += static_cast<float>(std::clamp<int>(input.step, -1, 1)) / 8;
        hero.ammo -= input.fires && hero.ammo > 0 ? 1 : 0;
      }
    }
  }
  link.hang_up();

  std::cout << "took " << inputs << " inputs; sent " << bytes / (ticks_of_play + 60) << " bytes a tick\n";
  World seen;
  for (const auto& [id, creature] : world.creatures)
    if (interest(id, creature) > 0)
      seen.creatures[id] = {creature.position, creature.owner, is_owned(creature, viewer) ? creature.ammo : 0};
  print_state(seen);
}

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc == 2, "network_server SEED", [&] { serve(number_from(argv[1])); });
}
