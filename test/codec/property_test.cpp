// Seeded random values of types that mix the presence rules, on each path and in each mode.
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/values.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;

struct point {
  std::int16_t x = 0, y = 0, z = 0;
  bool operator==(const point&) const = default;
};

/// Bounded, so that as a message it takes the path without checks.
struct state {
  std::uint16_t id = 0;
  std::optional<point> place;
  std::optional<std::uint64_t> owner;
  std::optional<bool> vote;
  point scale{1, 1, 1};
  bool moving = false;
  std::uint32_t speed = 9;
  std::array<std::uint8_t, 3> colour{};
  bool has_colour = false;
  std::vector<std::uint16_t> targets;
  std::optional<std::uint8_t> late;
  double weight = 0;
  bool operator==(const state&) const = default;
};
BITFLECT_STRUCT(state, (id, before_flags), place, owner, vote, (scale, omit_default), moving, (speed, when("moving")),
                (colour, gated_by("has_colour")), has_colour, (targets, omit_empty, max_size(6)), (late, inline_flag),
                (weight, omit_default));

struct packed_state : state {
  std::optional<int> heat;
  bool operator==(const packed_state&) const = default;
};
BITFLECT_STRUCT((packed_state, base<state>), (heat, range(-3, 20)));

/// Unbounded, so that it takes the path that checks each run.
template <class State>
using history = std::vector<State>;

template <class State>
void check_random_values(std::uint64_t seed) {
  random_bits random{seed};
  for (int round = 0; round < 40; ++round) {
    history<State> values(1 + random.below(3));
    for (State& value : values) {
      value = bitflect::random_value<State>(random);
      CHECK(check_wire(value).size() <= 2 * bitflect::max_bytes<State>);
    }
    check_wire(values);
  }
}

}  // namespace

TEST_CASE("random aligned messages have the properties of the wire") { check_random_values<state>(1); }

TEST_CASE("random bit-packed messages have the properties of the wire") { check_random_values<packed_state>(2); }
