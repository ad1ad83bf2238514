// A JSON value as text.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

#include <bitflect/core/float_bits.hpp>
#include <bitflect/schema/datum.hpp>

#include "formatting.hpp"

namespace bitflect::detail {
namespace {

/// JSON's readers make a double first. If that lies half way between two floats, it then rounds to the even one.
bool rounds_away(float value, std::string_view text) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  // A number with at most 12 decimals is either such a midpoint or, by more than a double's error, not near one.
  if (bits % 2 == 0 || (text.size() <= 14 && text.find('e') == std::string_view::npos)) return false;
  const auto is_midpoint = [&](std::uint32_t other) {
    return text == number_text((double{value} + double{std::bit_cast<float>(other)}) / 2);
  };
  return is_midpoint(bits - 1) || is_midpoint(bits + 1);
}

using digit_buffer = std::array<char, 32>;

std::string_view digits_of(auto number, digit_buffer& room) {
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), number).ptr};
}

template <real T>
std::string text_of_special(T value) {
  using format = float_format<T>;
  const std::uint64_t bits = bits_of(value);
  if (bits == (format::infinity | std::uint64_t{1} << (format::fraction_bits - 1))) return R"("NaN")";
  if (is_nan(value)) return "\"NaN:" + hex_digits(bits, 2 * sizeof(T)) + '"';
  return bits >> format::sign_shift != 0 ? R"("-Infinity")" : R"("Infinity")";
}

template <real T>
void append_real(std::string& out, T value) {
  if (!is_finite(value)) {
    out += text_of_special(value);
    return;
  }
  digit_buffer room;
  std::string_view text = digits_of(value, room);
  if constexpr (sizeof(T) == 4) {
    if (rounds_away(value, text)) text = digits_of(double{value}, room);
  }
  out += text;
  if (std::ranges::none_of(text, [](char next) { return next == '.' || next == 'e'; })) out += ".0";
}

void append_scalar(std::string& out, const datum& value) {
  digit_buffer room;
  if (value.type == datum::form::text)
    append_json_string(out, value.text);
  else if (value.type == datum::form::single)
    append_real(out, std::bit_cast<float>(narrow<std::uint32_t>(value.bits)));
  else if (value.type == datum::form::written || (value.is_number() && !value.text.empty()))
    out += value.text;
  else if (value.type == datum::form::boolean)
    out += value.bits != 0 ? "true" : "false";
  else if (value.type == datum::form::natural)
    out += digits_of(value.bits, room);
  else if (value.type == datum::form::integer)
    out += digits_of(static_cast<std::int64_t>(value.bits), room);
  else if (value.type == datum::form::real)
    append_real(out, std::bit_cast<double>(value.bits));
  else
    out += "null";
}

void append_json(std::string& out, const datum& value, bool may_break) {
  const bool is_object = value.type == datum::form::object;
  if (!is_object && value.type != datum::form::list) {
    append_scalar(out, value);
    return;
  }
  const bool breaks =
      may_break && ((is_object && value.items.size() > 8) || std::ranges::any_of(value.items, &datum::has_parts));
  out += is_object ? '{' : '[';
  for (const datum& item : value.items) {
    const bool is_first = &item == value.items.data();
    if (!is_first) out += ',';
    if (breaks || !is_first) out += breaks ? '\n' : ' ';
    if (is_object) {
      append_json_string(out, item.key);
      out += ':';
      out += ' ';
    }
    append_json(out, item, may_break);
  }
  if (breaks) out += '\n';
  out += is_object ? '}' : ']';
}

}  // namespace

std::string to_json(const datum& value) {
  constexpr std::size_t deepest_indent = 32;  // Or else the spaces would outgrow the value.
  const std::string made = value.type == datum::form::written ? std::string() : to_json_lines(value);
  std::string_view lines = value.type == datum::form::written ? value.text : made;
  std::string out;
  out.reserve(lines.size() + lines.size() / 4);
  std::size_t depth = 0;
  for (std::size_t end = lines.find('\n'); end != std::string_view::npos; end = lines.find('\n')) {
    if (lines[end - 1] == '{' || lines[end - 1] == '[') ++depth;
    if (lines[end + 1] == '}' || lines[end + 1] == ']') --depth;
    out += lines.substr(0, end + 1);
    out.append(2 * std::min(depth, deepest_indent), ' ');
    lines.remove_prefix(end + 1);
  }
  out += lines;
  return out;
}

std::string to_json_line(const datum& value) {
  std::string out;
  append_json(out, value, false);
  return out;
}

std::string to_json_lines(const datum& value) {
  std::string out;
  if (!value.items.empty()) out.reserve(24 * std::min<std::size_t>(value.items.size(), 32));
  append_json(out, value, true);
  return out;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
