// Structs whose plans have arrays of one size, which g++ 12 can mix up. The fault needs a file of its own to show.
#include <cstdint>

#include <bitflect/wire.hpp>

#include "support/wire.hpp"

namespace {

using namespace bitflect::option;
using support::bytes;
using support::from_hex;

struct first {
  std::uint8_t id = 0;
  int count = 0;
  std::uint8_t kind = 1;
  std::uint16_t extra = 0xeeee;
};
BITFLECT_STRUCT(first, id, count, kind, (extra, when(equals("kind", 1))));

struct second {
  float x = 0;
  std::uint16_t y = 0;
  std::uint8_t mask = 4;
  std::uint32_t target = 0xdddddddd;
};
BITFLECT_STRUCT(second, x, y, mask, (target, when(has_bits("mask", 4))));

template <class T>
bytes encoded() {
  bytes packet;
  REQUIRE(bitflect::encode(T{}, packet));
  return packet;
}

TEST_CASE("one struct's plan does not depend on another's") {
  CHECK(encoded<first>() == from_hex("00 00000000 01 eeee"));
  CHECK(encoded<second>() == from_hex("00000000 0000 04 dddddddd"));
}

}  // namespace
