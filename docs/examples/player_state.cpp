// A player's state as raw floats, and the same members quantised.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <span>

#include <bitflect/bitflect.hpp>

struct Vector {
  float x, y, z;
};
struct Rotation {
  float x, y, z, w;
};

struct RawState {
  std::uint32_t tick = 0;
  Vector position{};
  Vector velocity{};
  Rotation rotation{0, 0, 0, 1};
  Vector aim{0, 0, 1};
  float heading = 0;
  float health = 100;
  bool crouching = false;
};

// The members are inherited only so that this program can send them both ways.
struct State : RawState {
  // clang-format off
  BITFLECT_CLASS(State,
                 (tick, varint),
                 (position, quantize(-1000, 1000, 0.01)),
                 (velocity, omit_default, quantize(-50, 50, 0.1), clamp),
                 (rotation, quaternion(9)),
                 (aim, unit_vector(10)),
                 (heading, angle_degrees(8)),
                 (health, omit_default, quantize(0, 100, 1)),
                 crouching);
  // clang-format on
};

int main() {
  const RawState raw{9000, {123.456F, 7, -800}, {3.21F, 0, -1}, {0, 0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}, -90, 100, true};

  std::array<std::byte, bitflect::max_bytes<State>> packet{};
  const auto sent = bitflect::encode(State{raw}, packet);
  const auto got = bitflect::decode<State>(std::span(packet).first(sent.bytes()));
  if (!sent || !got) return 1;

  std::cout << "raw: " << bitflect::measure(raw).bytes() << " bytes\n"
            << "quantised: " << sent.bytes() << " bytes (" << sent.bits() << " bits)\n"
            << "x: " << raw.position.x << " arrives as " << got->position.x << '\n'
            << "heading: " << raw.heading << " arrives as " << got->heading << '\n';
}
