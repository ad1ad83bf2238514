// Packed structs, and others whose members cannot be bound to references.
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>

#include "support/delta.hpp"
#include "support/wire.hpp"

namespace {

using support::from_hex;
using support::hex_of;
using u8 = std::uint8_t;
using u16 = std::uint16_t;

struct Direction {
  float x, y, z;
};

#define BITFLECT_TEST_HEADER(Name, attribute)                                                                     \
  struct attribute Name {                                                                                         \
    u8 kind = 0;                                                                                                  \
    std::uint32_t id = 7;                                                                                         \
    u16 cells[2] = {};                                                                                            \
    Direction facing = {0, 0, 1};                                                                                 \
    u16 local = 0;                                                                                                \
  };                                                                                                              \
  BITFLECT_STRUCT((Name, after_decode([](Name& self) { self.local = self.cells[1]; })), kind, (id, omit_default), \
                  (cells, present_if([](const Name& self) { return self.kind != 0; })), (facing, half), (local, skip))

BITFLECT_TEST_HEADER(Natural, );
#pragma pack(push, 1)
BITFLECT_TEST_HEADER(ByPragma, );
struct PlainByPragma {
  u8 kind;
  u16 id;
  std::array<u16, 2> cells;
};
struct PackedDirection {
  float x, y, z;
};
struct Derived : PackedDirection {
  u8 kind;
  u16 id;
};
BITFLECT_STRUCT((Derived, base<PackedDirection>), kind, id);
struct Copied {
  u8 kind;
  u16 id;
};
BITFLECT_STRUCT((Copied, bitflect::by_memcpy), kind, id);
#pragma pack(pop)

#if defined(__GNUC__)
struct __attribute__((packed)) ByAttribute {
  u8 kind;
  std::uint32_t id;
  u16 cells[2];
};
BITFLECT_STRUCT(ByAttribute, kind, id, cells);

struct __attribute__((packed)) PlainByAttribute {
  u8 kind;
  u16 id;
  ByAttribute inner;
};

TEST_CASE("a struct with the packed attribute travels, with a list or without") {
  const auto got = bitflect::decode<std::array<PlainByAttribute, 1>>(from_hex("01 0200 03 04000000 0500 0600"));
  REQUIRE(got);
  CHECK(+got.value()[0].id == 2);
  CHECK(hex_of(got.value()) == "010200030400000005000600");
}
#endif

TEST_CASE("a packed struct has the bytes and the hash of its aligned twin, and its predicates and hook run") {
  const ByPragma sent{1, 2, {3, 4}, {1, 0, 0}, 9};
  const std::string wire = hex_of(Natural{1, 2, {3, 4}, {1, 0, 0}, 9});
  CHECK(hex_of(sent) == wire);
  CHECK(hex_of(ByPragma{}) == hex_of(Natural{}));
  CHECK(bitflect::schema_hash<ByPragma> == bitflect::schema_hash<Natural>);
  ByPragma got;
  REQUIRE(bitflect::decode(from_hex(wire), got));
  CHECK(hex_of(got) == wire);
  CHECK(+got.local == 4);
}

TEST_CASE("a delta of a packed struct gives the value") {
  ByPragma baseline{1, 2, {3, 4}};
  const ByPragma sent{1, 5, {3, 6}};
  support::bytes wire;
  REQUIRE(bitflect::encode_delta(baseline, sent, wire));
  CHECK(support::hex(wire) == support::hex(support::packet_from(Natural{1, 2, {3, 4}}, Natural{1, 5, {3, 6}})));
  REQUIRE(bitflect::decode_delta(wire, baseline, baseline));
  CHECK(hex_of(baseline) == hex_of(sent));
}

template <class T>
struct Aim {
  u8 id;
  T direction;
};
BITFLECT_STRUCT(Aim, id, (direction, unit_vector(8)));

TEST_CASE("plain packed structs work in containers, as bases and as vectors") {
  const auto got = bitflect::decode<std::vector<PlainByPragma>>(from_hex("02 01 0200 03000400 05 0600 07000800"));
  REQUIRE(got);
  CHECK(hex_of(got.value()) == "020102000300040005060007000800");
  CHECK(hex_of(Derived{{0, 0, 2}, 1, 2}) == "000000000000000000000040010200");
  const std::string wire = hex_of(Aim<Direction>{1, {0, 1, 0}});
  Aim<PackedDirection> aim{};
  REQUIRE(bitflect::decode(from_hex(wire), aim));
  CHECK(hex_of(aim) == wire);
}

TEST_CASE("by_memcpy gives a packed struct the padding that C# has") {
  using bitflect::unity::ngo;
  CHECK(hex_of<ngo>(bitflect::decode<Copied, ngo>(from_hex("01 00 0200")).value()) == "01000200");
}

struct Cell {
  u8 x, y;
  template <std::size_t I>
  [[nodiscard]] u8 get() const {
    return I == 0 ? y : x;
  }
};

}  // namespace

template <>
struct std::tuple_size<Cell> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I>
struct std::tuple_element<I, Cell> {
  using type = std::uint8_t;
};

TEST_CASE("an aggregate whose own get returns copies sends its members") {
  CHECK(hex_of(Cell{3, 4}) == "0304");
  CHECK(bitflect::decode<Cell>(from_hex("0506"))->y == 6);
}
