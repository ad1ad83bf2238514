// Finds and names the C# types that a schema needs, and refuses what has none.
#include "csharp_types.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "inspect/report_text.hpp"

namespace bitflect::tool::csharp {
namespace {

constexpr std::size_t deepest_type = 256;

bool is_word(unsigned bits) { return bits >= 8 && std::has_single_bit(bits); }

bool is_whole(const node& type) {
  return is_word(type.bits) && (type.type == kind::integer || type.type == kind::unity_packed ||
                                (type.type == kind::range && type.full_width));
}

/// Looks at the node, and not at the values that it holds.
bool has_counterpart(const node& type) {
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
  if (type.type != kind::structure || size < 2 || size > 4 || type.flag_bits != 0) return "";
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

bool has_users_predicate(const member_node& member) {
  return std::any_of(member.predicates.begin(), member.predicates.end(),
                     [](const std::string& name) { return name != "is_zero" && name != "is_near_zero"; });
}

}  // namespace

void refuse(const std::string& path, const std::string& cause) {
  throw std::runtime_error(detail::printable(path + ": " + cause));
}

bool is_string(const node& type) { return type.type == kind::utf8 || type.type == kind::unity_string; }

std::string integer_name(const node& type) {
  if (type.type == kind::enumerator) return integer_name(*type.value);
  if (type.bits == 8) return type.is_signed ? "sbyte" : "byte";
  const std::string sign = type.is_signed ? "" : "u";
  if (type.bits == 16) return sign + "short";
  return sign + (type.bits == 32 ? "int" : "long");
}

std::string integer_literal(const node& type, std::uint64_t bits) {
  const node& plain = type.unchecked();
  bits &= detail::low_bits(plain.bits);
  return plain.is_signed ? std::to_string(detail::sign_extend(bits, plain.bits)) : std::to_string(bits);
}

type_table::type_table(const detail::schema& source) : schema_(&source) {
  for (const detail::message_node& message : source.messages) {
    if (message.packed) refuse(message.name, "Unity has no bit-packed messages");
    if (!message.value->is_record()) refuse(message.name, "a message must be a struct, to be an INetworkSerializable");
    add(*message.value, message.name, 0);
  }
  const std::string stem = source.is_set ? "Message" : identifier(source.name);
  helper_name_ = names_.claim(stem + "Wire");
  if (source.is_set) id_name_ = names_.claim("MessageId");
  std::map<const named_type*, bool> is_done;
  for (named_type& type : types_) {
    expect_finite(type, is_done, 0);
    name_fields(type);
    for (const member_node& member : type.source->members)
      if (member.value != nullptr && (member.presence == rule::differs || member.same_as != detail::none))
        mark_compared(*member.value);
  }
}

bool type_table::add(const node& type, const std::string& path, std::size_t depth) {
  if (depth > deepest_type) refuse(path, "it is nested too deeply");
  if (type.has_rows)
    refuse(
        path,
        type.name + " is laid out with the options of wire.hpp, such as word, bit and constant, so no C# is generated");
  if (!has_counterpart(type) || type.selector != nullptr)
    refuse(path, detail::encoding_text(type) + " has no counterpart in Unity's serializer, so no C# is generated");
  if (type.is_record()) return add_struct(type, path, depth);
  if (type.type == kind::enumerator || type.type == kind::flags) add_enum(type);
  return type.value != nullptr && add(*type.value, path, depth + 1);
}

bool type_table::add_struct(const node& type, const std::string& path, std::size_t depth) {
  std::string content = type.name;
  if (type.type == kind::memcpy)
    for (const member_node& member : type.members)
      content += '\n' + member.name + ' ' + std::to_string(member.padding) + detail::encoding_text(*member.value);
  named_type*& known = by_content_[std::to_string(type.extra_bits) + detail::encoding_text(type) + '\n' + content];
  if (known != nullptr) {
    by_node_[&type] = known;
    return known->is_open || known->is_recursive;
  }
  const bool is_message = std::any_of(schema_->messages.begin(), schema_->messages.end(),
                                      [&](const detail::message_node& message) { return message.value == &type; });
  const std::string engines = is_message ? "" : engine_name(type);
  known = &types_.emplace_back(named_type{&type, engines.empty() ? names_.claim(identifier(type.name)) : engines});
  by_node_[&type] = known;
  known->is_engine_type = !engines.empty();
  known->is_open = true;
  for (const member_node& member : type.members)
    if (member.value != nullptr && add(*member.value, path + '.' + member.name, depth + 1)) known->is_recursive = true;
  known->is_open = false;
  return known->is_recursive;
}

void type_table::add_enum(const node& type) {
  std::string content = "enum " + std::to_string(static_cast<int>(type.type)) + integer_name(type) + ' ' + type.name;
  for (const detail::named_value& next : type.enumerators)
    content += '\n' + next.name + '=' + std::to_string(next.value);
  named_type*& known = by_content_[content];
  if (known == nullptr) known = &types_.emplace_back(named_type{&type, names_.claim(identifier(type.name))});
  by_node_[&type] = known;
}

void type_table::name_fields(named_type& type) const {
  scope fields;
  for (const detail::named_value& next : type.source->enumerators)
    type.fields.push_back(fields.claim(identifier(next.name)));
  for (const member_node& member : type.source->members) {
    const std::string wanted = identifier(member.name);
    // A field would hide a type of its name, unless that is its own type.
    const bool may_share = wanted == name_of(member) && wanted != type.name && !fields.has(wanted);
    type.fields.push_back(type.is_engine_type
                              ? (member.name >= "w" ? member.name : std::string(1, "xyzw"[type.fields.size()]))
                              : fields.claim(wanted, may_share ? nullptr : &names_));
  }
  for (const member_node& member : type.source->members)
    type.predicates.push_back(
        has_users_predicate(member) ? fields.claim("ShouldSend" + type.fields[type.predicates.size()], &names_) : "");
}

void type_table::mark_compared(const node& type) {
  std::vector<const node*> left{&type};
  while (!left.empty()) {
    const node& next = *left.back();
    left.pop_back();
    if (next.value != nullptr) left.push_back(next.value);
    if (!next.is_record() || std::exchange(by_node_.at(&next)->is_compared, true)) continue;
    for (const member_node& member : at(next).source->members)
      if (member.value != nullptr) left.push_back(member.value);
  }
}

void type_table::expect_finite(const named_type& type, std::map<const named_type*, bool>& is_done,
                               std::size_t depth) const {
  const auto [state, is_new] = is_done.try_emplace(&type, false);
  if (!is_new) return;
  for (const member_node& member : type.source->members) {
    if (member.value == nullptr || member.presence == rule::engaged || !member.value->is_record()) continue;
    const named_type& inner = at(*member.value);
    if (depth < deepest_type) expect_finite(inner, is_done, depth + 1);
    if (!is_done[&inner]) refuse(type.source->name + '.' + member.name, "a C# struct cannot hold itself");
  }
  state->second = true;
}

holder type_table::holder_of(const node& held) const {
  if (is_string(held) || held.type == kind::list || held.type == kind::array) return holder::reference;
  return held.type == kind::optional || (held.is_record() && at(held).is_recursive) ? holder::box : holder::nullable;
}

std::string type_table::optional_name(const node& held) const {
  const holder how = holder_of(held);
  if (how == holder::box) return "Wire.Box<" + name_of(held) + '>';
  return name_of(held) + (how == holder::nullable ? "?" : "");
}

std::string type_table::name_of(const node& type) const {
  if (is_string(type)) return "string";
  if (by_node_.contains(&type)) return at(type).name;
  switch (type.type) {
    case kind::boolean:
      return "bool";
    case kind::floating:
    case kind::finite:
      return type.unchecked().bits == 32 ? "float" : "double";
    case kind::optional:
      return optional_name(*type.value);
    case kind::array:
    case kind::list:
      return name_of(*type.value) + "[]";
    default:
      return integer_name(type);
  }
}

std::string type_table::name_of(const member_node& member) const {
  if (member.value == nullptr) return "bool";
  return member.presence == rule::engaged ? optional_name(*member.value) : name_of(*member.value);
}

}  // namespace bitflect::tool::csharp
