// The worked examples of the wire format.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "hex.hpp"

struct Item {
  std::uint16_t kind = 0;
  bool equipped = false;
};

struct Aligned {
  std::uint8_t version = 0;
  std::string name;
  std::optional<float> weight;
  std::optional<Item> item;
  std::array<bool, 3> slots{};
};
BITFLECT_STRUCT(Aligned, (version, before_flags), (name, omit_empty), weight, item, slots);

struct Packed {
  bool crouching = false;
  std::optional<std::uint8_t> armour;
  int lean = 0;
  std::vector<std::uint8_t> ammo;
};
BITFLECT_STRUCT(Packed, crouching, (armour, range(0, 100)), (lean, range(-4, 3)), (ammo, max_size(3)));

int main() {
  const Aligned aligned{1, "Bo", std::nullopt, Item{0x0201, true}, {true, false, true}};
  const Packed packed{false, 77, -1, {0xab}};

  const auto print = [](const char* label, const auto& value) {
    std::vector<std::byte> bytes;
    const auto sent = bitflect::encode(value, bytes);
    std::cout << label << ", " << sent.bits() << " bits: " << hex(bytes) << '\n';
  };
  print("Aligned", aligned);
  print("Packed", packed);
}
