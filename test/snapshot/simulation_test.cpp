// Long seeded runs over bad links. BITFLECT_SEEDS=FIRST-END in the environment runs other seeds.
#include "support/simulation.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include <doctest/doctest.h>

namespace {

using namespace support;

void simulate(std::uint64_t seed) {
  random_bits random{seed};
  simulation run(random(), all_links[seed % 3], seed % 2 == 0 ? realm_model() : bitflect::model<realm>());
  for (int stretch = 0; stretch < 5; ++stretch)
    run.play(conditions::from([&](std::size_t count) { return random.below(count); }));
  run.settle();
}

TEST_CASE("on any link the client holds only what it was offered, knows its time, and comes to hold it all") {
  const char* const given = std::getenv("BITFLECT_SEEDS");
  const std::string seeds = given != nullptr ? given : "0-36";
  const std::uint64_t end = std::stoull(seeds.substr(seeds.find('-') + 1));
  for (std::uint64_t seed = std::stoull(seeds); seed < end; ++seed) {
    CAPTURE(seed);
    CHECK_NOTHROW(simulate(seed));
  }
}

}  // namespace
