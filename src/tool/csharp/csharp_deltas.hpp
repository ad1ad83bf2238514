// The table by which generated C# sends the elements of `each_as_delta`; see wire_deltas.cs.
#pragma once

#include <string>

#include "csharp_types.hpp"
#include "schema/sizes.hpp"

namespace bitflect::tool::csharp {

/// The initialiser of a `Wire.Layout[]`. Throws, naming `path`, for an element with a container or code of the user's.
std::string delta_layouts(const detail::delta_form& element, detail::size_finder& sizes, const std::string& path);

}  // namespace bitflect::tool::csharp
