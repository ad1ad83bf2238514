// What games write in NetSerialize, each against a hand-written function over the stand-ins.
#include <array>
#include <bitset>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

#include <doctest/doctest.h>

#include "../../docs/examples/game_structs.ipp"
#include "support/archive.hpp"

namespace {

using namespace stand_in;
using namespace support::archive;

void save_bits(FArchive& archive, std::uint64_t number, unsigned bits) {
  for (unsigned bit = 0; bit < bits; ++bit) {
    std::uint8_t next = number >> bit & 1U;
    archive.SerializeBits(&next, 1);
  }
}

/// The second form, for a vector that is small enough to be scaled.
void save_packed_vector(FArchive& archive, const FVector& vector, float scale) {
  unsigned width = 1;
  for (const float part : {vector.X, vector.Y, vector.Z})
    while (std::lround(part * scale) >= 1L << (width - 1) || std::lround(part * scale) < -(1L << (width - 1))) ++width;
  save_bits(archive, width | 64U, 7);
  for (const float part : {vector.X, vector.Y, vector.Z})
    save_bits(archive, static_cast<std::uint64_t>(std::lround(part * scale)), width);
}

void save_packed(FArchive& archive, std::uint32_t number) { archive.SerializeIntPacked(number); }

/// Returns what arrives in `received`, which then saves the same bits.
template <class T>
T check_same_bits(T value, auto by_hand, T received = {}) {
  FBitWriter writer(objects);
  by_hand(writer, value);
  const Outcome saved = save(value);
  CHECK(saved.success);
  CHECK(saved.bits == writer.Bits());
  CHECK(load(received, writer.Bits()).success);
  CHECK(save(received).bits == writer.Bits());
  return received;
}

TEST_CASE("a base with a NetSerialize travels ahead of the flag word") {
  const auto by_hand = [](FArchive& archive, FGameEffectContext& context) {
    bool success = false;
    context.FGameplayEffectContext::NetSerialize(archive, &objects, success);
    const bool has_knockback = context.Knockback != FVector();
    save_bits(archive, (context.bIsCriticalHit ? 1U : 0U) | (has_knockback ? 2U : 0U), 2);
    if (has_knockback) save_packed_vector(archive, context.Knockback, 10);
  };
  FGameEffectContext context;
  check_same_bits(context, by_hand);
  context.AddInstigator(objects.Find(3), nullptr);
  context.AddHitResult({true, {1, 2, 3}});
  context.bIsCriticalHit = true;
  context.Knockback = {12.5, -800, 0};
  const FGameEffectContext received = check_same_bits(context, by_hand);
  CHECK(received.GetHitResult()->Location == FVector(1, 2, 3));
  CHECK(received.Knockback == context.Knockback);
}

TEST_CASE("the failure of a base is kept, and the derived members still travel") {
  FGameEffectContext context;
  context.AddHitResult({true, {1000, 0, 0}});
  context.bIsCriticalHit = true;
  const Outcome saved = save(context);
  CHECK(saved.returned);
  CHECK_FALSE(saved.success);
  CHECK(saved.bits.ends_with("10"));
  CHECK(saved.error.message().find("FGameplayEffectContext") != std::string::npos);
}

/// It has a `NetSerialize` and no annotation, although its own base has one.
struct Middle : FAuraEffectContext {
  bool NetSerialize(FArchive& archive, UPackageMap* /*map*/, bool& success) override {
    archive << number;
    return success = true;
  }
  std::uint8_t number = 7;
};

struct AfterMiddle : Middle {
  bool is_set = true;
};
BITFLECT_STRUCT((AfterMiddle, base<Middle>), (flags, word(4)), (is_set, bit(2)));

struct OpenBase {
  bool NetSerialize(FArchive& /*archive*/, UPackageMap* /*map*/, bool& /*success*/) const { return is_open; }
  bool is_open = true;
};

struct AfterOpenBase : OpenBase {
  bool is_set = false;
};
BITFLECT_STRUCT((AfterOpenBase, base<OpenBase>), is_set);

TEST_CASE("a base is handed over only if its members cannot be listed") {
  AfterMiddle handed;
  CHECK(save(handed).bits == field(7, 8) + field(4, 4));
  AfterOpenBase listed;
  CHECK(save(listed).bits == "10");
}

TEST_CASE("a switch on an enum takes no flag") {
  const auto by_hand = [](FArchive& archive, FAimTargetData& aim) {
    archive.SerializeBits(&aim.Kind, 2);
    switch (aim.Kind) {
      case EAimKind::Actor:
        archive << aim.Target;
        [[fallthrough]];
      case EAimKind::Location:
        save_packed_vector(archive, aim.Location, 1);
        break;
      case EAimKind::Direction:
        aim.Direction.SerializeCompressed(archive);
        break;
      case EAimKind::None:
        break;
    }
    save_packed(archive, static_cast<std::uint32_t>(aim.Pellets.Num()));
    for (int i = 0; i < aim.Pellets.Num(); ++i) archive << aim.Pellets[i];
  };
  FAimTargetData aim;
  aim.Location = {100, -7, 64};
  aim.Direction = {90, 0, 270};
  for (UObject* const target : {objects.Find(2), objects.Find(0)}) {
    aim.Target = target;
    aim.Pellets.SetNum(target != nullptr ? 200 : 0);
    for (const EAimKind kind : {EAimKind::None, EAimKind::Actor, EAimKind::Location, EAimKind::Direction}) {
      aim.Kind = kind;
      const FAimTargetData received = check_same_bits(aim, by_hand, aim);
      CHECK(received.Target.Get() == (kind == EAimKind::Actor ? target : nullptr));
      CHECK(received.Direction == (kind == EAimKind::Direction ? aim.Direction : FRotator()));
    }
  }
  check_refused(load(aim, "00" + field((301 % 128) << 1U | 1U, 8) + field(2 << 1U, 8)), errc::over_limit,
                "FAimTargetData.Pellets");
}

enum EStance { Standing, Crouching, Prone, Swimming, Falling, Flying };

struct Small {
  TEnumAsByte<EStance> stance;
  TEnumAsByte<EStance> whole;
  float speed = 0;
  bool is_running = false;
  FString name;
  std::int32_t cast = 0;
  std::int16_t short_cast = 0;
  std::int32_t folded = 0;
};
BITFLECT_STRUCT(Small, (stance, bits(3)), whole, (speed, when(equals("stance", Flying))), (is_running, always_sent),
                (name, max_size(5)), (cast, unreal::packed), (short_cast, unreal::packed), (folded, packed_zigzag));

TEST_CASE("an enum in a byte, a bool with no flag, a bounded string and signed packed numbers") {
  const auto by_hand = [](FArchive& archive, Small& small) {
    archive.SerializeBits(&small.stance, 3);
    archive << small.whole;
    if (small.stance.GetValue() == Flying) archive << small.speed;
    archive << small.is_running << small.name;
    save_packed(archive, static_cast<std::uint32_t>(small.cast));
    save_packed(archive, static_cast<std::uint32_t>(small.short_cast));
    save_packed(archive, static_cast<std::uint32_t>(small.folded < 0 ? -2 * small.folded - 1 : 2 * small.folded));
  };
  check_same_bits(Small{}, by_hand);
  check_same_bits(Small{Prone, Prone, 0, false, u"plain", 300, 300, 300}, by_hand);
  Small small{Flying, Falling, 2.5, true, u"Zo\u00eb", -1, -32768, -3};
  const Small received = check_same_bits(small, by_hand);
  CHECK(received.stance.GetValue() == Flying);
  CHECK((received.name == small.name));
  CHECK(received.cast == -1);
  CHECK(received.short_cast == -32768);
  CHECK(received.folded == -3);

  const std::string start = field(0, 3 + 8 + 32);
  check_refused(load(small, start + field(1'000'000'000, 32)), errc::over_limit, "Small.name");
  check_refused(load(small, start + field(3, 32) + field('a', 24)), errc::invalid_value, "Small.name");
  check_refused(load(small, start + field(0, 40) + field(0x040101, 24)), errc::out_of_range, "Small.short_cast");
  small.name = u"longer";
  check_refused(save(small), errc::over_limit, "Small.name");
}

struct Assets {
  TSoftObjectPtr<UObject> flagged;
  TSoftObjectPtr<UObject> plain;
};
BITFLECT_STRUCT(Assets, flagged, (plain, always_sent));

TEST_CASE("a soft pointer whose asset is not loaded keeps its path") {
  const auto by_hand = [](FArchive& archive, Assets& assets) {
    save_bits(archive, assets.flagged.IsNull() ? 0 : 1, 1);
    if (!assets.flagged.IsNull()) archive << assets.flagged;
    archive << assets.plain;
  };
  const Assets assets{TSoftObjectPtr<UObject>(u"/Game/Sword"), TSoftObjectPtr<UObject>(u"/Game/Axe")};
  CHECK((check_same_bits(assets, by_hand).flagged.ToString() == u"/Game/Sword"));
  CHECK(check_same_bits(Assets{}, by_hand, assets).flagged.IsNull());
}

struct ByHelper {
  static bool encode(auto& out, FRotator rotator) { return decode(out, rotator); }
  static bool decode(auto& in, FRotator& rotator) {
    rotator.SerializeCompressed(in.archive());
    return in.package_map() == &objects;
  }
};

struct Helped {
  FRotator view;
};
BITFLECT_STRUCT(Helped, (view, with<ByHelper>));

TEST_CASE("a codec reaches the archive, and the archive's failure names its member") {
  Helped helped{{45, 0, 180}};
  const auto by_hand = [](FArchive& archive, Helped& value) { value.view.SerializeCompressed(archive); };
  CHECK(check_same_bits(helped, by_hand).view == helped.view);
  check_refused(load(helped, "1101"), errc::truncated, "Helped.view");
}

struct Tree {
  std::uint8_t leaf = 0;
  std::vector<Tree> branches;
  bool operator==(const Tree&) const = default;
};
BITFLECT_STRUCT(Tree, (leaf, bits(3)), branches);

struct TreeHash {
  std::size_t operator()(const Tree& tree) const { return tree.leaf; }
};

struct Everything {
  bool is_set = true;
  FRotator coarse{90, 0, 180};
  FRotator fine{0, 90, 45};
  FVector packed{3, -4, 500};
  FVector fixed{1, 0, -1};
  std::array<unsigned, 4> below{0, 3, 4, 5};
  std::array<std::uint16_t, 2> tags{3, 900};
  std::vector<bool> bools = std::vector<bool>(70, true);
  std::bitset<70> wide{0x123456789};
  std::u16string text = u"Zo\u00eb";
  std::variant<std::uint8_t, float> choice = 2.5F;
  std::map<std::uint8_t, bool> map{{1, true}, {9, false}};
  std::unordered_set<Tree, TreeHash> trees{{1, {{2, {}}}}, {5, {{3, {}}}}};
  bitflect::unreal::net_token token{300, true};
  bool operator==(const Everything&) const = default;
};
BITFLECT_STRUCT(Everything, is_set, (coarse, compressed_rotator(8)), (fine, compressed_rotator(16)),
                (packed, net_quantize), (fixed, net_quantize_normal), (below, serialize_int(6)),
                (tags, tag_index(12, 5)), bools, wide, text, choice, map, trees, token);

TEST_CASE_TEMPLATE("a memory archive gives back every encoding", Version, bitflect::unreal::ue4,
                   bitflect::unreal::ue5) {
  Everything sent;
  Everything received{false, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}};
  bool success = false;
  FMemoryWriter writer(objects);
  bitflect::unreal::net_serialize<Version>(sent, static_cast<FArchive&>(writer), &objects, success);
  CHECK(success);
  FMemoryReader reader(objects, writer.Bits());
  bitflect::unreal::net_serialize<Version>(received, static_cast<FArchive&>(reader), &objects, success);
  CHECK(success);
  CHECK(reader.GetBitsLeft() == 0);
  CHECK((received == sent));
}

}  // namespace
