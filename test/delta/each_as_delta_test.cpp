// A sequence whose elements each travel against the one before.
#include <cstdint>
#include <deque>
#include <list>
#include <random>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>
#include <bitflect/values.hpp>

#include "support/codes.hpp"
#include "support/delta.hpp"
#include "support/schema.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct input {
  float yaw = 0;
  std::uint8_t buttons = 0;
  bool fires = false;
  bool operator==(const input&) const = default;
};
BITFLECT_STRUCT(input, (yaw, quantize(0, 255, 1)), buttons, fires);

struct commands {
  std::uint8_t tick = 0;
  std::deque<input> inputs;
  bool operator==(const commands&) const = default;

  void stir(stirrer& random) {
    ++tick;
    input next = inputs.empty() ? input{} : inputs.back();
    next.yaw = random.now() ? static_cast<float>(random.below(2500)) / 10 : next.yaw;
    random.flip(next.fires);
    inputs.push_back(next);
    if (inputs.size() > 4) inputs.pop_front();
  }
};
BITFLECT_STRUCT(commands, tick, (inputs, bitflect::each_as_delta, max_size(31)));

struct plain_commands {
  std::uint8_t tick = 0;
  std::deque<input> inputs;
};
BITFLECT_STRUCT(plain_commands, tick, (inputs, max_size(31)));

TEST_CASE("an element that is the same as the one before takes one bit") {
  const input first{9, 3, true};
  CHECK(bitflect::measure(commands{1, {first}}).bits() == 8 + 5 + 17);
  CHECK(bitflect::measure(commands{1, std::deque(31, first)}).bits() == 8 + 5 + 17 + 30);
  check_bytes(commands{1, {first, first, {9, 3, false}, {200, 77, true}}}, "0164c28078e426", many_spellings);
}

TEST_CASE("it takes at most two bits an element more than the plain sequence, and has a hash of its own") {
  static_assert(bitflect::max_bytes<commands> == (8 + 5 + 31 * (17 + 2) + 7) / 8);
  CHECK(bitflect::schema_hash<commands> != bitflect::schema_hash<plain_commands>);
  random_bits random{3};
  commands wild;
  while (wild.inputs.size() < 31)
    wild.inputs.push_back({static_cast<float>(random.below(256)), static_cast<std::uint8_t>(random()), random.coin()});
  CHECK(bitflect::measure(wild).bytes() <= bitflect::max_bytes<commands>);
  CHECK((*bitflect::decode<commands>(from_hex(hex_of(wild))) == wild));
}

TEST_CASE("an error names the element") {
  check_error(encode_error(commands{1, {{1}, {1}, {999}}}), errc::out_of_range, "inputs[2].yaw");
  check_error(encode_error(commands{1, std::deque<input>(32)}), errc::over_limit, "inputs");
}

struct chat {
  std::list<std::string> lines;
};
BITFLECT_STRUCT(chat, (lines, bitflect::each_as_delta));

TEST_CASE("repeated elements count against the limit on memory") {
  bytes packet;
  REQUIRE(bitflect::encode(chat{{500, std::string(1000, 'x')}}, packet));
  CHECK(packet.size() < 1100);
  CHECK(bitflect::decode<chat>(packet)->lines.back().size() == 1000);
  check_error(bitflect::decode<chat>(packet, bitflect::limits{.max_decoded_bytes = 100'000}).error(), errc::too_large,
              "lines[");
}

TEST_CASE("it works in deltas, and the schema names it") {
  delta_check<commands>().pairs(60);
  delta_check<commands>().damage(10);
  delta_check<commands>().by_schema(60);
  CHECK(bitflect::schema_json<commands>().find(R"("name": "each_as_delta")") != std::string::npos);
}

TEST_CASE("the schema reads and writes it, and the values follow it") {
  const json_codec json(bitflect::schema_json<commands>());
  std::mt19937 generator;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values in each run
  std::size_t elements = 0;
  for (int round = 0; round < 100; ++round) {
    const auto value = bitflect::random_value<commands>(generator);
    elements += value.inputs.size();
    CHECK(bitflect::to_json(value) == bitflect::to_json(plain_commands{value.tick, value.inputs}));
    CHECK(json.encode(json.decode(hex_of(value))) == hex_of(value));
    CHECK(end_of_ranges(explain_packet(*json.schema, from_hex(hex_of(value)))) == 4 * hex_of(value).size());
  }
  CHECK(elements > 200);
  CHECK(bitflect::first_difference(commands{1, {{1}, {1}}}, commands{1, {{1}, {2}}}) == "commands.inputs[1].yaw");
}

struct frames {
  std::vector<std::vector<std::uint8_t>> rows;
};
BITFLECT_STRUCT(frames, (rows, bitflect::each_as_delta));

TEST_CASE("the schema's reader limits what repeated elements take") {
  const json_codec json(bitflect::schema_json<frames>());
  CHECK(json.decode(hex_of(frames{{1000, std::vector<std::uint8_t>(1000)}})).find("too many values") !=
        std::string::npos);
}

struct bone {
  int length = 0;
  std::vector<bone> children;
  bool operator==(const bone&) const = default;
};
BITFLECT_STRUCT(bone, length, (children, bitflect::each_as_delta));

TEST_CASE("a deep tree does not take twice the time for each level") {
  bone root;
  for (int level = 0; level < 50; ++level) root = bone{level, {bone{1, {}}, root}};
  const std::string digits = hex_of(root);
  CHECK((*bitflect::decode<bone>(from_hex(digits)) == root));
  const json_codec json(bitflect::schema_json<bone>());
  CHECK(json.encode(json.decode(digits)) == digits);
}

}  // namespace
