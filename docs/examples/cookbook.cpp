// The recipes of docs/cookbook.md.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>

#include "vec3.hpp"

struct Transform {
  Vec3 position;
  std::array<float, 4> rotation{0, 0, 0, 1};
};
BITFLECT_STRUCT(Transform, (position, quantize(-1000, 1000, 0.01)), (rotation, quaternion(9)));
static_assert(bitflect::max_bytes<Transform> == 11);

struct Input {
  float turn = 0;
  bool jump = false;
};

struct Commands {
  std::uint32_t newest_tick = 0;
  std::vector<Input> inputs;
};
BITFLECT_STRUCT(Commands, newest_tick, (inputs, bitflect::each_as_delta, max_size(31)));

struct Viewer {
  int id = 0;
};

struct Soldier {
  int owner = 0;
  int ammo = 0;
  [[nodiscard]] bool is_owned_by(const Viewer& viewer) const { return owner == viewer.id; }
};
BITFLECT_STRUCT(Soldier, owner, (ammo, present_if(&Soldier::is_owned_by)));

int ammo_seen_by(Viewer viewer) {
  const Soldier soldier{.owner = 1, .ammo = 30};
  std::vector<std::byte> bytes;
  if (!bitflect::encode(soldier, bytes, bitflect::with_context(viewer))) return -1;
  Soldier seen;
  return bitflect::decode(bytes, seen) ? seen.ammo : -1;
}

struct OpenDoor {
  std::uint16_t door = 0;
  bool quietly = false;
};
BITFLECT_STRUCT(OpenDoor, door, quietly);
using Calls = bitflect::message_set<OpenDoor>;

bool call_remotely() {
  std::array<std::byte, 1200> buffer{};
  bitflect::packet_writer packet(buffer);
  if (!Calls::write(packet, OpenDoor{.door = 12, .quietly = true})) return false;

  const auto handler = [](const OpenDoor& call) { std::cout << "door " << call.door << '\n'; };
  constexpr bitflect::limits for_packets{.max_decoded_bytes = 65536, .max_depth = 16};
  const auto got = Calls::dispatch(packet.bytes(), handler, for_packets);
  return static_cast<bool>(got);
}

int main() {
  std::cout << "ten equal inputs: " << bitflect::measure(Commands{60, std::vector<Input>(10)}).bytes() << " bytes\n";
  std::cout << "the owner sees " << ammo_seen_by({1}) << ", and another player " << ammo_seen_by({2}) << '\n';
  return call_remotely() ? 0 : 1;
}
