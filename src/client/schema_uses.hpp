// Whether the type of a schema from a file can travel in deltas, or be the world of a snapshot link.
#pragma once

#include <optional>
#include <string>

#include <bitflect/model/runtime.hpp>

#include "../schema/schema.hpp"

namespace bitflect::detail {

std::optional<schema_hashes> hashes_in(const schema& source);

/// Whether a node counts from the start of its message, or runs to the end.
bool needs_whole_message(const node& type);

/// These give the cause, or nothing if the type can.
std::string why_no_deltas(const schema& source);
std::string why_no_world(const schema& source);
/// It names the member that has a user's codec.
std::string why_only_cpp(const schema& source);

/// Whether the type can be a world, and has a map or a `snapshot_time` among its own members.
bool looks_like_world(const schema& source);

/// The world's `snapshot_time` member, if that is a number which each packet carries.
const member_node* find_clock(const node& world);

/// Whether the entries of a world's maps are bit-packed.
inline bool has_packed_entries(const schema& world) {
  return world.messages[0].packed || world.messages[0].value->extensible;
}

}  // namespace bitflect::detail
