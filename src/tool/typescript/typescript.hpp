// TypeScript types and functions from schemas, on the npm package.
#pragma once

#include <span>
#include <string>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// One module, in which the schemas share their nested types. `worlds_among` explains `sent_as`. Throws
/// std::runtime_error for a schema that the client library refuses.
std::string generate_typescript(std::span<const detail::schema* const> sources, const std::string& sent_as = {});

}  // namespace bitflect::tool
