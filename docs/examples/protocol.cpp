// A message set in one packet, and two versions of an extensible struct.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <bitflect/protocol.hpp>

#include "hex.hpp"

struct Ping {
  std::uint16_t number = 0;
};
struct Chat {
  std::string text;
};
using Messages = bitflect::message_set<Ping, Chat>;

struct SaveV1 {
  std::uint8_t level = 1;
  bool hardcore = false;
};
BITFLECT_STRUCT((SaveV1, extensible), level, hardcore);

struct SaveV2 {
  std::uint8_t level = 1;
  bool hardcore = false;
  int lives = 3;
};
BITFLECT_STRUCT((SaveV2, extensible), level, hardcore, (lives, range(0, 7)));

int main() {
  const std::vector<Messages::any> queue{Ping{7}, Chat{"hi"}, Chat{"this must wait"}};
  std::array<std::byte, 16> datagram{};
  bitflect::packet_writer packet(datagram);
  const auto packed = Messages::pack(packet, queue);
  std::cout << packed.count() << " messages: " << hex(packet.bytes()) << '\n';

  const bitflect::overloaded handlers{[](const Ping& ping) { std::cout << "ping " << ping.number << '\n'; },
                                      [](const Chat& chat) { std::cout << "chat " << chat.text << '\n'; }};
  if (!packed || !Messages::dispatch(packet.bytes(), handlers)) return 1;

  std::vector<std::byte> old_file;
  std::vector<std::byte> new_file;
  if (!bitflect::encode(SaveV1{5, true}, old_file) || !bitflect::encode(SaveV2{5, true, 6}, new_file)) return 1;
  const auto upgraded = bitflect::decode<SaveV2>(old_file);
  const auto downgraded = bitflect::decode<SaveV1>(new_file);
  if (!upgraded || !downgraded) return 1;
  std::cout << hex(old_file) << " as SaveV2: lives " << upgraded->lives << '\n';
  std::cout << hex(new_file) << " as SaveV1: level " << int{downgraded->level} << '\n';
}
