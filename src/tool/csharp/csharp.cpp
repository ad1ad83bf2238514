// Writes the C# file: its enums, and its structs with their flags and presence rules.
#include "csharp.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "csharp_payload.hpp"
#include "csharp_types.hpp"
#include "schema/formatting.hpp"
#include "schema/placement.hpp"

namespace bitflect::tool {
namespace csharp {
namespace {

void add_term(std::string& all, const std::string& term) { detail::append_item(all, term, " && "); }

class struct_writer {
 public:
  struct_writer(const named_type& type, type_table& types, payload_writer& payloads, source_text& out)
      : type_(&type),
        node_(type.source),
        types_(&types),
        payloads_(&payloads),
        out_(&out),
        gated_(node_->flags.size()) {
    for (std::size_t i = 0; i < node_->members.size(); ++i)
      if (member(i).presence == rule::gated) gated_[member(i).flag].push_back(i);
  }

  void write() {
    out_->open("public partial struct " + type_->name + " : INetworkSerializable");
    for (std::size_t i = 0; i < node_->members.size(); ++i) {
      const std::string presence = escaped(datum::of(detail::presence_text(*node_, member(i))));
      const bool is_plain = presence == "always" || presence == "bool";
      out_->line("public " + types_->name_of(member(i)) + ' ' + field(i) + (is_plain ? ";" : "; // " + presence));
    }
    out_->line();
    out_->line("/// <summary>The values that the C++ type starts with.</summary>");
    out_->line("public static " + type_->name + " Default => " + types_->object_literal(*type_, {}) + ';');
    out_->line();
    for (const std::string& method : type_->predicates)
      if (!method.empty())
        out_->line("// Write `private bool " + method +
                   "()` in another part of this struct, to match the C++ predicate.");
    out_->line();
    write_method();
    if (type_->is_compared) write_comparison();
    out_->close();
  }

 private:
  [[nodiscard]] const member_node& member(std::size_t index) const { return node_->members[index]; }
  [[nodiscard]] const std::string& field(std::size_t index) const { return type_->fields[index]; }
  [[nodiscard]] std::string path(std::size_t index) const { return node_->name + '.' + member(index).name; }
  [[nodiscard]] std::string label(std::size_t index) const { return '"' + type_->name + '.' + field(index) + '"'; }

  /// A bool that nothing can overrule needs no local for its flag.
  [[nodiscard]] bool is_own_flag(std::size_t index) const {
    const member_node& owner = member(index);
    const auto has_predicate = [&](std::size_t i) { return !member(i).predicates.empty(); };
    return owner.value == nullptr && owner.conditions.size() == 0 && !has_predicate(index) &&
           std::none_of(gated_[owner.flag].begin(), gated_[owner.flag].end(), has_predicate);
  }

  [[nodiscard]] std::string flag_name(std::size_t flag) const {
    const std::size_t owner = node_->flags[flag].owner;
    return (is_own_flag(owner) ? "" : "has") + field(owner);
  }

  [[nodiscard]] std::string allowed(std::size_t index) const {
    std::string all;
    const detail::condition_list& conditions = member(index).conditions;
    for (std::size_t c = 0; c < conditions.size(); ++c)
      add_term(all, (conditions.wanted(c) ? "" : "!") + flag_name(conditions.flag(c)));
    return all;
  }

  [[nodiscard]] std::string near_zero(std::size_t index) const {
    const node& vector = *member(index).value;
    const bool is_array = vector.type == kind::array;
    const std::uint64_t size = is_array ? vector.limit : vector.members.size();
    if (size == 0 || size > 4) refuse(path(index), "is_near_zero needs a vector");
    std::string parts;
    for (std::size_t i = 0; i < size; ++i) {
      const node* const part = is_array ? vector.value : vector.members[i].value;
      if (part == nullptr || part->unchecked().type > kind::floating || part->type == kind::boolean ||
          (!is_array && vector.members[i].presence == rule::engaged))
        refuse(path(index), "is_near_zero needs a vector");
      parts += i == 0 ? "" : ", ";
      parts += (types_->name_of(*part) == "float" ? "" : "(float)") + field(index);
      parts += is_array ? '[' + std::to_string(i) + ']' : '.' + types_->at(vector).fields[i];
    }
    return (is_array ? field(index) + " != null && " : "") + "!Wire.IsNearZero(" + parts + ')';
  }

  [[nodiscard]] std::string predicates(std::size_t index) const {
    std::string all;
    for (const std::string& name : member(index).predicates) {
      if (name != "is_zero" && name != "is_near_zero") continue;
      const node* const value = member(index).value;
      if (value == nullptr || member(index).presence == rule::engaged ||
          (name == "is_zero" && value->unchecked().type != kind::floating))
        refuse(path(index), name + " does not fit it");
      add_term(all, name == "is_zero" ? field(index) + " != 0" : near_zero(index));
    }
    if (!type_->predicates[index].empty()) add_term(all, type_->predicates[index] + "()");
    return all;
  }

  std::string rule_test(std::size_t index) {
    const member_node& owner = member(index);
    if (owner.value == nullptr) return field(index);
    if (owner.same_as != detail::none) {
      if (types_->name_of(owner) != types_->name_of(member(owner.same_as)))
        refuse(path(index), "same_as names a member of another C# type");
      // A NaN is not == itself, and -0 has other bits than 0.
      if (owner.value->unchecked().type == kind::floating)
        return '(' + field(index) + " != " + field(owner.same_as) + " || !" +
               types_->same(owner, field(index), field(owner.same_as)) + ')';
      return '!' + types_->same(owner, field(index), field(owner.same_as));
    }
    if (owner.presence == rule::engaged) return field(index) + " != null";
    if (owner.presence == rule::non_empty) {
      if (types_->holder_of(*owner.value) != holder::reference) refuse(path(index), "omit_empty does not fit it");
      return field(index) + "?.Length > 0";
    }
    if (owner.presence != rule::differs || !owner.default_value) return "";
    return '!' + types_->same(*owner.value, field(index), types_->default_literal(owner));
  }

  void declare_flag(std::size_t flag) {
    const std::size_t owner = node_->flags[flag].owner;
    if (is_own_flag(owner)) return;
    std::string wanted = "serializer.IsWriter";
    for (const std::string& term : {allowed(owner), rule_test(owner), predicates(owner)}) add_term(wanted, term);
    for (const std::size_t index : gated_[flag]) add_term(wanted, predicates(index));
    out_->line("bool " + flag_name(flag) + " = " + wanted + ';');
  }

  void line_if(const std::string& condition, const std::string& statement) {
    out_->line(condition.empty() ? statement : "if (" + condition + ") " + statement);
  }

  void write_flags(const detail::step& next) {
    const auto option = [&](std::size_t k) { return (next.translate(0) >> k & 1U) != 0 ? ", inverted: true" : ""; };
    if (!next.is_word()) {
      line_if(allowed(next.member),
              "Wire.Bool(serializer, ref " + flag_name(next.flag) + ", " + label(next.member) + option(0) + ");");
      return;
    }
    // In C# the word is one object, however many steps it takes.
    if (next.flag == 0) {
      out_->line();
      out_->line("var flags = new Wire.FlagWord();");
    }
    for (std::size_t k = 0; k < next.flag_count; ++k)
      out_->line("flags.Bit(serializer, ref " + flag_name(next.flag + k) + option(k) + ");");
    if (std::size_t{next.flag} + next.bits != node_->flag_bits) return;
    out_->line("flags.End(serializer, \"" + type_->name +
               "\", bytes: " + std::to_string(detail::bytes_for(node_->flag_bits)) + ");");
    out_->line();
  }

  void write_padding(unsigned bits) {
    if (bits != 0) out_->line("Wire.Bytes(serializer, 0, " + std::to_string(bits / 8) + "); // padding");
  }

  /// What the reader stores when the flag is clear, where that is not the default.
  std::string cleared_value(const member_node& next) {
    if (next.same_as != detail::none) return field(next.same_as);
    if (next.value == nullptr || !next.default_value) return "";
    if (next.presence == rule::engaged) return "null";
    const bool holds_some = !next.default_value->items.empty() || !next.default_value->text.empty();
    return next.presence == rule::non_empty && holds_some ? types_->empty_literal(*next.value) : "";
  }

  void write_member(std::size_t index) {
    const member_node& next = member(index);
    write_padding(next.padding);
    std::string travels = allowed(index);
    std::string stores = "serializer.IsReader";
    add_term(stores, travels);
    if (next.has_flag()) add_term(travels, flag_name(next.flag));
    if (next.value == nullptr && !is_own_flag(index))
      line_if(stores, field(index) + " = " + flag_name(next.flag) + ';');
    if (next.value == nullptr && !next.echo) return;
    if (!travels.empty()) out_->open("if (" + travels + ')');
    payloads_->send_member(next, field(index), label(index));
    if (travels.empty()) return;
    out_->close();
    if (const std::string cleared = cleared_value(next); !cleared.empty())
      out_->line("else if (" + stores + ") " + field(index) + " = " + cleared + ';');
    if (!next.checks_copy || !next.has_flag() || next.value == nullptr) return;
    std::string is_copy = (next.predicates.empty() ? "!" : "serializer.IsReader && !") + flag_name(next.flag);
    add_term(is_copy, allowed(index));
    out_->open("if (" + is_copy + ')');
    payloads_->check_copy(*next.value, field(index));
    out_->close();
  }

  void write_method() {
    const std::string head = "public void NetworkSerialize<T>(BufferSerializer<T> serializer) where T : IReaderWriter";
    if (type_->is_recursive) {
      out_->line(head + " => Serialize(serializer, 0);");
      out_->line();
      out_->open("internal void Serialize<T>(BufferSerializer<T> serializer, int depth) where T : IReaderWriter");
      out_->line("Wire.Check(depth < Wire.MaxDepth, \"" + type_->name + R"(", "is nested too deeply");)");
    } else {
      out_->open(head);
    }
    payloads_->start_method();
    if (std::ranges::any_of(node_->members, &member_node::may_be_absent))
      out_->line("if (serializer.IsReader) this = Default;");
    for (const std::size_t flag : node_->flag_order) declare_flag(flag);
    out_->line();
    for (const detail::step& next : node_->steps) next.is_payload() ? write_member(next.member) : write_flags(next);
    write_padding(node_->extra_bits);
    out_->close();
  }

  void write_comparison() {
    out_->line();
    out_->open("internal bool SameAs(" + type_->name + " other)");
    for (std::size_t i = 0; i < node_->members.size(); ++i)
      line_if('!' + types_->same(member(i), field(i), "other." + field(i)), "return false;");
    out_->line("return true;");
    out_->close();
  }

  const named_type* type_;
  const node* node_;
  type_table* types_;
  payload_writer* payloads_;
  source_text* out_;
  std::vector<std::vector<std::size_t>> gated_;  // By flag: the members that share it.
};

void write_enum(const named_type& type, source_text& out) {
  const node& source = *type.source;
  if (source.type == kind::flags) out.line("[Flags]");
  out.open("public enum " + type.name + " : " + integer_name(source));
  for (std::size_t i = 0; i < type.fields.size(); ++i)
    out.line(type.fields[i] + " = " + integer_literal(source, source.enumerators[i].value) + ',');
  out.close();
}

void write_ids(const detail::schema& source, const type_table& types, source_text& out) {
  if (source.messages.size() > 128) refuse(source.messages[128].name, "its id takes more than one byte");
  out.line("/// <summary>The byte that goes ahead of each message in a packet.</summary>");
  out.open("public enum " + types.id_name() + " : byte");
  scope names;
  for (const detail::message_node& message : source.messages) out.line(names.claim(identifier(message.name)) + ',');
  out.close();
}

void write_helpers(const type_table& types, source_text& out) {
  constexpr std::string_view file =
#include "wire.cs.inc"
      ;
  out.line("public static class " + types.helper_name());
  for (std::string_view rest = file.substr(file.find('{')); !rest.empty(); rest.remove_prefix(rest.find('\n') + 1))
    out.line(std::string(rest.substr(0, rest.find('\n'))));
}

}  // namespace
}  // namespace csharp

std::string generate_csharp(const detail::schema& source, const std::string& name_space) {
  using namespace csharp;
  if (source.format != &detail::unity_format)
    refuse(source.name,
           "C# needs a schema in the dialect unity::ngo, and this one is in " + std::string(source.format->name));
  type_table types(source);
  source_text out;
  out.line("// <auto-generated> by bitflect from the schema of " + escaped(datum::of(source.name)) + ". Do not edit.");
  for (const char* used : {"System", "System.IO", "System.Text", "Unity.Netcode", "UnityEngine"})
    out.line(std::string("using ") + used + ';');
  const std::string prefix = name_space.empty() ? "" : namespace_name(name_space) + '.';
  out.line("using Wire = " + prefix + types.helper_name() + ';');
  out.line();
  if (!name_space.empty()) out.open("namespace " + namespace_name(name_space));
  if (source.is_set) write_ids(source, types, out);
  payload_writer payloads(source, types, out);
  for (const named_type& type : types.all()) {
    out.line();
    if (type.source->type == kind::enumerator || type.source->type == kind::flags)
      write_enum(type, out);
    else if (!type.is_engine_type)
      struct_writer(type, types, payloads, out).write();
  }
  out.line();
  write_helpers(types, out);
  if (!name_space.empty()) out.close();
  return out.text();
}

}  // namespace bitflect::tool
