// A type's layout as a table.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <string>
#include <vector>

#include "../schema/leaves.hpp"
#include "../schema/placement.hpp"
#include "../schema/row_text.hpp"
#include "../schema/sizes.hpp"
#include "report_text.hpp"

namespace bitflect {
namespace detail {
namespace {

std::string real_text(double value) { return number_text(value, std::chars_format::general, 6); }

std::string leaf_text(const node& type) {
  const std::string name = type.kind_name();
  const std::string bits = std::to_string(type.bits);
  std::string integer = (type.is_signed ? "int" : "uint") + bits;
  switch (type.type) {
    case kind::integer:
      return integer;
    case kind::range:
      if (type.full_width && type.hi - type.lo == low_bits(type.bits)) return integer;
      return "range(" + to_json(number_of(type.lo, type.is_signed)) + ", " +
             to_json(number_of(type.hi, type.is_signed)) + ')';
    case kind::varint:
    case kind::unity_packed:
      return (type.twos_complement ? "plain_" : "") +
             std::string(type.type == kind::varint && !type.marks_low ? "varint " : "packed ") + integer;
    case kind::floating:
      return type.bits == 32 ? "float" : "double";
    case kind::quantize:
      return "quantize(" + real_text(type.points.lo) + ", " + real_text(type.points.hi) + ", " +
             real_text((type.points.hi - type.points.lo) / static_cast<double>(type.points.last_code())) + ')';
    case kind::angle:
      return (type.in_degrees ? "angle_degrees(" : "angle(") + bits + ')';
    case kind::unit_vector:
    case kind::quaternion:
    case kind::rotator_angle:
    case kind::tag_index:
      return name + '(' + bits + ')';
    case kind::serialize_int:
      return name + '(' + std::to_string(type.bound) + ')';
    case kind::packed_vector:
      return name + '(' + std::to_string(type.scale) + ')';
    case kind::fixed_point:
      return name + '(' + std::to_string(type.bound) + ", " + bits + ')';
    case kind::unity_string:
      return type.bits == 8 ? "one-byte string" : "UTF-16 string";
    default:
      return type.name.empty() ? name : name + ' ' + type.name;
  }
}

std::string alternatives_text(const node& type) {
  std::string text = type.direct != 0 ? "one of a selector below " + std::to_string(type.direct) : "";
  for (const node* alternative : type.alternatives)
    text += (text.empty() ? "one of " : " | ") + encoding_text(*alternative);
  return text;
}

/// How the counts and the selectors of a value travel, from the outside in. A specification gives each of them a form.
std::string numbers_text(const node& type) {
  if (type.type == kind::structure) return "";
  std::string text;
  if (type.count != nullptr && type.count->type != kind::ending && type.count->type != kind::placed) {
    text = "count " + encoding_text(*type.count);
    if (const std::string inner = numbers_text(*type.count); !inner.empty()) text += " (" + inner + ')';
  }
  if (type.selector != nullptr && type.selector->type != kind::placed)
    append_item(text, "selector " + encoding_text(*type.selector));
  std::string codes;
  for (const std::uint64_t code : type.codes) append_item(codes, std::to_string(code), " ");
  if (!codes.empty()) append_item(text, "tags " + codes);
  for (const node* part : {type.key, type.value, type.list})
    if (part != nullptr) append_item(text, numbers_text(*part));
  return text;
}

std::string plain_encoding_text(const node& type) {
  const std::string name = type.kind_name();
  if (type.element_form != nullptr) return encoding_text(*type.list) + ", each_as_delta";
  switch (type.type) {
    case kind::enumerator:
      return "enum " + type.name + " as " + encoding_text(*type.value);
    case kind::finite:
    case kind::utf8:
    case kind::optional:
      return name + ' ' + encoding_text(*type.value);
    case kind::scaled:
      return "scale(" + real_text(type.factor) + ") as " + encoding_text(*type.value);
    case kind::placed:
      return type.value != nullptr ? encoding_text(*type.value) : "bits of another row";
    case kind::padded:
      if (type.fixed_bytes != 0)
        return encoding_text(*type.value) + ", fixed_bytes(" + std::to_string(type.fixed_bytes) + ')';
      return encoding_text(*type.value) + (type.bits != 0 ? ", align(" + std::to_string(type.bits) + ')' : "") +
             (type.padding_after != 0 ? ", pad_to(" + std::to_string(type.padding_after) + ')' : "");
    case kind::ending:
      return std::array<std::string, 4>{"to_end", "while_more",
                                        "ended_by(" + to_json(number_of(type.terminator, type.is_signed)) + ')',
                                        "up to a zero"}[static_cast<std::size_t>(type.ends_at)];
    case kind::array:
      return (type.selector != nullptr ? "a mask and " : "") + std::to_string(type.limit) + " of " +
             encoding_text(*type.value);
    case kind::list:
      return (type.is_text ? "string of " : "list of ") + encoding_text(*type.value) +
             (type.count->type == kind::ending ? ", " + encoding_text(*type.count) : "");
    case kind::set:
    case kind::map:
      return name + " of " + encoding_text(*type.key) +
             (type.value != nullptr ? " to " + encoding_text(*type.value) : "");
    case kind::forms:
    case kind::choice:
      return alternatives_text(type);
    case kind::structure:
      return (type.extensible ? "extensible " : "") + type.name;
    default:
      return leaf_text(type);
  }
}

class layout_maker {
 public:
  layout_maker(const schema& source, type_layout& table) : table_(&table), sizes_(source) {}

  void add_message(const message_node& message) {
    const size_range size = sizes_.of(*message.value, message.packed);
    table_->rows.push_back({message.name,
                            {},
                            message.packed ? "bit-packed" : "byte-aligned",
                            encoding_text(*message.value),
                            size.least,
                            size.most});
    add_parts(*message.value, message.name, message.packed);
  }

 private:
  static constexpr std::size_t most_rows = 10000;

  void add_parts(const node& type, const std::string& path, bool packed) {
    // A type that holds itself is listed once on the way down.
    if (std::ranges::find(open_, &type) != open_.end() || open_.size() > 128) return;
    open_.push_back(&type);
    const std::string inner = type.is_container() ? path + "[]" : path;
    for (const node* part : {type.key, type.value, type.list})
      if (part != nullptr) add_parts(*part, inner, packed);
    for (const node* alternative : type.alternatives)
      add_parts(*alternative, path + '<' + encoding_text(*alternative) + '>', packed);
    for (const step& next : type.steps)
      if (has_a_line(next)) add_row(type, next, path, packed || type.extensible);
    open_.pop_back();
  }

  bool has_room() {
    if (table_->rows.size() == most_rows) table_->rows.push_back({"(more rows are left out)", {}, "", "", 0, 0});
    return table_->rows.size() < most_rows;
  }

  /// The whole flag word has one line. Any other flag counts in the line of the member that sets it.
  static bool has_a_line(const step& next) {
    if (next.is_word()) return next.has_row() || next.flag == 0;
    return !next.is_flags() && next.type <= step::kind::size;
  }

  void add_row(const node& type, const step& next, const std::string& path, bool packed) {
    if (!has_room()) return;
    if (next.is_word() && !next.has_row()) {
      const std::uint64_t bits = field_bits(narrow<unsigned>(type.flag_bits), packed);
      table_->rows.push_back({path + " (flags)", {}, "always", counted(type.word_flags, "flag"), bits, bits});
      return;
    }
    type_layout::row line =
        next.is_payload() ? line_of_member(type, next, path, packed) : line_of_row(type, next, path, packed);
    const node* const value = next.is_payload() ? type.members[next.member].value : type.row_of(next).number;
    if (next.has_row()) add_what_row_says(type, next.row, value, line);
    table_->rows.push_back(line);
    if (value != nullptr) add_parts(*value, line.path, packed);
    if (next.type == step::kind::word && type.details_of(next).word.more_mask != 0)
      add_row(type, type.flags[type.details_of(next).word.more_flag].sent_by, path, packed);
  }

  type_layout::row line_of_member(const node& type, const step& next, const std::string& path, bool packed) {
    const member_node& member = type.members[next.member];
    size_range size = sizes_.of_step(type, next, packed);
    if (member.owns_flag() && type.flags[member.flag].sent_by.member == next.member)
      size = size + sizes_.of_step(type, type.flags[member.flag].sent_by, packed);
    else if (member.owns_flag() && type.extensible)
      size = size + size_range{1, 1};
    const char* const for_bool = member.echo ? "its flag, and an echo" : "its flag";
    return {path + '.' + member.name,
            member.has_flag() ? std::optional(member.flag) : std::nullopt,
            next.has_row() ? "" : presence_text(type, member),
            member.value != nullptr ? encoding_text(*member.value) : for_bool,
            size.least,
            size.most};
  }

  type_layout::row line_of_row(const node& type, const step& next, const std::string& path, bool packed) {
    const row_node& typed = type.row_of(next);
    const size_range size = sizes_.of_step(type, next, packed);
    return {path + '.' + typed.name,
            {},
            "",
            typed.number != nullptr ? encoding_text(*typed.number) : "",
            size.least,
            size.most};
  }

  /// A line that was made from a row speaks in the words of the row's options, and gives the protocol's bit numbers.
  static void add_what_row_says(const node& type, std::size_t index, const node* value, type_layout::row& line) {
    const row& info = type.rows[index];
    line.flag.reset();
    if (info.flag_at == row::flag_kind::in_word) line.flag = type.rows[info.flag.row].bit_number(info.flag.shift);
    line.presence = row_presence_text(type, index);
    if (value != nullptr) append_item(line.encoding, numbers_text(*value));
    append_item(line.encoding, row_place_text(type, index));
  }

  type_layout* table_;
  size_finder sizes_;
  std::vector<const node*> open_;
};

}  // namespace

std::string encoding_text(const node& type) {
  const bool has_limit = type.limit != unbounded &&
                         (type.count != nullptr || type.type == kind::unity_string || type.type == kind::fstring);
  // An engine's count has a limit of its own, which is not worth a mention.
  return plain_encoding_text(type) + (type.clamps ? ", clamp" : "") +
         (has_limit && type.limit != low_bits(31) ? ", at most " + std::to_string(type.limit) : "");
}

type_layout layout_of(const schema& source) {
  type_layout table{source.title(), {}};
  layout_maker maker(source, table);
  for (const message_node& message : source.messages) maker.add_message(message);
  return table;
}

}  // namespace detail

std::string type_layout::text(style look) const {
  using detail::ink;
  detail::text_table table({{"member", false, ink::cyan},
                            {"flag", true, ink::yellow},
                            {"presence"},
                            {"encoding", false, ink::green},
                            {"least bits", true},
                            {"most bits", true}});
  for (const row& next : rows)
    table.add({next.path, next.flag ? std::to_string(*next.flag) : "", next.presence, next.encoding,
               detail::size_text(next.least_bits), detail::size_text(next.most_bits)});
  return detail::painted(title, ink::bold, look) + "\n\n" + table.text(look);
}

}  // namespace bitflect

#include <bitflect/core/restore_macros.inc>
