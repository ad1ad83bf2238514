// The TypeScript type for each node of a schema. <bitflect/client.h> has the order of the flat values.
#include "typescript_types.hpp"

#include <algorithm>
#include <stdexcept>

#include "client/flat_values.hpp"
#include "schema/formatting.hpp"
#include "schema/values.hpp"
#include "tool/csharp/csharp_text.hpp"

namespace bitflect::tool::typescript {
namespace {

using detail::append_item;
using detail::family;
using detail::kind;
using detail::rule;

bool is_plain_name(const std::string& name) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return !name.empty() && name.find_first_not_of(letters) == std::string::npos &&
         letters.find(name[0]) < letters.find('0');
}

/// The node that has the enumerators, or null.
const node* enum_in(const node& type) {
  if (type.is(kind::enumerator, kind::enumeration, kind::flags)) return type.enumerators.empty() ? nullptr : &type;
  const node* const inner = type.is_check() ? type.value : type.wrapped();
  return inner != nullptr ? enum_in(*inner) : nullptr;
}

/// The method of the package's reader and writer for a number or a string, or nothing.
std::string method_for(const node& type) {
  const node& plain = type.unchecked();
  if (plain.is(kind::boolean)) return "bool";
  if (plain.is_whole()) return !is_wide_whole(type) ? "whole" : has_negative_values(type) ? "int64" : "uint64";
  if (plain.is_real() || plain.is(kind::scaled)) return "real";
  return is_text(plain) ? "text" + std::to_string(unit_bits_of(plain)) : "";
}

std::string name_for_method(const std::string& method) {
  if (method == "bool") return "boolean";
  if (method.starts_with("text")) return "string";
  return method.ends_with("64") ? "bigint" : "number";
}

/// Joins what `part` gives for each component of a vector, with the key that it has in an object or else nothing.
std::string each_component(const node& vector, const char* separator, auto part) {
  std::string parts;
  for (std::size_t i = 0; i < vector.limit; ++i)
    append_item(parts, part(i, vector.components.empty() ? "" : key_of(vector.components[i]) + ": "), separator);
  return parts;
}

std::string in_brackets(const node& vector, const std::string& parts) {
  return vector.components.empty() ? '[' + parts + ']' : "{ " + parts + " }";
}

bool is_sorted_by_user(const node& type) {
  return type.key != nullptr && type.order == detail::key_order::own && !type.keeps_order;
}

std::string array_of(const std::string& element) {
  return (element.find('|') != std::string::npos ? '(' + element + ')' : element) + "[]";
}

}  // namespace

std::string quoted(const std::string& text) { return '"' + csharp::escaped(detail::datum::of(text)) + '"'; }

std::string key_of(const std::string& name) {
  // In a literal, this name would set the object's prototype.
  if (name == "__proto__") return '[' + quoted(name) + ']';
  return is_plain_name(name) ? name : quoted(name);
}

std::string access_to(const std::string& name) { return is_plain_name(name) ? '.' + name : '[' + quoted(name) + ']'; }

std::string type_table::claim_name(const std::string& wanted) { return numbered(csharp::identifier(wanted)); }

std::string type_table::numbered(const std::string& name) {
  const std::size_t use = ++uses_[name];
  return use == 1 ? name : name + '_' + std::to_string(use);
}

std::string type_table::name_once(const node& type, const std::string& signature) {
  const auto [known, is_new] = names_by_signature_.try_emplace(csharp::identifier(type.name) + '\n' + signature);
  if (is_new) {
    known->second = claim_name(type.name);
    declared_.push_back(&type);
  }
  return names_[&type] = known->second;
}

std::string type_table::signature_of(const node& type, std::size_t depth) {
  constexpr std::size_t deepest = 256;
  if (depth > deepest) throw std::runtime_error(detail::printable(type.name) + ": it is nested too deeply");
  const node& plain = type.unchecked();
  std::string signature = method_for(type);
  if (const node* const named = enum_in(type)) {
    signature += named->is(kind::flags) ? " flags" : " enum";
    for (const detail::named_value& next : named->enumerators)
      signature += quoted(next.name) + std::to_string(next.value);
    return name_once(*named, signature);
  }
  if (!signature.empty()) return signature;
  if (plain.is_record()) return signature_of_struct(plain, depth);
  signature = std::string(plain.kind_name()) + (plain.repeats ? "*(" : "(");
  if (is_sorted_by_user(plain)) signature += '<';
  if (plain.is(kind::array)) signature += std::to_string(plain.limit);
  for (const std::string& component : plain.components) signature += quoted(component);
  for (const node* part : {plain.key, plain.value})
    if (part != nullptr) signature += signature_of(*part, depth + 1) + ',';
  for (const node* alternative : plain.alternatives) signature += signature_of(*alternative, depth + 1) + ',';
  return signature + ')';
}

std::string type_table::signature_of_struct(const node& type, std::size_t depth) {
  if (const auto known = names_.find(&type); known != names_.end()) return known->second;
  const auto [open, is_new] = open_.try_emplace(&type, opened_++);
  // A struct that holds itself only by way of another is never taken for one of another schema.
  const auto is_inner = [&](const auto& other) { return other.second > open->second; };
  if (!is_new) return std::ranges::any_of(open_, is_inner) ? '#' + std::to_string(open->second) : "#self";
  std::string signature;
  for (const member_node& member : type.members) {
    signature += quoted(member.name) + (member.presence == rule::engaged ? "?" : "");
    if (member.has_users_predicate()) signature += " if ";
    signature += member.value != nullptr ? signature_of(*member.value, depth + 1) : "bool";
  }
  open_.erase(open);
  return name_once(type, signature);
}

/// Null means absent, so a value that can itself be null is put in an array.
std::string type_table::optional_name(const node& held) const {
  return (needs_wrapping(held) ? '[' + name_of(held) + ']' : name_of(held)) + " | null";
}

std::string type_table::container_name(const node& type) const {
  if (type.key == nullptr) return array_of(name_of(*type.value));
  if (type.value == nullptr) return type.repeats ? array_of(name_of(*type.key)) : "Set<" + name_of(*type.key) + '>';
  const std::string both = name_of(*type.key) + ", " + name_of(*type.value);
  return type.repeats ? '[' + both + "][]" : "Map<" + both + '>';
}

std::string type_table::name_of(const node& type) const {
  const node& plain = type.unchecked();
  if (const node* const named = enum_in(type); named != nullptr && !named->is(kind::flags)) return names_.at(named);
  if (const std::string method = method_for(type); !method.empty()) return name_for_method(method);
  if (plain.is_record()) return names_.at(&plain);
  if (plain.is_container()) return container_name(plain);
  if (plain.is(kind::optional)) return optional_name(*plain.value);
  if (plain.is(kind::net_token)) return "{ value: number, authority: boolean }";
  if (plain.is(family::vector))
    return in_brackets(plain,
                       each_component(plain, ", ", [](std::size_t, const std::string& key) { return key + "number"; }));
  std::string names;
  for (std::size_t i = 0; i < plain.alternatives.size(); ++i)
    append_item(names, "{ type: " + std::to_string(i) + ", value: " + name_of(*plain.alternatives[i]) + " }", " | ");
  return names;
}

std::string type_table::read_optional(const node& held) const {
  return "(reader.bool() ? " + (needs_wrapping(held) ? '[' + read(held) + ']' : read(held)) + " : null)";
}

std::string type_table::read_container(const node& type) const {
  const node& item = type.key != nullptr ? *type.key : *type.value;
  const bool is_map = type.key != nullptr && type.value != nullptr;
  const std::string name = is_map ? '[' + name_of(item) + ", " + name_of(*type.value) + ']' : name_of(item);
  const std::string one = is_map ? '[' + read(item) + ", " + read(*type.value) + ']' : read(item);
  const std::string count = type.count != nullptr ? "reader.whole()" : std::to_string(type.limit);
  const std::string all = "reader.list<" + name + ">(" + count + ", () => (" + one + "))";
  return type.key == nullptr || type.repeats ? all : (is_map ? "new Map(" : "new Set(") + all + ')';
}

std::string type_table::read(const node& type) const {
  const node& plain = type.unchecked();
  if (const std::string method = method_for(type); !method.empty()) {
    const std::string call = "reader." + method + "()";
    return name_of(type) == name_for_method(method) ? call : call + " as " + name_of(type);
  }
  if (plain.is_record()) return "read" + name_of(plain) + "(reader)";
  if (plain.is_container()) return read_container(plain);
  if (plain.is(kind::optional)) return read_optional(*plain.value);
  if (plain.is(kind::net_token)) return "{ value: reader.whole(), authority: reader.bool() }";
  if (plain.is(family::vector))
    return in_brackets(
        plain, each_component(plain, ", ", [](std::size_t, const std::string& key) { return key + "reader.real()"; }));
  std::string cases;
  for (std::size_t i = 0; i < plain.alternatives.size(); ++i)
    append_item(cases, "() => ({ type: " + std::to_string(i) + ", value: " + read(*plain.alternatives[i]) + " })");
  return "reader.choice<" + name_of(plain) + ">([" + cases + "])";
}

std::string type_table::write_optional(const node& held, const std::string& value, const std::string& label) {
  return "writer.optional(" + value + ", (held) => { " + write(held, needs_wrapping(held) ? "held[0]" : "held", label) +
         " });";
}

std::string type_table::sort_by_user(const node& type, const std::string& value, const std::string& label) {
  const std::string key = name_of(*type.key);
  const std::string key_of_item = type.value != nullptr ? "([key]) => key" : "(key) => key";
  return "writer.sorted(" + value + ", " + key_of_item + (type.repeats ? ", true, " : ", false, ") +
         add_user_function("compare", label, "(a: " + key + ", b: " + key + ") => number") + ')';
}

std::string type_table::write_container(const node& type, const std::string& value, const std::string& label) {
  const bool is_map = type.key != nullptr && type.value != nullptr;
  // This comes first, so that the function of an outer container has the name without a number.
  const std::string items = is_sorted_by_user(type) ? sort_by_user(type, value, label) : value;
  const std::string each =
      is_map ? "([key, item]) => { " + write(*type.key, "key", label) + ' ' + write(*type.value, "item", label) + " }"
             : "(item) => { " + write(type.key != nullptr ? *type.key : *type.value, "item", label) + " }";
  if (type.count != nullptr) return "writer.list(" + items + ", " + label + ", " + each + ");";
  return "writer.array(" + value + ", " + std::to_string(type.limit) + ", " + label + ", " + each + ");";
}

std::string type_table::write(const node& type, const std::string& value, const std::string& label) {
  const node& plain = type.unchecked();
  if (const std::string method = method_for(type); !method.empty())
    return "writer." + method + '(' + value + ", " + label + ");";
  if (plain.is_record()) return "write" + name_of(plain) + "(writer, " + value + ");";
  if (plain.is_container()) return write_container(plain, value, label);
  if (plain.is(kind::optional)) return write_optional(*plain.value, value, label);
  if (plain.is(kind::net_token))
    return "writer.whole(" + value + ".value, " + label + "); writer.bool(" + value + ".authority, " + label + ");";
  if (plain.is(family::vector))
    return each_component(plain, " ", [&](std::size_t i, const std::string& key) {
      const std::string part = key.empty() ? '[' + std::to_string(i) + ']' : access_to(plain.components[i]);
      return "writer.real(" + value + part + ", " + label + ");";
    });
  std::string cases;
  for (std::size_t i = 0; i < plain.alternatives.size(); ++i)
    cases += " case " + std::to_string(i) + ": " + write(*plain.alternatives[i], "chosen.value", label) + " break;";
  return "writer.choice(" + value + ", " + label + ", (chosen) => { switch (chosen.type) {" + cases + " } });";
}

std::string type_table::add_user_function(const std::string& verb, const std::string& label, const std::string& type) {
  const std::string name = numbered(verb + csharp::identifier(label));
  user_functions_ += "  " + name + "?: " + type + ";\n";
  return label + ", " + quoted(name) + ", userCode." + name;
}

std::string type_table::declare_user_code() const {
  if (user_functions_.empty()) return "";
  return "\n/**\n * Assign functions that do what your C++ does. Only encoding needs them, and fails by name without "
         "one.\n"
         " * A `shouldSend` stands for a member's predicates. A `compare` orders its keys, as `Array.sort` takes it;\n"
         " * where a member has several, they are numbered from the outside in.\n"
         " */\nexport const userCode: {\n" +
         user_functions_ + "} = {};\n";
}

std::string type_table::declare_enum(const node& type) const {
  const std::string& name = names_.at(&type);
  std::string text = "export const " + name + " = {\n";
  std::set<std::string> keys;
  for (const detail::named_value& next : type.enumerators) {
    if (!keys.insert(next.name).second) continue;
    const bool is_signed = type.is_signed && !type.is(kind::flags);
    const std::uint64_t value = type.is(kind::flags) ? next.value & type.mask : next.value;
    text += "  " + key_of(next.name) + ": " + to_json(detail::number_of(value, is_signed));
    text += is_wide_whole(type) ? "n,\n" : ",\n";
  }
  text += "} as const;\n";
  return type.is(kind::flags) ? text
                              : text + "export type " + name + " = (typeof " + name + ")[keyof typeof " + name + "];\n";
}

std::string type_table::declare_struct(const node& type) {
  static const node bool_type{.type = kind::boolean};
  const std::string& name = names_.at(&type);
  std::string fields;
  std::string reads;
  std::string writes;
  for (const member_node& member : type.members) {
    const node& held = member.value != nullptr ? *member.value : bool_type;
    const bool is_optional = member.presence == rule::engaged;
    const std::string value = "value" + access_to(member.name);
    const std::string label = quoted(name + '.' + member.name);
    fields += "  " + key_of(member.name) + ": " + (is_optional ? optional_name(held) : name_of(held)) + ";\n";
    reads += "    " + key_of(member.name) + ": " + (is_optional ? read_optional(held) : read(held)) + ",\n";
    if (member.has_users_predicate())
      writes +=
          "  writer.ask(value, " + add_user_function("shouldSend", label, "(value: " + name + ") => boolean") + ");\n";
    writes += "  " + (is_optional ? write_optional(held, value, label) : write(held, value, label)) + '\n';
  }
  const bool is_empty = type.members.empty();
  return (is_empty ? "export type " + name + " = Record<string, never>;\n"
                   : "export interface " + name + " {\n" + fields + "}\n") +
         "\nfunction read" + name + "(reader: bitflect.Reader): " + name + " {\n" +
         (is_empty ? "  void reader;\n  return {};\n" : "  return {\n" + reads + "  };\n") + "}\n\nfunction write" +
         name + "(writer: bitflect.Writer, value: " + name + "): void {\n" +
         (is_empty ? "  void [writer, value];\n" : writes) + "}\n";
}

std::string type_table::declarations() {
  std::string text;
  for (const node* type : declared_) text += '\n' + (type->is_record() ? declare_struct(*type) : declare_enum(*type));
  return text;
}

}  // namespace bitflect::tool::typescript
