// The C# that compares two values: for equality, or for the order of keys.
#include "csharp_compare.hpp"

#include <string>
#include <vector>

namespace bitflect::tool::csharp {
namespace {

std::string joined(bool orders, const std::string& first, const std::string& second) {
  if (first.empty()) return second;
  return orders ? "Wire.Then(" + first + ", " + second + ')' : '(' + first + " && " + second + ')';
}

std::string compare_plain(bool orders, const std::string& a, const std::string& b) {
  return orders ? a + ".CompareTo(" + b + ')' : '(' + a + " == " + b + ')';
}

std::string call(bool orders, const std::string& arguments) {
  return (orders ? "Wire.Order(" : "Wire.Same(") + arguments + ')';
}

void write_equality(const named_type& type, const type_table& types, source_text& out) {
  const std::string& name = type.name;
  out.line();
  out.open("internal bool SameAs(" + name + " other)");
  for (std::size_t i = 0; i < type.source->members.size(); ++i)
    out.line("if (!" + types.compare(false, type.source->members[i], type.fields[i], "other." + type.fields[i]) +
             ") return false;");
  out.line("return true;");
  out.close();
  out.line();
  if (!types.is_native()) {
    out.line("// In this form, an Equals in another part of the struct takes their place.");
    out.line("public bool Equals(in " + name + " other) => SameAs(other);");
    out.line("bool System.IEquatable<" + name + ">.Equals(" + name + " other) => Equals(other);");
    return;
  }
  std::string hash = "0";
  for (std::size_t i = 0, used = 0; i < type.source->members.size() && used < 8; ++i) {
    const member_node& next = type.source->members[i];
    if (next.value != nullptr && (next.presence == rule::engaged || !next.value->unchecked().is_whole() ||
                                  next.value->unchecked().is_engine_only()))
      continue;
    hash += " ^ " + type.fields[i] + ".GetHashCode() << " + std::to_string(3 * used++);
  }
  out.line("public bool Equals(" + name + " other) => SameAs(other);");
  out.line("public override bool Equals(object other) => other is " + name + " value && SameAs(value);");
  out.line("public override int GetHashCode() => " + hash + ';');
}

void write_order(const named_type& type, const type_table& types, source_text& out) {
  out.line();
  out.open("internal int OrderAgainst(" + type.name + " other)");
  out.line("int order = 0;");
  for (std::size_t i = 0; i < type.source->members.size(); ++i)
    out.line("if (order == 0) order = " +
             types.compare(true, type.source->members[i], type.fields[i], "other." + type.fields[i]) + ';');
  out.line("return order;");
  out.close();
}

}  // namespace

void write_comparisons(const named_type& type, const type_table& types, source_text& out) {
  write_equality(type, types, out);
  if (type.is_ordered) write_order(type, types, out);
}

std::string type_table::compare_optional(bool orders, const node& held, const std::string& a, const std::string& b,
                                         int depth) const {
  const std::string inside = holder_of(held) == holder::reference ? "" : ".Value";
  return '(' + a + " == null || " + b + " == null ? " +
         compare_plain(orders, '(' + a + " != null)", '(' + b + " != null)") + " : " +
         compare(orders, held, a + inside, b + inside, depth) + ')';
}

std::string type_table::compare_elements(bool orders, const node& type, const std::string& a, const std::string& b,
                                         int depth) const {
  const std::string x = 'a' + std::to_string(depth);
  const std::string y = 'b' + std::to_string(depth);
  const std::string each = type.type == kind::map
                               ? joined(orders, compare(orders, *type.key, x + ".Key", y + ".Key", depth + 1),
                                        compare(orders, *type.value, x + ".Value", y + ".Value", depth + 1))
                               : compare(orders, type.key != nullptr ? *type.key : *type.value, x, y, depth + 1);
  const std::string both = is_collection(type) ? "Wire.Listed(" + a + "), Wire.Listed(" + b + ')' : a + ", " + b;
  return call(orders, both + ", (" + x + ", " + y + ") => " + each);
}

/// The two values are in arrays of one, so that each is named once.
std::string type_table::compare_choice(bool orders, const node& type, const std::string& a, const std::string& b,
                                       int depth) const {
  const std::string x = 'a' + std::to_string(depth);
  const std::string y = 'b' + std::to_string(depth);
  std::string held;
  for (std::size_t i = 0; i < type.alternatives.size(); ++i) {
    const std::string item = ".Item" + std::to_string(i);
    held.append(x).append(".Index == " + std::to_string(i)).append(" ? ");
    held.append(compare(orders, *type.alternatives[i], x + item, y + item, depth + 1)).append(" : ");
  }
  return call(orders, "new[] { Wire.OrFirst(" + a + ") }, new[] { Wire.OrFirst(" + b + ") }, (" + x + ", " + y +
                          ") => " + x + ".Index != " + y + ".Index ? " +
                          compare_plain(orders, x + ".Index", y + ".Index") + " : " + held + (orders ? "0" : "true"));
}

std::string type_table::compare(bool orders, const node& type, const std::string& a, const std::string& b,
                                int depth) const {
  if (type.list != nullptr) return compare(orders, *type.list, a, b, depth);
  if (type.fixed_bytes != 0) return compare(orders, *type.value, a, b, depth);
  const node& plain = type.unchecked();
  if (type.type == kind::optional) return compare_optional(orders, *type.value, a, b, depth);
  if (type.type == kind::choice) return compare_choice(orders, type, a, b, depth);
  if (orders && is_string(type) && plain.value->bits == 16)
    return "string.CompareOrdinal(" + a + " ?? \"\", " + b + " ?? \"\")";
  if (is_string(type) || (plain.is_real() && !plain.is_engine_only()) || plain.type == kind::scaled)
    return call(orders, a + ", " + b);
  if (type.is_container()) return compare_elements(orders, type, a, b, depth);
  if (type.is_record() && !at(type).is_engine_type) return a + (orders ? ".OrderAgainst(" : ".SameAs(") + b + ')';

  std::vector<std::string> fields;
  if (type.is_record()) fields = at(type).fields;
  if (type.type == kind::unit_vector || type.type == kind::quaternion)
    for (const char letter : component_letters(type)) fields.emplace_back(1, letter);
  std::string all;
  for (const std::string& field : fields)
    all =
        joined(orders, all,
               call(orders, std::string(a).append(".").append(field).append(", ").append(b).append(".").append(field)));
  return fields.empty() ? compare_plain(orders, a, b) : all;
}

std::string type_table::same(const node& type, const std::string& a, const std::string& b) const {
  return compare(false, type, a, b, 0);
}

std::string type_table::order(const node& type, const std::string& a, const std::string& b) const {
  return compare(true, type, a, b, 0);
}

std::string type_table::compare(bool orders, const member_node& member, const std::string& a,
                                const std::string& b) const {
  if (member.value == nullptr) return compare_plain(orders, a, b);
  return member.presence == rule::engaged ? compare_optional(orders, *member.value, a, b, 0)
                                          : compare(orders, *member.value, a, b, 0);
}

}  // namespace bitflect::tool::csharp
