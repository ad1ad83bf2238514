// Strings and vectors: counts, max_size, each, and the short lists of the fast path.
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct bounded {
  std::vector<std::uint16_t> ids;
  std::vector<std::string> names;
  bool operator==(const bounded&) const = default;
};
BITFLECT_STRUCT(bounded, (ids, max_size(256)), (names, max_size(2), each(max_size(3))));

struct dice {
  std::vector<int> rolls;
  bool operator==(const dice&) const = default;
};
BITFLECT_STRUCT(dice, (rolls, max_size(3), range(1, 6)));

struct lists {
  std::vector<std::uint32_t> always;
  std::vector<std::uint8_t> sometimes;
  std::vector<std::uint8_t> pair;
  bool operator==(const lists&) const = default;
};
BITFLECT_STRUCT(lists, always, (sometimes, omit_empty, max_size(300)), (pair, max_size(2)));

lists lists_of(std::size_t size, std::uint8_t first) {
  lists value{std::vector<std::uint32_t>(size), std::vector<std::uint8_t>(size),
              std::vector<std::uint8_t>(size % 3, first)};
  std::iota(value.always.begin(), value.always.end(), first);
  std::iota(value.sometimes.begin(), value.sometimes.end(), first);
  return value;
}

}  // namespace

TEST_CASE("a count without a limit is a varint") {
  check_bytes(std::string(), "00");
  check_bytes(std::string{'a', '\0', 'b'}, "03 610062");
  check_bytes(std::string(127, 'f'), "7f" + std::string(254, '6'));
  check_bytes(std::string(128, 'f'), "8001" + std::string(256, '6'));
}

TEST_CASE("a count that is overlong, or wider than 64 bits, is an error") {
  CHECK(decode_error<std::string>("8100 61").code == errc::not_canonical);
  CHECK(decode_error<std::string>("8000").code == errc::not_canonical);
  CHECK(decode_error<std::string>("ffffffffffffffffff02").code == errc::out_of_range);
  CHECK(decode_error<std::string>("ffffffffffffffffff01").code == errc::truncated);
}

TEST_CASE("a vector of bools is a count, then a bit each") {
  check_bytes(std::vector<bool>{}, "00");
  check_bytes(std::vector<bool>{true}, "01 01");
  check_bytes(std::vector<bool>(8, true), "08 ff");
  check_bytes(std::vector<bool>(9, true), "09 ff01");
  std::vector<bool> many(65);
  many[1] = many[56] = many[64] = true;
  check_bytes(many, "41 0200000000000001 01");
  CHECK(decode_error<std::vector<bool>>("01 03").code == errc::stray_bits);
}

TEST_CASE("max_size sizes the count, and each aims a limit at the elements") {
  check_bytes(bounded{{0x0102}, {"abc", ""}}, "0100 0201 02 03616263 00");
  static_assert(bitflect::max_bytes<bounded> == 2 + 512 + 1 + 2 * 4);
}

TEST_CASE("a count over its limit is an error in both directions") {
  CHECK(encode_error(bounded{{}, {"", "", ""}}).message() ==
        "bounded.names: count 3 is over the limit of 2 (at bit 16)");
  const std::string inner = "bounded.names[1]: count 4 is over the limit of 3 (at bit 32)";
  CHECK(encode_error(bounded{{}, {"", "abcd"}}).message() == inner);
  CHECK(decode_error<bounded>("0000 02 00 0461626364").message() == inner);
  CHECK(decode_error<bounded>("0101").code == errc::over_limit);
  CHECK(encode_error(lists{{}, {}, {1, 2, 3}}).code == errc::over_limit);
}

TEST_CASE("range reaches a vector's elements, and the count then takes only its bits") {
  check_bytes(dice{{1, 6, 2}}, "a301");
  CHECK(decode_error<dice>("c2").message() == "dice.rolls[1]: 7 is outside the range 1 to 6 (at bit 5)");
}

TEST_CASE("short vectors decode into warm ones of any size, and keep their storage") {
  check_bytes(lists_of(2, 5), "01 02 05000000 06000000 0200 0506 02 0505");
  for (std::size_t size = 0; size <= 6; ++size) {
    const lists sent = lists_of(size, 1);
    const bytes wire = from_hex(check_wire(sent));
    for (std::size_t before = 0; before <= 6; ++before) {
      INFO(size, " elements into ", before);
      lists used = lists_of(before, 100);
      const std::uint32_t* storage = used.always.data();
      REQUIRE(bitflect::decode(wire, used));
      CHECK(used == sent);
      if (size <= before) CHECK(used.always.data() == storage);
    }
  }
}
