#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/unity.hpp>

#include "support/schema.hpp"

namespace inspect_verdicts {

using support::from_hex;

struct id {
  bool operator==(const id&) const = default;
  std::uint64_t number = 0;
};

struct id_hash {
  std::size_t operator()(const id& key) const { return static_cast<std::size_t>(key.number); }
};

}  // namespace inspect_verdicts

template <>
struct bitflect::codec<inspect_verdicts::id> {
  static bool encode(auto& out, const inspect_verdicts::id& value) { return out.write(value.number, 8); }
  static bool decode(auto& in, inspect_verdicts::id& value) { return in.read(value.number, 8); }
};

namespace inspect_verdicts {

struct owner {
  std::uint8_t small = 0;
  id leader;
  std::unordered_set<id, id_hash> others;
};
BITFLECT_STRUCT(owner, (small, varint), (leader, omit_default), others);

struct slot {
  int index = -1;
};
BITFLECT_STRUCT(slot, (index, range(0, 7)));

struct gun {
  int ammo = -1;
  float reach = 1e9F;
  slot held;
  std::string name = "too long";
};
BITFLECT_STRUCT((gun, extensible), (ammo, range(0, 100), clamp), (reach, quantize(0, 100, 0.5)), held,
                (name, max_size(3)));

struct hand {
  std::variant<bool, slot> held = slot{};
};
BITFLECT_STRUCT((hand, extensible), held);

enum class side : std::uint8_t { left = 1, right };
BOOST_DESCRIBE_ENUM(side, left, right)

struct grip {
  side used{};
  std::int32_t force = 5;
};
BITFLECT_STRUCT((grip, bitflect::unity::by_memcpy), used, force);

struct glove {
  grip held;
};
BITFLECT_STRUCT(glove, (held, omit_default));

struct lamp {
  bool on = false;
  bool bright = true;
  std::uint8_t level = 0;
};
BITFLECT_STRUCT(lamp, on, (bright, when("on")), (level, range(0, 7), clamp));

struct room {
  lamp light;
};
BITFLECT_STRUCT(room, (light, omit_default));

struct clip {
  int ammo = -1;
};
BITFLECT_STRUCT(clip, (ammo, omit_default, range(0, 100), clamp));

struct pick {
  std::uint8_t hovered = 0, slot = 0;
};
BITFLECT_STRUCT(pick, hovered, (slot, range(0, 7), bitflect::same_as("hovered")));

struct precise {
  long double value = 1;
};
BITFLECT_STRUCT(precise, value);

struct sorted {
  std::set<std::pair<bool, std::optional<std::int8_t>>> pairs;
  std::set<char, std::greater<>> letters;
  std::set<std::variant<std::uint8_t, std::vector<std::int8_t>>> choices;
  std::int8_t small : 3 = 0;
};
BITFLECT_STRUCT(sorted, pairs, letters, choices, (small, range(-8, 7)));

struct army {
  std::map<int, slot> by_id;
  std::map<std::string, slot> by_name;
};
BITFLECT_STRUCT(army, by_id, by_name);

TEST_CASE("explain refuses what decode refuses, also around a user's codec") {
  for (const char* digits :
       {"00808200", "00ff0300", "01000000", "01000100", "0000020102", "0000020201", "0000020101"}) {
    CAPTURE(digits);
    owner got;
    CHECK(bitflect::explain<owner>(from_hex(digits)).code == bitflect::decode(from_hex(digits), got).error().code);
  }
}

TEST_CASE("by schema, keys have the standard library's order and a bit-field has its width") {
  const sorted value{{{false, {}}, {false, -1}, {false, 1}, {true, 0}},
                     {'a', 'b', '\xe9'},
                     {std::uint8_t{9}, std::vector<std::int8_t>{-1, 2}, std::vector<std::int8_t>{1}},
                     -4};
  support::bytes packet;
  REQUIRE(static_cast<bool>(bitflect::encode(value, packet)));
  support::agreement_of<sorted>().check_around(support::hex(packet), 400);
}

TEST_CASE("a schema keeps a default that its member cannot send") {
  const support::json_codec codec(bitflect::schema_json<gun>());
  CHECK(codec.decode("00") == R"({"ammo": -1, "reach": 1e+09, "held": {"index": -1}, "name": "too long"})");
}

TEST_CASE("a schema keeps a default that cannot be sent inside a variant or a by_memcpy struct") {
  CHECK(support::json_codec(bitflect::schema_json<hand>()).decode("00") ==
        R"({"held": {"type": 1, "value": {"index": -1}}})");
  const support::json_codec codec(bitflect::schema_json<glove, bitflect::unity::ngo>());
  CHECK(codec.encode(R"({"held": {"used": 0, "force": 5}})") == "00000000");
}

TEST_CASE("in a default, a flag that its condition leaves out is clear") {
  for (const char* digits : {"00", "01", "03", "05", "07"}) {
    CAPTURE(digits);
    room got;
    CHECK(bitflect::explain<room>(from_hex(digits)).code == bitflect::decode(from_hex(digits), got).error().code);
  }
}

TEST_CASE("by schema, a value at the end of a range is not a default beyond it") {
  const support::json_codec codec(bitflect::schema_json<clip>());
  CHECK(codec.encode(R"({"ammo": 0})") == "01");
  CHECK(codec.encode(R"({"ammo": -5})") == "01");
  CHECK(codec.encode(R"({"ammo": -1})") == "00");
  CHECK(codec.decode("01") == R"({"ammo": 0})");
}

TEST_CASE("by schema, an error inside a map shows the key") {
  const support::json_codec codec(bitflect::schema_json<army>());
  CHECK(codec.encode(R"({"by_id": [[700, {"index": 9}]], "by_name": []})").starts_with("army.by_id[700].index: "));
  CHECK(codec.encode(R"({"by_id": [], "by_name": [["bob", {}]]})").starts_with(R"(army.by_name["bob"].index: )"));
  CHECK(codec.encode(R"({"by_id": [[0.5, {}]], "by_name": []})").starts_with("army.by_id[#0]: "));
}

TEST_CASE("by schema, a copy gets its member's own checks") {
  const support::json_codec codec(bitflect::schema_json<pick>());
  CHECK(codec.decode("0e00") == R"({"hovered": 7, "slot": null})");
  CHECK(codec.decode("1000").starts_with("pick.slot: 8 is outside the range 0 to 7"));
}

TEST_CASE("a default that only compiled code can read is left out") {
  CHECK(bitflect::schema_json<precise>().find("default") == std::string::npos);
  CHECK(bitflect::explain<precise>(from_hex("")).code == bitflect::errc::truncated);
}

TEST_CASE("a recorder accepts only a packet that has been flushed") {
  struct full_disk : std::stringbuf {
    int sync() override { return is_full ? -1 : 0; }
    bool is_full = false;
  } disk;
  std::ostream file(&disk);
  bitflect::recorder<slot> recorder(file);
  CHECK(recorder.add(from_hex("01")));
  disk.is_full = true;
  CHECK_FALSE(recorder.add(from_hex("01")));
}

}  // namespace inspect_verdicts
