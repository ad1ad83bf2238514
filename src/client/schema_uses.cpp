// Whether the type of a schema from a file can travel in deltas, or be the world of a snapshot link.
#include <bitflect/core/hide_macros.inc>

#include "schema_uses.hpp"

#include <algorithm>

namespace bitflect::detail {
namespace {

/// It does not look inside structs.
bool holds_node(const node* type, const node* wanted) {
  if (type == nullptr || type == wanted) return type != nullptr;
  const auto holds = [&](const node* part) { return holds_node(part, wanted); };
  return holds(type->key) || holds(type->value) || holds(type->list) || std::ranges::any_of(type->alternatives, holds);
}

}  // namespace

bool needs_whole_message(const node& type) {
  const auto counts_bytes = [](const row& next) {
    return next.type == row::kind::size || next.type == row::kind::padding;
  };
  return std::ranges::any_of(type.rows, counts_bytes) || (type.type == kind::padded && type.fixed_bytes == 0) ||
         (type.type == kind::ending && type.ends_at == list_end::input);
}

std::optional<schema_hashes> hashes_in(const schema& source) {
  const std::optional<std::uint64_t> hash = find_hash(source, "hash");
  if (!hash) return std::nullopt;
  return schema_hashes{*hash, find_hash(source, "former_hash").value_or(*hash)};
}

std::string why_no_deltas(const schema& source) {
  if (source.is_set || source.messages.size() != 1)
    return "it holds the packets of a message set, and only a single type has deltas or snapshots";
  if (source.format != &native_format)
    return "it holds " + source.title() + ", and deltas exist only in the native dialect";
  if (std::ranges::any_of(source.nodes, needs_whole_message))
    return "its type has a size, padding or a list that runs to the end, which a delta cannot hold";
  return hashes_in(source) ? "" : "its schema has no hash";
}

std::string why_no_world(const schema& source) {
  if (std::string cause = why_no_deltas(source); !cause.empty()) return cause;
  const node& world = *source.messages[0].value;
  if (world.type != kind::structure) return "its type is not a struct, so it cannot be a sender's world";
  if (world.has_tied_rows) return "its own rows are tied together, so its type cannot be a sender's world";
  for (const member_node& member : world.members) {
    if (!is_entity_map(member)) continue;
    const bool is_conditional = member.conditions.size() != 0 || member.presence == rule::gated;
    if (member.value->repeats || is_conditional)
      return "its map " + member.name + " has repeated keys or a condition, so its type cannot be a sender's world";
  }
  return "";
}

std::string why_only_cpp(const schema& source) {
  const node* const opaque = find_opaque(source);
  if (opaque == nullptr) return "";
  std::string place = source.name;
  for (const node& type : source.nodes)
    for (const member_node& member : type.members)
      if (holds_node(member.value, opaque)) place = type.name + '.' + member.name;
  place += " holds " + opaque->name + ": ";
  return printable(place + (opaque->list != nullptr
                                ? lacks_delta_forms
                                : "its codec is opaque: only the program that has the codec can read or write it"));
}

const member_node* find_clock(const node& world) {
  const auto found = std::ranges::find_if(world.members, [](const member_node& member) {
    return member.is_time && member.value != nullptr && member.value->unchecked().is_scalar() &&
           member.predicates.empty() && member.conditions.size() == 0 && member.presence != rule::engaged &&
           member.presence != rule::gated && !member.is_retired;
  });
  return found != world.members.end() ? &*found : nullptr;
}

bool looks_like_world(const schema& source) {
  const auto is_typical = [](const member_node& member) { return member.is_time || is_entity_map(member); };
  return why_no_world(source).empty() && std::ranges::any_of(source.messages[0].value->members, is_typical);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
