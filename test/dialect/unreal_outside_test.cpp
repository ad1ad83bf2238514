// The engine's types and idioms in a program that has no engine: the bytes, the schema and deltas.
#include <cstdint>
#include <optional>

#include <doctest/doctest.h>

#include <bitflect/unreal.hpp>

#include "../../docs/examples/unreal_stand_in.hpp"
#include "support/delta.hpp"
#include "support/schema.hpp"

namespace {

using namespace bitflect::option;
using namespace stand_in;
using bitflect::unreal::ue5;

enum EStance { Standing, Crouching, Prone };

struct Pose {
  FVector place;
  FVector speed;
  FRotator view;
  TEnumAsByte<EStance> stance;
  FString name;
  std::int16_t cast = 0;
  std::int64_t wide_cast = 0;
  std::int16_t folded = 0;
};
BITFLECT_STRUCT(Pose, (place, net_quantize), (speed, plain_vector), (view, compressed_rotator(8)), (stance, bits(2)),
                (name, max_size(4)), (cast, unreal::packed), (wide_cast, unreal::packed), (folded, packed_zigzag));

TEST_CASE("the engine's types take options without an annotation, and the schema follows them") {
  const Pose pose{{1, 2, -3}, {4, 5, 6}, {0, 90, 0}, Prone, u"Ann", -2, -3, -4};
  const std::string digits = support::hex_of<ue5>(pose);
  support::agreement check(bitflect::schema_json<Pose, ue5>(), &support::through_compiled<Pose, ue5>);
  CHECK(check.json.decode(digits) ==
        R"({"place": {"X": 1.0, "Y": 2.0, "Z": -3.0}, "speed": {"X": 4.0, "Y": 5.0, "Z": 6.0}, )"
        R"("view": {"Pitch": 0.0, "Yaw": 90.0, "Roll": 0.0}, "stance": 2, "name": "Ann", )"
        R"("cast": -2, "wide_cast": -3, "folded": -4})");
  CHECK(check.json.encode(check.json.decode(digits)) == digits);
}

struct Unflagged {
  bool flagged = false;
  bool truth = false;
  std::optional<std::uint8_t> maybe;
  bool when_flagged = false;
  bool operator==(const Unflagged&) const = default;
};
BITFLECT_STRUCT(Unflagged, flagged, (truth, always_sent), (maybe, always_sent),
                (when_flagged, always_sent, when("flagged")));

TEST_CASE("always_sent takes a member's flag away, in messages, schemas and deltas") {
  static_assert(bitflect::flag_count<Unflagged> == 1);
  const Unflagged full{true, true, 7, true};
  support::check_bytes(Unflagged{}, "00 00 00");
  support::check_bytes(full, "01 01 0107 01");
  CHECK(bitflect::measure<ue5>(full).bits() == 1 + 32 + 9 + 32);
  support::agreement(bitflect::schema_json<Unflagged>(), &support::through_compiled<Unflagged, bitflect::native>)
      .check_around("0101010701");
  for (const Unflagged& value : {Unflagged{}, Unflagged{true, false, 9, false}, full}) {
    Unflagged received;
    CHECK(static_cast<bool>(bitflect::decode_delta(support::delta_of(full, value), full, received)));
    CHECK(received == value);
  }
}

}  // namespace
