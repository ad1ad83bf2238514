// Deltas of random values of a struct with every encoding of a number and every presence rule.
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include "support/delta.hpp"

namespace {

using namespace support;
using u8 = std::uint8_t;

struct rotation {
  float x = 0, y = 0, z = 0, w = 1;
  bool operator==(const rotation&) const = default;
};

struct world {
  int least_seen = 10;
};

struct tens {
  using type = u8;
  static type to_wire(int value) { return static_cast<u8>(value / 10); }
  static void from_wire(type wire, int& value) { value = wire * 10; }
};

struct six_bits {
  static constexpr std::uint64_t min_bits = 6, max_bits = 6;
  static constexpr bool bit_packed = true;
  static bool encode(auto& out, const u8& value) { return out.write(value, 6); }
  static bool decode(auto& in, u8& value) {
    std::uint64_t code = 0;
    if (!in.read(code, 6)) return false;
    value = static_cast<u8>(code);
    return true;
  }
};

struct numbers {
  float x = 0;
  float turn = 0;
  float scale = 1;
  rotation facing;
  int lean = 0;
  int wide = 0;
  int count = 0;
  u8 field : 3 = 0;
  int score = 0;
  u8 square = 0;
  int doubled = 0;
  bool operator==(const numbers&) const = default;

  void stir(stirrer& random) {
    if (random.now()) x = static_cast<float>(random.number(-9000, 9000)) / 997;
    if (random.now()) x *= 0.999F;
    if (random.now()) turn += static_cast<float>(random.number(-400, 400)) / 300;
    if (random.now()) scale = 1 + static_cast<float>(random.number(-9, 9)) / 70;
    if (random.now()) {
      const float half = static_cast<float>(random.number(0, random.coin() ? 9 : 600)) / 100;
      facing = {0.6F * std::sin(half), 0, 0.8F * std::sin(half), std::cos(half)};
    }
    random.move(lean, -20, 30);
    random.move(wide, -500000, 500000);
    random.move(count, -300, 300);
    if (random.now()) field = random() & 7U;
    random.move(square, 0, 63);
    if (random.now()) score = 10 * random.number(0, 200);
  }
};
BITFLECT_STRUCT((numbers, extensible, after_decode([](numbers& self) { self.doubled = 2 * self.lean; })),
                (x, quantize(-10, 10, 0.01)), (turn, angle(10)), (scale, omit_default, quantize(0, 2, 0.07)),
                (facing, quaternion(9)), (lean, range(-20, 30)), (wide, bits(20)), (count, varint),
                (field, range(0, 7)), (score, with<tens>), (square, with<six_bits>), (doubled, skip));

struct secret {
  u8 owner = 0;
  local shares;
  bool operator==(const secret&) const = default;
};
BITFLECT_STRUCT(secret, (owner, present_if([](const secret& self) { return self.shares.value != 0; })), (shares, skip));

/// Ends that differ by less than a step are both sent, and are equal once decoded.
struct segment {
  float from = 0;
  float to = 0;
  bool operator==(const segment&) const = default;
};
BITFLECT_STRUCT(segment, (from, quantize(0, 8, 1)), (to, quantize(0, 8, 1), bitflect::same_as("from")));

struct state {
  u8 version = 0;
  numbers motion;
  std::optional<int> armour;
  int heat = 7;
  u8 glow = 0;
  secret hidden;
  segment path;
  u8 seen = 0;
  bool has_colour = false;
  u8 colour = 3;
  bool moving = false;
  int speed = 9;
  std::optional<u8> rest;
  u8 start = 0;
  u8 end = 0;
  u8 impact = 0;
  bool repeats = false;
  bool loud = false;
  u8 fire = 0;
  std::optional<bool> late;
  bool operator==(const state&) const = default;

  void stir(stirrer& random) {
    if (random.coin()) motion.stir(random);
    if (random.toggle(armour, 50)) random.move(*armour, 0, 100);
    if (random.toggle(rest, u8{1})) random.move(*rest, 0, 3);
    if (random.toggle(late, false)) random.flip(*late);
    for (int* value : {&heat, &speed}) random.move(*value, 0, 12);
    for (u8* value : {&version, &glow, &hidden.owner, &colour, &start, &end, &impact, &fire}) random.move(*value, 0, 3);
    for (bool* value : {&has_colour, &moving, &repeats, &loud}) random.flip(*value);
    random.move(hidden.shares.value, 0, 1);
    random.move(seen, 0, 20);
    if (random.now()) path.to = static_cast<float>(random.below(4)) * 0.3F;
  }
};
BITFLECT_STRUCT(state, (version, before_flags), motion, (armour, range(0, 100)),
                (heat, range(0, 12), omit_if([](int value) { return value < 5; })), (glow, when("heat")),
                (hidden, omit_default), (path, omit_default),
                (seen, present_if([](const state& self, const world& place) { return self.seen >= place.least_seen; })),
                has_colour, (colour, gated_by("has_colour")), (moving, bitflect::inverted_flag),
                (speed, range(0, 12), when("moving")), (rest, unless("moving")), start,
                (end, bitflect::same_as("start")), (impact, bitflect::same_as("start", "repeats")), (repeats, skip),
                (loud, echo), (fire, flag), (late, inline_flag));

auto check_in(const world& where) {
  return delta_check<state, decltype(bitflect::with_context(where))>(bitflect::with_context(where));
}

constexpr world place;

}  // namespace

TEST_CASE("a delta of members gives what a full message gives") { check_in(place).pairs(1500); }

TEST_CASE("a chain of deltas of members does not drift") { check_in(place).chain(1000); }

TEST_CASE("a damaged delta of members is refused, or gives a valid value") { check_in(place).damage(100); }
