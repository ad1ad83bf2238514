// Hex as people paste it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace bitflect::tool {

/// Throws `bad_input`, also for what could be read in two ways. docs/tools.md has the forms.
std::vector<std::byte> read_hex(std::string_view file);

}  // namespace bitflect::tool
