// The C# statements that send one value.
#include "csharp_payload.hpp"

#include <algorithm>
#include <cstdint>

#include "schema/formatting.hpp"

namespace bitflect::tool::csharp {
namespace {

constexpr std::uint64_t largest_int = detail::low_bits(31);

std::string limit_arguments(const node& type) {
  const unsigned count_bits = type.count != nullptr ? type.count->bits : 32;
  const std::uint64_t limit = std::min(type.limit, detail::low_bits(count_bits));
  return (limit < largest_int ? ", limit: " + std::to_string(limit) : "") +
         (count_bits != 32 ? ", countBytes: " + std::to_string(count_bits / 8) : "");
}

/// Unity's serializer writes a vector's components from x on.
bool is_in_engine_order(const named_type& vector) {
  return std::ranges::equal(vector.fields, std::string_view("xyzw", vector.fields.size()), {},
                            [](const std::string& field) { return field[0]; });
}

}  // namespace

void payload_writer::send_member(const member_node& member, const std::string& field) {
  charge(member.memory);
  if (member.value == nullptr)
    check(word("1", types_->is_native() ? 1 : 8) + " == 1", "is true, but its echo is not");
  else if (member.presence == rule::engaged)
    send_present(*member.value, field);
  else
    send(*member.value, field);
  if (!types_->is_native() || member.value == nullptr) return;
  if (member.field_range)
    check("serializer.IsWriter || (decimal)" + field + " >= " + detail::to_json(member.field_range->first) +
              " && (decimal)" + field + " <= " + detail::to_json(member.field_range->second),
          "does not fit its bit-field");
  if (member.refuses_default)
    check("serializer.IsWriter || serializer.HasFailed || !" + is_default(member, field),
          "holds a value that the writer leaves out");
}

std::string payload_writer::word(const std::string& value, unsigned bits) const {
  return std::string("Wire.Word(") + serializer() + ", " + value + ", " + std::to_string(bits) +
         (types_->is_native() ? ", " + label_ : "") + ')';
}

std::string payload_writer::constant(const std::string& type, const std::string& value) {
  const auto [known, is_new] =
      constant_names_.try_emplace(type + ' ' + value, "Value" + std::to_string(constant_names_.size() + 1));
  if (is_new) constants_ += "internal static readonly " + type + ' ' + known->second + " = " + value + ";\n";
  return types_->constants_name() + '.' + known->second;
}

std::string payload_writer::enumerator_table(const node& type) {
  std::string values;
  for (const detail::named_value& next : type.enumerators)
    detail::append_item(values, std::to_string(static_cast<std::int64_t>(next.value)));
  return constant("long[]", "{ " + values + " }");
}

std::string payload_writer::is_default(const member_node& member, const std::string& field) {
  const node& type = *member.value;
  if (member.presence == rule::non_empty)
    return "!(" + field + (types_->is_collection(type) ? "?.Count > 0)" : "?.Length > 0)");
  // A value that must be built is built once.
  std::string usual = types_->default_literal(member);
  if (usual == "null") return '(' + field + " == null)";
  if (usual.find("new ") != std::string::npos || usual.find("Wire.") != std::string::npos)
    usual = constant(types_->name_of(type), usual);
  const auto& code = member.default_code[1];
  if (!types_->is_native() || is_exact(type) || !code) return types_->same(type, field, usual);
  std::string bytes;
  for (const std::byte next : code->bytes) detail::append_item(bytes, std::to_string(std::to_integer<int>(next)));
  return "Wire.HasCode(" + field + ", " + sender(type) + ", " + constant("byte[]", "{ " + bytes + " }") + ", " +
         std::to_string(code->bits) + ')';
}

void payload_writer::check_copy(const node& type, const std::string& place) {
  if (types_->is_native()) return out_->line("Wire.CheckCopy(ref serializer, " + place + ", " + sender(type) + ");");
  if (type.type == kind::range) check_range(type, type.lo, type.hi, place);
  if (type.type == kind::finite) check("Wire.IsFinite(" + place + ')', "is not finite");
  if (type.type == kind::enumerator || type.type == kind::flags) check_enum(type, place);
  const node& plain = type.unchecked();
  if (plain.limit < largest_int && (types_->is_string(type) || type.type == kind::list)) {
    const std::string text = '(' + place + " ?? \"\")";
    const unsigned unit = plain.type == kind::list ? 8 : plain.unit_bits;
    const std::string size = !types_->is_string(type) ? '(' + place + "?.Length ?? 0)"
                             : unit == 16             ? text + ".Length"
                             : unit == 8              ? "Encoding.UTF8.GetByteCount" + text
                                                      : "Encoding.UTF32.GetByteCount" + text + " / 4";
    check(size + " <= " + std::to_string(plain.limit), "is over its limit");
  }
  if (type.type == kind::array || type.type == kind::list) {
    const std::string item = local("item");
    out_->open("foreach (var " + item + " in " + place + " ?? Array.Empty<" + types_->name_of(*type.value) + ">())");
    check_copy(*type.value, item);
    out_->close();
  } else if (type.type == kind::optional) {
    out_->open("if (" + place + " != null)");
    check_copy(*type.value, types_->holder_of(*type.value) == holder::reference ? place : place + ".Value");
    out_->close();
  }
}

void payload_writer::helper(const char* name, const std::string& place, const std::string& more) {
  out_->line(std::string("Wire.") + name + '(' + serializer() + ", ref " + place + ", " + label_ + more + ");");
}

void payload_writer::check(const std::string& condition, const std::string& fault) {
  out_->line((types_->is_native() ? "Wire.Check(ref serializer, " : "Wire.Check(") + condition + ", " + label_ +
             ", \"" + fault + "\");");
}

void payload_writer::send(const node& type, const std::string& place) {
  if (type.type == kind::boolean) {
    helper("Bool", place);
  } else if (type.type == kind::finite) {
    send(*type.value, place);
    check("Wire.IsFinite(" + place + ')', "is not finite");
  } else if (type.type == kind::optional) {
    send_optional(type, place);
  } else if (types_->is_native()) {
    send_native(type, place);
  } else if (types_->is_string(type)) {
    send_string(type.unchecked(), place);
  } else if (type.type == kind::enumerator || type.type == kind::flags) {
    send_enum(type, place);
  } else if (type.type == kind::array || type.type == kind::list) {
    send_array(type, place);
  } else if (type.is_record() && types_->at(type).first_way != nullptr) {
    out_->line(place + '.' + types_->at(type).method + "(serializer);");
  } else if (type.is_record() && !types_->at(type).is_engine_type) {
    out_->line(place + (types_->at(type).is_recursive ? ".Serialize(serializer, depth + 1);"
                                                      : ".NetworkSerialize(serializer);"));
  } else if (type.is_record() && !is_in_engine_order(types_->at(type))) {
    for (const std::string& field : types_->at(type).fields)
      send(*type.members[0].value, std::string(place).append(".").append(field));
  } else if (type.type == kind::range || type.type == kind::unity_packed) {
    send_whole(type, place);
  } else {
    out_->line("serializer.SerializeValue(ref " + place + ");");
  }
  if (type.has_bounds) check_range(type, type.least, type.most, place);
}

void payload_writer::check_range(const node& type, std::uint64_t least, std::uint64_t most, const std::string& place) {
  const std::string lo = integer_literal(type, least);
  const std::string hi = integer_literal(type, most);
  check((type.is_signed || least != 0 ? place + " >= " + lo + " && " : "") + place + " <= " + hi,
        "is outside the range " + lo + " to " + hi);
}

void payload_writer::send_copy(const node& type, const std::string& value, const std::string& place,
                               const std::string& cast) {
  const std::string copy = local("value");
  out_->line("var " + copy + " = " + value + ';');
  send(type, copy);
  out_->line("if (serializer.IsReader) " + place + " = " + cast + copy + ';');
}

void payload_writer::send_present(const node& held, const std::string& place) {
  const holder how = types_->holder_of(held);
  if (how == holder::nullable) {
    send_copy(held, place + ".GetValueOrDefault()", place, "");
    return;
  }
  if (how == holder::box)
    out_->line("if (serializer.IsReader) " + place + " = new Wire.Box<" + types_->name_of(held) + ">();");
  send(held, how == holder::box ? place + ".Value" : place);
}

void payload_writer::send_optional(const node& type, const std::string& place) {
  const std::string present = local("present");
  out_->line("bool " + present + " = " + place + " != null;");
  helper("Bool", present);
  out_->line("if (!" + present + ") " + place + " = null;");
  out_->open("else");
  charge(type.memory);
  send_present(*type.value, place);
  out_->close();
}

void payload_writer::send_array(const node& type, const std::string& place) {
  const detail::size_range size = sizes_.of(*type.value, false);
  if (size.most == 0 && type.type == kind::list)
    refuse(label_.substr(1, label_.size() - 2), "its elements take no bytes, so the input cannot bound their count");
  const std::uint64_t least = std::clamp<std::uint64_t>(size.least / 8, size.most == 0 ? 0 : 1, largest_int);
  const std::string each = ", bytesEach: " + std::to_string(least);
  if (type.type == kind::list)
    helper("Count", place, each + limit_arguments(type));
  else
    helper("Fixed", place, each + ", size: " + std::to_string(type.limit));
  send_elements(*type.value, place);
}

void payload_writer::send_elements(const node& element, const std::string& place) {
  const std::string index = loops_ < 3 ? std::string(1, "ijk"[loops_]) : local("i");
  out_->open("for (int " + index + " = 0; " + index + " < " + place +
             (types_->is_native() ? ".Length && !serializer.HasFailed; " : ".Length; ") + index + "++)");
  ++loops_;
  send(element, place + '[' + index + ']');
  --loops_;
  out_->close();
}

void payload_writer::send_string(const node& type, const std::string& place) {
  if (type.type == kind::list)
    helper("Utf8Text", place, limit_arguments(type));
  else
    helper("Text", place,
           ", bytesEach: " + std::to_string(type.bits / 8) + ", limitBits: " + std::to_string(type.unit_bits) +
               limit_arguments(type));
}

void payload_writer::send_whole(const node& type, const std::string& place) {
  const std::string cast = '(' + integer_name(type) + ')';
  if (type.type == kind::unity_packed) {
    out_->line(place + " = " + (type.bits == 64 ? "" : cast) + (type.is_signed ? "Wire.PackedSigned" : "Wire.Packed") +
               "(serializer, " + place + ", " + label_ + ", bytes: " + std::to_string(type.bits / 8) + ");");
    return;
  }
  const std::string lo = integer_literal(type, type.lo);
  const std::string hi = integer_literal(type, type.hi);
  if (type.clamps) {
    node strict = type;
    strict.clamps = false;
    send_copy(strict, "Math.Min(Math.Max(" + place + ", " + cast + '(' + lo + ")), " + cast + '(' + hi + "))", place,
              "");
    return;
  }
  out_->line("serializer.SerializeValue(ref " + place + ");");
  check_range(type, type.lo, type.hi, place);
}

void payload_writer::send_enum(const node& type, const std::string& place) {
  const std::string& name = types_->at(type).name;
  const std::string number = '(' + integer_name(type) + ')' + place;
  if (type.type == kind::flags || type.value->type == kind::integer)
    out_->line("serializer.SerializeValue(ref " + place + ");");
  else
    send_copy(*type.value, number, place, '(' + name + ')');
  check_enum(type, place);
}

void payload_writer::check_enum(const node& type, const std::string& place) {
  const std::string number = '(' + integer_name(type) + ')' + place;
  if (type.type == kind::flags)
    check('(' + number + " & " + integer_literal(type, ~type.mask) + ") == 0", "has a bit that is not a flag");
  else
    check("Array.IndexOf(" + enumerator_table(type) + ", unchecked((long)" + place + ")) >= 0", "is not an enumerator");
}

}  // namespace bitflect::tool::csharp
