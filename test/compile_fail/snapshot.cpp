// Worlds and options that snapshots and each_as_delta cannot serve.
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include <bitflect/snapshot.hpp>
#include <bitflect/unity.hpp>

struct Inputs {
  std::vector<int> steps;
};
BITFLECT_STRUCT(Inputs, (steps, bitflect::each_as_delta));

#if defined(CASE_world_is_a_map)  // error: the world of a snapshot must be a struct
bitflect::snapshot_history<std::map<int, int>> history;

#elif defined(CASE_entities_with_repeated_keys)  // error: and needs unique keys
// names: "units"
struct World {
  std::multimap<int, int> units;
};
BITFLECT_STRUCT(World, units);
bitflect::snapshot_history<World> history;

#elif defined(CASE_each_as_delta_in_unity)  // error: each_as_delta needs the native dialect
// names: "steps"
auto use(const Inputs& inputs, std::vector<char>& buffer) {
  return bitflect::encode<bitflect::unity::ngo>(inputs, buffer);
}

#elif defined(CASE_interest_without_entity)  // error: the interest must be a function
struct World {
  std::map<int, int> units;
};
auto use(bitflect::snapshot_sender<World>& sender, std::array<char, 99>& buffer) {
  return sender.write(buffer, [](int key) { return key; });
}
#endif
