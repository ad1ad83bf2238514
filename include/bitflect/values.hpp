// bitflect with functions on whole values: to_json, first_difference, as_received and random_value.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/values/calls.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
