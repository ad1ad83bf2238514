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

/// It remembers the size of each struct, so the time is in step with the schema's size.
class size_finder {
 public:
  explicit size_finder(const schema& source) : format_(source.format) {}

  size_range of(const node& type, bool packed);
  /// The size of one element of a container, with its key if it has one.
  size_range of_element(const node& container, bool packed);
  size_range of_step(const node& parent, const step& next, bool packed);

 private:
  size_range of_container(const node& type, bool packed);
  size_range of_detailed_step(const node& parent, const step& next, bool packed);
  size_range of_struct(const node& type, bool packed);

  const wire_format* format_;
  std::map<std::pair<const node*, bool>, size_range> structs_;
  std::size_t depth_ = 0;
};

/// The encoding of a message's id, and of the length of an extensible struct.
const node& varint_node();

}  // namespace bitflect::detail
