// The forms of numbers, counts, variants and masks, and the byte and bit orders of a declared dialect.
#include <array>
#include <bitset>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>

#include "support/rows.hpp"

namespace {

using namespace support;
using namespace bitflect::option;
using bitflect::errc;
using u8 = std::uint8_t;
using u16 = std::uint16_t;

// clang-format off
struct numbers {
  int port = 0;
  std::int64_t offset = 0;
  int level = 0;
  float x = 0;
  std::int32_t latency = 0;
  bool operator==(const numbers&) const = default;
};
BITFLECT_STRUCT(numbers,
    (port, as<u16>), (offset, as<std::int32_t>, bits(24)), (level, bits(8), range(1, 200)), (x, scale(8), as<std::int16_t>), (latency, plain_varint));

struct sized {
  std::uint64_t length = 0;
  std::uint32_t id = 0;
  bool operator==(const sized&) const = default;
};
BITFLECT_STRUCT(sized, (length, escape(0xfd, bits(16), bits(32), bits(64))), (id, choose(bits(8), bits(24)), tags(7, 9)));
// clang-format on

TEST_CASE("a number travels in the form that its options give") {
  check_rows<big>(numbers{65535, -2, 200, -1.125F, -1}, "ffff fffffe c8 fff7 ffffffff0f");
  check_rows(numbers{1, 0x10203, 1, 4095.875F, 300}, "0100 030201 01 ff7f ac02");
  CHECK(hex_of<big>(numbers{0, 0, 1, 0.0625F, 0}) == "000000000001000100");
  CHECK(refusal_to_send(numbers{-1, 0, 1, 0, 0}) == "numbers.port: -1 is outside the range 0 to 65535 (at bit 0)");
  CHECK(refusal_to_send(numbers{0, 0, 1, 4096, 0}) ==
        "numbers.x: 32768 is outside the range -32768 to 32767 (at bit 48)");
  CHECK(refusal_to_send(numbers{0, 0, 1, std::numeric_limits<float>::quiet_NaN(), 0}) ==
        "numbers.x: NaN cannot be scaled (at bit 48)");
  CHECK(refusal_of<numbers>("0000 000000 c9") == "numbers.level: 201 is outside the range 1 to 200 (at bit 40)");
}

TEST_CASE("the writer takes the first form that holds a number, and only a canonical reader insists on it") {
  check_rows(sized{252, 255}, "fc 07 ff");
  check_rows(sized{253, 256}, "fd fd00 09 000100");
  check_rows<network>(sized{0x100000000, 1}, "ff 0000000100000000 07 01");
  CHECK(bitflect::decode<sized, little>(from_hex("fe 01000000 09 020000"))->id == 2);
  CHECK(refusal_of<sized, network>("fd 00fc 07 01") == "sized.length: the value has a shorter form (at bit 0)");
  CHECK(refusal_of<sized>("00 08 01") == "sized.id: the selector 8 is not one of those that are listed (at bit 8)");
  CHECK(refusal_to_send(sized{0, 1U << 24U}).starts_with("sized.id: 16777216 is outside the range 0 to 16777215"));
}

TEST_CASE("the forms of numbers work in the native dialect and its deltas") {
  const numbers before{1, 2, 3, 4, 5};
  const numbers after{1, -2, 3, 4.5F, -5};
  bytes delta;
  numbers got;
  REQUIRE(bitflect::encode_delta(before, after, delta));
  CHECK((bitflect::decode_delta(delta, before, got) && got == after));
  sized length;
  REQUIRE(bitflect::encode_delta(sized{1, 2}, sized{70000, 2}, delta));
  CHECK((bitflect::decode_delta(delta, sized{1, 2}, length) && length == sized{70000, 2}));
}

// clang-format off
struct choices {
  u8 kind = 0;
  std::variant<u8, u16> body;
  std::variant<std::monostate, u8> later;
  std::variant<u8, std::string> tagged;
  bool operator==(const choices&) const = default;
};
BITFLECT_STRUCT(choices,
    (later_type, selector_of("later"), bits(8)), kind, (body, selector("kind"), tags(1, 4)), later, (tagged, tags(3, 300), selector(varint)));

struct stats {
  std::array<std::optional<std::int16_t>, 3> near;
  std::array<std::optional<u8>, 16> far;
  bool operator==(const stats&) const = default;
};
BITFLECT_STRUCT(stats, (flags, word(8)), (near, flag_mask, selector(bits_at(1, 3))), (far, flag_mask));
// clang-format on

TEST_CASE("a variant's tag has the protocol's codes, and may travel elsewhere") {
  check_rows(choices{4, u16{0x102}, u8{5}, std::string("a")}, "01 04 0201 05 ac02 0161");
  check_rows(choices{1, u8{2}, {}, u8{6}}, "00 01 02 03 06");
  CHECK(refusal_of<choices>("00 02") == "choices.body: the selector 2 is not one of those that are listed (at bit 16)");
  CHECK(refusal_to_send(choices{1, u16{2}, {}, {}}) ==
        "choices.body: it needs 4 in the member that it names, which has 1 (at bit 0)");
}

TEST_CASE("a mask says which optionals of an array follow") {
  stats value{{1, {}, {}}, {}};
  value.far[9] = 7;
  check_rows(value, "02 0100 0002 07");
  check_rows<network>(value, "40 0001 0040 07");
  check_rows(stats{}, "00 0000");
}

// clang-format off
struct item {
  u8 slot = 0;
  bool operator==(const item&) const = default;
};
BITFLECT_STRUCT(item, (head, word(8)), (slot, bits_at(0, 7)), (more, more_follows));

struct lists {
  std::vector<u8> small;
  std::map<u8, u8> table;
  std::string name, padded;
  std::vector<item> items;
  std::vector<std::string> rest;
  bool operator==(const lists&) const = default;
};
BITFLECT_STRUCT(lists,
    (flags, word(8)), (small, count(bits_at(0, 2))), (table, count(as<u16>)), (name, count(ended_by(0)), max_size(4)),
    (padded, count(escape(254, bits(24))), pad_to(4)), (items, count(while_more)), (rest, count(to_end)));
// clang-format on

TEST_CASE("a list ends as its count says") {
  check_rows(lists{{1, 2, 3}, {{4, 5}}, "ab", "c", {{1}, {2}}, {"d", ""}},
             "03 010203 0100 0405 616200 0163 000000 8102 0164 00");
  check_rows(lists{{}, {}, "", "", {{0}}, {}}, "00 0000 00 00 000000 00");
  CHECK(refusal_to_send(lists{{1, 2, 3, 4}, {}, "", "", {{}}, {}}) ==
        "lists.small: count 4 is over the limit of 3 (at bit 0)");
  CHECK(refusal_to_send(lists{{}, {}, {'a', '\0'}, "", {{}}, {}}) ==
        "lists.name[1]: it is the terminator, which would end the list (at bit 32)");
  CHECK(refusal_to_send(lists{}) == "lists.items: the list needs an element, as the last one ends it (at bit 64)");
  CHECK(refusal_of<lists>("03 01") == "lists.small: count 3 needs more than the 8 bits that are left (at bit 0)");
  CHECK(refusal_of<lists>("00 0000 6161616161 00") == "lists.name: count 5 is over the limit of 4 (at bit 56)");
  CHECK(refusal_of<lists>("00 0000 00 00 000100") == "lists.padded: the padding to 4 bytes must be 0 (at bit 40)");
}

TEST_CASE("a list without a count is held to the limit on memory") {
  const std::string many = "00 0000 00 00 000000 00" + std::string(2000, '0');
  CHECK(decode_error<lists, little>(many).code == errc::none);
  CHECK(decode_error<lists, little>(many, bitflect::limits{.max_decoded_bytes = 4096}).code == errc::too_large);
}

struct ordinary {
  bool first = false;
  std::optional<u16> id;
  u8 level = 0;
  std::bitset<10> marks;
  std::vector<u16> list;
  std::uint64_t wide = 0;
  std::string text;
  bool operator==(const ordinary&) const = default;
};
BITFLECT_STRUCT(ordinary, first, id, (level, bits(3)), marks, list, (wide, bits(60)), text);

template <std::endian Bytes, bitflect::bit_order Bits>
struct stream {
  static constexpr bitflect::wire_format format{
      .byte_order = Bytes, .bit_order = Bits, .alignment = bitflect::alignment::bits};
};

TEST_CASE("a struct without protocol options follows its dialect's byte and bit order") {
  using enum bitflect::bit_order;
  const ordinary value{false, 0x0102, 5, 0b0100000011, {0x0304}, 0x0123456789abcdef, "a"};
  check_rows<little>(value, "02 0201 05 0301 01 0403 efcdab8967452301 01 61", "ordinary.marks");
  check_rows<big>(value, "02 0102 05 0301 01 0304 0123456789abcdef 01 61", "ordinary.marks");
  check_rows<network>(value, "40 0102 05 c080 01 0304 0123456789abcdef 01 61", "ordinary.marks");
  check_rows<stream<std::endian::big, highest_first>>(value, "4040ae040206082468acf13579bde02c20", "ordinary.marks");
  check_rows<stream<std::endian::little, highest_first>>(value, "40806e040208062468acf13579bde02c20", "ordinary.marks");
  check_rows<stream<std::endian::big, lowest_first>>(value, "060874a0800182f7e6d5c4b3a291080803", "ordinary.marks");
}

struct renamed {
  static constexpr bitflect::wire_format format{.name = "another name", .byte_order = std::endian::big};
};

struct own_native {
  static constexpr bitflect::wire_format format = bitflect::native::format;
};

TEST_CASE("a hash covers a declared format's rules and not its name") {
  CHECK(bitflect::schema_hash<sized, big> == bitflect::schema_hash<sized, renamed>);
  CHECK(bitflect::schema_hash<sized, big> != bitflect::schema_hash<sized, little>);
  CHECK(bitflect::schema_hash<sized, own_native> == bitflect::schema_hash<sized>);
}

}  // namespace
