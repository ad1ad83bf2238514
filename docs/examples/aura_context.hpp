// The Aura course's effect context, with one call as the body of its NetSerialize.
#pragma once

#include <bitflect/unreal.hpp>

#include "unreal_stand_in.hpp"

namespace stand_in {

struct FAuraEffectContext : FGameplayEffectContext {
  bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) override;

  bool bIsBlockedHit = false;
  bool bIsCriticalHit = false;

  // clang-format off
  BITFLECT_CLASS((FAuraEffectContext,
                  after_decode([](auto& Self) { Self.AddInstigator(Self.Instigator.Get(), Self.EffectCauser.Get()); })),
      (Instigator, present_if([](auto& Self) { return Self.bReplicateInstigator != 0; })),
      (EffectCauser, present_if([](auto& Self) { return Self.bReplicateEffectCauser != 0; })),
      AbilityCDO,
      (SourceObject, present_if([](auto& Self) { return Self.bReplicateSourceObject != 0; })),
      (Actors, omit_empty, max_size(31)),
      HitResult,
      (bHasWorldOrigin, flag),
      (WorldOrigin, gated_by("bHasWorldOrigin"), bitflect::unreal::via_operator),
      (bIsBlockedHit, echo), (bIsCriticalHit, echo));
  // clang-format on
};

inline bool FAuraEffectContext::NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) {
  return bitflect::unreal::net_serialize(*this, Ar, Map, bOutSuccess);
}

}  // namespace stand_in
