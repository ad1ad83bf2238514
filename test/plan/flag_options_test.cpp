// The options that match a hand-written format: inverted_flag, same_as, flag_order and count_bits; and bit_span.
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::bit_span;
using bitflect::errc;
using bitflect::flag_index;
using u8 = std::uint8_t;

struct inverted {
  bool on = false;
  std::optional<u8> value{};
  u8 extra = 0;
  std::optional<u8> late{};
  bool operator==(const inverted&) const = default;
};
BITFLECT_STRUCT(inverted, (on, bitflect::inverted_flag), (value, bitflect::inverted_flag), (extra, when("value")),
                (late, inline_flag, bitflect::inverted_flag));

struct echoes {
  u8 start = 0;
  u8 end = 0;
  u8 impact = 0;
  bool repeats = false;
  bool operator==(const echoes&) const = default;
};
BITFLECT_STRUCT(echoes, start, (end, bitflect::same_as("start")), (impact, bitflect::same_as("start", "repeats")),
                (repeats, skip));

struct ordered_base {
  bool a = false;
  bool b = false;
  bool operator==(const ordered_base&) const = default;
};
BITFLECT_STRUCT((ordered_base, bitflect::flag_order("b")), a, b);

struct ordered : ordered_base {
  std::optional<u8> first;
  bool has_second = false;
  u8 second = 0;
  std::optional<u8> third;
  bool operator==(const ordered&) const = default;
};
BITFLECT_STRUCT((ordered, base<ordered_base>, bitflect::flag_order("third", "second")), first, has_second,
                (second, gated_by("has_second")), third);

struct leading {
  u8 id = 0;
  bool on = false;
  std::optional<u8> x{};
  std::optional<u8> y{};
  std::optional<u8> z{};
  bool operator==(const leading&) const = default;
};
BITFLECT_STRUCT((leading, bitflect::flag_order("y", "x")), id, on, (x, inline_flag, when("y")), (y, inline_flag),
                (z, inline_flag));

struct counted {
  std::vector<u8> few{};
  std::string bounded{};
  bool operator==(const counted&) const = default;
};
BITFLECT_STRUCT(counted, (few, bitflect::count_bits(2)), (bounded, max_size(3), bitflect::count_bits(12)));

/// The same types in a bit-packed message.
struct stream {
  inverted flags{};
  echoes copies{};
  ordered order{};
  leading lead{};
  counted counts{};
  bool operator==(const stream&) const = default;
};
BITFLECT_STRUCT((stream, bit_packed), flags, copies, order, lead, counts);

ordered all_ordered() { return {{true, false}, 1, true, 2, 3}; }

stream sample() { return {{true, 5, 6, {}}, {1, 1, 2, false}, all_ordered(), {9, false, 3, 4, {}}, {{7}, "a"}}; }

constexpr std::uint64_t sample_bits = 19 + 18 + 29 + 28 + 30;

/// The fields of `sample()`, `offset` bits into bytes whose other bits are `filler`.
bytes sample_at(std::size_t offset, bool filler) {
  struct field {
    unsigned value, width;
  };
  const std::vector<field> fields{{0b00, 2},    {5, 8},    {6, 8},  {1, 1},                   // flags
                                  {0b10, 2},    {1, 8},    {2, 8},                            // copies
                                  {0b11110, 5}, {1, 8},    {2, 8},  {3, 8},                   // order
                                  {0, 1},       {0b11, 2}, {9, 8},  {3, 8},  {4, 8}, {0, 1},  // lead
                                  {1, 2},       {7, 8},    {1, 12}, {'a', 8}};                // counts
  bytes data((offset + sample_bits + 7) / 8, filler ? std::byte{0xff} : std::byte{0});
  for (const field& next : fields)
    for (unsigned bit = 0; bit < next.width; ++bit, ++offset)
      if (((next.value >> bit & 1U) != 0) != filler) data.at(offset / 8) ^= std::byte{1} << offset % 8;
  return data;
}

bitflect::error span_error(const bytes& data, std::uint64_t offset, std::uint64_t length) {
  stream value;
  return bitflect::decode(bit_span(data, offset, length), value).error();
}

}  // namespace

TEST_CASE("an inverted flag is set for a member that is left out, and when still means present") {
  check_bytes(inverted{}, "03 01");
  check_bytes(inverted{.on = true}, "02 01");
  check_bytes(inverted{.value = 5, .extra = 6, .late = 7}, "01 05 06 00 07");
  CHECK(bitflect::flag_word(inverted{.on = true}).to_ulong() == 0b10);
  CHECK(decode_error<inverted>("07 01").code == errc::stray_bits);
}

TEST_CASE("same_as leaves out a member that equals its source, and the reader copies it") {
  check_bytes(echoes{4, 4, 4}, "00 04", many_spellings);
  check_bytes(echoes{4, 5, 4}, "01 04 05", many_spellings);
  check_bytes(echoes{4, 0, 6}, "03 04 00 06", many_spellings);
}

TEST_CASE("an equal value that was sent all the same is sent again only by a member with a memory") {
  echoes used;
  REQUIRE(bitflect::decode(from_hex("03 04 04 04"), used));
  CHECK(used == echoes{4, 4, 4, true});
  CHECK(hex_of(used) == "020404");
}

TEST_CASE("same_as leaves nothing of a used object, its memory included") {
  echoes used{1, 2, 3, true};
  REQUIRE(bitflect::decode(from_hex("00 09"), used));
  CHECK(used == echoes{9, 9, 9, false});
  used.repeats = true;
  REQUIRE(bitflect::decode(from_hex("02 07 08"), used));
  CHECK(used == echoes{7, 7, 8, false});
}

TEST_CASE("flag_order renumbers the flags of its own list, and leaves the payloads in list order") {
  static_assert(flag_index<ordered, "b"> == 0 && flag_index<ordered, "a"> == 1);
  static_assert(flag_index<ordered, "third"> == 2 && flag_index<ordered, "first"> == 4);
  static_assert(flag_index<ordered, "second"> == 3 && flag_index<ordered, "has_second"> == 3);
  check_bytes(all_ordered(), "1e 01 02 03");
  check_bytes(ordered{{false, true}, {}, false, 0, 3}, "05 03");
  check_bytes(ordered{{}, {}, true, 2, {}}, "08 02");
}

TEST_CASE("flag_order moves inline flags behind the word, where when can leave one out") {
  static_assert(bitflect::flag_count<leading> == 1);
  check_bytes(leading{.id = 9, .on = true}, "01 00 09 00");
  check_bytes(leading{.id = 9, .y = 4}, "00 01 00 09 04 00");
  check_bytes(leading{9, false, 3, 4, 5}, "00 01 01 09 03 04 01 05");
  CHECK(hex_of(leading{.id = 9, .x = 3}) == "00000900");
  CHECK(decode_error<leading>("00 01 02 09 04 00").path() == "leading.x");
}

TEST_CASE("count_bits sets the count's width, which limits it as max_size does") {
  check_bytes(counted{{1, 2, 3}, "ab"}, "03 010203 0200 6162");
  CHECK(encode_error(counted{.few = {1, 2, 3, 4}}).code == errc::over_limit);
  CHECK(encode_error(counted{.bounded = "abcd"}).code == errc::over_limit);
  CHECK(decode_error<counted>("04 01020304 0000").code == errc::over_limit);
  CHECK(decode_error<counted>("00 0400 61626364").code == errc::over_limit);
}

TEST_CASE("in a bit-packed message these options take only their bits") {
  check_bytes(sample(), hex(sample_at(0, false)), many_spellings);
  CHECK(bitflect::measure(sample()).bits() == sample_bits);
}

TEST_CASE("a bit span is read from any offset, whatever the bits around it") {
  for (std::size_t offset = 0; offset < 16; ++offset) {
    for (const bool filler : {false, true}) {
      INFO(offset);
      const bytes data = sample_at(offset, filler);
      stream got;
      CHECK(summary(bitflect::decode(bit_span(data, offset, sample_bits), got)) == "124 bits");
      CHECK(got == sample());
    }
  }
}

TEST_CASE("a bit span must be exactly as long as its message") {
  for (std::size_t offset = 0; offset < 16; ++offset) {
    INFO(offset);
    bytes data = sample_at(offset, false);
    data.resize(data.size() + 1);
    for (std::uint64_t length = 0; length < sample_bits; ++length)
      CHECK(span_error(data, offset, length).code == errc::truncated);
    const bitflect::error longer = span_error(data, offset, sample_bits + 1);
    CHECK(longer.code == errc::trailing_data);
    CHECK(longer.bit_offset == offset + sample_bits);
  }
}

TEST_CASE("a bit span that reaches outside its bytes is an error") {
  constexpr std::uint64_t largest = std::numeric_limits<std::uint64_t>::max();
  const bytes data = sample_at(4, false);
  CHECK(span_error(data, 5, sample_bits).code == errc::truncated);
  CHECK(span_error(data, 1000, 0).code == errc::truncated);
  CHECK(span_error(data, 4, largest).code == errc::truncated);
  CHECK(span_error(data, largest, sample_bits).code == errc::truncated);
  CHECK(span_error({}, 0, sample_bits).code == errc::truncated);
}

TEST_CASE("an error in a bit span has its offset from the start of the bytes") {
  bytes data = sample_at(9, false);
  data[14] |= std::byte{8};  // The last count starts at bit 9 + 104.
  CHECK(span_error(data, 9, sample_bits).message() ==
        "stream.counts.bounded: count 5 is over the limit of 3 (at bit 113)");
}
