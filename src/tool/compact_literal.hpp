// A compact schema, as a file and as the numbers of an array in generated code.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "schema/compact/compact.hpp"

namespace bitflect::tool {

inline std::vector<std::byte> compact_file(const detail::schema& source) {
  std::vector<std::byte> file = detail::compact_schema(source);
  if (file.empty()) throw std::runtime_error("the schema is nested too deeply for its compact form");
  return file;
}

/// Whole lines, with a comma after each number.
inline std::string compact_literal(const detail::schema& source) {
  constexpr std::size_t bytes_a_line = 28;
  const std::vector<std::byte> file = compact_file(source);
  std::string lines;
  for (std::size_t i = 0; i < file.size(); ++i)
    lines += std::to_string(std::to_integer<int>(file[i])) +
             ((i + 1) % bytes_a_line == 0 || i + 1 == file.size() ? ",\n" : ",");
  return lines;
}

}  // namespace bitflect::tool
