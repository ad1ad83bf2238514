// What changed in the form of a delta. Each test gives a reason, or nothing if the form is the same.
#pragma once

#include <string>

#include "../schema/schema.hpp"

namespace bitflect::detail {

/// It leaves the structs that the values hold to the caller.
std::string form_change(const delta_form& old, const delta_form& now);
std::string form_change(const member_node& old, const member_node& now);
/// It leaves the members to the caller.
std::string form_change(const struct_form& old, const struct_form& now);

}  // namespace bitflect::detail
