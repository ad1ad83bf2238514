// A client from a version in which health went up to 127. It takes the same 7 bits, but the schema is another.
#include <cstdint>
#include <vector>

#include "link.hpp"
#include "program.hpp"
#include "protocol.hpp"

struct OldCreature {
  Vec3 position;
  std::int32_t health = 100;
  bool walking = false;
};
BITFLECT_STRUCT(OldCreature, (position, quantize(-128, 128, 1.0 / 64)), (health, range(0, 127)), walking);

struct OldWorld {
  std::vector<OldCreature> creatures;
};

int main(int argc, char** argv) {
  return run_program(argc == 3, "network_old_client PORT SEED", [&] {
    Link(number_from(argv[2])).connect(number_from(argv[1]), messages_hash ^ bitflect::schema_hash<OldWorld>);
  });
}
