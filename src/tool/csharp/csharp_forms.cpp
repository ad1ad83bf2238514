// The C# statements that send the forms of numbers and counts that <bitflect/wire.hpp> adds, in the native dialect.
#include <algorithm>
#include <string>

#include "csharp_payload.hpp"
#include "schema/values.hpp"

namespace bitflect::tool::csharp {
namespace {

std::string code_literal(std::uint64_t code) { return std::to_string(code) + "UL"; }

/// An expression for the selector of the first form that holds the value at `place`.
std::string first_form(const node& type, const std::string& place) {
  const std::string number = "(decimal)" + place;
  std::string text;
  if (type.direct != 0)
    text = number + " >= 0 && " + number + " < " + code_literal(type.direct) + " ? (ulong)" + place + " : ";
  for (std::size_t i = 0; i + 1 < type.alternatives.size(); ++i) {
    const auto [least, most] = detail::bounds_of(*type.alternatives[i]);
    text.append(number).append(" >= ").append(detail::to_json(least)).append("m && ");
    text.append(number).append(" <= ").append(detail::to_json(most)).append("m ? ");
    text.append(code_literal(type.codes[i])).append(" : ");
  }
  return text + code_literal(type.codes.back());
}

}  // namespace

void payload_writer::send_number(const node& type, const std::string& place, const std::string& csharp_type) {
  if (type.type != kind::forms) return send_native_whole(type, place, csharp_type);
  const std::string form = local("form");
  out_->line("ulong " + form + " = " + first_form(type, place) + ';');
  send_native_whole(*type.selector, form, "ulong");
  if (type.direct != 0)
    out_->line("if (" + form + " < " + code_literal(type.direct) + ") " + place + " = unchecked((" + csharp_type + ')' +
               form + ");");
  for (std::size_t i = 0; i < type.alternatives.size(); ++i) {
    out_->open((i == 0 && type.direct == 0 ? "if (" : "else if (") + form + " == " + code_literal(type.codes[i]) + ')');
    send_native_whole(*type.alternatives[i], place, csharp_type);
    out_->close();
  }
  out_->line("else Wire.Check(ref serializer, false, " + label_ + R"(, "has a selector that is not listed");)");
  if (type.shortest) check(form + " == (" + first_form(type, place) + ')', "has a shorter form");
}

void payload_writer::send_scaled(const node& type, const std::string& place) {
  const std::string code = local("code");
  const std::string factor = real_literal(datum::of(type.factor), false);
  out_->line("long " + code + " = Wire.Scaled(ref serializer, " + place + ", " + label_ + ", " + factor + ");");
  send_number(*type.value, code, "long");
  out_->line("if (serializer.IsReader) " + place + " = " + (type.is_single ? "(float)(" : "(") + code + " / " + factor +
             ");");
}

void payload_writer::send_tag(const node& type, const std::string& place) {
  std::string codes;
  for (const std::uint64_t code : type.codes) detail::append_item(codes, code_literal(code));
  const std::string table = constant("ulong[]", "{ " + codes + " }");
  const std::string index = place + ".Index";
  const std::string tag = local("tag");
  const std::string is_listed = index + " >= 0 && " + index + " < " + std::to_string(type.codes.size());
  check(is_listed, "is outside its range");
  out_->line("ulong " + tag + " = " + table + '[' + is_listed + " ? " + index + " : 0];");
  send_number(*type.selector, tag, "ulong");
  out_->line("if (serializer.IsReader) " + index + " = Array.IndexOf(" + table + ", " + tag + ");");
  check(index + " >= 0", "has a selector that is not listed");
}

void payload_writer::send_in_field(const node& field, const std::function<void()>& send_value) {
  const std::string start = local("field");
  const std::string size = std::to_string(field.fixed_bytes);
  out_->line("var " + start + " = Wire.StartField(ref serializer, " + label_ + ", " + size + ");");
  send_value();
  out_->line("Wire.EndField(ref serializer, " + start + ", " + label_ + ", " + size +
             (field.ignores_reserved ? ", ignoresPadding: true);" : ");"));
}

void payload_writer::send_with_ending(const node& list, const std::function<void()>& send_list) {
  if (list.count == nullptr || list.count->type != kind::ending) return send_list();
  const std::string start = local("start");
  out_->line("long " + start + " = serializer.Bit;");
  send_list();
  out_->line("Wire.EndList(ref serializer, " + start + ", " + label_ + ", " + counting(list) + ");");
}

std::string payload_writer::form_of_count(const node& container) {
  const node& count = *container.count;
  const auto limit_of = [&](std::uint64_t most) {
    return ", Limit = " + std::to_string(std::min(container.limit, most));
  };
  if (count.type == kind::ending) {
    const unsigned bits = container.value->bits;
    return std::string("Form = ") +
           (count.ends_at == detail::list_end::zero ? "Wire.Form.UpToZero" : "Wire.Form.Terminated") +
           ", Bits = " + std::to_string(bits) +
           ", Terminator = " + code_literal(count.terminator & detail::low_bits(bits)) + limit_of(unbounded);
  }
  if (count.type == kind::integer || count.type == kind::varint)
    return std::string("Form = ") + (count.type == kind::varint ? "Wire.Form.Varint" : "Wire.Form.Plain") +
           ", Bits = " + std::to_string(count.bits) + limit_of(detail::low_bits(count.bits));
  return "Send = " + sender("ulong", [&] { send_number(count, "value", "ulong"); }) + limit_of(unbounded);
}

}  // namespace bitflect::tool::csharp
