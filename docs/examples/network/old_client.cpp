// A client from a version that had no creatures.
#include <cstdint>

#include "link.hpp"
#include "program.hpp"

int main(int argc, char** argv) {
  return run_program(argc == 3, "network_old_client PORT SEED", [&] {
    Link link(number_from(argv[2]));
    link.connect(number_from(argv[1]), static_cast<std::uint32_t>(bitflect::schema_hash<Commands>));
    link.receive();
  });
}
