// What changed in one node or one member. Each test gives a reason, or nothing if the wire is the same.
#pragma once

#include <string>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// Leaves the values that the nodes hold to the caller. If it finds nothing, both have the same parts.
std::string encoding_change(const detail::node& old, const detail::node& now);

std::string presence_change(const detail::node& old_parent, const detail::member_node& old,
                            const detail::node& now_parent, const detail::member_node& now);

std::string format_change(const detail::schema& old, const detail::schema& now);

/// For the rows at one place in two structs. It leaves their values to the caller.
std::string row_change(const detail::node& old, const detail::node& now, std::size_t index);

/// For members with the same presence rule.
std::string default_change(const detail::node& old_parent, const detail::member_node& old,
                           const detail::member_node& now);

/// Whether a type with a name is at another place among the alternatives of a choice.
bool has_moved_alternative(const detail::node& old, const detail::node& now);

/// Whether the old schema may only have lost or clamped a default that its member cannot send, as version 0.1 did.
bool is_default_newly_kept(const detail::member_node& old, const detail::member_node& now);

/// Whether `reserve_bits` has fixed the width of a choice, an enum or a flag set.
bool has_reserved_width(const detail::node& type);

}  // namespace bitflect::tool
