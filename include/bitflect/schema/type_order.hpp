// An order of types by their names that does not depend on how a compiler spells a namespace or a number's type.
#pragma once

#include <cstddef>
#include <string_view>

namespace bitflect::detail {

/// The type's own name in a text from `signature_of`, without its scope and its template arguments.
constexpr std::string_view own_name(std::string_view signature) {
  std::string_view name;
  int depth = 0;
  std::size_t start = signature.find("T = ");
  if (start == std::string_view::npos) start = signature.find("signature_of<") + 9;
  for (std::size_t at = start += 4; at < signature.size() && depth >= 0; ++at) {
    const char next = signature[at];
    if (next == '<' || next == '(' || next == '[' || next == '{') ++depth;
    if (next == '>' || next == ')' || next == ']' || next == '}') --depth;
    if (depth != 0 || next == ':' || next == ' ' || next == '>')
      start = at + 1;
    else
      name = signature.substr(start, at + 1 - start);
  }
  return name;
}

/// An empty text, which stands for a number's type, comes first.
constexpr bool name_precedes(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return !b.empty();
  return own_name(a) != own_name(b) ? own_name(a) < own_name(b) : a < b;
}

}  // namespace bitflect::detail
