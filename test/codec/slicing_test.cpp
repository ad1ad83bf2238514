// A derived object that a call sees through a reference to its base.
#include <cstdint>
#include <memory>

#include <doctest/doctest.h>

#include <bitflect/delta.hpp>

#include "support/wire.hpp"

namespace {

using bitflect::errc;
using support::from_hex;

struct Effect {
  virtual ~Effect() = default;
  std::uint8_t level = 0;
};
BITFLECT_STRUCT(Effect, level);

struct Burn : Effect {
  std::uint8_t seconds = 3;
};

TEST_CASE("a derived object is not sent or received as its polymorphic base") {
  Burn burn;
  Effect& base = burn;
  support::bytes wire;
  CHECK(support::encode_error(base).code == errc::unknown_type);
  wire = from_hex("01");
  CHECK(bitflect::decode(wire, base).error().code == errc::unknown_type);
  CHECK(bitflect::decode_atomic(wire, base).error().code == errc::unknown_type);
  CHECK(bitflect::encode_delta(base, base, wire).error().code == errc::unknown_type);
  REQUIRE(bitflect::encode_delta(Effect{}, Effect{}, wire));
  CHECK(bitflect::decode_delta(wire, base, base).error().code == errc::unknown_type);
}

TEST_CASE("an object that is exactly the base travels") {
  Effect effect;
  const support::bytes wire = from_hex("07");
  REQUIRE(bitflect::decode_atomic(wire, effect));
  CHECK(support::hex_of(effect) == "07");
}

struct Holder {
  Effect& effect;
};
BITFLECT_STRUCT(Holder, effect);

TEST_CASE("a reference member is not sliced either") {
  Burn burn;
  CHECK(support::encode_error(Holder{burn}).path() == "Holder.effect");
}

}  // namespace
