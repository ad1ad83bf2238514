// A snapshot sent whole, and the next one as a delta of it.
#include <cstddef>
#include <iostream>
#include <vector>

#include <bitflect/delta.hpp>

#include "vec3.hpp"

struct Crate {
  Vec3 position;
  bool open = false;
};
BITFLECT_STRUCT(Crate, (position, quantize(-256, 256, 0.002)), open);

using Snapshot = std::vector<Crate>;

int main() {
  const Snapshot acknowledged(2000);
  std::vector<std::byte> whole;
  Snapshot client;
  if (!bitflect::encode(acknowledged, whole) || !bitflect::decode(whole, client)) return 1;

  Snapshot current = acknowledged;
  current[1500].open = true;
  current[7].position.x += 0.0004F;  // Less than half a step, so it is no change.

  std::vector<std::byte> delta;
  if (!bitflect::encode_delta(acknowledged, current, delta)) return 1;
  if (!bitflect::decode_delta(delta, client, client)) return 1;

  std::cout << "whole: " << whole.size() << " bytes, delta: " << delta.size() << " bytes\n";
  return client[1500].open ? 0 : 1;
}
