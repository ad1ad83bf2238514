// The worked example of the wire format.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "hex.hpp"

struct Packed {
  bool crouching = false;
  std::optional<std::uint8_t> armour;
  int lean = 0;
  std::vector<std::uint8_t> ammo;
};
BITFLECT_STRUCT(Packed, crouching, (armour, range(0, 100)), (lean, range(-4, 3)), (ammo, max_size(3)));

int main() {
  std::vector<std::byte> bytes;
  const auto sent = bitflect::encode(Packed{false, 77, -1, {0xab}}, bytes);
  std::cout << sent.bits() << " bits: " << hex(bytes) << '\n';
}
