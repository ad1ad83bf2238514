// An unscoped enum without a fixed type receives only what it can hold, and a plain char has one wire.
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
using bitflect::detail::holdable;

// NOLINTBEGIN(performance-enum-size): the test is of enums without a fixed type
enum stance { standing, crouching, prone };
enum lean { left = -3, upright = 0 };
enum layer { ground = 1, sky = 1 << 20 };
enum price { cheap, dear = 100000 };
enum forced { first, all_bits = 0x7fffffff };
enum named { one = 1, two };
BOOST_DESCRIBE_ENUM(named, one, two)
// NOLINTEND(performance-enum-size)

static_assert(holdable<stance>::most == 3 && holdable<lean>::least == -4 && holdable<lean>::most == 3);
static_assert(holdable<layer>::most == (1U << 21U) - 1 && holdable<price>::most == (1U << 17U) - 1);
static_assert(holdable<forced>::most == 0x7fffffff);

template <class T, auto... Options>
struct with_options {
  T value{};
  bool operator==(const with_options&) const = default;
  BITFLECT_CLASS(with_options, (value, Options...));
};

struct soldier {
  stance pose = standing;
  bool operator==(const soldier&) const = default;
};
BITFLECT_STRUCT((soldier, bitflect::unity::by_memcpy), pose);

template <class T, class Dialect = bitflect::native>
void check_refused(const char* text) {
  CHECK(decode_error<T, Dialect>(text).code == errc::out_of_range);
}

TEST_CASE("an enum without a fixed type keeps its bytes, for any value that it can hold") {
  check_bytes(soldier{prone}, "02000000");
  check_bytes(soldier{static_cast<stance>(3)}, "03000000");
  check_bytes(left, "fdffffff");
  check_bytes(std::vector{sky}, "01 00001000");
}

TEST_CASE("a value that such an enum cannot hold is refused in every encoding and dialect") {
  CHECK(decode_error<soldier>("c8000000").message() == "soldier.pose: 200 is outside the range 0 to 3 (at bit 0)");
  check_refused<lean>("fbffffff");
  check_refused<std::vector<stance>>("02 01000000 04000000");
  check_refused<std::array<soldier, 2>>("01000000 04000000");
  check_refused<with_options<std::optional<stance>, bitflect::varint>>("01 04");
  check_refused<with_options<stance, bitflect::bits(3)>>("04");
  check_refused<with_options<stance, bitflect::range(0, 7)>>("04");
  check_refused<soldier, bitflect::unity::ngo>("04000000");
  check_refused<with_options<stance, bitflect::unity::packed>, bitflect::unity::ngo>("21");
  check_refused<with_options<stance, bitflect::unreal::serialize_int(8)>, bitflect::unreal::ue5>("04");
}

TEST_CASE("a refused value is not left in the enum") {
  stance pose = prone;
  CHECK(!bitflect::decode(from_hex("c8000000"), pose));
  CHECK(bitflect::detail::bits_of(pose) <= 3);
  named number = one;
  CHECK(bitflect::decode<bitflect::unity::ngo>(from_hex("c8000000"), number).error().code == errc::invalid_value);
  CHECK(bitflect::detail::bits_of(number) <= 3);
}

TEST_CASE("a delta cannot move such an enum out of its range") {
  bytes delta;
  using number = with_options<unsigned, bitflect::bits(6)>;
  REQUIRE(bitflect::encode_delta(number{1}, number{5}, delta));
  with_options<stance, bitflect::bits(6)> value{crouching};
  CHECK(bitflect::decode_delta(delta, value, value).error().code == errc::out_of_range);
}

enum class letter : char { low = 'a', high = '\xe9' };
BOOST_DESCRIBE_ENUM(letter, low, high)

TEST_CASE("a plain char is a signed number on every platform") {
  check_bytes(with_options<char, bitflect::varint>{'a'}, "c201");
  check_bytes(with_options<char, bitflect::varint>{'\xff'}, "01");
  check_bytes(with_options<wchar_t, bitflect::varint>{L'a'}, "c201");
  check_bytes(with_options<char, bitflect::bits(4)>{'\xfe'}, "0e");
  check_bytes(with_options<char, bitflect::range('\xfe', '\x01')>{'\xff'}, "01");
  CHECK(encode_error(with_options<char, bitflect::bits(4)>{'\x08'}).code == errc::out_of_range);
  check_bytes(letter::high, "00");
}

}  // namespace
