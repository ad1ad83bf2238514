// Numbers, bytes and lists as text.
#include <bitflect/core/hide_macros.inc>

#include "../formatting.hpp"

namespace bitflect::detail {

std::string hex_digits(std::uint64_t value, std::size_t count) {
  std::string text(count, '0');
  for (; count != 0; value >>= 4U) text[--count] = "0123456789abcdef"[value % 16];
  return text;
}

std::string hex_of(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte next : bytes) text += hex_digits(std::to_integer<unsigned>(next), 2);
  return text;
}

void append_item(std::string& list, const std::string& item, const char* separator) {
  if (!item.empty()) list += (list.empty() ? "" : separator) + item;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
