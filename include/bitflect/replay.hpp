// bitflect with replays: recordings with times, which a program reads back.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/inspect/replay.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
