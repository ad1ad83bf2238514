// The bits that each member of a message takes in deltas.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// A member, with the members inside it. Those of a container's elements count as the container's own.
struct member_bits {
  /// It is this one where the tree has been cut short.
  member_bits& inner(std::size_t index) { return index < members.size() ? members[index] : *this; }

  /// The innermost member on a path such as "units[].aim[2]".
  member_bits& find(std::string_view path);

  std::string name;
  double plain = 0;  ///< Without the inner members'.
  double modelled = 0;
  std::vector<member_bits> members{};
};

/// The tree stops at a struct inside itself, and after some thousands of members.
member_bits member_tree(const detail::message_node& message);

}  // namespace bitflect::tool
