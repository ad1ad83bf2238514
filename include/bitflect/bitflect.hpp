// bitflect: annotate a struct, and get its flag word and payload.
#pragma once

// Windows and Unreal define these, and Boost and the standard library use them as names.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("check")
#pragma push_macro("verify")
#undef min
#undef max
#undef check
#undef verify

// IWYU pragma: begin_exports
#include <bitflect/call/decode.hpp>
#include <bitflect/call/encode.hpp>
#include <bitflect/call/packet.hpp>
#include <bitflect/call/query.hpp>
#include <bitflect/reflect/macros.hpp>
// IWYU pragma: end_exports

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("check")
#pragma pop_macro("verify")
