// Whether programs built with two versions of a schema can read each other.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "schema/schema.hpp"

namespace bitflect::tool {

struct schema_diff {
  /// `identical`: the same wire and names. `compatible`: old and new programs still read each other.
  enum class verdict : std::uint8_t { identical, compatible, breaking };

  verdict result = verdict::identical;
  /// Each starts with a path, and is one line that is safe to print. The breaking ones come first.
  std::vector<std::string> reasons;
};

schema_diff diff_schemas(const detail::schema& old, const detail::schema& now);

}  // namespace bitflect::tool
