// bitflect with the wire format of Unity's Netcode for GameObjects.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/dialect/unity/ngo.hpp>
#include <bitflect/dialect/unity/option_names.hpp>
#include <bitflect/dialect/unity/packed.hpp>
#include <bitflect/dialect/unity/zero.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
