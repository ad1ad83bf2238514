// A struct's rows as text, for the layout table and for diff.
#include <bitflect/core/hide_macros.inc>

#include "row_text.hpp"

#include <algorithm>
#include <span>

#include "formatting.hpp"
#include "placement.hpp"

namespace bitflect::detail {
namespace {

/// Such as "bits 4 to 7 of header". `outer_name` stands for a row of the struct around this one.
std::string bits_text(const node& parent, const row_bits& bits, const std::string& outer_name = "") {
  if (bits.is_outer) return "the parent's " + (outer_name.empty() ? "row " + std::to_string(bits.row) : outer_name);
  const row& source = parent.rows[bits.row];
  if (bits.from != row_bits::kind::word || source.type != row::kind::word) return source.name;
  const unsigned first = std::min(source.bit_number(bits.shift), source.bit_number(bits.shift + bits.width - 1U));
  const std::string numbers =
      std::to_string(first) + (bits.width > 1 ? " to " + std::to_string(first + bits.width - 1) : "");
  return (bits.width > 1 ? "bits " : "bit ") + numbers + " of " + source.name;
}

std::string test_text(const node& parent, const row_test& test) {
  std::string operands;
  for (const row_bits& operand : std::span(test.operands, test.operand_count))
    append_item(operands, bits_text(parent, operand, operands.empty() ? test.name : ""), " or ");
  std::string values;
  for (const std::uint64_t value : std::span(test.values, test.value_count))
    append_item(values, std::to_string(static_cast<std::int64_t>(value)), " or ");
  return row_test_names[static_cast<std::size_t>(test.use)] + (' ' + operands) +
         (values.empty() ? "" : (test.is_mask ? " has the bits of " : " = ") + values);
}

std::string kind_text(const node& parent, const row& info) {
  const std::string bits = std::to_string(info.bits) + " bits";
  const std::string unit = std::to_string(info.unit) + " bytes";
  switch (info.type) {
    case row::kind::word:
      return "word of " + (info.continued != 0
                               ? "up to " + bits + ", continued by 0x" + hex_digits(info.continued, (info.bits + 3) / 4)
                               : bits);
    case row::kind::constant:
      return "constant " + (info.text_size != 0 ? hex_of(std::as_bytes(std::span(info.text, info.text_size)))
                                                : std::to_string(info.value) + (info.has_head() ? "" : " in " + bits));
    case row::kind::padding:
      return "padding to " + unit;
    case row::kind::size:
      return "size of " + parent.row_nodes[info.first].name + " to " + parent.row_nodes[info.last].name +
             (info.unit != 1 ? " in units of " + unit : "");
    case row::kind::more:
      return "another element follows";
    default:
      return "";
  }
}

}  // namespace

std::string row_presence_text(const node& parent, std::size_t index) {
  const row& info = parent.rows[index];
  std::string text = info.presence != rule::always || !info.has_conditions()
                         ? rule_names[static_cast<std::size_t>(info.presence)]
                         : "";
  if (info.flag_at == row::flag_kind::in_word) append_item(text, bits_text(parent, info.flag));
  if (info.flag_at == row::flag_kind::inlined) append_item(text, "inline");
  if (info.flag_at == row::flag_kind::selector) append_item(text, "absent if its selector is 0");
  if (info.flag.is_inverted) append_item(text, "inverted");
  for (const row_test& test : std::span(info.tests, info.test_count)) append_item(text, test_text(parent, test));
  return text;
}

std::string any_presence_text(const node& parent, const member_node& member) {
  if (!parent.has_rows) return presence_text(parent, member);
  const auto index = static_cast<std::size_t>(&member - parent.members.data());
  const auto own = std::ranges::find(parent.row_nodes, index, &row_node::member);
  return row_presence_text(parent, static_cast<std::size_t>(own - parent.row_nodes.begin()));
}

std::string row_place_text(const node& parent, std::size_t index) {
  const row& info = parent.rows[index];
  std::string text = kind_text(parent, info);
  std::string parts;
  for (const row_bits& part : std::span(info.head, info.head_count))
    append_item(parts, bits_text(parent, part), " and ");
  if (!parts.empty()) append_item(text, "at " + parts);
  if (info.ignores_reserved) append_item(text, "ignore_reserved");
  return text;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
