// The options that move a flag or a payload, or make one depend on another.
#include <cstdint>
#include <functional>
#include <optional>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct conditional {
  bool moving = false;
  bool stunned = false;
  std::uint8_t speed = 5;
  std::optional<std::uint8_t> boost{};
  bool operator==(const conditional&) const = default;
};
BITFLECT_STRUCT(conditional, moving, stunned, (speed, when("moving"), unless("stunned")), (boost, when("moving")));

struct placed {
  std::uint8_t first = 0;
  std::optional<std::uint8_t> inside{};
  std::uint8_t extra = 0;
  bool critical = false;
  std::uint8_t id = 0;
  bool operator==(const placed&) const = default;
};
BITFLECT_STRUCT(placed, first, (inside, inline_flag), (extra, when("inside")), (critical, echo), (id, before_flags));

struct packed_placed : placed {
  bool last = false;
  bool operator==(const packed_placed&) const = default;
};
BITFLECT_STRUCT((packed_placed, base<placed>, bit_packed), (last, inline_flag));

struct button {
  std::optional<std::uint8_t> key;
  std::function<int()> on_press;
};
BITFLECT_STRUCT(button, key, (on_press, skip));

struct panel {
  button fire;
  bool lit = false;
};
BITFLECT_STRUCT(panel, (fire, when("lit")), lit);

}  // namespace

TEST_CASE("when and unless hold back a payload and add no flag") {
  static_assert(bitflect::flag_count<conditional> == 3);
  check_bytes(conditional{true, false, 9, 7}, "05 09 07");
  check_bytes(conditional{true, true, 5, 7}, "07 07");
  check_bytes(conditional{false, false, 9, 7}, "00", lossy);
  conditional used{true, false, 9, 7};
  REQUIRE(bitflect::decode(from_hex("00"), used));
  CHECK(used == conditional{});
}

TEST_CASE("a flag that is set against its when is an error") {
  const bitflect::error error = decode_error<conditional>("04 07");
  CHECK(error.code == errc::not_canonical);
  CHECK(error.path() == "conditional.boost");
}

TEST_CASE("before_flags, inline_flag and echo take whole bytes in an aligned message") {
  static_assert(bitflect::flag_count<placed> == 1 && bitflect::max_bytes<placed> == 7);
  check_bytes(placed{0x11, {}, 0, false, 0x44}, "44 00 11 00");
  check_bytes(placed{0x11, 0x22, 0x33, true, 0x44}, "44 01 11 01 22 33 01");
  CHECK(decode_error<placed>("44 00 11 02").message() == "placed.inside: 2 is not a bool (at bit 24)");
  CHECK(decode_error<placed>("44 01 11 00 00").message() ==
        "placed.critical: the echo of a true bool is false (at bit 32)");
}

TEST_CASE("inline_flag and echo take one bit in a packed message") {
  // Bits: id 0-7, word 8, first 9-16, inline flag 17, inside 18-25, extra 26-33, echo 34, last 35.
  check_bytes(packed_placed{{1, 1, 1, true, 0x44}, true}, "44 03 06 04 0c");
  check_bytes(packed_placed{{0, {}, 0, false, 0x44}, true}, "44 00 04");
  CHECK(decode_error<packed_placed>("44 00 08").message() ==
        "packed_placed: a padding bit after the message is set (at bit 19)");
}

TEST_CASE("a skipped callback survives, also inside a member that is reset to its default") {
  panel used{{1, [] { return 42; }}, true};
  CHECK(hex_of(used) == "010101");
  for (const char* message : {"01 01 07", "00"}) {
    REQUIRE(bitflect::decode(from_hex(message), used));
    REQUIRE(static_cast<bool>(used.fire.on_press));
    CHECK(used.fire.on_press() == 42);
  }
  CHECK(!used.fire.key);
}
