// A hand-written message of Unity's Netcode for GameObjects, as an annotation.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/unity.hpp>

#include "hex.hpp"

// clang-format off
struct Chat {
  std::uint32_t sender = 0;
  bool whisper = false;
  std::optional<std::uint16_t> channel;
  std::string text;
};
BITFLECT_STRUCT((Chat, flag_bits(8)), (sender, before_flags, bitflect::unity::packed), whisper, channel, text);
// clang-format on

int main() {
  std::vector<std::byte> bytes;
  if (!bitflect::encode<bitflect::unity::ngo>(Chat{31, false, 7, "gg"}, bytes)) return 1;
  std::cout << hex(bytes) << '\n';
}
