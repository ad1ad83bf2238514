// bitflect with schema hashes and message sets.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/schema/hash.hpp>
#include <bitflect/schema/message_set.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
