// The call that replaces a NetSerialize body, against stand-ins for the engine.
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "../../docs/examples/aura_context.hpp"
#include "support/wire.hpp"

namespace {

using namespace stand_in;
using bitflect::errc;
using bitflect::unreal::via_members;
using bitflect::unreal::via_net_serialize;
using bitflect::unreal::via_operator;

UPackageMap objects;

/// A field as the archive shows it: low bit first.
std::string field(std::uint64_t value, unsigned width) {
  std::string bits;
  for (unsigned bit = 0; bit < width; ++bit) bits += (value >> bit & 1U) != 0 ? '1' : '0';
  return bits;
}

struct Outcome {
  bool returned;
  bool success;
  bool archive_failed;
  bitflect::error error;
  std::string bits;
};

template <class T, class Archive, class... Options>
Outcome call(T& value, Archive& archive, const Options&... options) {
  bool success = false;
  const auto result = bitflect::unreal::net_serialize(value, archive, &objects, success, options...);
  return {result, success, archive.IsError(), result.error(), ""};
}

template <class T, class... Options>
Outcome save(T& value, const Options&... options) {
  FBitWriter writer(objects);
  Outcome outcome = call<T, FArchive>(value, writer, options...);
  outcome.bits = writer.Bits();
  return outcome;
}

template <class T, class... Options>
Outcome load(T& value, const std::string& bits, const Options&... options) {
  FBitReader reader(objects, bits);
  Outcome outcome = call<T, FArchive>(value, reader, options...);
  if (outcome.success) CHECK(reader.GetBitsLeft() == 0);
  return outcome;
}

void check_refused(const Outcome& outcome, errc code, const std::string& path) {
  CHECK(!outcome.returned);
  CHECK(!outcome.success);
  CHECK(outcome.archive_failed);
  CHECK(outcome.error.code == code);
  CHECK(outcome.error.path() == path);
}

/// Reaches the protected members, and holds the hand-written function that the annotation replaces.
struct Probe : FAuraEffectContext {
  using FAuraEffectContext::AbilityLevel;
  using FAuraEffectContext::Actors;
  using FAuraEffectContext::HitResult;

  explicit Probe(unsigned flags = 0, float seed = 1) {
    const auto has = [flags](unsigned flag) { return (flags >> flag & 1U) != 0; };
    AddInstigator(has(0) ? objects.Find(1) : nullptr, has(1) ? objects.Find(2) : nullptr);
    if (has(2)) AbilityCDO = objects.Find(3);
    if (has(3)) SourceObject = objects.Find(4);
    bReplicateSourceObject = true;
    if (has(4)) Actors = {objects.Find(4), nullptr, objects.Find(1)};
    if (has(5)) AddHitResult({true, {seed, -2, 3}});
    bHasWorldOrigin = has(6);
    if (has(6)) WorldOrigin = {0.5F, seed, -1e6F};
    bIsBlockedHit = has(7);
    bIsCriticalHit = has(8);
  }

  void keep_references_local() { bReplicateInstigator = bReplicateEffectCauser = bReplicateSourceObject = false; }

  bool by_hand(FArchive& archive) {
    const std::array<bool, 9> wanted{bReplicateInstigator && Instigator.IsValid(),
                                     bReplicateEffectCauser && EffectCauser.IsValid(),
                                     AbilityCDO.IsValid(),
                                     bReplicateSourceObject && SourceObject.IsValid(),
                                     Actors.Num() > 0,
                                     HitResult.IsValid(),
                                     bHasWorldOrigin != 0,
                                     bIsBlockedHit,
                                     bIsCriticalHit};
    std::uint32_t flags = 0;
    for (unsigned flag = 0; flag < wanted.size(); ++flag) flags |= unsigned{wanted[flag]} << flag;
    archive.SerializeBits(&flags, 9);
    bool success = true;
    if (flags & 1U) archive << Instigator;
    if (flags & 2U) archive << EffectCauser;
    if (flags & 4U) archive << AbilityCDO;
    if (flags & 8U) archive << SourceObject;
    if (flags & 16U) Actors.Serialize(archive, 6);
    if (flags & 32U) {
      if (!HitResult.IsValid()) AddHitResult({});
      HitResult.Get()->NetSerialize(archive, &objects, success);
    }
    bHasWorldOrigin = (flags & 64U) != 0;
    if (bHasWorldOrigin) archive << WorldOrigin;
    if (flags & 128U) archive << bIsBlockedHit;
    if (flags & 256U) archive << bIsCriticalHit;
    if (archive.IsLoading()) AddInstigator(Instigator.Get(), EffectCauser.Get());
    return success;
  }

  std::string bits_by_hand() {
    FBitWriter writer(objects);
    CHECK(by_hand(writer));
    return writer.Bits();
  }

  bool through_override(FArchive& archive) {
    bool success = false;
    return static_cast<FGameplayEffectContext&>(*this).NetSerialize(archive, &objects, success) && success;
  }

  FAuraEffectContext& aura() { return *this; }
};

TEST_CASE("the Aura context matches hand-written code for all 512 flag words, into fresh and used objects") {
  for (unsigned flags = 0; flags < 512; ++flags) {
    CAPTURE(flags);
    Probe sent(flags);
    const std::string expected = sent.bits_by_hand();
    CHECK(expected.substr(0, 9) == field(flags, 9));
    FBitWriter writer(objects);
    CHECK(sent.through_override(writer));
    CHECK(writer.Bits() == expected);

    Probe old_peer;
    FBitReader ours(objects, writer.Bits());
    CHECK(old_peer.by_hand(ours));
    CHECK(old_peer.bits_by_hand() == expected);

    for (const unsigned before : {0U, 511U}) {
      Probe received(before, 9);
      received.AbilityLevel = 7;
      FBitReader reader(objects, expected);
      CHECK(received.through_override(reader));
      CHECK(reader.GetBitsLeft() == 0);
      CHECK(received.bits_by_hand() == expected);
      CHECK(received.GetCachedInstigator() == sent.GetCachedInstigator());
      CHECK(received.AbilityLevel == 7);
    }
  }
}

TEST_CASE("a live reference whose local bool is false has a clear flag") {
  Probe sent(15);
  sent.keep_references_local();
  CHECK(save(sent.aura()).bits == field(4, 9) + field(3, 8));
}

TEST_CASE("a shared pointer gets a new object") {
  Probe received(32, 9);
  const FHitResult* const first = received.GetHitResult();
  CHECK(load(received.aura(), Probe(32, 5).bits_by_hand()).success);
  CHECK(received.GetHitResult() != first);

  const TSharedPtr<FHitResult> other_owner = received.HitResult;
  CHECK(load(received.aura(), Probe(32, 6).bits_by_hand()).success);
  CHECK(received.GetHitResult()->Location.X == 6);
  CHECK(other_owner.Get()->Location.X == 5);
}

TEST_CASE("a nested failure reaches bOutSuccess, and the later members still travel") {
  Probe sent(511, 1000);
  FBitWriter by_hand(objects);
  CHECK(!sent.by_hand(by_hand));
  const Outcome outcome = save(sent.aura());
  CHECK(outcome.returned);
  CHECK(!outcome.success);
  CHECK(!outcome.archive_failed);
  CHECK(outcome.error.code == errc::rejected);
  CHECK(outcome.error.message().find("FHitResult") != std::string::npos);
  CHECK(outcome.bits == by_hand.Bits());
}

TEST_CASE("an archive that ends at any bit is an error in both directions") {
  Probe sent(511);
  const std::string bits = sent.bits_by_hand();
  for (std::size_t size = 0; size < bits.size(); ++size) {
    CAPTURE(size);
    Probe received;
    const Outcome outcome = load(received.aura(), bits.substr(0, size));
    CHECK((!outcome.returned && !outcome.success && outcome.error.code == errc::truncated));
    CHECK(received.GetCachedInstigator() == nullptr);
    FBitWriter small(objects, size);
    CHECK(call<FAuraEffectContext, FArchive>(sent, small).error.code == errc::buffer_too_small);
  }
}

TEST_CASE("a count over max_size is refused in both directions") {
  Probe context;
  check_refused(load(context.aura(), field(16, 9) + field(32, 6) + std::string(256, '0')), errc::over_limit,
                "FAuraEffectContext.Actors");
  CHECK(context.Actors.Max() == 0);
  context.Actors.SetNum(31);
  CHECK(save(context.aura()).bits == context.bits_by_hand());
  context.Actors.SetNum(32);
  check_refused(save(context.aura()), errc::over_limit, "FAuraEffectContext.Actors");
}

/// Each route gives other bits: 2 through `NetSerialize`, 3 through `<<`, 8 through the member, 4 through a codec.
template <int Kind>
struct Dial {
  bool NetSerialize(FArchive& archive, UPackageMap* map, bool& success)
    requires(Kind != 0)
  {
    archive.SerializeBits(&turn, 2);
    success = map == &objects && turn != 3;
    return turn != 2;
  }
  friend FArchive& operator<<(FArchive& archive, Dial& dial) {
    archive.SerializeBits(&dial.turn, 3);
    return archive;
  }
  bool operator==(const Dial&) const = default;

  std::uint8_t turn = 0;
};
BITFLECT_STRUCT(Dial, turn);
using ShiftOnly = Dial<0>;
using Both = Dial<1>;
using Coded = Dial<2>;

}  // namespace

template <>
struct bitflect::codec<Coded> {
  static bool encode(auto& out, const Coded& dial) { return out.write(dial.turn, 4); }
  static bool decode(auto& in, Coded& dial) {
    std::uint64_t turn = 0;
    const bool is_read = in.read(turn, 4);
    dial.turn = static_cast<std::uint8_t>(turn);
    return is_read;
  }
};

namespace {

struct Routes {
  Both own;
  ShiftOnly shifted;
  Both chosen_shift;
  Both chosen_members;
  Coded coded;
  Coded chosen_own;
  FGameplayTag tag;
  TArray<Both> whole;
  TArray<Both> bounded;
  TArray<Both> bounded_shift;
  std::vector<TWeakObjectPtr<UObject>> references;
  std::string text;
  TOptional<Both> engine_optional;
  std::optional<Both> std_optional;
  TSharedPtr<Both> shared;
  TWeakObjectPtr<UObject> weak;
  Both unless_default;
};
BITFLECT_STRUCT(Routes, own, shifted, (chosen_shift, via_operator), (chosen_members, via_members), coded,
                (chosen_own, via_net_serialize), tag, whole, (bounded, max_size(4)),
                (bounded_shift, max_size(4), via_operator), references, text, engine_optional,
                (std_optional, via_operator), (shared, via_members), (weak, via_operator),
                (unless_default, omit_default));

TEST_CASE("each member takes the route that the table of precedence gives") {
  Routes routes;
  const std::string empty = std::string(5 + 2 + 3 + 3 + 8 + 4 + 2 + 5 + 16 + 3 + 3 + 32 + 32, '0');
  CHECK(save(routes).bits == empty);

  routes.own.turn = routes.shifted.turn = routes.chosen_shift.turn = routes.chosen_members.turn = 1;
  routes.coded.turn = routes.chosen_own.turn = routes.unless_default.turn = routes.engine_optional.Emplace().turn = 1;
  routes.tag.Index = 21;
  routes.whole = routes.bounded = routes.bounded_shift = {Both{1}};
  routes.references = {objects.Find(2), nullptr};
  routes.text = "a";
  routes.std_optional = Both{1};
  routes.shared = TSharedPtr<Both>(new Both{1});
  routes.weak = objects.Find(3);
  const std::string own = field(1, 2);
  const std::string shift = field(1, 3);
  const std::string members = field(1, 8);
  const std::string full = "11111" + own + shift + shift + members + field(1, 4) + own + field(21, 5) +  // to the tag
                           field(1, 16) + shift + field(1, 3) + own + field(1, 3) + shift +              // arrays
                           field(2, 32) + field(2, 8) + field(0, 8) + field(2, 32) + field('a', 16) +    // std types
                           own + shift + members + field(3, 8) + own;                                    // flagged
  CHECK(save(routes).bits == full);

  Routes received;
  for (const std::string& bits : {full, empty, full}) {
    CHECK(load(received, bits).success);
    CHECK(save(received).bits == bits);
  }
}

enum class Stance : std::uint8_t { standing, prone };

FArchive& operator<<(FArchive& archive, Stance& stance) {
  archive.SerializeBits(&stance, 1);
  return archive;
}

struct Scalars {
  Stance stance = Stance::standing;
  Stance as_number = Stance::standing;
  UObject* object = nullptr;
  std::int16_t number = 0;
};
BITFLECT_STRUCT(Scalars, stance, (as_number, via_members), object, number);

TEST_CASE("an enum or a raw pointer that has a << is handed to it") {
  Scalars sent{Stance::prone, Stance::prone, objects.Find(2), -2};
  const std::string bits = "1" + field(1, 8) + field(2, 8) + field(0xfffe, 16);
  CHECK(save(sent).bits == bits);
  Scalars received;
  CHECK(load(received, bits).success);
  CHECK(save(received).bits == bits);
}

/// Its `<<` alone would make it look like a weak pointer.
struct SoleOwner {
  explicit SoleOwner(Both* owned = nullptr) : object(owned) {}
  [[nodiscard]] bool IsValid() const { return object != nullptr; }
  [[nodiscard]] Both* Get() const { return object.get(); }
  [[maybe_unused]] Both* Release() { return object.release(); }
  void Reset() { object.reset(); }
  [[maybe_unused]] friend FArchive& operator<<(FArchive& archive, SoleOwner& /*owner*/) { return archive; }

  std::unique_ptr<Both> object;
};

struct Owned {
  SoleOwner dial;
};
BITFLECT_STRUCT(Owned, (dial, via_operator));

TEST_CASE("a sole owner is allocated and dereferenced, and outside the engine a route option does nothing") {
  Owned owned;
  CHECK(load(owned, "1" + field(5, 3)).success);
  CHECK(support::hex_of<bitflect::unreal::ue5>(owned) == "0b00");  // The flag, then 5 in 8 bits.
  CHECK(load(owned, "0").success);
  CHECK(!owned.dial.IsValid());
}

struct Pair {
  Both first;
  Both second;
};

TEST_CASE("a later success overwrites neither a nested failure nor a nested false") {
  Pair pair;
  const Outcome failed = load(pair, field(3, 2) + field(1, 2));
  CHECK((failed.returned && !failed.success && pair.second.turn == 1));
  const Outcome unmapped = load(pair, field(2, 2) + field(0, 2));
  CHECK((!unmapped.returned && unmapped.success && !unmapped.archive_failed && pair.second.turn == 0));
}

struct Lists {
  TArray<FVector> points;
  std::vector<std::uint32_t> numbers;
};
BITFLECT_STRUCT(Lists, (points, via_net_serialize), numbers);

TEST_CASE("a huge count allocates little") {
  Lists lists;
  const std::string million = field(1'000'000, 32) + field(0, 48);
  check_refused(load(lists, million), errc::truncated, "Lists.points[2]");
  CHECK(lists.points.Max() <= 8);
  check_refused(load(lists, field(0x7fffffff, 32)), errc::too_large, "Lists.points");
  check_refused(load(lists, field(0xffffffff, 32)), errc::over_limit, "Lists.points");

  const std::string numbers = field(0, 32) + million;
  check_refused(load(lists, numbers, bitflect::limits{.max_decoded_bytes = 4096}), errc::too_large, "Lists.numbers");
  FBitReader knows_its_size(objects, numbers);
  check_refused(call(lists, knows_its_size), errc::truncated, "Lists.numbers");
  CHECK(lists.numbers.capacity() == 0);
}

struct Rules {
  std::uint8_t secret = 0;
  int loads = 0;
};

struct Score {
  std::uint8_t points = 0;
};
BITFLECT_STRUCT((Score, after_decode([](const Score& score, Rules& rules) {
                   ++rules.loads;
                   return score.points <= 100;
                 })),
                (points, omit_if([](std::uint8_t points, const Rules& rules) { return points == rules.secret; })));

TEST_CASE("predicates and hooks get the user's context, and a hook can reject") {
  Rules rules{.secret = 7};
  const auto options = bitflect::with_context(rules);
  Score score{7};
  CHECK(save(score, options).bits == "0");
  CHECK(load(score, "1" + field(9, 8), options).success);
  CHECK(score.points == 9);
  check_refused(load(score, "1" + field(101, 8), options), errc::rejected, "Score");
  CHECK(rules.loads == 2);
}

struct Chain {
  bool NetSerialize(FArchive& archive, UPackageMap* map, bool& success);
  TSharedPtr<Chain> next;
};
BITFLECT_STRUCT(Chain, (next, via_members));

bool Chain::NetSerialize(FArchive& archive, UPackageMap* map, bool& success) {
  return bitflect::unreal::net_serialize(*this, archive, map, success, bitflect::limits{.max_depth = 4});
}

TEST_CASE("via_members keeps a recursive type under the depth limit") {
  for (const std::string bits : {"1110", "11110"}) {
    Chain chain;
    bool success = false;
    FBitReader reader(objects, bits);
    chain.NetSerialize(reader, &objects, success);
    CHECK(success == (bits.size() <= 4));
  }
}

}  // namespace
