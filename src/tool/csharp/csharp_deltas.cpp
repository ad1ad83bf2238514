// The table by which generated C# sends the elements of `each_as_delta`.
#include "csharp_deltas.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "schema/formatting.hpp"

namespace bitflect::tool::csharp {
namespace {

using detail::change_kind;
using detail::delta_form;

std::string number_field(const char* name, std::uint64_t number) {
  return std::string(", ") + name + " = " + std::to_string(number);
}

std::string bool_field(const char* name, bool holds) { return holds ? std::string(", ") + name + " = true" : ""; }

std::string numbers_field(const char* name, const std::vector<std::size_t>& numbers) {
  std::string items;
  for (const std::size_t number : numbers) detail::append_item(items, std::to_string(number));
  return items.empty() ? "" : std::string(", ") + name + " = new[] { " + items + " }";
}

std::string conditions_field(const detail::condition_list& conditions) {
  std::vector<std::size_t> codes;
  codes.reserve(conditions.size());
  for (std::size_t c = 0; c < conditions.size(); ++c)
    codes.push_back(2 * conditions.flag(c) + (conditions.wanted(c) ? 1 : 0));
  return numbers_field("When", codes);
}

/// `fields` each start with a comma.
std::string object_of(const std::string& fields) { return "new() {" + fields.substr(1) + " }"; }

class layout_table {
 public:
  layout_table(detail::size_finder& sizes, std::string path) : sizes_(&sizes), path_(std::move(path)) {}

  /// Returns its place in the table.
  std::size_t add(const delta_form& form) {
    const std::size_t place = entries_.size();
    if (form.change == change_kind::members) {
      const auto [known, is_new] = structs_.try_emplace(form.type, place);
      if (!is_new) return known->second;
    }
    entries_.emplace_back();
    const std::string fields = fields_for(form);
    entries_[place] = object_of(fields);
    return place;
  }

  [[nodiscard]] std::string text() const {
    std::string lines = "\n{\n";
    for (const std::string& entry : entries_) lines += "    " + entry + ",\n";
    return lines + '}';
  }

 private:
  [[noreturn]] void refuse_holding(const char* what) const {
    refuse(path_, std::string("C# cannot send each_as_delta for elements that hold ") + what);
  }

  std::string fields_for(const delta_form& form) {
    const node& type = form.type->unchecked();
    if (form.has_user_code) refuse_holding("code of yours");
    if (type.is_container()) refuse_holding("a container");
    for (const node* part = form.type; part != &type; part = part->value)
      if (!part->is_check()) refuse_holding("choose, escape or fixed_bytes");
    switch (form.change) {
      case change_kind::flip:
        return ", Kind = Wire.Change.Flip, Bits = 1";
      case change_kind::move:
        return ", Kind = Wire.Change.Move" + number_field("Bits", form.head_bits + form.field_count * form.field_bits) +
               number_field("Head", form.head_bits) + number_field("Fields", form.field_count);
      case change_kind::optional:
        return ", Kind = Wire.Change.Optional" + numbers_field("Parts", {add(*form.value)});
      case change_kind::choice: {
        std::vector<std::size_t> parts;
        parts.reserve(form.alternatives.size());
        for (const delta_form* alternative : form.alternatives) parts.push_back(add(*alternative));
        return ", Kind = Wire.Change.Choice" + number_field("Bits", type.bits) + numbers_field("Parts", parts);
      }
      case change_kind::members:
        return struct_fields(type);
      default:
        return whole_fields(type);
    }
  }

  [[nodiscard]] std::string whole_fields(const node& type) const {
    if (type.type == kind::varint) return ", Kind = Wire.Change.Varint" + number_field("Bits", type.bits);
    if (!type.is_scalar() && !type.is(kind::unit_vector, kind::quaternion)) refuse_holding("such a value");
    return ", Kind = Wire.Change.Whole" + number_field("Bits", sizes_->of(type, true).most);
  }

  std::string struct_fields(const node& type) {
    std::string members;
    for (const member_node& member : type.members) detail::append_item(members, object_of(member_fields(member)));
    std::string steps;
    for (const detail::step& next : type.steps) {
      if (next.has_details()) refuse_holding("a constant, a word with gaps, or a condition of wire.hpp");
      detail::append_item(
          steps, object_of(next.is_payload()
                               ? number_field("Member", next.member)
                               : number_field("Bits", next.bits) + number_field("FlagCount", next.flag_count) +
                                     number_field("Flag", next.flag) + number_field("Inverted", next.translate(0)) +
                                     conditions_field(next.conditions)));
    }
    const bool resends = std::ranges::any_of(type.members, [](const member_node& next) { return next.delta.resends; });
    return ", Kind = Wire.Change.Members" + number_field("FlagCount", type.flags.size()) +
           numbers_field("UnknownFlags", type.delta.unknown_flags) + numbers_field("Masked", type.delta.masked) +
           bool_field("Resends", resends) + ", Members = new Wire.MemberLayout[] { " + members +
           " }, Steps = new Wire.StepLayout[] { " + steps + " }";
  }

  std::string member_fields(const member_node& member) {
    const std::string value = member.value != nullptr ? std::to_string(add(*member.delta.value)) : "-1";
    if (!member.predicates.empty() || member.delta.is_assumed) refuse_holding("code of yours");
    return ", Value = " + value + (member.has_flag() ? number_field("Flag", member.flag) : "") +
           (member.same_as != detail::none ? number_field("Source", member.same_as) : "") +
           conditions_field(member.conditions) +
           bool_field("ShowsFlag", member.owns_flag() && !member.delta.is_unknown) +
           bool_field("IsUnknown", member.delta.is_unknown) + bool_field("Echoes", member.echo);
  }

  detail::size_finder* sizes_;
  std::string path_;
  std::vector<std::string> entries_;
  std::map<const node*, std::size_t> structs_;
};

}  // namespace

std::string delta_layouts(const delta_form& element, detail::size_finder& sizes, const std::string& path) {
  layout_table table(sizes, path);
  table.add(element);
  return table.text();
}

}  // namespace bitflect::tool::csharp
