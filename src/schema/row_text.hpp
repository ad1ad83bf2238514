// A struct's rows as text, for the layout table and for diff.
#pragma once

#include <cstddef>
#include <string>

#include "schema.hpp"

namespace bitflect::detail {

/// Such as "optional, bit 6 of flags, needs username".
std::string row_presence_text(const node& parent, std::size_t index);

/// What a row that has no member is, or where a member's head travels. It is empty for any other member.
std::string row_place_text(const node& parent, std::size_t index);

/// The presence of a member, whether its struct is described by rows or not.
std::string any_presence_text(const node& parent, const member_node& member);

}  // namespace bitflect::detail
