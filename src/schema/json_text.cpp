// A JSON value as text.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <cstddef>
#include <string>

#include <bitflect/core/float_bits.hpp>
#include <bitflect/inspect/datum.hpp>

#include "formatting.hpp"

namespace bitflect::detail {
namespace {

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

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
