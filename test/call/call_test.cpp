// The calls, their buffers and their results, on the action of the README.
#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct vec3 {
  float x, y, z;
  bool operator==(const vec3&) const = default;
};

struct action {
  std::int32_t id = 0;
  std::optional<vec3> position{};
  std::vector<std::uint64_t> targets{};
  float amount = 0;
  bool should_queue = false;
  bool operator==(const action&) const = default;
};
BITFLECT_STRUCT(action, id, position, (targets, omit_empty, max_size(31)), (amount, omit_default), should_queue);

struct nibble {
  std::uint8_t value;
};
BITFLECT_STRUCT(nibble, (value, range(0, 9)));

struct owner {
  std::vector<std::unique_ptr<std::uint8_t>> items;
};
BITFLECT_STRUCT(owner, items);

struct cached {
  std::uint8_t sent;
  int local;
};
BITFLECT_STRUCT(cached, sent, (local, skip));

action full() { return {7, vec3{1, 2, 3}, {5}, 2.5F, true}; }
constexpr std::string_view full_hex = "0f 07000000 0000803f0000004000004040 01 0500000000000000 00002040";

template <class Buffer>
void check_buffer(Buffer& buffer) {
  REQUIRE(bitflect::encode(action{.id = -2}, buffer));
  CHECK(hex(buffer) == "00feffffff");
  action got;
  CHECK(bitflect::decode(buffer, got).bytes() == 5);
  CHECK(got.id == -2);
}

}  // namespace

TEST_CASE("a struct is its flag word, then the payloads of its present members") {
  check_bytes(action{}, "00 00000000");
  check_bytes(full(), full_hex);
}

TEST_CASE("every kind of buffer takes and gives the same bytes") {
  std::array<std::byte, 5> array{};
  check_buffer(array);
  char characters[5]{};
  check_buffer(characters);
  std::array<std::uint8_t, 5> storage{};
  std::span<std::uint8_t> span(storage);
  check_buffer(span);
  std::vector<std::uint8_t> shrinks(1000, 0xff);
  check_buffer(shrinks);
  std::string grows;
  check_buffer(grows);
  CHECK(bitflect::decode<action>(std::string_view(grows))->id == -2);
}

TEST_CASE("a value that cannot be encoded leaves a resizable buffer as it was") {
  std::string buffer = "kept";
  CHECK(bitflect::encode(nibble{10}, buffer).error().code == errc::out_of_range);
  CHECK(buffer == "kept");
}

TEST_CASE("a result has a size or an error") {
  const bitflect::result good = bitflect::measure(nibble{9});
  CHECK((good && good.bits() == 4 && good.bytes() == 1 && good.error().code == errc::none));
  const bitflect::result bad = bitflect::measure(nibble{10});
  CHECK((!bad && bad.bits() == 0 && bad.bytes() == 0));
}

TEST_CASE("an error names the member, the cause and the bit") {
  const bitflect::error error = decode_error<action>("02 00000000 c8");
  CHECK(error.message() == "action.targets: count 200 is over the limit of 31 (at bit 40)");
  CHECK(error.bit_offset == 40);
  CHECK(decode_error<action>("04 00000000 00").message() ==
        "action.amount: the input ends: 32 bits are needed and 8 are left (at bit 40)");
  CHECK(decode_error<action>("00 00000000 0000").message() ==
        "action: 2 bytes are left over after the message (at bit 40)");
  std::array<std::byte, 4> small{};
  CHECK(bitflect::encode(action{}, small).error().message() ==
        "action.id: the message does not fit the buffer of 4 bytes (at bit 8)");
}

TEST_CASE("an empty message after a full one equals a fresh decode") {
  auto got = bitflect::decode<action>(from_hex(full_hex));
  REQUIRE(got);
  CHECK(got.value() == full());
  REQUIRE(bitflect::decode(from_hex("00 00000000"), *got));
  CHECK(*got == action{});
}

TEST_CASE("decode_atomic leaves the object untouched after a failure") {
  action value = full();
  CHECK(bitflect::decode_atomic(from_hex("04 01000000 00"), value).error().code == errc::truncated);
  CHECK(bitflect::decode_atomic(from_hex("00 01000000 00"), value).error().code == errc::trailing_data);
  CHECK(value == full());
  CHECK(bitflect::decode_atomic(from_hex("00 01000000"), value).bytes() == 5);
  CHECK(value == action{.id = 1});
}

TEST_CASE("decode_atomic takes a type that cannot be copied") {
  owner value;
  REQUIRE(bitflect::decode_atomic(from_hex("01 0107"), value));
  CHECK(!bitflect::decode_atomic(from_hex("02 0108 01"), value));
  CHECK(hex_of(value) == "010107");
}

TEST_CASE("decode_atomic gives a shared pointer a new object, as decode does") {
  auto value = std::make_shared<cached>(cached{1, 42});
  REQUIRE(bitflect::decode_atomic(from_hex("01 02"), value));
  CHECK(value->sent == 2);
  CHECK(value->local == 0);
}

TEST_CASE("max_bytes is the size of the largest message") {
  static_assert(bitflect::max_bytes<action> == 1 + 4 + 12 + 1 + 31 * 8 + 4);
  action largest = full();
  largest.targets.resize(31);
  CHECK(check_wire(largest).size() == 2 * bitflect::max_bytes<action>);
}

TEST_CASE("flags are numbered in list order, and flag_word is what encode sends") {
  static_assert(bitflect::flag_count<action> == 4 && bitflect::flag_count<vec3> == 0 && bitflect::flag_count<int> == 0);
  static_assert(bitflect::flag_index<action, "position"> == 0 && bitflect::flag_index<action, "should_queue"> == 3);
  CHECK(bitflect::flag_word(action{.targets = {1}, .should_queue = true}).to_ulong() == 0b1010);
  CHECK(bitflect::flag_word(action{}).none());
}

TEST_CASE("each message of a packet starts on a byte and has its own mode") {
  bytes buffer(7);
  bitflect::packet_writer out(buffer);
  CHECK(out.write(nibble{9}).bits() == 4);
  CHECK(out.write(action{.id = 1}).bytes() == 5);
  CHECK(out.write(action{}).error().code == errc::buffer_too_small);
  CHECK(out.remaining() == 1);
  CHECK(out.write(nibble{3}));
  CHECK(hex(out.bytes()) == "09000100000003");

  bitflect::packet_reader in(out.bytes());
  nibble small{};
  action large;
  CHECK((in.read(small) && small.value == 9));
  CHECK((in.read(large) && large.id == 1));
  CHECK(in.read(large).error().bit_offset == 56);
  CHECK((in.position() == 6 && !in.done()));
  CHECK((in.read(small) && small.value == 3));
  CHECK(in.done());
  CHECK(in.read(small).error().code == errc::truncated);

  out.rewind(1);
  CHECK(hex(out.bytes()) == "09");
  out.rewind();
  CHECK(out.size() == 0);
}

TEST_CASE("an empty vector grows with the packet, and so does one with a limit") {
  std::string buffer;
  bitflect::packet_writer out(buffer);
  CHECK(out.write(nibble{9}));
  CHECK(out.write(std::string(5000, 'x')).bytes() == 5002);
  CHECK_FALSE(out.write(nibble{99}));
  CHECK(buffer == "\x09\x88\x27" + std::string(5000, 'x'));
  out.rewind(1);
  CHECK(buffer == "\x09");

  bitflect::packet_writer limited(buffer, 1000);
  CHECK(buffer.empty());
  CHECK(limited.write(std::string(997, 'x')));
  CHECK(limited.write(action{}).error().code == errc::buffer_too_small);
  CHECK(limited.write(nibble{3}));
  CHECK((limited.remaining() == 0 && buffer.size() == 1000 && buffer.back() == 3));
}

TEST_CASE("scratch bytes hold nothing of an absent member") {
  action stale = full();
  std::fill_n(reinterpret_cast<std::byte*>(&*stale.position), sizeof(vec3), std::byte{0x5a});
  stale.position.reset();
  stale.targets.assign(4, 0x5a5a5a5a5a5a5a5a);
  stale.targets.resize(1);
  stale.targets[0] = 1;
  for (const std::size_t size : {14U, 40U, 1000U}) {
    bytes buffer(size);
    stale.amount = 0;
    REQUIRE(bitflect::encode(stale, std::span(buffer)).bytes() == 14);
    CHECK(hex(std::span(buffer).subspan(14)) == std::string(2 * (size - 14), '0'));
  }
}
