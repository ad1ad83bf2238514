// The rules that give a member a flag, and what the reader stores when it is clear.
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct switches {
  bool plain = true;
  std::uint8_t fire : 1 = 0;
  int count = 0;
  bool operator==(const switches&) const = default;
};
BITFLECT_STRUCT(switches, plain, (fire, flag), (count, flag));

struct omissions {
  float zero = 0;
  float scale = 1;
  std::string name = "ab";
  std::vector<std::uint8_t> list{9};
  bool operator==(const omissions&) const = default;
};
BITFLECT_STRUCT(omissions, (zero, omit_default), (scale, omit_default), (name, omit_default), (list, omit_empty));

struct predicates {
  std::int8_t heat = -5;
  std::optional<std::uint8_t> owner = 4;
  std::uint8_t team = 6;
  bool shares = false;
};
BITFLECT_STRUCT(predicates, (heat, omit_if([](std::int8_t value) { return value < 0; })),
                (owner, present_if([](const predicates& self) { return self.shares; })),
                (team, present_if(&predicates::shares)), (shares, skip));

struct gated {
  std::uint8_t origin = 3;
  bool other = false;
  bool has_origin = false;
  bool operator==(const gated&) const = default;
};
BITFLECT_STRUCT(gated, (origin, gated_by("has_origin")), other, has_origin);

struct unit {
  std::uint8_t health = 10;
  bool operator==(const unit&) const = default;
};
BITFLECT_STRUCT(unit, (health, omit_default));

struct boss : unit {
  boss() { health = 200; }
  bool angry = false;
  bool operator==(const boss&) const = default;
};
BITFLECT_STRUCT((boss, base<unit>), angry);

}  // namespace

TEST_CASE("a bool, or an integer with flag, is a flag and no payload") {
  check_bytes(switches{false, 0, 0}, "00");
  check_bytes(switches{true, 0, 0}, "01");
  check_bytes(switches{false, 1, 0}, "02");
  check_bytes(switches{false, 0, 1}, "04");
  CHECK(hex_of(switches{false, 0, 256}) == "04");
  CHECK(decode_error<switches>("08").message() == "switches: flag 3 is set, but the type has 3 flags (at bit 0)");
}

TEST_CASE("omit_default compares with the member's own default") {
  check_bytes(omissions{0, 1, "ab", {}}, "00");
  check_bytes(omissions{0, 0, "ab", {}}, "02 00000000");
  check_bytes(omissions{1, 1, "", {}}, "05 0000803f 00");
}

TEST_CASE("omit_default keeps the bits of a negative zero and of a NaN") {
  check_bytes(omissions{-0.0F, 1, "ab", {}}, "01 00000080");
  const auto got = bitflect::decode<omissions>(from_hex("03 00000080 0100c07f"));
  REQUIRE(got);
  CHECK(std::signbit(got->zero));
  CHECK(hex_of(*got) == "03000000800100c07f");
}

TEST_CASE("the default is that of the most-derived type") {
  boss sent;
  check_bytes(sent, "00");
  sent.health = 10;
  sent.angry = true;
  check_bytes(sent, "03 0a");
  check_bytes(unit{10}, "00");
}

TEST_CASE("omit_empty sends a default that is not empty, and clears without freeing") {
  check_bytes(omissions{}, "08 01 09");
  omissions used;
  used.list.resize(100);
  REQUIRE(bitflect::decode(from_hex("00"), used));
  CHECK(used.list.empty());
  CHECK(used.list.capacity() >= 100);
}

TEST_CASE("a payload that the writer would have left out is an error") {
  CHECK(decode_error<omissions>("02 0000803f").message() ==
        "omissions.scale: the payload holds a value that the writer leaves out (at bit 8)");
  CHECK(decode_error<omissions>("04 02 6162").code == errc::not_canonical);
  CHECK(decode_error<omissions>("08 00").code == errc::not_canonical);
}

TEST_CASE("predicates decide in the writer, together with the member's other rule") {
  check_bytes(predicates{-1, 7, 8, false}, "00", many_spellings);
  CHECK(hex_of(predicates{0, 7, 8, false}) == "0100");
  CHECK(hex_of(predicates{-1, 7, 8, true}) == "060708");
  CHECK(hex_of(predicates{-1, std::nullopt, 8, true}) == "0408");
}

TEST_CASE("the reader trusts the flags of predicates") {
  predicates got;
  REQUIRE(bitflect::decode(from_hex("07 ff 07 08"), got));
  CHECK((got.heat == -1 && got.owner == 7 && got.team == 8 && !got.shares));
  REQUIRE(bitflect::decode(from_hex("00"), got));
  CHECK((got.heat == -5 && !got.owner && got.team == 6));
}

TEST_CASE("gated_by shares one flag with its bool") {
  static_assert(bitflect::flag_count<gated> == 2);
  check_bytes(gated{3, false, true}, "01 03");
  check_bytes(gated{3, true, false}, "02");
  CHECK(hex_of(gated{9, false, false}) == "00");
  gated used{9, true, true};
  REQUIRE(bitflect::decode(from_hex("00"), used));
  CHECK(used == gated{});
}
