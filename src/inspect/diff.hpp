// Whether programs built with two versions of a schema can read each other.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../schema/schema.hpp"

namespace bitflect::detail {

struct schema_diff {
  /// `identical`: the same wire and names. `compatible`: old and new programs still read each other.
  enum class verdict : std::uint8_t { identical, compatible, breaking };

  verdict result = verdict::identical;
  /// Each starts with a path, and is one line that is safe to print. The breaking ones come first.
  std::vector<std::string> reasons;
  bool renames_members = false;
};

enum class diff_direction : std::uint8_t {
  both_ways,
  old_to_new,  ///< `compatible` then says only that the new program reads all that the old one wrote.
};

schema_diff diff_schemas(const schema& old, const schema& now, diff_direction direction = diff_direction::both_ways);

}  // namespace bitflect::detail
