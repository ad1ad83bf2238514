// Reads JSON, and schemas in it.
#pragma once

#include <memory>
#include <string_view>

#include <bitflect/schema/runtime.hpp>

namespace bitflect::tool {

/// Keeps 64-bit integers and -0. A longer integer becomes a real, which no integer member takes. Throws `bad_input`,
/// also for a key that an object has twice.
detail::datum read_json(std::string_view file);

/// Throws `std::runtime_error`.
std::shared_ptr<const detail::schema> read_schema(std::string_view file);

}  // namespace bitflect::tool
