// Finds and names the C# types that a schema needs, and refuses what has none.
#include "csharp_types.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include <bitflect/wire/rows/lowering.hpp>

#include "inspect/report_text.hpp"
#include "schema/formatting.hpp"
#include "schema/leaves.hpp"

namespace bitflect::tool::csharp {
namespace {

constexpr std::size_t deepest_type = 256;

bool is_word(unsigned bits) { return bits >= 8 && std::has_single_bit(bits); }

bool is_real(const node& type) { return (type.is_real() && !type.is_engine_only()) || type.type == kind::scaled; }

/// The C# type of a whole number or an enum.
struct whole_type {
  unsigned bits;
  bool is_signed;
};

/// A number that does not travel at a C++ type's width is an `int` if that can hold it.
whole_type whole_type_of(const node& checked) {
  if (checked.type == kind::forms) {
    const auto any_reaches = [&](auto holds) {
      return std::ranges::any_of(checked.alternatives,
                                 [&](const node* form) { return holds(detail::bounds_of(*form)); });
    };
    const bool is_wide = any_reaches(
        [](const auto& bounds) { return bounds.first.number() < -0x1p31 || bounds.second.number() >= 0x1p31; });
    const bool has_negatives = any_reaches([](const auto& bounds) { return bounds.first.number() < 0; });
    const bool needs_top_bit =
        any_reaches([](const auto& bounds) { return bounds.second.bits > detail::low_bits(63); });
    return {is_wide || checked.direct > detail::low_bits(31) ? 64U : 32U, has_negatives || !needs_top_bit};
  }
  const node& type = checked.unchecked();
  const bool has_own_width =
      type.full_width || (type.type != kind::range && type.type != kind::enumeration && type.type != kind::flags);
  if (is_word(type.bits) && has_own_width) return {type.bits, type.is_signed};
  auto [least, most] = code_bounds(type);
  if (type.type == kind::flags) return {most > detail::low_bits(32) ? 64U : 32U, false};
  if (!type.is_signed) return {most > detail::low_bits(31) ? 64U : 32U, most <= detail::low_bits(63)};
  const auto fits = [](std::uint64_t bits) { return std::in_range<std::int32_t>(static_cast<std::int64_t>(bits)); };
  return {fits(least) && fits(most) ? 32U : 64U, true};
}

/// What tells a struct from another of its name, in another schema.
std::string whole_description(const node& type) {
  std::string text;
  std::set<const node*> seen;
  for (std::vector<const node*> left{&type}; !left.empty();) {
    const node* const next = left.back();
    left.pop_back();
    if (next == nullptr || !seen.insert(next).second) continue;
    if (next->type == kind::structure && next->json != nullptr) text += detail::to_json_line(*next->json);
    left.insert(left.end(), {next->key, next->value, next->list});
    left.insert(left.end(), next->alternatives.begin(), next->alternatives.end());
    for (const member_node& member : next->members) left.push_back(member.value);
  }
  return text;
}

bool is_whole(const node& type) {
  return is_word(type.bits) && (type.type == kind::integer || type.type == kind::unity_packed ||
                                (type.type == kind::range && type.full_width));
}

/// Whether it is an integer that any C# integer can be sent as.
bool is_plain_number(const node& type) {
  const auto is_a_form = [](const node* form) { return form->is_integer() && !form->marks_low && !form->has_bounds; };
  if (type.type != kind::forms) return is_a_form(&type);
  return is_a_form(type.selector) &&
         std::ranges::all_of(type.alternatives, [&](const node* form) { return is_a_form(form) && !form->clamps; });
}

bool has_native_count(const node& list) {
  if (list.count->type != kind::ending) return is_plain_number(*list.count);
  return list.count->ends_at >= detail::list_end::terminator && list.value->type == kind::integer &&
         list.value->bits != 0;
}

/// These two look at the node, and not at the values that it holds.
bool has_native_counterpart(const node& type) {
  if (type.marks_low) return false;
  if (type.type == kind::forms) return is_plain_number(type);
  if (type.type == kind::scaled) return is_plain_number(*type.value);
  if (type.type == kind::padded) return type.fixed_bytes != 0 && type.value->type != kind::optional;
  if (type.selector != nullptr) return type.type == kind::choice && is_plain_number(*type.selector);
  if (type.count != nullptr) return has_native_count(type);
  if (type.type == kind::array) return type.limit <= detail::low_bits(30);
  if (type.type == kind::boolean) return type.bits == 1;
  if (type.type == kind::finite) return is_real(*type.value);
  if (type.type == kind::utf8) return without_field(*type.value).is_text && without_field(*type.value).value->bits == 8;
  if (type.type == kind::enumerator) return type.value->is_integer();
  return (type.is_numeric() && !type.is_engine_only()) || is_real(type) ||
         (type.has_parts() && type.type != kind::memcpy);
}

bool has_unity_counterpart(const node& type) {
  switch (type.type) {
    case kind::boolean:
      return type.bits == 8 || type.bits == 1;
    case kind::flags:
      return type.full_width && is_word(type.bits);
    case kind::enumerator:
      return is_whole(*type.value);
    case kind::finite:
      return type.value->type == kind::floating;
    case kind::utf8:
      return type.value->type == kind::unity_string ||
             (type.value->type == kind::list && type.value->is_text && type.value->value->bits == 8);
    case kind::list:
      if (type.count->type != kind::integer || !is_word(type.count->bits) || type.count->bits > 32) return false;
      [[fallthrough]];
    case kind::array:
      // Bools of one bit each are packed together.
      return (type.value->type != kind::boolean || type.value->bits == 8) &&
             (type.type == kind::list || type.limit <= detail::low_bits(31));
    case kind::floating:
    case kind::unity_string:
    case kind::optional:
    case kind::memcpy:
    case kind::structure:
      return !type.extensible;
    default:
      return is_whole(type);
  }
}

/// "Vector3" and the like for a struct that is one, or else nothing. Members without names need the type's to say so.
std::string engine_name(const node& type) {
  const std::size_t size = type.members.size();
  if (type.type != kind::structure || size < 2 || size > 4 || type.flag_bits != 0 || type.has_rows) return "";
  const std::string name = identifier(type.name);
  const bool is_quaternion =
      size == 4 && (name.find("Quat") != std::string::npos || type.name.substr(0, type.name.find('#')) == "qua");
  std::string letters;
  for (const member_node& member : type.members) {
    if (member.has_flag() || member.options.before_flags || member.value->type != kind::floating ||
        member.value->bits != 32)
      return "";
    const bool is_unnamed = member.name == std::to_string(letters.size()) && name.find("Vec") != std::string::npos;
    letters += is_unnamed ? "xyzw"[letters.size()] : member.name.size() == 1 ? member.name[0] : '?';
  }
  // Nothing says whether the first number of a quaternion without names is x or w.
  if (is_quaternion)
    return type.members[0].name != "0" && std::ranges::is_permutation(letters, std::string_view("xyzw")) ? "Quaternion"
                                                                                                         : "";
  return letters == std::string_view("xyzw", size) ? "Vector" + std::to_string(size) : "";
}

}  // namespace

void refuse(const std::string& path, const std::string& cause) {
  throw std::runtime_error(detail::printable(path + ": " + cause));
}

std::pair<std::uint64_t, std::uint64_t> code_bounds(const node& type) {
  if (type.type == kind::flags) return {0, type.mask};
  if (type.type == kind::enumeration) {
    if (type.enumerators.empty()) return {0, 0};
    const std::uint64_t sign = type.is_signed ? ~detail::low_bits(63) : 0;
    const auto [least, most] =
        std::ranges::minmax_element(type.enumerators, {}, [&](const auto& next) { return next.value ^ sign; });
    return {least->value, most->value};
  }
  const auto [least, most] = detail::bounds_of(type);
  return {least.bits, most.bits};
}

const node& without_field(const node& type) { return type.fixed_bytes != 0 ? without_field(*type.value) : type; }

bool is_exact(const node& type) {
  const node& plain = type.unchecked();
  if (plain.type == kind::optional || plain.type == kind::array || plain.type == kind::list)
    return is_exact(*plain.value);
  return (plain.is_whole() || plain.is(kind::floating)) && !plain.clamps;
}

std::string component_letters(const node& type) {
  const std::string usual = std::string("XYZW").substr(0, static_cast<std::size_t>(type.limit));
  std::string letters;
  for (const std::string& name : type.components) letters += identifier(name);
  return std::ranges::is_permutation(letters, usual) ? letters : usual;
}

std::string integer_name(const node& type) {
  const auto [bits, is_signed] = whole_type_of(type);
  if (bits == 8) return is_signed ? "sbyte" : "byte";
  const std::string sign = is_signed ? "" : "u";
  if (bits == 16) return sign + "short";
  return sign + (bits == 32 ? "int" : "long");
}

std::string integer_literal(const node& type, std::uint64_t bits) {
  const whole_type whole = whole_type_of(type);
  bits &= type.type == kind::flags && !type.full_width ? type.mask : detail::low_bits(whole.bits);
  return whole.is_signed ? std::to_string(detail::sign_extend(bits, whole.bits)) : std::to_string(bits);
}

type_table::type_table(std::span<const detail::schema* const> sources)
    : sources_(sources), is_native_(sources[0]->format != &detail::unity_format), names_(is_native_) {
  for (const detail::schema* source : sources) {
    for (const detail::message_node& message : source->messages) {
      if (message.packed && !is_native_) refuse(message.name, "Unity has no bit-packed messages");
      if (!message.value->is_record()) refuse(message.name, "a message must be a struct, to have methods in C#");
      add(*message.value, message.name, 0);
      by_node_.at(message.value)->message = &message;
      if (!source->is_set) by_node_.at(message.value)->alone_in = source;
    }
  }
  helper_name_ = names_.claim((sources[0]->is_set ? "Message" : identifier(sources[0]->name)) + "Wire");
  constants_name_ = names_.claim(helper_name_ + "Constants");
  for (const detail::schema* source : sources)
    if (source->is_set) set_names_[source] = names_.claim(is_native_ ? "MessageSet" : "MessageId");
  std::map<const named_type*, bool> is_done;
  for (named_type& type : types_) {
    expect_finite(type, is_done, 0);
    name_fields(type);
  }
  for (const node* key : keys_) mark_ordered(*key);
}

bool type_table::has_counterpart(const node& type) const {
  return is_native_ ? has_native_counterpart(type) : type.selector == nullptr && has_unity_counterpart(type);
}

bool type_table::is_string(const node& type) const {
  if (type.fixed_bytes != 0) return is_string(*type.value);
  return type.type == kind::utf8 || type.type == kind::unity_string ||
         (is_native_ && type.is_text && type.value->bits != 32);
}

bool type_table::is_collection(const node& type) const {
  if (type.fixed_bytes != 0) return is_collection(*type.value);
  if (type.key == nullptr || type.repeats || type.order == detail::key_order::own || !is_exact(*type.key)) return false;
  return is_string(*type.key) || (type.key->unchecked().is_whole() && !type.key->unchecked().is_engine_only());
}

bool type_table::add(const node& type, const std::string& path, std::size_t depth) {
  if (depth > deepest_type) refuse(path, "it is nested too deeply");
  for (const detail::step& next : type.steps)
    if (next.has_details() && ties_rows(next, type.details_of(next)))
      refuse(path + '.' + type.row_of(next).name,
             "C# sends each member on its own, and this row is tied to others, as by bits_at, count_of, size_of, "
             "present_with, needs or parent; so no C# is generated");
  if (type.element_form != nullptr) {
    has_delta_lists_ = true;
    return add(*type.list, path, depth + 1);
  }
  if (type.list != nullptr) refuse(path, detail::lacks_delta_forms);
  if (!has_counterpart(type))
    refuse(path, detail::encoding_text(type) + " has no counterpart in " + (is_native_ ? "C#" : "Unity's serializer") +
                     ", so no C# is generated");
  if (type.is_record()) return add_struct(type, path, depth);
  if (type.type == kind::enumerator || type.type == kind::enumeration || type.type == kind::flags) add_enum(type);
  if (type.type == kind::choice) choice_sizes_.insert(type.alternatives.size());
  if (type.key != nullptr && type.order <= detail::key_order::descending) keys_.push_back(type.key);
  if (type.type == kind::forms || type.type == kind::scaled) return false;
  std::vector<const node*> parts = type.alternatives;
  parts.insert(parts.end(), {type.key, type.value});
  return std::ranges::count_if(parts,
                               [&](const node* part) { return part != nullptr && add(*part, path, depth + 1); }) != 0;
}

bool type_table::add_struct(const node& type, const std::string& path, std::size_t depth) {
  if (const auto seen = by_node_.find(&type); seen != by_node_.end())
    return seen->second->is_open || seen->second->is_recursive;
  std::string content = type.name + (sources_.size() > 1 ? whole_description(type) : "");
  if (type.type == kind::memcpy)
    for (const member_node& member : type.members)
      content += '\n' + member.name + ' ' + std::to_string(member.padding) + detail::encoding_text(*member.value);
  named_type*& known = by_content_[std::to_string(type.padding_after) + detail::encoding_text(type) + '\n' + content];
  if (known != nullptr) {
    by_node_[&type] = known;
    return known->is_open || known->is_recursive;
  }
  const bool is_message = std::ranges::any_of(sources_, [&](const detail::schema* source) {
    return std::ranges::count(source->messages, &type, &detail::message_node::value) != 0;
  });
  const std::string engines = is_message || is_native_ ? "" : engine_name(type);
  const std::string wanted = identifier(type.name);
  const bool may_join = engines.empty() && struct_names_.contains(wanted);
  named_type& added =
      types_.emplace_back(named_type{&type, engines.empty() && !may_join ? names_.claim(wanted) : engines});
  by_node_[&type] = known = &added;
  added.is_engine_type = !engines.empty();
  added.is_open = true;
  added.ways = {&type};
  added.has_message = is_message;
  struct_names_.insert(added.name);
  for (const member_node& member : type.members)
    if (member.value != nullptr && add(*member.value, path + '.' + member.name, depth + 1)) added.is_recursive = true;
  added.is_open = false;
  if (may_join && !join_earlier_way(added, is_message)) struct_names_.insert(added.name = names_.claim(wanted));
  return added.is_recursive;
}

void type_table::add_enum(const node& type) {
  std::string content = (type.type == kind::flags ? "flags " : "enum ") + integer_name(type) + ' ' + type.name;
  for (const detail::named_value& next : type.enumerators)
    content += '\n' + next.name + '=' + std::to_string(next.value);
  named_type*& known = by_content_[content];
  if (known == nullptr) known = &types_.emplace_back(named_type{&type, names_.claim(identifier(type.name))});
  by_node_[&type] = known;
}

void type_table::name_fields(named_type& type) const {
  scope fields(is_native_);
  for (const detail::named_value& next : type.source->enumerators)
    type.fields.push_back(fields.claim(identifier(next.name)));
  for (const member_node& member : type.source->members) {
    const std::string wanted = identifier(member.name);
    // A field would hide a type of its name, unless that is its own type.
    // The native dialect's code names a struct only where a type is expected.
    const bool is_harmless = wanted == name_of(member) || (is_native_ && struct_names_.contains(wanted));
    const bool may_share = is_harmless && wanted != type.name && !fields.has(wanted);
    type.fields.push_back(type.is_engine_type
                              ? (member.name >= "w" ? member.name : std::string(1, "xyzw"[type.fields.size()]))
                              : fields.claim(wanted, may_share ? nullptr : &names_));
  }
  for (const member_node& member : type.source->members)
    type.predicates.push_back(
        member.has_users_predicate() ? fields.claim("ShouldSend" + type.fields[type.predicates.size()], &names_) : "");
}

void type_table::mark_ordered(const node& type) {
  std::vector<const node*> left{&type};
  while (!left.empty()) {
    const node& next = *left.back();
    left.pop_back();
    for (const node* part : {next.key, next.value, next.list})
      if (part != nullptr) left.push_back(part);
    left.insert(left.end(), next.alternatives.begin(), next.alternatives.end());
    if (!next.is_record() || std::exchange(by_node_.at(&next)->is_ordered, true)) continue;
    if (const named_type* const first = at(next).first_way) left.push_back(first->source);
    for (const member_node& member : at(next).source->members)
      if (member.value != nullptr) left.push_back(member.value);
  }
}

void type_table::expect_finite(const named_type& type, std::map<const named_type*, bool>& is_done,
                               std::size_t depth) const {
  const auto [state, is_new] = is_done.try_emplace(&type, false);
  if (!is_new) return;
  for (const member_node& member : type.source->members) {
    if (member.value == nullptr || member.presence == rule::engaged || !without_field(*member.value).is_record())
      continue;
    const named_type& inner = at(without_field(*member.value));
    if (depth < deepest_type) expect_finite(inner, is_done, depth + 1);
    if (!is_done[&inner]) refuse(type.source->name + '.' + member.name, "a C# struct cannot hold itself");
  }
  state->second = true;
}

holder type_table::holder_of(const node& held) const {
  if (held.fixed_bytes != 0) return holder_of(*held.value);
  if (is_string(held) || held.unchecked().is_container() || held.type == kind::choice) return holder::reference;
  return held.type == kind::optional || (held.is_record() && at(held).is_recursive) ? holder::box : holder::nullable;
}

std::string type_table::optional_name(const node& held) const {
  const holder how = holder_of(held);
  if (how == holder::box) return "Wire.Box<" + name_of(held) + '>';
  return name_of(held) + (how == holder::nullable ? "?" : "");
}

std::string type_table::name_of(const node& type) const {
  if (type.list != nullptr) return name_of(*type.list);
  if (type.fixed_bytes != 0) return name_of(*type.value);
  if (is_string(type)) return "string";
  if (const auto common = integer_names_.find(&type); common != integer_names_.end()) return common->second;
  if (by_node_.contains(&type)) return at(type).name;
  switch (type.type) {
    case kind::boolean:
      return "bool";
    case kind::finite:
      return name_of(*type.value);
    case kind::optional:
      return optional_name(*type.value);
    case kind::unit_vector:
    case kind::quaternion:
      return std::string(type.limit == 3 ? "Wire.Vector3" : "Wire.Quaternion") +
             (type.is_single ? "<float>" : "<double>");
    case kind::choice: {
      std::string names;
      for (const node* alternative : type.alternatives) detail::append_item(names, name_of(*alternative));
      return "Wire.Choice<" + names + '>';
    }
    default:
      break;
  }
  if (is_collection(type))
    return type.value != nullptr ? "IDictionary<" + name_of(*type.key) + ", " + name_of(*type.value) + '>'
                                 : "ISet<" + name_of(*type.key) + '>';
  if (type.is_container()) return element_name(type) + "[]";
  if (is_real(type)) return detail::is_single(type) ? "float" : "double";
  return integer_name(type);
}

std::string type_table::element_name(const node& container) const {
  if (container.type == kind::map)
    return "KeyValuePair<" + name_of(*container.key) + ", " + name_of(*container.value) + '>';
  return name_of(container.key != nullptr ? *container.key : *container.value);
}

std::string type_table::name_of(const member_node& member) const {
  if (member.value == nullptr) return "bool";
  return member.presence == rule::engaged ? optional_name(*member.value) : name_of(*member.value);
}

}  // namespace bitflect::tool::csharp
