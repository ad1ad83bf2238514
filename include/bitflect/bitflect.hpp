// bitflect: annotate a struct, and get its flag word and payload.
#pragma once

#include <bitflect/core/hide_macros.inc>
// IWYU pragma: begin_exports
#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/call/packet.hpp>
#include <bitflect/call/query.hpp>
#include <bitflect/reflect/macros.hpp>
#include <bitflect/version.hpp>
// IWYU pragma: end_exports
#include <bitflect/core/restore_macros.inc>
