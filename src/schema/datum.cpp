// A JSON value and its text.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include <bitflect/core/float_bits.hpp>
#include <bitflect/core/text.hpp>
#include <bitflect/inspect/datum.hpp>

#include "formatting.hpp"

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

std::string json_string(std::string_view text) {
  std::string out = "\"";
  append_text(out, text, true);
  return out + '"';
}

/// JSON's readers make a double first. If that lies half way between two floats, it then rounds to the even one.
bool rounds_away(float value, const std::string& text) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const auto is_midpoint = [&](std::uint32_t other) {
    return text == number_text((double{value} + double{std::bit_cast<float>(other)}) / 2);
  };
  return bits % 2 != 0 && (is_midpoint(bits - 1) || is_midpoint(bits + 1));
}

template <real T>
std::string real_text(T value) {
  using format = float_format<T>;
  const std::uint64_t bits = bits_of(value);
  if (bits == (format::infinity | std::uint64_t{1} << (format::fraction_bits - 1))) return R"("NaN")";
  if (is_nan(value)) return "\"NaN:" + hex_digits(bits, 2 * sizeof(T)) + '"';
  if (!is_finite(value)) return bits >> format::sign_shift != 0 ? R"("-Infinity")" : R"("Infinity")";
  const std::string text = number_text(value);
  if constexpr (sizeof(T) == 4)
    if (rounds_away(value, text)) return real_text(double{value});
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string scalar_text(const datum& value) {
  switch (value.type) {
    case datum::form::boolean:
      return value.bits != 0 ? "true" : "false";
    case datum::form::natural:
      return value.text.empty() ? std::to_string(value.bits) : value.text;
    case datum::form::integer:
      return value.text.empty() ? std::to_string(static_cast<std::int64_t>(value.bits)) : value.text;
    case datum::form::single:
      return real_text(std::bit_cast<float>(narrow<std::uint32_t>(value.bits)));
    case datum::form::real:
      return value.text.empty() ? real_text(std::bit_cast<double>(value.bits)) : value.text;
    case datum::form::text:
      return json_string(value.text);
    case datum::form::written:
      return value.text;
    default:
      return "null";
  }
}

void append_json(std::string& out, const datum& value, bool may_break) {
  const bool is_object = value.type == datum::form::object;
  if (!is_object && value.type != datum::form::list) {
    out += scalar_text(value);
    return;
  }
  const bool breaks =
      may_break && ((is_object && value.items.size() > 8) || std::ranges::any_of(value.items, &datum::has_parts));
  out += is_object ? '{' : '[';
  for (const datum& item : value.items) {
    if (&item != value.items.data()) out += breaks ? "," : ", ";
    if (breaks) out += '\n';
    if (is_object) out += json_string(item.key) + ": ";
    append_json(out, item, may_break);
  }
  if (breaks) out += '\n';
  out += is_object ? '}' : ']';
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

std::string to_json(const datum& value) {
  constexpr std::size_t deepest_indent = 32;  // Or else the spaces would outgrow the value.
  const std::string lines = to_json_lines(value);
  std::string out;
  std::size_t depth = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    out += lines[i];
    if (lines[i] != '\n') continue;
    if (lines[i - 1] == '{' || lines[i - 1] == '[') ++depth;
    if (lines[i + 1] == '}' || lines[i + 1] == ']') --depth;
    out.append(2 * std::min(depth, deepest_indent), ' ');
  }
  return out;
}

std::string to_json_line(const datum& value) {
  std::string out;
  append_json(out, value, false);
  return out;
}

std::string to_json_lines(const datum& value) {
  std::string out;
  append_json(out, value, true);
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  append_text(out, text, false);
  return out;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
