// An annotated effect context, against the hand-written NetSerialize that it replaces.
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <doctest/doctest.h>

#include "support/archive.hpp"

namespace {

using namespace stand_in;
using namespace support::archive;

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

}  // namespace
