// Puts Unity's options beside the others, so that `bitflect::` or one using-directive reaches them too.
#pragma once

#include <bitflect/dialect/unity/memcpy.hpp>
#include <bitflect/dialect/unity/packed.hpp>
#include <bitflect/dialect/unity/strings.hpp>
#include <bitflect/dialect/unity/zero.hpp>

namespace bitflect::option {

// NOLINTBEGIN(misc-unused-alias-decls, misc-unused-using-decls): they are for the user
namespace unity = bitflect::unity;  // For `packed`, which Unreal has too.
using unity::by_memcpy, unity::fixed_string, unity::is_near_zero, unity::is_zero, unity::one_byte;
// NOLINTEND(misc-unused-alias-decls, misc-unused-using-decls)

}  // namespace bitflect::option
