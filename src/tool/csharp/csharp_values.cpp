// C# expressions that make a value.
#include <algorithm>
#include <string>

#include "csharp_types.hpp"
#include "schema/formatting.hpp"
#include "schema/values.hpp"

namespace bitflect::tool::csharp {
namespace {

using detail::append_item;

/// Whether a new C# field holds it already.
bool is_blank(const std::string& literal) {
  return literal == "0" || literal == "0f" || literal == "0d" || literal == "false" || literal == "null" ||
         literal.starts_with("default(");
}

}  // namespace

std::string type_table::literal(const node& type, const datum& value) {
  if (type.list != nullptr) return literal(*type.list, value);
  if (type.fixed_bytes != 0) return literal(*type.value, value);
  if (is_string(type)) return '"' + escaped(value) + '"';
  switch (type.type) {
    case kind::boolean:
      return value.bits != 0 ? "true" : "false";
    case kind::floating:
    case kind::finite:
    case kind::half:
    case kind::quantize:
    case kind::angle:
    case kind::scaled:
      return real_literal(value, detail::is_single(type.unchecked()));
    case kind::unit_vector:
    case kind::quaternion:
      return vector_literal(type, value);
    case kind::choice:
      return choice_literal(type, value);
    case kind::set:
    case kind::map:
      return entries_literal(type, value);
    case kind::enumeration:
    case kind::enumerator:
    case kind::flags:
      return enum_literal(type, value);
    case kind::optional:
      if (value.is_null()) return "null";
      return present_literal(*type.value, detail::needs_wrapping(*type.value) ? value.items.at(0) : value);
    case kind::array:
    case kind::list:
      return array_literal(type, value);
    case kind::memcpy:
    case kind::structure:
      return object_literal(at(type), value);
    default:
      return integer_literal(type, value.bits);
  }
}

std::string type_table::empty_literal(const node& type) const {
  if (type.list != nullptr) return empty_literal(*type.list);
  if (type.fixed_bytes != 0) return empty_literal(*type.value);
  if (is_string(type)) return "\"\"";
  if (type.count == nullptr) return "default(" + name_of(type) + ')';
  std::string empty = "Array.Empty<" + element_name(type) + ">()";
  if (!is_collection(type)) return empty;
  return (type.value != nullptr ? "Wire.MapOf(" : "Wire.SetOf(") + empty + ')';
}

std::string type_table::present_literal(const node& held, const datum& value) {
  const holder how = holder_of(held);
  std::string inner = literal(held, value);
  if (how == holder::reference) return inner;
  return "new " + optional_name(held) + (how == holder::box ? " { Value = " + inner + " }" : '(' + inner + ')');
}

std::string type_table::array_literal(const node& type, const datum& value) {
  std::string items;
  for (const datum& item : (type.is_text ? detail::units_of(value, type.value->bits) : value).items)
    append_item(items, literal(*type.value, item));
  return items.empty() ? empty_literal(type) : "new " + name_of(type) + " { " + items + " }";
}

std::string type_table::entries_literal(const node& type, const datum& value) {
  std::string items;
  for (const datum& item : value.items)
    append_item(items, type.value == nullptr
                           ? literal(*type.key, item)
                           : "new " + element_name(type) + '(' + literal(*type.key, item.items.at(0)) + ", " +
                                 literal(*type.value, item.items.at(1)) + ')');
  std::string entries = "new " + element_name(type) + "[] { " + items + " }";
  if (!is_collection(type)) return entries;
  return (type.value != nullptr ? "Wire.MapOf(" : "Wire.SetOf(") + entries + ')';
}

std::string type_table::choice_literal(const node& type, const datum& value) {
  const auto index = static_cast<std::size_t>(value.items.at(0).bits);
  return "new " + name_of(type) + " { Index = " + std::to_string(index) + ", Item" + std::to_string(index) + " = " +
         literal(*type.alternatives.at(index), value.items.at(1)) + " }";
}

std::string type_table::vector_literal(const node& type, const datum& value) const {
  const std::string letters = component_letters(type);
  std::string parts;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const datum* const named = type.components.empty() ? nullptr : value.find(type.components[i]);
    append_item(parts,
                letters[i] + (" = " + real_literal(named != nullptr ? *named : value.items.at(i), type.is_single)));
  }
  return "new " + name_of(type) + " { " + parts + " }";
}

std::string type_table::enum_literal(const node& type, const datum& value) const {
  const named_type& named = at(type);
  if (value.type == datum::form::list) {
    std::string flags;
    for (const datum& item : value.items) append_item(flags, enum_literal(type, item), " | ");
    return flags.empty() ? empty_literal(type) : '(' + flags + ')';
  }
  const auto& all = type.enumerators;
  const auto found = std::ranges::find(all, value.text, &detail::named_value::name);
  if (value.type != datum::form::text || found == all.end())
    return '(' + named.name + ")(" + integer_literal(type, value.bits) + ')';
  return named.name + '.' + named.fields.at(static_cast<std::size_t>(found - all.begin()));
}

std::string type_table::default_literal(const member_node& member) {
  if (member.value == nullptr) return member.default_value && member.default_value->bits != 0 ? "true" : "false";
  if (member.presence == rule::engaged)
    return member.default_value ? present_literal(*member.value, *member.default_value) : "null";
  return member.default_value ? literal(*member.value, *member.default_value) : empty_literal(*member.value);
}

std::string type_table::member_literal(const named_type& type, std::size_t index, const datum& object) {
  const auto& members = type.source->members;
  if (object.is_null()) return default_literal(members[index]);
  while (object.items.at(index).is_null() && members[index].same_as != detail::none) index = members[index].same_as;
  const member_node& member = members[index];
  const datum& value = object.items[index];
  if (member.value == nullptr) return value.bits != 0 ? "true" : "false";
  if (value.is_null()) {
    if (member.presence == rule::engaged) return "null";
    if (member.presence == rule::non_empty) return empty_literal(*member.value);
    return member.may_be_absent() ? default_literal(member) : "null";
  }
  const datum& payload = member.has_flag() && detail::needs_wrapping(*member.value) ? value.items.at(0) : value;
  return member.presence == rule::engaged ? present_literal(*member.value, payload) : literal(*member.value, payload);
}

std::string type_table::object_literal(const named_type& type, const datum& object) {
  // Defaults can refer to each other, and so grow without end.
  const std::size_t size = type.fields.size() + 1;
  if (size > literals_left_ || ++literal_depth_ > 128) refuse(type.source->name, "its default is too large");
  std::string fields;
  for (std::size_t i = 0; i < type.fields.size(); ++i)
    if (const std::string value = member_literal(type, i, object); !is_blank(value))
      append_item(fields, type.fields[i] + " = " + value);
  --literal_depth_;
  literals_left_ -= std::min(literals_left_, size + fields.size() / 16);
  return fields.empty() ? "default(" + type.name + ')' : "new " + type.name + " { " + fields + " }";
}

}  // namespace bitflect::tool::csharp
