// Numbers, enums, arrays and range.
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

enum class weapon : std::int16_t { none = -1, sword, bow, staff };

enum class answer : bool { no, yes };

struct numbers {
  std::int8_t tiny;
  std::uint16_t small;
  std::int32_t medium;
  std::uint64_t large;
  float single;
  double twice;
  weapon held;
  char16_t letter;
  bool operator==(const numbers&) const = default;
};

struct reordered {
  std::uint8_t low, high;
  bool operator==(const reordered&) const = default;
};
BITFLECT_STRUCT(reordered, high, low);

struct arrays {
  std::uint8_t grid[2][2];
  std::array<reordered, 5> pairs;
  std::array<bool, 9> bits;
  std::array<int, 0> nothing;
};
BITFLECT_STRUCT(arrays, grid, pairs, bits, nothing);

struct armoured {
  std::optional<std::uint8_t> armour;
  bool operator==(const armoured&) const = default;
};
BITFLECT_STRUCT(armoured, (armour, range(0, 100)));

struct cell {
  int x, y;
  bool operator==(const cell&) const = default;
};

struct ranged {
  weapon held;
  int fixed;
  cell place;
  unsigned level : 3;
  bool operator==(const ranged&) const = default;
};
BITFLECT_STRUCT(ranged, (held, range(weapon::none, weapon::staff)), (fixed, range(7, 7)), (place, range(-2, 1)),
                (level, range(0, 15)));

struct extremes {
  std::int8_t i8;
  std::uint8_t u8;
  std::int16_t i16;
  std::uint16_t u16;
  std::int32_t i32;
  std::uint32_t u32;
  std::int64_t i64;
  std::uint64_t u64;
  bool operator==(const extremes&) const = default;
};
BITFLECT_STRUCT(extremes, (i8, range(INT8_MIN, INT8_MAX)), (u8, range(0, UINT8_MAX)),
                (i16, range(INT16_MIN, INT16_MAX)), (u16, range(0, UINT16_MAX)), (i32, range(INT32_MIN, INT32_MAX)),
                (u32, range(0, UINT32_MAX)), (i64, range(INT64_MIN, INT64_MAX)), (u64, range(0, UINT64_MAX)));

}  // namespace

TEST_CASE("numbers and enums are little-endian at their full width, with no padding") {
  check_bytes(numbers{-2, 0x0102, -3, 0x0102030405060708, 1, -2, weapon::none, u'A'},
              "fe 0201 fdffffff 0807060504030201 0000803f 00000000000000c0 ffff 4100");
}

TEST_CASE("a bool that is not a member is a byte that holds 0 or 1") {
  check_bytes(true, "01");
  CHECK(decode_error<bool>("02").code == errc::invalid_value);
}

TEST_CASE("an enum based on bool holds only 0 or 1") {
  check_bytes(std::vector{answer::yes, answer::no}, "02 01 00");
  CHECK(decode_error<std::vector<answer>>("01 02").code == errc::invalid_value);
}

TEST_CASE("a long double keeps its value") {
  const auto got = bitflect::decode<long double>(from_hex(hex_of(1.0L / 3)));
  REQUIRE(got);
  CHECK(*got == 1.0L / 3);
}

TEST_CASE("an array has no count, its elements keep list order, and its bools are bits") {
  check_bytes(
      arrays{{{1, 2}, {3, 4}}, {{{5, 6}, {7, 8}}}, {true, false, false, false, false, false, false, true, true}, {}},
      "01020304 0605 0807 0000 0000 0000 8101");
  CHECK(decode_error<arrays>("01020304 0605 0807 0000 0000 0000 8102").code == errc::stray_bits);
}

TEST_CASE("range reaches through an optional, and packs the message") {
  check_bytes(armoured{}, "00");
  check_bytes(armoured{100}, "c9");
  CHECK(bitflect::measure(armoured{}).bits() == 1);
  CHECK(bitflect::measure(armoured{0}).bits() == 8);
}

TEST_CASE("a value outside its range is an error in both directions") {
  CHECK(encode_error(armoured{101}).message() == "armoured.armour: 101 is outside the range 0 to 100 (at bit 1)");
  CHECK(decode_error<armoured>("cb").message() == "armoured.armour: 101 is outside the range 0 to 100 (at bit 1)");
  CHECK(encode_error(ranged{weapon::none, 7, {0, -3}, 0}).message() ==
        "ranged.place.1: -3 is outside the range -2 to 1 (at bit 4)");
  CHECK(encode_error(ranged{weapon::none, 8, {0, 0}, 0}).code == errc::out_of_range);
}

TEST_CASE("range sends the distance from its lower bound, for enums, vector-like structs and bit-fields") {
  // Bits: held 0-1, x 2-3, y 4-5, level 6-9.
  check_bytes(ranged{weapon::bow, 7, {-2, 1}, 5}, "7201");
  CHECK(decode_error<ranged>("0002").message() == "ranged.level: the value does not fit the bit-field (at bit 6)");
}

TEST_CASE("a full-width range holds both ends of every integer type") {
  check_bytes(extremes{INT8_MIN, 0, INT16_MIN, 0, INT32_MIN, 0, INT64_MIN, 0}, std::string(60, '0'));
  check_bytes(extremes{INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX},
              std::string(60, 'f'));
}
