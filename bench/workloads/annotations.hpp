// What bitflect is told about the three messages. The wide one is a plain aggregate.
#pragma once

#include <bitflect/bitflect.hpp>

#include "workloads/messages.hpp"

namespace bench {

BITFLECT_STRUCT(action, id, position, direction, (targets, omit_empty, max_size(31)), amount, queue, close, cancel);
BITFLECT_STRUCT(effect, instigator, causer, ability, source, (actors, omit_empty, max_size(31)), hit, origin, blocked,
                critical);

}  // namespace bench
