// Puts Unreal's options beside the others, so that `bitflect::` or one using-directive reaches them too.
#pragma once

#include <bitflect/dialect/unreal/engine_calls.hpp>
#include <bitflect/dialect/unreal/integers.hpp>
#include <bitflect/dialect/unreal/packed_vector.hpp>
#include <bitflect/dialect/unreal/quat.hpp>
#include <bitflect/dialect/unreal/reals.hpp>
#include <bitflect/dialect/unreal/version.hpp>

namespace bitflect::option {

// NOLINTBEGIN(misc-unused-alias-decls, misc-unused-using-decls): they are for the user
namespace unreal = bitflect::unreal;  // For `packed`, which Unity has too.
using unreal::compressed_rotator, unreal::fixed_point, unreal::net_quantize, unreal::net_quantize10,
    unreal::net_quantize100, unreal::net_quantize_normal, unreal::net_quat, unreal::packed_vector,
    unreal::packed_zigzag, unreal::plain_vector, unreal::serialize_int, unreal::since, unreal::tag_index, unreal::until,
    unreal::via_members, unreal::via_net_serialize, unreal::via_operator;
// NOLINTEND(misc-unused-alias-decls, misc-unused-using-decls)

}  // namespace bitflect::option
