// Replicates a world with interest and an owner-only member, and trains a model for it.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <span>
#include <vector>

#include <bitflect/snapshot.hpp>

struct Viewer {
  std::uint8_t team = 0;
};

struct Tank {
  float x = 0, speed = 0;
  std::uint8_t team = 0;
  std::uint8_t shells = 0;
};
inline bool is_ours(const Tank& tank, const Viewer& viewer) { return tank.team == viewer.team; }
BITFLECT_STRUCT(Tank, x, speed, team, (shells, present_if(is_ours)));

struct World {
  std::uint32_t time = 0;
  std::map<std::uint16_t, Tank> tanks;
};
BITFLECT_STRUCT(World, (time, bitflect::snapshot_time), tanks);

struct Scene {
  void added(std::uint16_t /*id*/, const Tank& /*tank*/) { ++shown; }
  void changed(std::uint16_t /*id*/, const Tank& /*before*/, const Tank& /*after*/) {}
  void removed(std::uint16_t /*id*/, const Tank& /*tank*/) { --shown; }
  int shown = 0;
};

World world_at(std::uint32_t tick) {
  World world{tick * 16, {}};
  for (std::uint16_t id = 0; id < 40; ++id) {
    const auto speed = static_cast<float>(id % 9) / 4;
    world.tanks[id] = {static_cast<float>(10 * id) + speed * static_cast<float>(tick), speed,
                       static_cast<std::uint8_t>(id % 2), 9};
  }
  return world;
}

int replicate(const bitflect::model<World>& model) {
  bitflect::snapshot_history<World> history;
  bitflect::snapshot_sender<World> sender(history, model);
  bitflect::snapshot_receiver<World> receiver(model);
  const Viewer viewer{1};
  Scene scene;
  for (std::uint32_t tick = 0; tick < 3; ++tick) {
    const World world = world_at(tick);
    history.push(world);
    const auto interest = [](std::uint16_t /*id*/, const Tank& tank) { return tank.x < 300 ? 1 / (1 + tank.x) : 0; };
    std::array<std::byte, 1200> buffer{};
    const auto sent = sender.write(buffer, interest, bitflect::with_context(viewer));

    if (!sent || !receiver.read(std::span(buffer).first(sent.bytes()), scene)) return 1;
    sender.acknowledge(receiver.ack());
    std::cout << sent.bytes() << " bytes, ";
  }
  std::cout << scene.shown << " tanks\n";
  return 0;
}

int main() {
  const Viewer viewer{1};
  bitflect::trainer<World> trainer;
  trainer.start_match();
  for (std::uint32_t tick = 0; tick < 60; ++tick)
    if (!trainer.add_next(world_at(tick), bitflect::with_context(viewer))) return 1;
  const std::vector<std::byte> file = trainer.train().save();

  const auto model = bitflect::model<World>::load(file);
  if (!model) return 1;
  return replicate({}) + replicate(*model);
}
