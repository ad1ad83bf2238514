// Layouts, explained packets, profiles with their advice, and recordings.
#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>

#include "support/wire.hpp"

namespace {

using support::bytes;
using support::from_hex;

struct chat {
  std::uint16_t id = 0;
  std::optional<std::int8_t> room;
  std::string text;
  bool loud = false;
};
BITFLECT_STRUCT(chat, id, room, (text, omit_empty, max_size(20)), loud);

/// A byte, which must be below the context.
struct known_id {
  static bool encode(auto& out, const int& id) { return out.write(static_cast<std::uint64_t>(id), 8); }
  static bool decode(auto& in, int& id) {
    std::uint64_t code = 0;
    if (!in.read(code, 8)) return false;
    id = static_cast<int>(code);
    return id < in.context() || in.fail(bitflect::errc::invalid_value, "no object {}", id);
  }
};

struct aimed {
  std::uint8_t slot = 0;
  int target = 0;
};
BITFLECT_STRUCT(aimed, slot, (target, with<known_id>));

/// Bit-packed already, so that an option changes nothing but its own member.
struct sample {
  float amount = 0;
  std::vector<std::uint8_t> tags;
  std::int32_t gold = 0;
  std::uint32_t level = 0;
  float height = 0;
};
BITFLECT_STRUCT((sample, bit_packed), amount, tags, gold, level, height);

/// One member with the options that were advised.
template <class T, auto Option>
struct advised {
  T value;
  BITFLECT_CLASS((advised, bit_packed), (value, Option));
};

template <auto Option, class T>
double bytes_with(const T& value) {
  return static_cast<double>(bitflect::measure(advised<T, Option>{value}).bits()) / 8;
}

/// "first bit+bits path role value" for each range.
std::string ranges_of(const bitflect::explanation& parts) {
  std::string text;
  for (const auto& next : parts.ranges)
    text += std::to_string(next.first_bit) + '+' + std::to_string(next.bit_count) + ' ' + next.path + ' ' + next.role +
            '=' + next.value + ';';
  return text;
}

}  // namespace

TEST_CASE("a layout has each member's flag, rule, encoding and size") {
  CHECK(bitflect::layout<chat>().text() == R"(chat in native

member        flag  presence      encoding                     least bits  most bits
chat                byte-aligned  chat                                 24        200
chat (flags)        always        3 flags                               8          8
chat.id             always        uint16                               16         16
chat.room        0  optional      int8                                  0          8
chat.text        1  omit_empty    string of uint8, at most 20           0        168
chat.loud        2  bool          its flag                              0          0
)");
  CHECK(bitflect::layout<chat>().rows[0].most_bits == 8 * bitflect::max_bytes<chat>);
  CHECK(bitflect::layout<sample>().rows[0].most_bits == bitflect::unbounded);
}

TEST_CASE("explain gives each range its member and value") {
  const bitflect::explanation parts = bitflect::explain<chat>(from_hex("06 0700 02 6869"));
  CHECK(static_cast<bool>(parts));
  CHECK(ranges_of(parts) ==
        R"(0+8 chat flags=["text", "loud"];8+16 chat.id =7;24+8 chat.text count=2;32+16 chat.text ="hi";)");
}

TEST_CASE("explain goes as far as it can in a bad packet, and marks the error") {
  const bitflect::explanation parts = bitflect::explain<chat>(from_hex("03 0700 ff 15"));
  CHECK_FALSE(static_cast<bool>(parts));
  CHECK(parts.message == support::decode_error<chat>("03 0700 ff 15").message());
  CHECK(parts.text() == R"(chat in native, 5 bytes

bit  bits  member        value
  0     8  chat (flags)  ["room", "text"]
  8    16  chat.id       7
 24     8  chat.room     -1
 32        ^ error       chat.text: count 21 is over the limit of 20 (at bit 32)
)");
}

TEST_CASE("explain shows the elements that a packet holds of a list that is cut short") {
  const bitflect::explanation parts = bitflect::explain<std::vector<std::uint8_t>>(from_hex("03 0a 0b"));
  CHECK(parts.bit_offset == support::decode_error<std::vector<std::uint8_t>>("03 0a 0b").bit_offset);
  REQUIRE(parts.ranges.size() == 3);
  CHECK(parts.ranges[2].value == "11");
}

TEST_CASE("escapes in a packet stay text") {
  // Clear the screen, the one-character form of the same, and a right-to-left override.
  const bitflect::explanation parts = bitflect::explain<chat>(from_hex("02 0000 09 1b5b324a c29b e280ae"));
  CHECK(parts.ranges.back().value == R"("\u001b[2J\u009b\u202e")");
  CHECK(parts.text().find('\x1b') == std::string::npos);
  CHECK(parts.text(bitflect::style::colour).find("\x1b[2J") == std::string::npos);
  CHECK(parts.text(bitflect::style::colour).find("\x1b[36mchat.id\x1b[0m") != std::string::npos);
}

TEST_CASE("a user's codec is run with its context, and is opaque in the schema") {
  const int objects = 50;
  const auto context = bitflect::with_context(objects);
  CHECK(ranges_of(bitflect::explain<aimed>(from_hex("01 2a"), context)) ==
        R"(0+8 aimed.slot =1;8+8 aimed.target ="known_id: 2a";)");
  CHECK(bitflect::explain<aimed>(from_hex("01 32"), context).message == "aimed.target: no object 50 (at bit 8)");

  bitflect::profiler<aimed> profiler(context);
  CHECK(profiler.add(from_hex("01 2a")));
  CHECK_FALSE(profiler.add(from_hex("01 32")));
  CHECK(profiler.report().rows.back().bits == 8);

  CHECK(bitflect::schema_json<aimed>().find(
            R"({"kind": "opaque", "min_bits": 0, "max_bits": 18446744073709551615, "name": "known_id"})") !=
        std::string::npos);
}

TEST_CASE("a profile counts the good packets' bits, presence and values") {
  bitflect::profiler<chat> profiler;
  for (const char* packet : {"00 0500", "07 0900 fe 03616263", "03 0100", "05 0700 04", "02 0600 0161"})
    profiler.add(from_hex(packet));
  const bitflect::bandwidth_profile profile = profiler.report();
  CHECK(profile.packets == 4);
  CHECK(profile.bytes == 20);
  CHECK(profile.bad_packets == 1);
  CHECK(profile.first_error.starts_with("packet 3: chat.room: the input ends"));
  std::string rows;
  for (const auto& row : profile.rows)
    rows += row.path + ' ' + std::to_string(row.bits) + '/' + std::to_string(row.own_bits) + ' ' +
            std::to_string(row.present) + '/' + std::to_string(row.chances) + ' ' + row.least + ".." + row.greatest +
            ';';
  CHECK(rows ==
        "chat 160/32 4/4 ..;chat.id 64/64 4/4 5..9;chat.room 16/16 2/4 -2..4;chat.text 48/48 2/4 1..3;chat.loud 0/0 "
        "2/4 ..;");
}

TEST_CASE("a profile of no packets is empty") {
  CHECK(bitflect::profiler<chat>().report().text().starts_with("chat in native: 0 packets of 0.0 bytes on average\n"));
}

TEST_CASE("each kind of advice gives the saving that adding the option gives") {
  namespace option = bitflect::option;
  constexpr int count = 100;
  bitflect::profiler<sample> profiler;
  std::array<double, 5> saved{};
  for (int i = 0; i < count; ++i) {
    const sample value{i < 8 ? 1e9F : 0, std::vector<std::uint8_t>(i < 20 ? 1 : 0, i % 2 == 0 ? 255 : 0),
                       i == 0 ? 2000000000 : -i, static_cast<std::uint32_t>(1000 + i), 0.5F + static_cast<float>(i)};
    REQUIRE(profiler.add(from_hex(support::hex_of(value))));
    saved[0] += 4 - bytes_with<option::omit_default>(value.amount);
    saved[1] += static_cast<double>(1 + value.tags.size()) - bytes_with<option::omit_empty>(value.tags);
    saved[2] += 4 - bytes_with<option::varint>(value.gold);
    saved[3] += 4 - bytes_with<option::range(1000, 1099)>(value.level);
    saved[4] += 4 - bytes_with<option::quantize(0, 100, 0.01)>(value.height);
  }
  const std::array starts{
      "`amount` is 0 in 92% of messages: `omit_default` saves 3.6 bytes a message",
      "`tags` is empty in 80% of messages: `omit_empty`", "`gold` is from -99 to 2000000000: `varint`",
      "`level` is from 1000 to 1099: `range(1000, 1099)`", "`height` is from 0.5 to 99.5: `quantize(0, 100, 0.01)`"};
  const bitflect::bandwidth_profile profile = profiler.report();
  INFO(profile.text());
  REQUIRE(profile.advice.size() == starts.size());
  CHECK(profile.advice.front().path == "sample.amount");
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const auto found = std::find_if(profile.advice.begin(), profile.advice.end(),
                                    [&](const auto& next) { return next.text.starts_with(starts[i]); });
    REQUIRE(found != profile.advice.end());
    CHECK(found->saved_bytes == doctest::Approx(saved[i] / count));
  }
}

TEST_CASE("a recording holds its mark, the schema and each packet behind its size") {
  std::ostringstream file;
  bitflect::recorder<chat> recorder(file);
  CHECK(recorder.add(from_hex("00 0500")));
  const std::string schema = bitflect::schema_json<chat>();
  CHECK(support::hex(file.str()) == support::hex(std::string("\x89"
                                                             "bitflect\r\n\x1a\n\x01")) +
                                        support::hex_of(static_cast<std::uint32_t>(schema.size())) +
                                        support::hex(schema) + "03000000000500");
  file.setstate(std::ios::badbit);
  CHECK_FALSE(recorder.add(bytes{}));
}
