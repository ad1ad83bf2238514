// bitflect with deltas: only what has changed since a baseline.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/delta/calls.hpp>
#include <bitflect/delta/each_as_delta.hpp>
#include <bitflect/delta/hash.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
