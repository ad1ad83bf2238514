// Writes one C# struct: its fields, and the method that follows its steps.
#include "csharp_struct.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "client/schema_uses.hpp"
#include "csharp_compare.hpp"
#include "schema/formatting.hpp"
#include "schema/row_text.hpp"

namespace bitflect::tool::csharp {
namespace {

void add_term(std::string& all, const std::string& term) { detail::append_item(all, term, " && "); }

std::string word_literal(std::uint64_t bits) {
  return "0x" + detail::hex_digits(bits, (detail::bits_for(bits | 1U) + 3) / 4) + "UL";
}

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
    if (type_->first_way != nullptr) {
      out_->open("public partial struct " + type_->name);
      write_method();
      return;
    }
    out_->open("public partial struct " + type_->name + (types_->is_native() ? " : " : " : INetworkSerializable, ") +
               "System.IEquatable<" + type_->name + '>');
    for (std::size_t i = 0; i < node_->members.size(); ++i) {
      const std::string presence = escaped(datum::of(detail::any_presence_text(*node_, member(i))));
      const bool is_plain = presence == "always" || presence == "bool";
      out_->line("public " + types_->name_of(member(i)) + ' ' + field(i) + (is_plain ? ";" : "; // " + presence));
    }
    out_->line();
    out_->line("/// <summary>The values that the C++ type starts with.</summary>");
    out_->line("public static " + type_->name + " Default => " + types_->object_literal(*type_, {}) + ';');
    out_->line();
    for (const std::string& method : type_->predicates) {
      if (method.empty()) continue;
      out_->line("// To encode, write `private bool " + method +
                 "()` in another part of this struct, to match the C++ predicate.");
      out_->line("private Wire.Unwritten " + method + "(bool isUnwritten = true) => default;");
    }
    out_->line();
    write_method();
    write_comparisons(*type_, *types_, *out_);
  }

  void write_globals_reader() {
    passes_maps_ = true;
    out_->line();
    write_method();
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
    return owner.value == nullptr && owner.conditions.size() == 0 && !node_->extensible && !has_predicate(index) &&
           std::none_of(gated_[owner.flag].begin(), gated_[owner.flag].end(), has_predicate);
  }

  [[nodiscard]] std::string flag_name(std::size_t flag) const {
    const std::size_t owner = node_->flags[flag].owner;
    if (owner == detail::none) return "test" + std::to_string(flag);
    return (is_own_flag(owner) ? "" : "has") + field(owner);
  }

  [[nodiscard]] std::string allowed(std::size_t index) const { return all_hold(member(index).conditions); }

  /// Empty if there are no conditions.
  [[nodiscard]] std::string all_hold(const detail::condition_list& conditions) const {
    std::string all;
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
      if (part == nullptr || !(part->unchecked().is_whole() || part->unchecked().is(kind::floating)) ||
          part->type == kind::boolean || (!is_array && vector.members[i].presence == rule::engaged))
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
    if (const std::string& method = type_->predicates[index]; !method.empty())
      add_term(all, std::string("Wire.Ask(") + (types_->is_native() ? "ref serializer, " : "") + method + "(), " +
                        label(index) + ')');
    return all;
  }

  /// Whether it has `same_as`, and its options have given it another type of integer than its source.
  [[nodiscard]] bool copies_other_integer(const member_node& next) const {
    const auto is_integer = [](const member_node& one) {
      return one.value != nullptr && one.presence != rule::engaged && one.value->is_integer();
    };
    return next.same_as != detail::none && is_integer(next) && is_integer(member(next.same_as)) &&
           types_->name_of(next) != types_->name_of(member(next.same_as));
  }

  std::string rule_test(std::size_t index) {
    const member_node& owner = member(index);
    if (owner.value == nullptr) return field(index);
    if (owner.same_as != detail::none) {
      if (copies_other_integer(owner)) return "(decimal)" + field(index) + " != " + field(owner.same_as);
      if (types_->name_of(owner) != types_->name_of(member(owner.same_as)))
        refuse(path(index), "same_as names a member of another C# type");
      // A source that is rounded in another way does not arrive as this member would.
      const node* const source = member(owner.same_as).value;
      if (types_->is_native() && !is_exact(*source) && !(*source->json == *owner.value->json)) return "";
      std::string is_copy = types_->compare(false, owner, field(index), field(owner.same_as));
      // A NaN is not == itself.
      if (owner.value->unchecked().type == kind::floating)
        is_copy = '(' + field(index) + " == " + field(owner.same_as) + " && " + is_copy + ')';
      return '!' + is_copy;
    }
    if (owner.presence == rule::engaged) return field(index) + " != null";
    if (owner.presence == rule::non_empty && !types_->is_string(*owner.value) &&
        !owner.value->unchecked().is_container())
      refuse(path(index), "omit_empty does not fit it");
    if (owner.presence != rule::non_empty && (owner.presence != rule::differs || !owner.default_value)) return "";
    payloads_->start_member(label(index));
    return '!' + payloads_->is_default(owner, field(index));
  }

  void declare_flag(std::size_t flag) {
    const std::size_t owner = node_->flags[flag].owner;
    if (is_own_flag(owner)) return;
    std::string wanted = "serializer.IsWriter";
    for (const std::string& term : {allowed(owner), rule_test(owner), predicates(owner)}) add_term(wanted, term);
    for (const std::size_t index : gated_[flag]) add_term(wanted, predicates(index));
    out_->line("bool " + flag_name(flag) + " = " + wanted +
               (node_->extensible ? ", lacks" + field(owner) + " = false;" : ";"));
  }

  /// A member's value as a test sees it: a `ulong`, which is 0 if the member is absent.
  [[nodiscard]] std::string tested_number(const detail::state_bits& operand) const {
    if (operand.is_flag) return '(' + flag_name(operand.flag()) + " ? 1UL : 0UL)";
    const auto payload = std::ranges::find_if(node_->steps, [&](const detail::step& next) {
      return next.is_payload() && next.has_details() && node_->details_of(next).cell == operand.word;
    });
    const member_node& tested = member(payload->member);
    if (tested.value == nullptr) return '(' + flag_name(tested.flag) + " ? 1UL : 0UL)";
    const bool is_optional = tested.value->type == kind::optional;
    const node& number = (is_optional ? *tested.value->value : *tested.value).unchecked();
    if (!number.is_whole() || (number.is_engine_only() && !number.is(kind::unity_packed)))
      refuse(path(payload->member), "a condition needs it to be a number");
    const std::string held =
        field(payload->member) + (is_optional || tested.presence == rule::engaged ? ".GetValueOrDefault()" : "");
    const std::string value =
        number.type == kind::boolean ? '(' + held + " ? 1UL : 0UL)" : "unchecked((ulong)" + held + ')';
    std::string travels = allowed(payload->member);
    if (tested.has_flag()) add_term(travels, flag_name(tested.flag));
    return travels.empty() ? value : '(' + travels + " ? " + value + " : 0UL)";
  }

  /// An expression for the flag that a test step sets.
  [[nodiscard]] std::string test_result(const detail::step& next) const {
    const detail::step_test& test = node_->details_of(next).test;
    std::string any;
    for (const detail::state_bits& operand : std::span(test.operands, test.operand_count)) {
      if (test.how == detail::step_test::kind::any_set) detail::append_item(any, flag_name(operand.flag()), " || ");
      for (const std::uint64_t value : std::span(test.values, test.value_count)) {
        const std::string mask = test.how == detail::step_test::kind::has_bits ? " & " + word_literal(value) : "";
        detail::append_item(any, '(' + tested_number(operand) + mask + ") == " + word_literal(value), " || ");
      }
    }
    std::string all = all_hold(next.conditions);
    if (!any.empty()) add_term(all, '(' + any + ')');
    return all.empty() ? "true" : all;
  }

  /// A test may name the flag of a later member, if no condition can clear that.
  void declare_flags_of_rows() {
    for (const member_node& next : node_->members)
      if (next.owns_flag() && next.conditions.size() == 0) declare_flag(next.flag);
    for (const detail::step& next : node_->steps) {
      if (next.owns_flag() && next.conditions.size() != 0) declare_flag(next.flag);
      if (next.type == detail::step::kind::test)
        out_->line("bool " + flag_name(next.flag) + " = serializer.IsWriter && " + test_result(next) + ';');
    }
  }

  void line_if(const std::string& condition, const std::string& statement) {
    out_->line(condition.empty() ? statement : "if (" + condition + ") " + statement);
  }

  void write_flag(const detail::step& next) {
    std::string travels = allowed(next.member);
    if (node_->extensible) {
      const std::string lacks = "lacks" + field(node_->flags[next.flag].owner);
      travels = "!(" + lacks + " = serializer.IsAtEnd)";
    }
    line_if(travels, std::string("Wire.Bool(") + payloads_->serializer() + ", ref " + flag_name(next.flag) + ", " +
                         label(next.member) + (next.translate(0) != 0 ? ", inverted: true);" : ");"));
  }

  /// Up to 64 bits of the flag word, or a word that is declared.
  void write_word(const detail::step& next) {
    const detail::step_details details = next.has_details() ? node_->details_of(next) : detail::step_details{};
    const std::uint64_t flag_mask = next.has_details() ? details.word.flag_mask : detail::low_bits(next.flag_count);
    const std::uint64_t used = next.has_details() ? details.word.used : flag_mask;
    const auto bit = [&](std::size_t k) {
      return word_literal(detail::move_bits(std::uint64_t{1} << k, flag_mask, true));
    };
    const auto is_inverted = [&](std::size_t k) { return (next.translate(0) >> k & 1U) != 0; };
    const std::string word = words_[details.cell] = payloads_->local("flags");
    out_->line();
    out_->line("ulong " + word + " = 0;");
    for (std::size_t k = 0; k < next.flag_count; ++k)
      line_if((is_inverted(k) ? "!" : "") + flag_name(next.flag + k), word + " |= " + bit(k) + ';');
    add_constants_in(details.cell, word);
    payloads_->start_member('"' + type_->name + '"');
    out_->line(word + " = " + payloads_->word(word, next.bits) + ';');
    const std::uint64_t accepted = details.ignores_reserved ? detail::low_bits(next.bits) : used;
    if (accepted != unbounded)
      payloads_->check('(' + word + " & ~" + word_literal(accepted) + ") == 0", "has an unknown flag set");
    out_->open("if (serializer.IsReader)");
    for (std::size_t k = 0; k < next.flag_count; ++k)
      out_->line(flag_name(next.flag + k) + " = (" + word + " & " + bit(k) + (is_inverted(k) ? ") == 0;" : ") != 0;"));
    out_->close();
    out_->line();
  }

  void add_constants_in(std::size_t cell, const std::string& word) {
    for (const detail::step& next : node_->steps) {
      if (next.type != detail::step::kind::constant) continue;
      const detail::step_details& details = node_->details_of(next);
      if (details.head.count != 0 && details.head.parts[0].word == cell)
        line_if(all_hold(next.conditions),
                word + " |= " + word_literal(details.constant.value << details.head.parts[0].shift) + ';');
    }
  }

  void write_constant(const detail::step& next) {
    const detail::step_details& details = node_->details_of(next);
    const detail::constant_details& fixed = details.constant;
    const auto expect = [&](const std::string& found, std::uint64_t value) {
      payloads_->check(found + " == " + word_literal(value) + (details.ignores_reserved ? " || true" : ""),
                       "is not its constant");
    };
    const detail::state_bits& place = details.head.parts[0];
    const std::string in_word = details.head.count == 0
                                    ? ""
                                    : '(' + words_.at(place.word) + " >> " + std::to_string(place.shift) + " & " +
                                          word_literal(detail::low_bits(place.width)) + ')';
    payloads_->start_member('"' + type_->name + '.' + identifier(node_->row_of(next).name) + '"');
    std::string travels = all_hold(next.conditions);
    if (node_->extensible) add_term(travels, "!serializer.IsAtEnd");
    if (!travels.empty()) out_->open("if (" + travels + ')');
    for (const std::uint8_t byte : std::span(fixed.text, fixed.text_size))
      expect(payloads_->word(word_literal(byte), 8), byte);
    if (fixed.text_size == 0)
      expect(in_word.empty() ? payloads_->word(word_literal(fixed.value), next.bits) : in_word, fixed.value);
    if (travels.empty()) return;
    out_->close();
    if (in_word.empty() || details.head.may_be_set_if_absent) return;
    out_->open("else");
    payloads_->check(in_word + " == 0", "is absent, so its bits must be 0");
    out_->close();
  }

  void write_padding(unsigned bits) {
    if (bits != 0) out_->line("Wire.Bytes(serializer, 0, " + std::to_string(bits / 8) + "); // padding");
  }

  /// What the reader stores when the flag is clear.
  std::string cleared_value(const member_node& next) {
    if (copies_other_integer(next)) return "unchecked((" + types_->name_of(next) + ')' + field(next.same_as) + ')';
    if (next.same_as != detail::none) return field(next.same_as);
    if (next.presence == rule::engaged) return "null";
    return next.presence == rule::non_empty ? types_->empty_literal(*next.value) : types_->default_literal(next);
  }

  void write_present(std::size_t index) {
    const member_node& next = member(index);
    if (next.value == nullptr && !is_own_flag(index))
      line_if("serializer.IsReader", field(index) + " = " + flag_name(next.flag) + ';');
    if (next.value == nullptr && !next.echo) return;
    if (next.has_flag()) out_->open("if (" + flag_name(next.flag) + ')');
    payloads_->send_member(next, field(index));
    if (!next.has_flag()) return;
    out_->close();
    if (next.value == nullptr) return;
    out_->line("else if (serializer.IsReader) " + field(index) + " = " + cleared_value(next) + ';');
    if (!next.checks_copy) return;
    out_->open("if (" + ((next.predicates.empty() ? "!" : "serializer.IsReader && !") + flag_name(next.flag)) +
               (next.presence == rule::engaged ? " && " + field(index) + " != null)" : ")"));
    if (copies_other_integer(next))
      payloads_->check("(decimal)" + field(index) + " == " + field(next.same_as), "is outside its range");
    const bool is_held = next.presence == rule::engaged && types_->holder_of(*next.value) != holder::reference;
    payloads_->check_copy(*next.value, field(index) + (is_held ? ".Value" : ""));
    out_->close();
  }

  /// `was_at_end` says that the body of an extensible struct ended before this member.
  void write_member(std::size_t index, const std::string& was_at_end) {
    const member_node& next = member(index);
    write_padding(next.padding);
    payloads_->start_member(label(index));
    if (passes_maps_ && detail::is_entity_map(next)) {
      if (!next.has_flag()) payloads_->pass_empty_map(*next.value);
      return;
    }
    std::string is_sent = allowed(index);
    if (types_->is_native() && next.owns_flag() && !is_sent.empty())
      payloads_->check(is_sent + " || !" + flag_name(next.flag),
                       "has its flag set, although when or unless leaves it out");
    if (node_->extensible && next.has_flag() && node_->flags[next.flag].owner != detail::none)
      add_term(is_sent, "!lacks" + field(node_->flags[next.flag].owner));
    if (!was_at_end.empty())
      add_term(is_sent, "!(" + was_at_end + (next.has_flag() ? " && " + flag_name(next.flag) : "") + ')');
    if (!is_sent.empty()) out_->open("if (" + is_sent + ')');
    write_present(index);
    if (is_sent.empty()) return;
    out_->close();
    out_->line("else if (serializer.IsReader) " + field(index) + " = " + types_->default_literal(next) + ';');
  }

  /// The name of a local for `write_member`, or nothing if the member's payload needs no bits.
  std::string note_end(const member_node& next) {
    if (passes_maps_ && detail::is_entity_map(next)) return "";
    if (!node_->extensible || (next.value != nullptr ? payloads_->packed_size(*next.value).least == 0 : !next.echo))
      return "";
    std::string name = payloads_->local("wasAtEnd");
    out_->line("bool " + name + " = serializer.IsAtEnd;");
    return name;
  }

  void write_steps() {
    for (const std::size_t flag : node_->flag_order) declare_flag(flag);
    if (node_->has_rows) declare_flags_of_rows();
    out_->line();
    std::optional<std::string> was_at_end;  // It is noted at the first step of a member.
    for (const detail::step& next : node_->steps) {
      if (next.member != detail::no_index && !was_at_end) was_at_end = note_end(member(next.member));
      if (next.is_payload())
        write_member(next.member, std::exchange(was_at_end, std::nullopt).value_or(""));
      else if (next.type == detail::step::kind::test)
        line_if("serializer.IsReader", flag_name(next.flag) + " = " + test_result(next) + ';');
      else if (next.type == detail::step::kind::constant)
        write_constant(next);
      else if (next.member == detail::no_index)
        write_word(next);
      else
        write_flag(next);
    }
    write_padding(node_->padding_after);
  }

  void write_method() {
    const std::string head = "public void NetworkSerialize<T>(BufferSerializer<T> serializer) where T : IReaderWriter";
    const std::string name = '"' + type_->name + '"';
    if (types_->is_native()) {
      out_->open("internal void " + (passes_maps_ ? "readGlobals" : type_->method) + "(ref Wire.Stream serializer)");
      out_->line("if (!Wire.Enter(ref serializer, " + name + ")) return;");
      if (node_->extensible) out_->line("var body = Wire.StartBody(ref serializer, " + name + ");");
    } else if (type_->first_way != nullptr) {
      out_->open("internal void " + type_->method + "<T>(BufferSerializer<T> serializer) where T : IReaderWriter");
    } else if (type_->is_recursive) {
      out_->line(head + " => Serialize(serializer, 0);");
      out_->line();
      out_->open("internal void Serialize<T>(BufferSerializer<T> serializer, int depth) where T : IReaderWriter");
      out_->line("Wire.Check(depth < Wire.MaxDepth, " + name + R"(, "is nested too deeply");)");
    } else {
      out_->open(head);
    }
    payloads_->start_method();
    write_steps();
    if (node_->extensible) out_->line("Wire.EndBody(ref serializer, body, " + name + ");");
    if (types_->is_native()) out_->line("serializer.DepthLeft++;");
    out_->close();
  }

  const named_type* type_;
  const node* node_;
  type_table* types_;
  payload_writer* payloads_;
  source_text* out_;
  bool passes_maps_ = false;                     // It reads the other members of a world.
  std::vector<std::vector<std::size_t>> gated_;  // By flag: the members that share it.
  std::map<std::size_t, std::string> words_;     // By cell: the local that holds a word.
};

}  // namespace

void open_struct(const named_type& type, type_table& types, payload_writer& payloads, source_text& out) {
  struct_writer(type, types, payloads, out).write();
}

void write_globals_reader(const named_type& type, type_table& types, payload_writer& payloads, source_text& out) {
  struct_writer(type, types, payloads, out).write_globals_reader();
}

}  // namespace bitflect::tool::csharp
