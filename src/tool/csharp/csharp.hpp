// C# structs for Unity's Netcode for GameObjects, from a schema.
#pragma once

#include <string>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// One source file. An empty `name_space` is the global one. Throws std::runtime_error, naming the member, for a
/// dialect other than Unity's or for what C# cannot express.
std::string generate_csharp(const detail::schema& source, const std::string& name_space);

}  // namespace bitflect::tool
