// A schema in binary, for readers that have no JSON parser. docs/formats/schema.md has the format.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "../schema.hpp"

namespace bitflect::detail {

/// The schema's document as a native message. It is empty if the document is nested too deeply.
std::vector<std::byte> schema_message(const schema& source);
/// Gives null and a `problem` for a bad one.
std::shared_ptr<const schema> load_schema_message(std::span<const std::byte> message, std::string& problem);

/// The same as a file of its own, with a version and a check.
std::vector<std::byte> compact_schema(const schema& source);
std::shared_ptr<const schema> load_compact_schema(std::span<const std::byte> file, std::string& problem);

}  // namespace bitflect::detail
