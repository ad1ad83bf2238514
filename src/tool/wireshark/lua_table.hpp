// The text of a Lua table. Text from a schema reaches it only through `lua_string`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <bitflect/schema/datum.hpp>

#include "schema/formatting.hpp"

namespace bitflect::tool {

/// Any bytes, as a literal of printable ASCII.
inline std::string lua_string(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    text += is_plain ? std::string(1, c) : "\\x" + detail::hex_digits(static_cast<unsigned char>(c), 2);
  }
  return text + '"';
}

inline std::string lua_name(std::string_view name) { return lua_string(detail::printable(name)); }

template <class Enum, std::size_t Size>
std::string lua_word(const std::array<const char*, Size>& names, Enum value) {
  return lua_string(names[static_cast<std::size_t>(value)]);
}

/// Lua 5.2 has no 64-bit integers, so the dissector makes them from their digits.
inline std::string lua_whole(std::uint64_t bits) { return "{hex = \"" + detail::hex_digits(bits, 16) + "\"}"; }

class lua_table {
 public:
  /// `code` is Lua.
  lua_table& push(const std::string& code) {
    detail::append_item(items_, code);
    return *this;
  }
  lua_table& set(const char* key, const std::string& code) { return push(key + (" = " + code)); }
  lua_table& set(const char* key, const lua_table& inner) { return set(key, inner.text()); }

  /// False is left out.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  lua_table& set(const char* key, Number value) {
    if constexpr (std::is_same_v<Number, bool>)
      return value ? set(key, std::string("true")) : *this;
    else
      return set(key, detail::number_text(+value));
  }

  [[nodiscard]] std::string text() const { return '{' + items_ + '}'; }

 private:
  std::string items_;
};

/// The list of what `code_of` gives for each item.
lua_table lua_list(const auto& items, auto code_of) {
  lua_table list;
  for (const auto& item : items) list.push(code_of(item));
  return list;
}

}  // namespace bitflect::tool
