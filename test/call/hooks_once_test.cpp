// After a failure on the inline path the compiled one runs too, but no hook runs twice.
#include <cstdint>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

int hook_calls = 0;

struct Shot {
  std::uint8_t power = 0;
  bool operator==(const Shot&) const = default;
};
BITFLECT_STRUCT((Shot, after_decode([](Shot& shot) {
                   ++hook_calls;
                   shot.power /= 2;
                   return shot.power != 9;
                 })),
                power);

struct Volley {
  std::vector<Shot> shots;
  Shot last;
};
BITFLECT_STRUCT(Volley, shots, (last, omit_default));

static_assert(bitflect::detail::message<Volley, bitflect::native>::reporting_path == bitflect::detail::path::compiled);

std::string outcome_of(const char* wire) {
  hook_calls = 0;
  Volley volley;
  const bitflect::result got = bitflect::decode(from_hex(wire), volley);
  return std::to_string(hook_calls) + ' ' + (got ? hex_of(volley) : got.error().message());
}

TEST_CASE("each hook runs once, whether the message is good, is rejected or fails after it") {
  CHECK(outcome_of("00 02 04 06") == "2 00020203");
  CHECK(outcome_of("00 03 04 12 06") == "2 Volley.shots[1]: the after_decode hook rejected the value (at bit 24)");
  CHECK(outcome_of("01 02 04 06").starts_with("2 Volley.last.power: the input ends"));
  CHECK(outcome_of("00 01 04 00").starts_with("1 Volley: 1 bytes are left over"));
}

TEST_CASE("a check that fails only on what a hook has made of a value still fails") {
  CHECK(bitflect::decode<Volley>(from_hex("01 00 01")).error().code == errc::not_canonical);
}

}  // namespace
