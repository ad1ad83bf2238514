// to_json, first_difference and as_received.
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/unity.hpp>
#include <bitflect/values.hpp>

#include "support/schema.hpp"

namespace {

using namespace support;

struct unit {
  float health = 0;
  bool alive = true;
  std::optional<std::optional<std::int8_t>> order;
  int cache = 0;
};
BITFLECT_STRUCT(unit, (health, quantize(0, 100, 0.5)), alive, order, (cache, skip));

struct squad {
  std::string name;
  std::vector<unit> units;
  std::map<std::string, unit> reserve;
  std::set<int> flags;
  std::variant<std::uint8_t, unit> leader;
};
BITFLECT_STRUCT(squad, (name, max_size(8)), units, reserve, flags, leader);

squad red_squad() { return {"red", std::vector<unit>(5), {{"bob", {}}, {"eve", {}}}, {1, 2}, unit{}}; }

struct viewer {
  bool is_owner;
};

struct secret {
  std::uint8_t shown = 0;
  std::uint8_t hidden = 0;
  bool operator==(const secret&) const = default;
};
BITFLECT_STRUCT(secret, shown, (hidden, present_if([](const secret&, const viewer& who) { return who.is_owner; })));

struct reversed {
  static bool encode(auto& out, const std::uint8_t& value) {
    return bitflect::encode_value(out, static_cast<std::uint8_t>(~value));
  }
  static bool decode(auto& in, std::uint8_t& value) {
    return bitflect::decode_value(in, value) && (value = static_cast<std::uint8_t>(~value), true);
  }
};

struct coded {
  std::uint8_t first = 0;
  std::uint8_t second = 0;
};
BITFLECT_STRUCT(coded, (first, with<reversed>), second);

}  // namespace

template <>
struct doctest::StringMaker<secret> {
  static String convert(const secret& value) {
    return bitflect::to_json(value, bitflect::with_context(viewer{true})).c_str();
  }
};

namespace {

TEST_CASE("to_json gives what the tool prints for the packet") {
  CHECK(bitflect::to_json(unit{.health = 10.2F, .order = {}, .cache = 7}) ==
        R"({"health": 10.0, "alive": true, "order": null})");
  datum printed;
  REQUIRE_FALSE(decode_packet(*loaded(bitflect::schema_json<squad>()), from_hex(hex_of(red_squad())), printed));
  CHECK(bitflect::to_json(red_squad()) == to_json(printed));
  CHECK(bitflect::to_json(std::vector{1, 2}) == "[1, 2]");
  CHECK(bitflect::to_json<bitflect::unity::ngo>(std::string("a\x1b")) == R"("a\u001b")");
  CHECK(bitflect::to_json(coded{1, 2}) == R"({"first": "reversed: fe", "second": 2})");
}

TEST_CASE("to_json names the cause for a value that cannot be encoded") {
  squad bad = red_squad();
  bad.units[3].health = 101;
  CHECK(parsed(bitflect::to_json(bad))
            .find("error")
            ->text.starts_with("squad.units[3].health: 101 is outside the range"));
}

TEST_CASE("doctest prints a message through to_json") {
  CHECK(doctest::toString(secret{1, 2}) == R"({"shown": 1, "hidden": 2})");
}

TEST_CASE("first_difference names the first member whose encoding differs") {
  const auto after = [](auto change) {
    squad other = red_squad();
    change(other);
    CHECK(bitflect::first_difference(red_squad(), other) == bitflect::first_difference(other, red_squad()));
    return bitflect::first_difference(red_squad(), other).value_or("none");
  };
  CHECK(after([](squad& to) { to.units[3].health = 0.2F, to.units[0].cache = 1; }) == "none");
  CHECK(after([](squad& to) { to.units[3].health = 1, to.units[4].alive = false; }) == "squad.units[3].health");
  CHECK(after([](squad& to) { to.units[4].alive = false; }) == "squad.units[4].alive");
  CHECK(after([](squad& to) { to.units[1].order.emplace(); }) == "squad.units[1].order");
  CHECK(after([](squad& to) { to.units.pop_back(); }) == "squad.units");
  CHECK(after([](squad& to) { to.name = "rex"; }) == "squad.name");
  CHECK(after([](squad& to) { to.reserve["eve"].health = 2; }) == R"(squad.reserve["eve"].health)");
  CHECK(after([](squad& to) { to.leader = std::uint8_t{0}; }) == "squad.leader");
  CHECK(after([](squad& to) { std::get<unit>(to.leader).health = 3; }) == "squad.leader.health");
  CHECK(after([](squad& to) { to.units[2].health = -1; }) == "squad.units[2].health");
  CHECK(bitflect::first_difference(std::set{1, 2}, std::set{1, 3}).value_or("").ends_with("[2]"));
  CHECK(bitflect::first_difference(coded{1, 2}, coded{3, 4}) == "coded.first");
  CHECK(bitflect::first_difference(coded{1, 2}, coded{1, 4}) == "coded.second");
  CHECK(bitflect::first_difference(0.0, -0.0).has_value());
}

struct level {
  std::vector<std::vector<std::uint16_t>> rows;
  std::map<int, std::vector<int>> chests;
  std::vector<bool> seen;
  int gold = 0;
};
BITFLECT_STRUCT(level, rows, chests, seen, gold);

TEST_CASE("first_difference finds an element in long lists, of which it keeps only a block") {
  level before{{300, std::vector<std::uint16_t>(3)}, {}, std::vector<bool>(301), 1};
  before.rows[256].resize(1000);
  for (int key = 0; key < 600; ++key) before.chests[2 * key] = {key};
  const auto after = [&](auto change) {
    level other = before;
    change(other);
    return bitflect::first_difference(before, other).value_or("none");
  };
  CHECK(after([](level& to) { to.gold = 2; }) == "level.gold");
  CHECK(after([](level& to) { to.seen[300] = true; }) == "level.seen[300]");
  CHECK(after([](level& to) { to.rows[255][2] = to.rows[256][0] = 1; }) == "level.rows[255][2]");
  CHECK(after([](level& to) { to.rows[256][999] = to.rows[299][0] = 1; }) == "level.rows[256][999]");
  CHECK(after([](level& to) { to.rows[256].pop_back(); }) == "level.rows[256]");
  CHECK(after([](level& to) { to.rows[7].clear(); }) == "level.rows[7]");
  CHECK(after([](level& to) { to.chests[1100][0] = 0; }) == "level.chests[1100][0]");
}

TEST_CASE("as_received gives the value as the other end has it") {
  const auto seen = bitflect::as_received(unit{.health = 10.2F, .order = {}, .cache = 7});
  REQUIRE(static_cast<bool>(seen));
  CHECK(seen->health == 10);
  CHECK(seen->cache == 0);
  CHECK(bitflect::as_received(unit{.health = -1, .order = {}}).error().path() == "unit.health");
}

TEST_CASE("each takes a context") {
  const auto other = bitflect::with_context(viewer{false});
  const auto owner = bitflect::with_context(viewer{true});
  CHECK(bitflect::to_json(secret{1, 2}, other) == R"({"shown": 1, "hidden": null})");
  CHECK(bitflect::first_difference(secret{1, 2}, secret{1, 3}, other) == std::nullopt);
  CHECK(bitflect::first_difference(secret{1, 2}, secret{1, 3}, owner) == "secret.hidden");
  CHECK(*bitflect::as_received(secret{1, 2}, other) == secret{1, 0});
  bitflect::profiler<secret> profiler(bitflect::with_context(viewer{true}));
  CHECK(profiler.add(from_hex("010102")));
  std::mt19937 generator(1);
  for (int i = 0; i < 20; ++i) CHECK(bitflect::random_value<secret>(generator, other).hidden == 0);
}

}  // namespace
