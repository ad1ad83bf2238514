// What deltas cost, in a packet too, and the values that they refuse.
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/delta.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct entity {
  std::uint32_t id = 0;
  float x = 0, y = 0, z = 0;
  int health = 100;
  std::uint8_t team = 0;
  std::string name;
  bool alive = true;
};
BITFLECT_STRUCT(entity, id, (x, quantize(-256, 256, 0.002)), (y, quantize(-256, 256, 0.002)),
                (z, quantize(-256, 256, 0.002)), (health, range(0, 1000)), team, (name, max_size(8)), alive);

using crowd = std::vector<entity>;
constexpr std::uint64_t mask_bits = 8;
constexpr std::array<std::uint16_t, 3> places{0, 1000, 1999};

crowd many() {
  crowd result(2000);
  for (std::uint32_t i = 0; i < result.size(); ++i) result[i].id = i;
  return result;
}

entity at(float x) {
  entity result;
  result.x = x;
  return result;
}

}  // namespace

TEST_CASE("an unchanged message takes one bit, and jitter below a step is no change") {
  CHECK(checked_delta(many(), many()).bits() == 1);
  CHECK(checked_delta(at(1), at(1.0004F)).bits() == 1);
}

TEST_CASE("a bool's bit in the mask is its whole cost") {
  entity dead;
  dead.alive = false;
  CHECK(checked_delta(entity(), dead).bits() == 1 + mask_bits);
}

TEST_CASE("a small move costs less than the value, and a leap at most 3 bits more") {
  constexpr std::uint64_t value_bits = 18;
  CHECK(checked_delta(at(1), at(1.02F)).bits() <= 1 + mask_bits + value_bits / 2);
  CHECK(checked_delta(at(1), at(-200)).bits() <= 1 + mask_bits + value_bits + 3);
}

TEST_CASE("one changed bool among 2,000 entities takes at most 8 bytes") {
  const crowd list = many();
  std::map<std::uint32_t, entity> table;
  for (const entity& item : list) table[item.id] = item;
  for (const std::uint16_t place : places) {
    crowd next_list = list;
    auto next_table = table;
    next_list[place].alive = next_table[place].alive = false;
    CHECK(checked_delta(list, next_list).bytes() <= 8);
    CHECK(checked_delta(table, next_table).bytes() <= 8);
  }
}

TEST_CASE("a removal or an insertion does not send the elements after it") {
  const crowd all = many();
  for (const std::uint16_t place : places) {
    crowd fewer = all;
    fewer.erase(fewer.begin() + place);
    CHECK(checked_delta(all, fewer).bytes() <= 3);
    CHECK(checked_delta(fewer, all).bytes() <= 3 + bitflect::measure(entity()).bytes());
  }
}

TEST_CASE("positions cost no more than a mask when they are many, or than their indices when they are few") {
  constexpr std::uint64_t size = 8000;
  const std::vector<bool> baseline(size);
  for (const std::uint64_t stride : {2U, 3U, 10U, 100U, 1000U}) {
    std::vector<bool> value(size);
    for (std::size_t i = 1; i < size; i += stride) value[i] = true;
    const std::uint64_t bits = checked_delta(baseline, value).bits();
    CHECK(bits <= 32 + size);
    CHECK(bits <= 32 + 13 * (size / stride));
  }
}

TEST_CASE("a packet carries the last few inputs, each as a delta of the one before") {
  const std::array<entity, 4> inputs{at(1), at(1.01F), at(1.01F), at(1.03F)};
  std::array<std::byte, 64> buffer{};
  bitflect::packet_writer writer(buffer);
  const bitflect::result first = writer.write(inputs[0]);
  for (std::size_t i = 1; i < inputs.size(); ++i)
    REQUIRE(writer.write_delta(bitflect::trusted(inputs[i - 1]), inputs[i]));
  CHECK(writer.size() <= first.bytes() + 3 + 1 + 3);

  bitflect::packet_reader reader(writer.bytes());
  entity input;
  REQUIRE(reader.read(input));
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    REQUIRE(reader.read_delta(input, input));
    CHECK(hex_of(input) == hex_of(inputs[i]));
  }
  CHECK(reader.done());
}

TEST_CASE("a delta that does not fit leaves the packet as it was") {
  std::array<std::byte, 2> buffer{};
  bitflect::packet_writer writer(buffer);
  REQUIRE(writer.write_delta(bitflect::trusted(at(1)), at(1)));
  CHECK(writer.write_delta(at(1), at(100)).error().code == errc::buffer_too_small);
  CHECK(hex(writer.bytes()) == "00");
}

TEST_CASE("a value that cannot be encoded is an error, even if the baseline equals it") {
  const crowd good(3);
  std::array<crowd, 3> bad{good, good, good};
  bad[0][1].x = 300;
  bad[1][1].health = -1;
  bad[2][1].name = "far too long";
  for (const crowd& value : bad) {
    const bitflect::error expected = encode_error(value);
    REQUIRE(expected.code != errc::none);
    for (const crowd* baseline : {&good, &value}) {
      bytes wire;
      const bitflect::error got = bitflect::encode_delta(*baseline, value, wire).error();
      CHECK(got.code == expected.code);
      CHECK(got.path() == expected.path());
    }
    CHECK(checked_delta(value, good));
  }
}
