// bitflect with layouts, explained packets, bandwidth profiles, recordings and schemas as JSON.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/inspect/calls.hpp>
#include <bitflect/schema/message_set.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
