// The least and the most bits of a schema's values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "schema.hpp"

namespace bitflect::detail {

struct size_range {
  size_range operator+(const size_range& next) const noexcept {
    return {saturating_add(least, next.least), saturating_add(most, next.most)};
  }

  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

/// It remembers each struct's, so the time is in step with the schema's size.
class size_finder {
 public:
  size_range of(const node& type, const schema& source, bool packed);
  /// Of a container, with any key.
  size_range of_element(const node& container, const schema& source, bool packed);
  /// When the member is present.
  size_range of_payload(const member_node& member, const schema& source, bool packed);
  /// With any flag that is not in the word.
  size_range of_member(const node& parent, const member_node& member, const schema& source, bool packed);

 private:
  size_range of_container(const node& type, const schema& source, bool packed);
  size_range of_struct(const node& type, const schema& source, bool packed);

  std::map<std::pair<const node*, bool>, size_range> structs_;
  std::size_t depth_ = 0;
};

/// For lengths and message ids.
const node& varint_node();

}  // namespace bitflect::detail
