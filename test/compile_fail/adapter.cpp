// Members that cannot take the route that they ask for inside the engine.
#include <bitflect/unreal.hpp>
#include <bitflect/wire.hpp>

#include "../../docs/examples/unreal_stand_in.hpp"

using namespace bitflect::option;

struct Subject {
  stand_in::FGameplayTag tag;  // It has a NetSerialize, but no << and no ==.
  int number = 0;
};

#if defined(CASE_via_operator_without_operator)  // error: does not have the NetSerialize or operator<<
BITFLECT_STRUCT(Subject, (tag, bitflect::unreal::via_operator), number);

#elif defined(CASE_via_net_serialize_without_function)  // error: does not have the NetSerialize or operator<<
BITFLECT_STRUCT(Subject, tag, (number, bitflect::unreal::via_net_serialize));

#elif defined(CASE_omit_default_without_equality)  // error: on a type that the engine encodes needs its operator==
BITFLECT_STRUCT(Subject, (tag, omit_default), number);

#elif defined(CASE_always_sent_with_a_rule)  // error: a member has two presence rules
BITFLECT_STRUCT(Subject, tag, (number, always_sent, omit_default));

#elif defined(CASE_size_in_an_archive)  // error: an archive does not tell its position
BITFLECT_STRUCT(Subject, tag, (size, size_of_rest, bits(8)), number);

#elif defined(CASE_soft_pointer_outside_the_engine)  // error: can send a soft pointer's path
// names: "asset"
BITFLECT_STRUCT(Subject, tag, number);
struct Outside {
  stand_in::TSoftObjectPtr<stand_in::UObject> asset;
};
BITFLECT_STRUCT(Outside, asset);
const auto used = bitflect::measure<bitflect::unreal::ue5>(Outside{});

#else
BITFLECT_STRUCT(Subject, tag, number);
#endif

bool serialize(Subject& subject, stand_in::FArchive& archive, stand_in::UPackageMap* map, bool& success) {
  return bitflect::unreal::net_serialize(subject, archive, map, success);
}
