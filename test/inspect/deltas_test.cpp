// What a schema says of deltas: its reader and writer, `diff`, the profile, and the files of version 0.2.
#include <array>
#include <bitset>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/inspect.hpp>
#include <bitflect/replay.hpp>

#include "inspect/diff.hpp"
#include "support/delta.hpp"
#include "support/schema.hpp"
#include "tool/deltas/delta_profiler.hpp"
#include "tool/deltas/model_schema.hpp"

namespace {

using namespace support;
using bitflect::detail::diff_direction;
using bitflect::detail::schema_of;
using verdict = bitflect::detail::schema_diff::verdict;
using u8 = std::uint8_t;

struct tens {
  using type = u8;
  static type to_wire(int value) { return static_cast<u8>(value / 10); }
  static void from_wire(type wire, int& value) { value = wire * 10; }
};

struct unit {
  int x = 0;
  int y = 0;
  std::array<float, 4> facing{0, 0, 0, 1};
  bool is_awake = false;
};
BITFLECT_STRUCT(unit, (x, bits(16)), (y, range(-500, 500)), (facing, quaternion(9)), is_awake);

struct scene {
  std::vector<unit> units;
  std::u16string title = u"abcdefgh";
  std::bitset<70> doors;
  int score = 0;
  int heat = 7;
  u8 glow = 0;
  bool moves = false;
  int speed = 9;
  u8 colour = 3;
  std::optional<u8> rest;
  std::optional<std::optional<bool>> vote;
  std::variant<u8, unit> target;
  u8 start = 0;
  u8 end = 0;
  int bonus = 0;

  void stir(stirrer& random) {
    for (unit& next : units) {
      random.move(next.x, -30000, 30000);
      next.y = next.y % 400 + random.number(1, 3);
      random.flip(next.is_awake);
      const float half = static_cast<float>(random.number(0, 200)) / 100;
      if (random.now()) next.facing = {0.6F * std::sin(half), 0, 0.8F * std::sin(half), std::cos(half)};
    }
    if (!units.empty() && random.coin())
      units.erase(units.begin() + random.number(0, static_cast<int>(units.size()) - 1));
    for (int i = random.number(0, 4); i != 0; --i)
      units.push_back({random.number(-999, 999), random.number(-400, 400)});
    if (random.now()) title[random.below(title.size())] = static_cast<char16_t>(random.number(0xd7fe, 0xd802));
    if (random.now()) doors.flip(random.below(doors.size()));
    random.move(score, 0, 2000);
    random.move(heat, 0, 12);
    random.move(glow, 0, 200);
    random.flip(moves);
    random.move(speed, 0, 12);
    random.move(colour, 0, 5);
    if (random.toggle(rest, u8{1})) random.move(*rest, 0, 9);
    if (random.toggle(vote, std::optional<bool>()) && random.toggle(*vote, true)) random.flip(**vote);
    if (random.now()) target = random.coin() ? decltype(target)(start) : unit{score, heat};
    random.move(start, 0, 2);
    random.move(end, 0, 2);
    random.move(bonus, 0, 25);
  }
};
BITFLECT_STRUCT(scene, units, title, doors, (score, with<tens>),
                (heat, range(0, 12), omit_if([](int value) { return value < 5; })), (glow, when("heat")), moves,
                (speed, range(0, 12), when("moves")), (colour, gated_by("moves")), (rest, unless("moves")), vote,
                target, start, (end, bitflect::same_as("start")), (bonus, omit_default, with<tens>));

template <class T>
struct step {
  T x = 0;
};
using whole_step = step<std::int16_t>;
using moving_step = step<int>;
BITFLECT_STRUCT((whole_step, bit_packed), x);
BITFLECT_STRUCT(moving_step, (x, bits(16)));

struct flagged_step {
  std::int16_t x = 0;
  bool jumps = false;
};
BITFLECT_STRUCT((flagged_step, bitflect::flag_bits(8)), x, jumps);

struct roomy_step {
  std::int16_t x = 0;
};
BITFLECT_STRUCT((roomy_step, bitflect::flag_bits(8)), x);

template <class Step>
struct path {
  std::vector<Step> steps;
};
BITFLECT_STRUCT(path<whole_step>, (steps, bitflect::each_as_delta));
BITFLECT_STRUCT(path<moving_step>, (steps, bitflect::each_as_delta));
BITFLECT_STRUCT(path<flagged_step>, (steps, bitflect::each_as_delta));
BITFLECT_STRUCT(path<roomy_step>, (steps, bitflect::each_as_delta));

template <class Old, class New>
bitflect::detail::schema_diff diff_of(diff_direction direction = diff_direction::both_ways) {
  return diff_schemas(*loaded(bitflect::schema_json<Old>()), *loaded(bitflect::schema_json<New>()), direction);
}

std::string data_file(const char* name) {
  std::ostringstream content;
  content << std::ifstream(BITFLECT_TEST_DATA "/tool/" + std::string(name), std::ios::binary).rdbuf();
  return content.str();
}

/// The last x of the last packet, or the problem.
template <class T>
std::string last_of(const std::string& content) {
  std::istringstream file(content);
  bitflect::replay_reader<T> reader(file);
  T value;
  while (reader.next()) require_ok(reader.read_delta(value, value));
  return reader.problem().empty() ? std::to_string(value.steps.back().x) : reader.problem();
}

TEST_CASE("the schema reads and writes the deltas of members") { delta_check<scene>().by_schema(600); }

TEST_CASE("the profile has the bits of real deltas") {
  bitflect::tool::delta_profiler profiler(bitflect::tool::delta_layout(loaded(bitflect::schema_json<scene>())), nullptr,
                                          1);
  stirrer random{{1}, 4};
  scene value;
  profiler.add(from_hex(hex_of(value)));
  std::uint64_t bits = 0;
  for (int tick = 0; tick < 32; ++tick) {
    const scene baseline = value;
    value.stir(random);
    bits += bitflect::measure_delta(baseline, value).bits();
    profiler.add(from_hex(hex_of(value)));
  }
  CHECK(32 * profiler.report().rows[0].plain == static_cast<double>(bits));
  CHECK(profiler.report().rows[2].path == "scene.units.x");
}

TEST_CASE("the tool tells a model the size of each sequence of deltas") {
  const path<moving_step> value{{{1}, {2}, {2}}};
  const auto encoding =
      bitflect::tool::encoding_of(*schema_of<path<moving_step>, bitflect::native>(), from_hex(hex_of(value)));
  CHECK(encoding.codec_bits == std::vector{static_cast<std::uint32_t>(bitflect::measure(value).bits())});
}

TEST_CASE("diff says when only the deltas differ") {
  const auto change = diff_of<whole_step, moving_step>();
  CHECK(change.result == verdict::compatible);
  CHECK(
      change.reasons.back().ends_with(".x: its deltas differ, so both ends of a delta need the same version: a change "
                                      "travelled whole, and now travels as a move"));
  CHECK(diff_of<std::bitset<9>, std::array<bool, 9>>().reasons.back().find("its deltas differ") != std::string::npos);
  CHECK(diff_of<scene, scene>().result == verdict::identical);
}

TEST_CASE("in each_as_delta, another form or another member is a breaking change") {
  CHECK(bitflect::schema_hash<path<whole_step>> != bitflect::schema_hash<path<moving_step>>);
  CHECK(diff_of<path<whole_step>, path<moving_step>>().result == verdict::breaking);
  CHECK(diff_of<roomy_step, flagged_step>(diff_direction::old_to_new).result == verdict::compatible);
  CHECK(diff_of<path<roomy_step>, path<flagged_step>>(diff_direction::old_to_new).result == verdict::breaking);
}

struct note {
  u8 id = 0;
  std::variant<u8, bool> kind;
};
BITFLECT_STRUCT((note, extensible), id, kind);

TEST_CASE("a delta is refused if it needs a member that the baseline's tree lacks") {
  const auto schema = loaded(bitflect::schema_json<note>());
  datum baseline;
  REQUIRE_FALSE(decode_packet(*schema, from_hex(hex_of(note{})), baseline));
  baseline.items[1] = {};
  const bytes wire = delta_of(note{}, note{1, {}});
  CHECK(decode_delta_packet(*schema, wire, baseline).code != bitflect::errc::none);
}

TEST_CASE("a form that does not fit its value is refused") {
  std::string json = bitflect::schema_json<moving_step>();
  json.replace(json.find("\"move\""), 6, "\"flip\"");
  std::string problem;
  CHECK(bitflect::detail::load_schema({parsed(json), {}}, problem) == nullptr);
  CHECK(problem.ends_with("the value cannot change in this way"));
}

TEST_CASE("the files of version 0.2 open although each_as_delta has another hash") {
  CHECK(last_of<path<moving_step>>(data_file("path_timed.rec")) == "12");
  CHECK(last_of<path<moving_step>>(data_file("path.rec")) == "11");
  CHECK(bitflect::model<path<moving_step>>::load(data_file("path.model")));
}

TEST_CASE("a recording of the other form of each_as_delta is refused") {
  std::ostringstream timed;
  require_ok(bitflect::replay_writer<path<whole_step>>(timed).write({{{1}, {2}}}, {}));
  CHECK(last_of<path<moving_step>>(timed.str()).find("each_as_delta sends it in another way") != std::string::npos);
  std::ostringstream untimed;
  REQUIRE(bitflect::recorder<path<whole_step>>(untimed).add(from_hex(hex_of(path<whole_step>{{{1}, {2}}}))));
  CHECK(last_of<path<moving_step>>(untimed.str()).starts_with("it was recorded with another schema"));
}

}  // namespace
