// What changed in one node or one member. Each test gives a reason, or nothing if the wire is the same.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "../schema/schema.hpp"

namespace bitflect::detail {

/// Keys of a node's JSON.
using fact_names = std::set<std::string_view>;

/// Leaves the values that the nodes hold to the caller. If it finds nothing, both have the same parts.
std::string encoding_change(const node& old, const node& now, const fact_names& ignored = {});

std::string presence_change(const node& old_parent, const member_node& old, const node& now_parent,
                            const member_node& now);

std::string format_change(const schema& old, const schema& now);

/// For the rows at one place in two structs. It leaves their values to the caller.
std::string row_change(const node& old, const node& now, std::size_t index);

/// For members with the same presence rule. `may_be_unknown` says that a writer may not have the member at all.
std::string default_change(const member_node& old, const member_node& now, bool may_be_unknown);

/// Whether the reader's member, if it is a bit-field, holds every number that the writer can send.
bool holds_bit_field(const member_node& writer, const member_node& reader);

/// Whether a type with a name is at another place among the alternatives of a choice.
bool has_moved_alternative(const node& old, const node& now);

/// Whether the old schema may only have lost or clamped a default that its member cannot send, as version 0.1 did.
bool is_default_newly_kept(const member_node& old, const member_node& now);

/// Whether `reserve_bits` has fixed the width of a choice, an enum or a flag set.
bool has_reserved_width(const node& type);

}  // namespace bitflect::detail
