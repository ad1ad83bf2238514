// The program that docs/tutorial.md builds, one step at a time.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/bitflect.hpp>
#include <bitflect/inspect.hpp>
#include <bitflect/protocol.hpp>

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
  find_the_cost();
}
