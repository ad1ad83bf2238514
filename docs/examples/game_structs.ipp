// The source file of game_structs.hpp. The engine's header tool reads no source file.
#include "game_structs.hpp"

#include <bitflect/unreal.hpp>
#include <bitflect/wire.hpp>

namespace stand_in {

using namespace bitflect::option;

BITFLECT_STRUCT((FGameEffectContext, base<FGameplayEffectContext>),  // Super::NetSerialize
    bIsCriticalHit,
    (Knockback, omit_default, packed_vector(10, 24)));

bool FGameEffectContext::NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) {
  return bitflect::unreal::net_serialize(*this, Ar, Map, bOutSuccess);
}

BITFLECT_STRUCT(FAimTargetData,
    (Kind, bits(2)),
    (Target, when(equals("Kind", EAimKind::Actor)), always_sent),
    (Location, when(equals("Kind", EAimKind::Actor, EAimKind::Location)), packed_vector(1, 20)),
    (Direction, when(equals("Kind", EAimKind::Direction)), compressed_rotator(8)),
    (Pellets, count(unreal::packed), max_size(300)));

bool FAimTargetData::NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) {
  return bitflect::unreal::net_serialize(*this, Ar, Map, bOutSuccess);
}

}  // namespace stand_in
