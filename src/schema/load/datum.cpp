// A JSON value, and text that is safe to print.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/text.hpp>
#include <bitflect/schema/datum.hpp>

#include "../formatting.hpp"

namespace bitflect::detail {
namespace {

bool steers_a_terminal(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void append_text(std::string& out, std::string_view text, bool is_quoted) {
  for (std::span rest = std::as_bytes(std::span(text)); !rest.empty();) {
    const std::size_t at = text.size() - rest.size();
    const char32_t next = take_utf8(rest);
    if (next == not_a_character) {
      out += "\xef\xbf\xbd";
      rest = rest.subspan(1);
    } else if (steers_a_terminal(next)) {
      out += next == '\n' ? "\\n" : "\\u" + hex_digits(next, 4);
    } else {
      if (is_quoted && (next == '"' || next == '\\')) out += '\\';
      out += text.substr(at, text.size() - rest.size() - at);
    }
  }
}

}  // namespace

double datum::number() const noexcept {
  if (type == datum::form::single) return std::bit_cast<float>(narrow<std::uint32_t>(bits));
  if (type == datum::form::real) return std::bit_cast<double>(bits);
  return type == datum::form::integer ? static_cast<double>(static_cast<std::int64_t>(bits))
                                      : static_cast<double>(bits);
}

const datum* datum::find(std::string_view name) const noexcept {
  const auto found = std::ranges::find_if(items, [name](const datum& item) { return item.key == name; });
  return type == datum::form::object && found != items.end() ? &*found : nullptr;
}

datum& datum::add(std::string name, datum value) {
  type = datum::form::object;
  value.key = std::move(name);
  return items.emplace_back(std::move(value));
}

datum& datum::push(datum value) {
  type = datum::form::list;
  value.key.clear();
  return items.emplace_back(std::move(value));
}

bool datum::operator==(const datum& other) const noexcept {
  return type == other.type && bits == other.bits && text == other.text &&
         std::ranges::equal(items, other.items,
                            [](const datum& a, const datum& b) { return a.key == b.key && a == b; });
}

bool datum::operator<(const datum& other) const noexcept {
  if (type == datum::form::list) return std::ranges::lexicographical_compare(items, other.items, std::less<>());
  if (is_whole() && other.is_whole()) return type != other.type ? type == datum::form::integer : bits < other.bits;
  return number() < other.number();
}

std::string printable(std::string_view text) {
  std::string out;
  append_text(out, text, false);
  return out;
}

std::string json_string(std::string_view text) {
  std::string out = "\"";
  append_text(out, text, true);
  return out + '"';
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
