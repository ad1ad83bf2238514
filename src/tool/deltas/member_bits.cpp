// The bits that each member of a message takes in deltas.
#include "member_bits.hpp"

#include <algorithm>

namespace bitflect::tool {
namespace {

void add_members(const detail::node* type, member_bits& to, std::vector<const detail::node*>& open, std::size_t& room) {
  while (type != nullptr && type->type != detail::kind::structure)
    type = type->list != nullptr ? type->list : type->value;
  if (type == nullptr || type->members.size() > room || open.size() > 16 || std::ranges::count(open, type) != 0) return;
  room -= type->members.size();
  open.push_back(type);
  for (const detail::member_node& member : type->members)
    add_members(member.value, to.members.emplace_back(member_bits{member.name}), open, room);
  open.pop_back();
}

}  // namespace

member_bits& member_bits::find(std::string_view path) {
  const std::string_view first = path.substr(0, path.find_first_of(".[("));
  const std::size_t dot = path.find('.');
  const std::string_view rest = dot != std::string_view::npos ? path.substr(dot + 1) : "";
  if (first.empty()) return rest.empty() || path.starts_with("(key)") ? *this : find(rest);
  const auto found = std::ranges::find(members, first, &member_bits::name);
  if (found == members.end()) return *this;
  return path.substr(0, dot).ends_with("(key)") ? *found : found->find(rest);
}

member_bits member_tree(const detail::message_node& message) {
  member_bits root{message.name};
  std::vector<const detail::node*> open;
  std::size_t room = 4096;
  add_members(message.value, root, open, room);
  return root;
}

}  // namespace bitflect::tool
