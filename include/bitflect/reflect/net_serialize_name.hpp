// Whether a class has a member called NetSerialize, whatever its arguments are.
#pragma once

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

struct other_net_serialize {
  int NetSerialize;  // NOLINT(readability-identifier-naming): the engine's name
};

BITFLECT_DETAIL_ALLOW_PROBES
template <class T>
struct with_other_net_serialize : T, other_net_serialize {};
BITFLECT_DETAIL_END_ALLOW_PROBES

/// The name is ambiguous in the derived class exactly if `T` has it too. `T` must not be final.
template <class T>
concept names_net_serialize = !requires { &with_other_net_serialize<T>::NetSerialize; };

}  // namespace bitflect::detail
