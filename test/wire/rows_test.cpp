// Words, constants, sizes and conditions.
#include "support/rows.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace {

using namespace support;
using namespace bitflect::option;
using bitflect::errc;
using u8 = std::uint8_t;
using u16 = std::uint16_t;

// clang-format off
struct login {
  u8 level = 0;
  bool retain = false;
  std::optional<u8> user, password;
  bool operator==(const login&) const = default;
};
BITFLECT_STRUCT(login,
    (magic, constant("LOGIN-V1.0")), (kind, constant(u16{0x1234})), (flags, word(8)), (version, constant(1), bits_at(0, 2)),
    (level, bits_at(2, 2), range(0, 2), needs("user")), (retain, bit(4), inverted_flag), (user, bit(7)), (password, bit(6), needs("user")));

struct tolerant {
  bool on = false;
  bool operator==(const tolerant&) const = default;
};
BITFLECT_STRUCT(tolerant, (flags, word(8), ignore_reserved), on, (spare, constant(u8{0}), ignore_reserved));

struct long_word {
  bool first = false, second = false, third = false;
  bool operator==(const long_word&) const = default;
};
BITFLECT_STRUCT(long_word, (flags, word(24), continued(0, 8)), first, (second, bit(15)), (third, bit(16)));

struct two_words {
  bool extended = false;
  std::optional<u8> a, b;
  bool operator==(const two_words&) const = default;
};
BITFLECT_STRUCT(two_words, (main, word(8)), extended, (extra, word(16), when("extended")), (a, bit("main", 1)), (b, bit(9)));
// clang-format on

TEST_CASE("flags, numbers and constants take the bits of a word that they name") {
  check_rows<big>(login{2, false, 5, 6}, "4c4f47494e2d56312e30 1234 d9 05 06");
  check_rows<big>(login{0, true, {}, {}}, "4c4f47494e2d56312e30 1234 01");
  CHECK(bitflect::max_bytes<login, big> == 15);
  CHECK(bitflect::flag_count<login, big> == 8);
  CHECK(bitflect::flag_index<login, "password", big> == 6);
  CHECK(bitflect::flag_word<big>(login{2, false, 5, 6}) == 0xd9);
}

TEST_CASE("a wrong constant, a reserved bit and a broken need name the row, the value and the bit") {
  const std::string head = "4c4f47494e2d56312e30 1234 ";
  CHECK(refusal_of<login, big>("4c4f47494e2d56312e31") == "login.magic: its byte 9 must be 48, not 49 (at bit 72)");
  CHECK(refusal_of<login, big>("4c4f47494e2d56312e30 3412") == "login.kind: it must be 4660, not 13330 (at bit 80)");
  CHECK(refusal_of<login, big>(head + "02") == "login.version: it must be 1, not 2 (at bit 96)");
  CHECK(refusal_of<login, big>(head + "21") == "login.flags: bit 5 is reserved, and must be 0 (at bit 96)");
  CHECK(refusal_of<login, big>(head + "8d 05") == "login.level: 3 is outside the range 0 to 2 (at bit 96)");
  CHECK(refusal_of<login, big>(head + "05") == "login.level: it must be absent or 0, as it needs user (at bit 96)");
  CHECK(refusal_of<login, big>(head + "41 06") ==
        "login.password: it must be absent or 0, as it needs user (at bit 96)");
  CHECK(refusal_to_send<big>(login{0, false, {}, 6}) ==
        "login.password: it must be absent or 0, as it needs user (at bit 0)");
  CHECK(refusal_to_send<big>(login{3, false, 5, {}}) == "login.level: 3 is outside the range 0 to 2 (at bit 0)");
}

TEST_CASE("ignore_reserved accepts what the writer leaves zero") {
  check_rows(tolerant{true}, "01 00");
  CHECK(bitflect::decode<tolerant, little>(from_hex("ff 77"))->on);
  CHECK(decode_error<tolerant, little>("fe 77").code == errc::none);
}

TEST_CASE("a continued word stops after its last part that is not zero") {
  check_rows(long_word{true, false, false}, "02");
  check_rows(long_word{false, true, false}, "01 80");
  check_rows(long_word{false, false, true}, "01 01 01");
  check_rows<network>(long_word{true, true, true}, "c0 81 80");
  CHECK(decode_error<long_word, little>("01 00").code == errc::none);
  CHECK(refusal_of<long_word, network>("80 00") ==
        "long_word.flags: the word is longer than it needs to be (at bit 8)");
}

TEST_CASE("a second word may depend on the first") {
  check_rows(two_words{false, 1, {}}, "02 01");
  check_rows(two_words{true, 1, 2}, "03 0002 01 02");
  CHECK(refusal_to_send(two_words{false, {}, 2}) ==
        "two_words.extra: its condition leaves it out, but a later member needs it (at bit 8)");
}

// clang-format off
struct box {
  u8 kind = 0;
  std::vector<box> children;
  bool operator==(const box&) const = default;
};
BITFLECT_STRUCT(box, (size, size_of_all, bits(16)), kind, (children, count(to_end)));

struct frame {
  u8 type = 0;
  std::string name;
  std::vector<u8> data;
  u8 checksum = 0;
  bool operator==(const frame&) const = default;
};
BITFLECT_STRUCT(frame,
    (rest, size_of_rest, varint), (name_size, size_of("name"), bits(8)), (words, size_of("data"), bits(8), in_units_of(2)),
    type, (name, count(to_end)), (data, count(to_end)), checksum);
// clang-format on

TEST_CASE("a size counts its rows, wherever they are") {
  check_rows<big>(box{1, {{2, {}}, {3, {{4, {}}}}}}, "000c 01 0003 02 0006 03 0003 04");
  check_rows(frame{7, "ab", {1, 2, 3, 4}, 9}, "0a 02 02 07 6162 01020304 09");
  check_rows(frame{7, std::string(124, 'a'), {}, 9}, "8001 7c 00 07" + hex(std::string(124, 'a')) + "09");
  CHECK(refusal_to_send(frame{7, "", {1}, 9}) ==
        "frame.words: its rows take 8 bits, which is not a multiple of 16 (at bit 32)");
  CHECK(refusal_to_send(frame{7, std::string(256, 'a'), {}, 9})
            .starts_with("frame.name_size: 256 is outside the range 0 to 255"));
}

TEST_CASE("a size that lies is an error, and bounds the reader") {
  CHECK(refusal_of<box, big>("0004 01") == "box.size: the size is 4 bytes, but the input has 3 (at bit 0)");
  CHECK(refusal_of<box, big>("0001 01") == "box.size: the size is 1 bytes, but 2 have been read already (at bit 0)");
  CHECK(refusal_of<box, big>("0006 01 0004 02 00") ==
        "box.children[0].size: the size is 4 bytes, but the input has 3 (at bit 24)");
  CHECK(refusal_of<frame>("05 00 00 07 09 ff") == "frame.rest: the size is 5 bytes, but its rows take 4 (at bit 40)");
  CHECK(refusal_of<frame>("03 00 00 07 09") ==
        "frame.checksum: the input ends: 8 bits are needed and 0 are left (at bit 32)");
}

/// Counts how often it is encoded.
struct counted {
  static inline int calls = 0;
  static constexpr std::uint64_t min_bits = 8, max_bits = 8;
  static bool encode(auto& out, u8 value) { return ++calls, out.write(value, 8); }
  static bool decode(auto& in, u8& value) { return bitflect::decode_value(in, value); }
};

struct chain {
  u8 id = 0;
  std::vector<chain> next;
};
BITFLECT_STRUCT(chain, (size, size_of_rest, varint), (id, with<counted>), (next, count(to_end)));

TEST_CASE("nested sizes are measured once for each level around them") {
  chain root;
  chain* last = &root;
  for (int level = 1; level < 50; ++level) last = &last->next.emplace_back();
  std::array<std::byte, 200> buffer{};
  CHECK(bitflect::encode<little>(root, buffer).bytes() == 100);
  CHECK(counted::calls == 50 + 50 * 51 / 2);
}

// clang-format off
enum class kind : u8 { none, move, chat };

struct tunnel {
  bool has_sequence = false, has_next = false;
  kind type{};
  std::optional<u16> sequence;
  u8 x = 7;
  std::optional<u8> text, colour;
  bool operator==(const tunnel&) const = default;
};
BITFLECT_STRUCT(tunnel,
    (flags, word(8)), has_sequence, has_next, (type, bits_at(4, 4)),
    (sequence, present_with(any_of("has_sequence", "has_next"))), (x, when(equals("type", kind::move, 5))),
    (text, bit(2), unless(equals("type", kind::none))), (colour, present_with("text")));

struct sample {
  std::optional<u8> duration;
  u8 extra = 0;
  bool operator==(const sample&) const = default;
};
BITFLECT_STRUCT(sample, (duration, present_with(parent("has_duration"))), (extra, when(equals(parent("version"), 1))));

struct run {
  bool has_duration = false;
  u8 version = 0;
  std::vector<sample> samples;
  bool operator==(const run&) const = default;
};
BITFLECT_STRUCT(run, (flags, word(8)), has_duration, (total, count_of("samples"), bits(32)), version, samples);
// clang-format on

TEST_CASE("a member may depend on one of several flags, on a value, or share a flag") {
  check_rows(tunnel{false, true, kind::move, 0x102, 3, 4, 5}, "16 0201 03 04 05");
  check_rows(tunnel{false, false, kind::chat, {}, 7, {}, {}}, "20");
  check_rows(tunnel{true, false, kind{5}, 1, 2, {}, {}}, "51 0100 02");
  CHECK(hex_of<little>(tunnel{false, false, kind::none, {}, 1, 2, {}}) == "00");
  CHECK(refusal_to_send(tunnel{true, false, {}, {}, 7, {}, {}}) ==
        "tunnel.sequence: it has no value, but the flag that it shares is set (at bit 0)");
  CHECK(refusal_to_send(tunnel{false, false, {}, {}, 7, {}, 1}) ==
        "tunnel.colour: it has a value, but the flag that it shares is clear (at bit 0)");
}

TEST_CASE("elements follow the flags and values of their parent") {
  check_rows(run{true, 1, {{1, 2}, {3, 4}}}, "01 02000000 01 0102 0304");
  check_rows(run{false, 0, {{}, {}, {}}}, "00 03000000 00");
  CHECK(refusal_to_send(run{true, 0, {{1, 0}, {}}}) ==
        "run.samples[1].duration: it has no value, but the flag that it shares is set (at bit 56)");
}

TEST_CASE("elements that take no bits count against the limit on memory") {
  CHECK(refusal_of<run>("00 ffffffff 00") ==
        "run.samples: the decoded data is larger than the limit of 67109632 bytes (at bit 8)");
  CHECK(decode_error<run, little>("00 00010000 00", bitflect::limits{.max_decoded_bytes = 1024}).code ==
        errc::too_large);
}

// clang-format off
struct transform {
  u8 mask = 0;
  u8 x = 7, y = 8;
  bool operator==(const transform&) const = default;
};
BITFLECT_STRUCT(transform, mask, (x, when(has_bits("mask", 2))), (y, unless(has_bits("mask", 6))));

struct setting {
  u8 code = 0;
  std::string data;
  bool operator==(const setting&) const = default;
};
BITFLECT_STRUCT(setting, code, (data, count(bits(8))));

struct update {
  std::optional<u8> a, b;
  bool operator==(const update&) const = default;
};
BITFLECT_STRUCT(update, (changes, word(16), continued(7)), a, (b, bit(8)));

struct lists {
  std::vector<setting> settings;
  std::vector<update> updates;
  bool operator==(const lists&) const = default;
};
BITFLECT_STRUCT(lists, (settings, count(ended_by(255))), (updates, count(ended_by(0))));

struct lump {
  u8 kind = 0;
  std::string name, pascal;
  bool operator==(const lump&) const = default;
};
BITFLECT_STRUCT(lump, kind, (name, fixed_bytes(4)), (pascal, count(bits(8)), fixed_bytes(3)));

struct reordered {
  bool a = false, b = false;
  std::optional<u16> c, d;
  bool operator==(const reordered&) const = default;
};
BITFLECT_STRUCT((reordered, bitflect::flag_order("b")), (a, echo), b, (c, when("d")), (d, when("a")));

struct long_varint {
  std::string text;
};
BITFLECT_STRUCT(long_varint, (length, size_of_rest, varint), text);
// clang-format on

TEST_CASE("has_bits needs all the bits of its mask") {
  check_rows(transform{2, 1, 3}, "02 01 03");
  check_rows(transform{7, 1, 8}, "07 01");
  check_rows(transform{4, 7, 3}, "04 03");
}

TEST_CASE("a list of structs ends where its first row has the terminator's value") {
  check_rows(lists{{{53, "a"}, {0, ""}}, {{1, {}}, {{}, 2}}}, "35 01 61 00 00 ff 01 01 80 01 02 00");
  CHECK(refusal_to_send(lists{{{255, ""}}, {}}) ==
        "lists.settings[0]: it is the terminator, which would end the list (at bit 0)");
  CHECK(refusal_to_send(lists{{}, {{}}}) ==
        "lists.updates[0]: it is the terminator, which would end the list (at bit 8)");
  CHECK(refusal_of<lists>("35 00") ==
        "lists.settings[1].code: the input ends: 8 bits are needed and 0 are left (at bit 16)");
}

TEST_CASE("fixed_bytes takes its width at any offset") {
  check_rows(lump{1, "ab", "c"}, "01 61620000 016300");
  check_rows(lump{1, "abcd", "ef"}, "01 61626364 026566");
  CHECK(refusal_to_send(lump{1, "abcde", ""}) == "lump.name: count 5 is over the limit of 4 (at bit 8)");
  CHECK(refusal_to_send(lump{1, "", "abc"}) == "lump.pascal: it takes 4 bytes, and its field has 3 (at bit 72)");
  CHECK(refusal_of<lump>("01 61006200 000000") == "lump.name: the padding to 4 bytes must be 0 (at bit 24)");
}

TEST_CASE("another byte or bit order takes every option that the usual one does") {
  check_rows<big>(reordered{true, false, 0x102, 0x304}, "0e 01 0102 0304");
  check_rows<network>(reordered{true, false, {}, 0x304}, "50 01 0304");
}

TEST_CASE("only a canonical dialect refuses a varint that is longer than it needs to be") {
  CHECK(bitflect::decode<long_varint, little>(from_hex("8300 8100 61"))->text == "a");
  CHECK(bitflect::explain<long_varint, little>(from_hex("8300 8100 61")).message.empty());
  CHECK(decode_error<long_varint, network>("8200 01 61").code == errc::not_canonical);
}

#pragma pack(push, 1)
struct packed_header {
  u8 id = 0;
  std::uint32_t time = 0;
  bool operator==(const packed_header&) const = default;
};
#pragma pack(pop)
BITFLECT_STRUCT(packed_header, (magic, constant(u8{0xaa})), id, time);

struct base_header {
  bool urgent = false;
  bool operator==(const base_header&) const = default;
};
BITFLECT_STRUCT(base_header, (flags, word(8)), (urgent, bit(3)));

struct derived_header : base_header {
  u8 mode : 2 = 0;
  int local = 0;
  std::optional<u8> id;
  bool operator==(const derived_header&) const = default;
};
BITFLECT_STRUCT((derived_header, base<base_header>), (mode, bits_at(6, 2)), (local, skip), (id, bit(0)));

TEST_CASE("rows work in a packed struct, through a base and on a bit-field") {
  check_rows<big>(packed_header{1, 0x02030405}, "aa 01 02030405");
  check_rows(derived_header{{true}, 2, 0, 9}, "89 09");
}

struct aligned {
  u8 kind = 0;
  std::optional<u16> value;
  std::string_view rest;
  bool operator==(const aligned&) const = default;
};
BITFLECT_STRUCT(aligned, kind, (value, inline_flag, align(4)), (gap, align(8)), (rest, count(to_end)));

TEST_CASE("in a packet, padding counts from the message's start, and nothing follows one that takes the rest") {
  std::array<std::byte, 32> buffer{};
  bitflect::packet_writer<little> packet(buffer);
  REQUIRE(packet.write(u8{0xee}));
  REQUIRE(packet.write(aligned{1, 2, "a"}));
  CHECK(hex(packet.bytes()) == "ee010100000200000061");
  CHECK(packet.write(u8{0}).error().message() == "the message before it runs to the end of the packet (at bit 80)");

  bitflect::packet_reader<little> reader(packet.bytes());
  u8 first = 0;
  aligned second;
  CHECK((reader.read(first) && reader.read(second) && second == aligned{1, 2, "a"}));
  CHECK(static_cast<const void*>(second.rest.data()) == &buffer[9]);
  packet.rewind(1);
  CHECK(static_cast<bool>(packet.write(u8{0})));
}

}  // namespace
