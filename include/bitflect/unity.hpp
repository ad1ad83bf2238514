// bitflect with the wire format of Unity's Netcode for GameObjects.
#pragma once

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/dialect/unity/ngo.hpp>
#include <bitflect/dialect/unity/zero.hpp>
// IWYU pragma: end_exports
