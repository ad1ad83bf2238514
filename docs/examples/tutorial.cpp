// The program that docs/tutorial.md builds, one step at a time.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <bitflect/bitflect.hpp>
#include <bitflect/inspect.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/snapshot.hpp>

struct Join {
  std::string name;
  std::uint8_t team = 0;
};
BITFLECT_STRUCT(Join, (name, max_size(15)), team);

void first_message() {
  std::vector<std::byte> bytes;
  if (!bitflect::encode(Join{"Ada", 2}, bytes)) return;

  Join join;
  if (bitflect::decode(bytes, join)) std::cout << join.name << " joins in " << bytes.size() << " bytes\n";

  bytes.pop_back();
  if (const auto got = bitflect::decode(bytes, join); !got) std::cout << got.error().message() << '\n';
}

struct Input {
  std::uint32_t tick = 0;
  bool jump = false;
  std::optional<std::uint8_t> weapon;
  float turn = 0;
};
BITFLECT_STRUCT(Input, tick, jump, weapon, (turn, omit_default));

void optional_members() {
  std::vector<std::byte> bytes;
  if (!bitflect::encode(Input{.tick = 60, .jump = true, .weapon = 3}, bytes)) return;
  std::cout << bitflect::explain<Input>(bytes).text();
}

struct Position {
  float x = 0, y = 0;
};

struct Player {
  Position position;
  float heading = 0;
  int health = 100;
};
BITFLECT_STRUCT(Player, (position, quantize(-500, 500, 0.01)), (heading, angle_degrees(8)), (health, range(0, 100)));

void small_numbers() {
  std::vector<std::byte> bytes;
  if (!bitflect::encode(Player{{12.3456F, -7}, 90, 75}, bytes)) return;
  if (const auto got = bitflect::decode<Player>(bytes))
    std::cout << got.bits() << " bits, and x arrives as " << got->position.x << '\n';

  std::cout << bitflect::encode(Player{{}, 90, 250}, bytes).error().message() << '\n';
}

using ToServer = bitflect::message_set<Join, Input>;

void several_messages() {
  std::array<std::byte, 1200> buffer{};
  bitflect::packet_writer packet(buffer);
  if (!ToServer::write(packet, Join{"Ada", 2}) || !ToServer::write(packet, Input{61, false, {}, 0.5F})) return;

  const bitflect::overloaded handlers{[](const Join& join) { std::cout << "welcome, " << join.name << '\n'; },
                                      [](const Input& input) { std::cout << "input " << input.tick << '\n'; }};
  if (!ToServer::dispatch(packet.bytes(), handlers)) std::cout << "bad packet\n";
}

struct World {
  std::uint32_t tick = 0;
  std::map<std::uint16_t, Player> players;
};
BITFLECT_STRUCT(World, tick, players);

void replicate() {
  World world;
  for (std::uint16_t id = 0; id < 100; ++id) world.players[id].position = {static_cast<float>(id), 0};

  bitflect::snapshot_history<World> history;         // One for the server.
  bitflect::snapshot_sender<World> sender(history);  // One on the server for each client.
  bitflect::snapshot_receiver<World> receiver;       // One on each client.

  for (world.tick = 1; world.tick <= 4; ++world.tick) {
    world.players[7].position.y += 0.5F;
    history.push(world);

    std::array<std::byte, 1200> buffer{};
    const auto sent = sender.write(buffer);
    if (!sent) return;
    if (world.tick == 3) continue;  // The network loses this packet.

    if (!receiver.read(std::span(buffer).first(sent.bytes()))) return;
    sender.acknowledge(receiver.ack());
    std::cout << sent.bytes() << " bytes: y is " << receiver.value().players.at(7).position.y << '\n';
  }
}

void find_the_cost() {
  bitflect::profiler<Input> profiler;
  std::vector<std::byte> bytes;
  for (std::uint32_t tick = 0; tick < 1000; ++tick) {
    const Input input{tick, tick % 50 == 0, {}, static_cast<float>(tick % 4) / 4};
    if (!bitflect::encode(input, bytes) || !profiler.add(bytes)) return;
  }
  std::cout << profiler.report().text();
}

int main() {
  first_message();
  optional_members();
  small_numbers();
  several_messages();
  replicate();
  find_the_cost();
}
