// Types that between them use every codec and presence rule of the native dialect.
#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include <boost/describe/enum.hpp>

#include <bitflect/bitflect.hpp>

namespace fuzz {

enum class colour : std::uint8_t { red = 1, green = 5, blue = 9 };
BOOST_DESCRIBE_ENUM(colour, red, green, blue)

enum class state : std::uint16_t { wet = 1, lit = 4, hidden = 512 };
BOOST_DESCRIBE_ENUM(state, wet, lit, hidden)

struct vec3 {
  float x, y, z;
  bool operator==(const vec3&) const = default;
};

/// A conversion that refuses some values.
struct as_even {
  using type = std::uint8_t;
  static type to_wire(int value) { return static_cast<type>(value); }
  static bool from_wire(type wire, int& value) {
    value = wire;
    return wire % 2 == 0;
  }
};

/// A codec whose size varies: a byte, and after a byte of 255 two more.
struct escaped {
  static constexpr std::uint64_t min_bits = 8, max_bits = 24;

  static bool encode(auto& out, const std::uint32_t& value) {
    return value < 255 ? out.write(value, 8)
                       : out.write(255, 8) && bitflect::encode_value(out, static_cast<std::uint16_t>(value - 255));
  }

  static bool decode(auto& in, std::uint32_t& value) {
    std::uint64_t first = 0;
    std::uint16_t rest = 0;
    if (!in.read(first, 8) || (first == 255 && !bitflect::decode_value(in, rest))) return false;
    value = static_cast<std::uint32_t>(first + rest);
    return true;
  }
};

// clang-format off

/// Bounded and byte-aligned, so as a message it takes the path without checks.
struct presence {
  std::uint16_t id = 0;
  std::optional<vec3> place;
  std::optional<std::uint64_t> owner;
  std::optional<bool> vote;
  std::int16_t scale = 1;
  bool moving = false;
  std::uint32_t speed = 9;
  std::optional<std::uint8_t> rest;
  std::array<std::uint8_t, 3> tint{};
  bool has_tint = false;
  std::vector<std::uint16_t> targets;
  std::optional<colour> late;
  double weight = 0;
  std::uint8_t armed : 1 = 0;
  bool loud = false;
  int local = 7;
  bool operator==(const presence&) const = default;
};
BITFLECT_STRUCT((presence, flag_bits(16), bitflect::flag_order("moving", "owner")),
    (id, before_flags), place, (owner, bitflect::inverted_flag), vote, (scale, omit_default), moving,
    (speed, when("moving")), (rest, unless("moving")), (tint, gated_by("has_tint")), has_tint,
    (targets, omit_empty, max_size(6)), (late, inline_flag), (weight, omit_default, finite), (armed, flag),
    (loud, echo), (local, skip));

/// Bounded and bit-packed.
struct numbers {
  std::optional<int> heat;
  std::int64_t wide = 0;
  std::uint8_t level : 3 = 0;
  std::int32_t score = 0;
  float small = 0;
  vec3 position{};
  double depth = 0;
  std::optional<float> heading;
  double turn = 0;
  state states{};
  std::chrono::duration<std::int32_t> wait{};
  bool operator==(const numbers&) const = default;
};
BITFLECT_STRUCT(numbers,
    (heat, range(-3, 20), clamp), (wide, bits(61)), (level, range(0, 6)), (score, varint), (small, half),
    (position, omit_default, axis(0, quantize(-100, 100, 0.01)), axis(1, quantize(0, 6, 1)), axis(2, half)),
    (depth, quantize_bits(-1, 3, 12), clamp), (heading, angle_degrees(9)), (turn, angle(32)), (states, as_flags),
    (wait, range(0, 1000)));

struct shape {
  virtual ~shape() = default;
  [[nodiscard]] virtual int corners() const { return -1; }
  std::uint8_t size = 0;
};
BITFLECT_STRUCT(shape, size);

struct polygon : shape {
  [[nodiscard]] int corners() const override { return sides; }
  std::uint8_t sides = 3;
};
BITFLECT_STRUCT((polygon, base<shape>), sides);

struct tree {
  std::unique_ptr<tree> next;
  std::vector<tree> children;
  std::shared_ptr<shape> outline;

  bool operator==(const tree& other) const {
    const auto traits = [](const shape* held) { return held ? std::pair(+held->size, held->corners()) : std::pair(-1, -1); };
    return (next && other.next ? *next == *other.next : next == other.next) && children == other.children &&
           traits(outline.get()) == traits(other.outline.get());
  }
};
BITFLECT_STRUCT(tree, next, (children, omit_empty), (outline, one_of<shape, polygon>));

/// A default that has to be compared and copied part by part.
struct kit {
  std::map<std::uint8_t, bool> slots{{1, true}};
  std::vector<std::optional<std::uint8_t>> spares{2};
  bool operator==(const kit&) const = default;
};

/// Nothing in it asks for bits, so it takes the mode of what holds it.
struct containers {
  std::string text;
  std::vector<bool> bools;
  std::deque<std::int16_t> queue;
  std::forward_list<std::optional<std::uint8_t>> chain;
  std::bitset<70> mask;
  bitflect::flag_set<state> states;
  std::map<std::uint8_t, std::string> names;
  std::multiset<std::int8_t> bag;
  std::unordered_set<std::string> words;
  std::unordered_multimap<std::uint8_t, std::uint8_t> links;
  std::variant<std::monostate, std::uint16_t, std::tuple<bool, colour>> choice;
  int even = 0;
  std::uint32_t coded = 0;
  kit gear;
  tree root;
  bool operator==(const containers&) const = default;
};
BITFLECT_STRUCT(containers,
    (text, utf8), bools, (queue, varint, bitflect::count_bits(4)), (chain, max_size(5)), mask, states,
    (names, each(max_size(40))), (bag, omit_default), (words, omit_empty), links, choice, (even, with<as_even>),
    (coded, with<escaped>), (gear, omit_default), root);

/// Bit-packed, with the elements that are handled in bulk.
struct bulk {
  std::vector<numbers> units;
  std::vector<float> heights;
  std::vector<std::uint8_t> levels;
  std::array<bool, 11> slots{};
  std::array<std::uint8_t, 10> ammo{};
  std::map<float, std::uint8_t> marks;
  bool operator==(const bulk&) const = default;
};
BITFLECT_STRUCT(bulk,
    units, (heights, quantize(-10, 10, 0.01)), (levels, bits(3)), slots, (ammo, range(0, 13)),
    (marks, keys(quantize(0, 15, 0.5))));

struct guarded {
  std::uint8_t charge = 0;
  bool operator==(const guarded&) const = default;
};
BITFLECT_STRUCT(guarded, (charge, omit_if([](std::uint8_t value) { return value < 2; })));

/// What has more than one spelling.
struct loose {
  bool visible = false;
  std::optional<std::uint8_t> secret;
  std::uint8_t hint = 3;
  std::uint8_t source = 0;
  std::uint8_t copy = 0;
  guarded inner;
  std::array<float, 4> rotation{0, 0, 0, 1};
  std::optional<std::array<double, 4>> spin;
  vec3 aim{0, 0, 1};
  bool operator==(const loose&) const = default;
};
BITFLECT_STRUCT((loose, after_decode([](const auto& self) { return self.source != 255; })),
    visible, (secret, present_if([](const auto& self) { return self.visible; })), (hint, when("secret")), source,
    (copy, bitflect::same_as("source")), (inner, omit_default), (rotation, quaternion(9)), (spin, quaternion(4)),
    (aim, omit_default, unit_vector(7)));

// clang-format on

}  // namespace fuzz
