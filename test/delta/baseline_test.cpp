// The reader uses all that the writer expects of a baseline, though it can only guess some of its flags.
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include <doctest/doctest.h>

#include "support/delta.hpp"

namespace {

using namespace support;

struct Stove {
  int heat = 50;
  int level = 0;
  int shown = 0;
  bool operator==(const Stove&) const = default;
};
BITFLECT_STRUCT(Stove, (heat, range(0, 10), clamp, omit_default), level, (shown, bitflect::same_as("level")));

/// With the default noise the reader guesses that both the noise and the clue were left out.
template <class Clue>
struct Witness {
  std::uint64_t id = 0;
  int noise = 3;
  Clue clue{};
};
BITFLECT_STRUCT(Witness, id, (noise, omit_if([](int noise) { return noise < 2; })), (clue, when("noise")));

struct Badge {
  std::uint8_t id = 0;
  std::optional<std::uint8_t> rank;
  bool operator==(const Badge&) const = default;
};

struct badge_hash {
  std::size_t operator()(const Badge& badge) const { return badge.id; }
};

template <class T>
void check_in_place(T& client, const T& value) {
  REQUIRE(bitflect::decode_delta(delta_of(client, value), client, client));
  CHECK(hex_of(client) == hex_of(value));
}

}  // namespace

TEST_CASE("a value that is clamped is not taken for a default beyond the range") {
  Stove client{10, 1, 2};
  check_in_place(client, Stove{10, 1, 3});
  CHECK(client.heat == 10);
}

TEST_CASE("a container that is rebuilt in place keeps the members that a guess would leave out") {
  std::vector<Witness<int>> list{{1, 3, 7}, {2, 3, 8}};
  check_in_place(list, {{9, 3, 9}, {1, 3, 7}, {2, 3, 8}});

  std::multimap<int, Witness<int>> map{{1, {1, 3, 7}}};
  check_in_place(map, {{0, {}}, {1, {1, 3, 7}}});

  std::vector<Witness<std::unique_ptr<int>>> owners(1);
  std::vector<Witness<std::unique_ptr<int>>> more(2);
  owners[0] = {1, 3, std::make_unique<int>(7)};
  more[1] = {1, 3, std::make_unique<int>(7)};
  check_in_place(owners, more);
}

TEST_CASE("entries that are too deep to be put in order are an error, and not paired by chance") {
  using Map = std::unordered_map<Badge, int, badge_hash>;
  Map client{{{1, {}}, 1}, {{2, {}}, 2}};
  const bytes delta = delta_of(client, Map{{{1, {}}, 1}, {{2, {}}, 7}});
  CHECK(bitflect::decode_delta(delta, client, client, bitflect::limits{.max_depth = 0}).error().code ==
        bitflect::errc::too_deep);
}
