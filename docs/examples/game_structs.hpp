// Two structs as a game's header has them. The engine's header tool reads this file, so bitflect is not in it.
#pragma once

#include <cstdint>

#include "unreal_stand_in.hpp"

namespace stand_in {

USTRUCT()
struct FGameEffectContext : public FGameplayEffectContext {
  GENERATED_BODY()

  bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) override;

  UPROPERTY()
  bool bIsCriticalHit = false;

  UPROPERTY()
  FVector Knockback;
};

template <>
struct TStructOpsTypeTraits<FGameEffectContext> : public TStructOpsTypeTraitsBase2<FGameEffectContext> {
  enum { WithNetSerializer = true, WithCopy = true };
};

enum class EAimKind : std::uint8_t { None, Actor, Location, Direction };

USTRUCT()
struct FAimTargetData : public FGameplayAbilityTargetData {
  GENERATED_BODY()

  bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess);

  EAimKind Kind = EAimKind::None;
  TWeakObjectPtr<UObject> Target;
  FVector Location;
  FRotator Direction;
  TArray<std::uint8_t> Pellets;
};

template <>
struct TStructOpsTypeTraits<FAimTargetData> : public TStructOpsTypeTraitsBase2<FAimTargetData> {
  enum { WithNetSerializer = true };
};

}  // namespace stand_in
