// A client in C++, on ENet. It sends its inputs, and keeps a copy of what it can see of the server's world.
#include <cstdint>
#include <iostream>
#include <span>

#include "link.hpp"
#include "program.hpp"
#include "protocol.hpp"

namespace {

/// A game would spawn and destroy its objects here.
struct Scene {
  void added(std::uint16_t /*id*/, const Creature& /*creature*/) { ++appeared; }
  void changed(std::uint16_t /*id*/, const Creature& before, const Creature& after) {
    shots += before.ammo - after.ammo;
  }
  void removed(std::uint16_t /*id*/, const Creature& /*creature*/) { ++vanished; }

  int appeared = 0, vanished = 0, shots = 0;
};

void play(std::uint16_t port, std::uint32_t seed) {
  Link link(seed);
  link.connect(port, protocol_hash);

  bitflect::snapshot_receiver<World> receiver;
  Scene scene;
  Commands commands;
  for (std::uint32_t tick = 0; const auto packets = link.receive(); ++tick) {
    for (const Packet& packet : *packets) {
      const bitflect::result got = receiver.read(packet, scene);
      if (got.error().code != bitflect::errc::out_of_date) require(got);
    }

    // It walks in a square, and fires three times a second.
    const std::uint32_t side = tick / 150 % 4;
    const auto step = [&](std::uint32_t forth) {
      return static_cast<std::int8_t>(side == forth ? 1 : side == forth + 2 ? -1 : 0);
    };
    commands.tick = tick;
    commands.inputs.push_back({step(0), step(1), tick % 20 == 19});
    if (commands.inputs.size() > 15) commands.inputs.pop_front();
    commands.ack = receiver.ack();
    PacketBuffer buffer;
    link.send(std::span(buffer).first(require(bitflect::encode(commands, buffer))));
  }

  std::cout << scene.appeared << " appeared, " << scene.vanished << " vanished, " << scene.shots << " shots\n";
  print_state(receiver.value());
}

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc == 3, "network_client PORT SEED", [&] { play(number_from(argv[1]), number_from(argv[2])); });
}
