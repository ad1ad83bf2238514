// The functions of <bitflect/values.hpp>, a retired member and a replay.
#include <chrono>
#include <cstdint>
#include <iostream>
#include <optional>
#include <random>
#include <sstream>
#include <vector>

#include <bitflect/replay.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/values.hpp>

#include "unreal_stand_in.hpp"

#define CHECK(condition) \
  if (!(condition)) std::cout << "failed: " #condition "\n"

using namespace stand_in;

struct Move {
  float speed = 0;
  std::optional<std::uint8_t> target;
  bool operator==(const Move&) const = default;
};
BITFLECT_STRUCT(Move, (speed, quantize(0, 10, 0.5)), target);

void show_values() {
  const Move move{.speed = 2.4F, .target = 7};
  std::cout << bitflect::to_json(move) << '\n';                                           // {"speed": 2.5, "target": 7}
  std::cout << bitflect::as_received(move)->speed << '\n';                                // 2.5
  std::cout << bitflect::first_difference(move, Move{2.6F, 8}).value_or("none") << '\n';  // Move.target
}

void test_round_trip(std::mt19937& generator) {
  const Move sent = bitflect::random_value<Move>(generator);
  const auto got = bitflect::as_received(sent);
  CHECK(got && *got == sent);
}

struct FShot {
  std::int32_t Id = 0;
  bool bCritical = false;

  void OldNetSerialize(FArchive& Ar) {
    Ar.SerializeBits(&bCritical, 1);
    Ar << Id;
  }
};
BITFLECT_STRUCT(FShot, Id, bCritical);

void test_migration(std::mt19937& generator) {
  UPackageMap Map;
  FBitWriter Old(Map);
  FBitWriter New(Map);
  bool bSuccess = false;
  FShot Shot = bitflect::random_value<FShot, bitflect::unreal::ue5>(generator);
  Shot.OldNetSerialize(Old);
  CHECK(bitflect::unreal::net_serialize(Shot, New, &Map, bSuccess) && New.Bits() == Old.Bits());
}

struct Save {
  int level = 1;
  int gold = 0;
};
BITFLECT_STRUCT((Save, extensible), level, bitflect::retired<int>("mana", varint, bitflect::with_default(100)), gold);

bool replay() {
  using namespace std::chrono_literals;
  std::stringstream file;
  bitflect::replay_writer<Save> writer(file);
  if (!writer.write({.level = 2, .gold = 30}, 16ms)) return false;

  bitflect::replay_reader<Save> reader(file);
  for (Save save; reader.next() && reader.read(save);) std::cout << save.gold << " at " << reader.time() / 1ms << '\n';
  std::cerr << reader.problem();
  return reader.problem().empty();
}

int main() {
  show_values();
  std::mt19937 generator(1);
  for (int i = 0; i < 100; ++i) {
    test_round_trip(generator);
    test_migration(generator);
  }
  return replay() ? 0 : 1;
}
