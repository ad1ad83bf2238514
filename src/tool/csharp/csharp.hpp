// C# structs from schemas: for Unity's Netcode for GameObjects, or for the native dialect.
#pragma once

#include <span>
#include <string>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// One source file, in which the schemas share their nested types. An empty `name_space` is the global one. Throws
/// std::runtime_error, naming the member, for another dialect or for what C# cannot express. `worlds_among` explains
/// `sent_as`.
std::string generate_csharp(std::span<const detail::schema* const> sources, const std::string& name_space,
                            const std::string& sent_as = {});

inline std::string generate_csharp(const detail::schema& source, const std::string& name_space) {
  const detail::schema* const only = &source;
  return generate_csharp({&only, 1}, name_space);
}

}  // namespace bitflect::tool
