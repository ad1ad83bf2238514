// bitflect with the wire format of Unreal's classic replication, and the call for use inside the engine.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/dialect/unreal/abilities.hpp>
#include <bitflect/dialect/unreal/engine_view.hpp>
#include <bitflect/dialect/unreal/net_serialize.hpp>
#include <bitflect/dialect/unreal/option_names.hpp>
#include <bitflect/dialect/unreal/quat.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
