// Numbers, bytes and lists as text.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace bitflect::detail {

/// The lowest `count` digits, in lower case.
std::string hex_digits(std::uint64_t value, std::size_t count);
std::string hex_of(std::span<const std::byte> bytes);
/// Printable text in quotes.
std::string json_string(std::string_view text);

/// The same at the end of `out`. Most text needs no escape, and so no temporary.
inline void append_json_string(std::string& out, std::string_view text) {
  const auto is_plain = [](char next) { return next >= ' ' && next <= '~' && next != '"' && next != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    out += '"';
    out += text;
    out += '"';
  } else {
    out += json_string(text);
  }
}

/// As `std::to_chars` writes it, and so with a point whatever the locale.
std::string number_text(auto value, auto... format) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr};
}
inline std::string fixed_text(double value, int decimals) {
  return number_text(value, std::chars_format::fixed, decimals);
}
/// Appends an item to a list in text. An empty item is left out.
void append_item(std::string& list, const std::string& item, const char* separator = ", ");

}  // namespace bitflect::detail
