// Members that cannot take the route that they ask for inside the engine.
#include <bitflect/unreal.hpp>

#include "../../docs/examples/unreal_stand_in.hpp"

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

#else
BITFLECT_STRUCT(Subject, tag, number);
#endif

bool serialize(Subject& subject, stand_in::FArchive& archive, stand_in::UPackageMap* map, bool& success) {
  return bitflect::unreal::net_serialize(subject, archive, map, success);
}
