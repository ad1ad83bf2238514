// `usually` changes no byte, no value and no error, whether a message has the usual members or not.
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <bitflect/inspect.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;

template <class Kind>
struct Tank {
  std::uint16_t id = 0;
  std::optional<float> speed;
  std::optional<std::array<std::uint16_t, 3>> place;
  std::uint32_t armour = 5;
  bool is_armed = false;
  std::uint8_t ammo = 0;
  std::optional<std::uint64_t> owner;
  std::optional<std::string> name;
  std::optional<std::int8_t> gear;
  bool operator==(const Tank&) const = default;
};

#define TANK_MEMBERS \
  id, (speed, finite), place, (armour, omit_default), is_armed, (ammo, gated_by("is_armed")), owner, name, gear

using Plain = Tank<struct plain>;
BITFLECT_STRUCT(Plain, TANK_MEMBERS);
using Usual = Tank<struct usual>;
BITFLECT_STRUCT((Usual, bitflect::usually("speed", "armour", "ammo", "gear")), TANK_MEMBERS);
using Packed = Tank<struct packed>;
BITFLECT_STRUCT((Packed, bit_packed), TANK_MEMBERS);
using PackedEmpty = Tank<struct packed_empty>;
BITFLECT_STRUCT((PackedEmpty, bit_packed, bitflect::usually()), TANK_MEMBERS);

template <class T>
T tank_with(unsigned flags) {
  const auto has = [&](unsigned flag) { return (flags >> flag & 1U) != 0; };
  T tank;
  tank.id = static_cast<std::uint16_t>(flags);
  if (has(0)) tank.speed = 1.5F;
  if (has(1)) tank.place = {1, 2, 3};
  if (has(2)) tank.armour = 4;
  tank.is_armed = has(3);
  if (has(3)) tank.ammo = 9;
  if (has(4)) tank.owner = 77;
  if (has(5)) tank.name = "T";
  if (has(6)) tank.gear = -1;
  return tank;
}

template <class Hinted, class Without>
void check_alike() {
  CHECK(bitflect::schema_hash<Hinted> == bitflect::schema_hash<Without>);
  for (unsigned flags = 0; flags < 128; ++flags) {
    CAPTURE(flags);
    const std::string wire = hex_of(tank_with<Without>(flags));
    CHECK(hex_of(tank_with<Hinted>(flags)) == wire);
    Hinted used = tank_with<Hinted>(~flags);
    require_ok(bitflect::decode(from_hex(wire), used));
    CHECK(used == tank_with<Hinted>(flags));
    for (std::size_t bit = 0; bit < 4 * wire.size(); ++bit) {
      bytes damaged = from_hex(wire);
      damaged[bit / 8] ^= std::byte{1} << bit % 8;
      CHECK(summary(bitflect::decode<Hinted>(damaged)) == summary(bitflect::decode<Without>(damaged)));
    }
  }
}

TEST_CASE("usual and unusual messages have the bytes and the errors of a struct without the option") {
  check_alike<Usual, Plain>();
  check_alike<PackedEmpty, Packed>();
}

template <class T>
std::string advice_when(unsigned unusual_in_100) {
  bitflect::profiler<T> profiler;
  for (unsigned i = 0; i < 200; ++i)
    profiler.add(from_hex(hex_of(tank_with<T>(i % 100 < unusual_in_100 ? 2 * i : 0b0000101 | (i % 2) << 5U))));
  for (const auto& advice : profiler.report().advice)
    if (advice.text.find("usually") != std::string::npos) return advice.text;
  return "";
}

TEST_CASE("a profile advises it where one pattern is common, and the struct does not have it yet") {
  CHECK(advice_when<Plain>(5) ==
        "`Tank` has the same members in 95% of cases: `bitflect::usually(\"speed\", \"armour\")` makes those faster, "
        "and changes no byte");
  CHECK(advice_when<Plain>(30).empty());
  CHECK(advice_when<Usual>(5).empty());
}

}  // namespace
