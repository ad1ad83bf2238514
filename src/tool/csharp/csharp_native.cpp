// The C# statements that send one value in the native dialect.
#include <algorithm>
#include <string>
#include <utility>

#include <bitflect/core/rotation.hpp>

#include "csharp_deltas.hpp"
#include "csharp_payload.hpp"
#include "schema/values.hpp"

namespace bitflect::tool::csharp {
namespace {

using std::to_string;

const char* truth(bool holds) { return holds ? "true" : "false"; }

std::string double_literal(double value) { return real_literal(datum::of(value), false); }

const char* form_of(const node& type) {
  if (type.type == kind::varint) return type.twos_complement ? "Wire.Form.PlainVarint" : "Wire.Form.Varint";
  return type.type == kind::range && !type.full_width ? "Wire.Form.Offset" : "Wire.Form.Plain";
}

}  // namespace

void payload_writer::charge(std::uint64_t bytes) {
  if (bytes != 0 && types_->is_native())
    out_->line("Wire.Charge(ref serializer, " + to_string(bytes) + ", " + label_ + ");");
}

std::string payload_writer::sender(const node& type) {
  return sender(types_->name_of(type), [&] { send(type, "value"); });
}

std::string payload_writer::sender(const std::string& csharp_type, const std::function<void()>& send_value) {
  source_text body;
  source_text* const outer = std::exchange(out_, &body);
  const std::size_t outer_locals = std::exchange(locals_, 0);
  const std::size_t outer_loops = std::exchange(loops_, 0);
  body.open("(ref Wire.Stream serializer, ref " + csharp_type + " value) =>");
  send_value();
  body.close();
  out_ = outer;
  locals_ = outer_locals;
  loops_ = outer_loops;
  return constant("Wire.Sender<" + csharp_type + '>', body.text().substr(0, body.text().size() - 1));
}

std::string payload_writer::counting(const node& container, bool may_repeat) {
  const std::uint64_t least = sizes_.of_element(container, true).least;
  const auto capped = [](std::uint64_t number) { return to_string(std::min(number, detail::low_bits(31))); };
  return constant("Wire.Counting", "new() { " + form_of_count(container) + ", LeastBits = " +
                                       capped(may_repeat ? std::min<std::uint64_t>(least, 1) : least) +
                                       ", Memory = " + capped(std::max<std::uint64_t>(container.memory, 1)) + " }");
}

void payload_writer::send_native(const node& type, const std::string& place) {
  const node& plain = type.unchecked();
  if (type.is_record()) {
    out_->line(place + '.' + types_->at(type).method + "(ref serializer);");
  } else if (type.list != nullptr) {
    send_delta_list(type, place);
  } else if (type.fixed_bytes != 0) {
    send_in_field(type, [&] { send(*type.value, place); });
  } else if (types_->is_string(type)) {
    send_native_text(type, place);
  } else if (type.is_container() && type.key != nullptr) {
    send_entries(type, place);
  } else if (type.is_container()) {
    send_with_ending(type, [&] { send_native_array(type, place); });
  } else if (type.type == kind::scaled) {
    send_scaled(type, place);
  } else if (type.type == kind::forms) {
    send_number(type, place, types_->name_of(type));
  } else if (type.type == kind::choice) {
    send_choice(type, place);
  } else if (!plain.is_whole()) {
    send_native_real(type, place);
  } else {
    send_native_whole(plain, place, types_->name_of(type));
    if (type.type == kind::enumerator || (type.type == kind::flags && type.full_width)) check_enum(type, place);
  }
}

void payload_writer::send_native_text(const node& type, const std::string& place) {
  const node& list = type.unchecked();
  const bool is_wide = list.value->bits == 16;
  const auto send_text = [&] {
    send_with_ending(list, [&] {
      helper(is_wide ? "WideText" : "Text", place,
             ", " + counting(list) + (is_wide ? "" : std::string(", mustBeUtf8: ") + truth(type.type == kind::utf8)));
    });
  };
  if (type.type == kind::utf8 && type.value->fixed_bytes != 0)
    send_in_field(*type.value, send_text);
  else
    send_text();
}

void payload_writer::send_native_whole(const node& type, const std::string& place, const std::string& csharp_type) {
  const bool is_signed =
      type.type == kind::enumeration || (type.is_signed && (type.type != kind::flags || type.full_width));
  const auto literal = [&](std::uint64_t bits) {
    return is_signed ? to_string(static_cast<std::int64_t>(bits)) : to_string(bits);
  };
  std::string function = is_signed ? "Signed" : "Unsigned";
  std::string arguments = to_string(type.bits);
  if (type.type == kind::enumeration) {
    function = "Place";
    arguments += ", " + enumerator_table(type);
  } else if (type.type == kind::flags && !type.full_width) {
    function = "Flags";
    arguments += ", " + literal(type.mask);
  } else {
    const auto [least, most] = code_bounds(
        type.type == kind::flags ? node{.type = kind::integer, .bits = type.bits, .is_signed = is_signed} : type);
    arguments = form_of(type) + (", " + arguments) + ", " + literal(least) + ", " + literal(most) +
                (type.clamps ? ", clamps: true" : "");
  }
  // A negative number would otherwise pass for a large one.
  if (type.clamps && !is_signed && csharp_type[0] != 'u' && csharp_type != "byte") function = "Signed";
  out_->line(place + " = unchecked((" + csharp_type + ")Wire." + function + "(ref serializer, " +
             (is_signed || function == "Signed" ? "(long)" : "(ulong)") + place + ", " + label_ + ", " + arguments +
             "));");
}

void payload_writer::send_native_real(const node& type, const std::string& place) {
  std::string call = "(ref serializer, " + place + ", " + label_;
  const std::string bits = ", " + to_string(type.bits);
  if (type.type == kind::unit_vector || type.type == kind::quaternion) {
    call = type.limit == 3 ? "Wire.UnitVector(ref serializer, " : "Wire.Rotation(ref serializer, ";
    for (const char letter : component_letters(type))
      call.append("ref ").append(place).append(".").append(1, letter).append(", ");
    return out_->line(call + label_ + bits + ");");
  }
  if (type.type == kind::floating) call = "Wire.Real" + call;
  if (type.type == kind::half) call = "Wire.Half" + call;
  if (type.type == kind::angle)
    call = "Wire.Angle" + call + bits + ", " + double_literal(type.in_degrees ? 360 : detail::radians_a_turn);
  if (type.type == kind::quantize) {
    const detail::grid& points = type.points;
    call = "Wire.Quantized" + call + bits + ", " +
           constant("Wire.Grid", "new(" + double_literal(points.lo) + ", " + double_literal(points.hi) + ", " +
                                     to_string(points.below) + ", " + to_string(points.above) + ')');
  }
  if (type.type == kind::half || type.type == kind::quantize) call += std::string(", clamps: ") + truth(type.clamps);
  out_->line(place + " = " + (type.is_single && !type.is(kind::floating, kind::half) ? "(float)" : "") + call + ");");
}

void payload_writer::send_native_array(const node& type, const std::string& place) {
  helper(type.count != nullptr ? "Count" : "Fixed", place,
         ", " + (type.count != nullptr ? counting(type) : to_string(type.limit)));
  if (!detail::is_bit_run(type)) return send_elements(*type.value, place);
  const std::string was_packed = local("wasPacked");
  out_->line("bool " + was_packed + " = Wire.StartBits(ref serializer);");
  send_elements(*type.value, place);
  out_->line("Wire.EndBits(ref serializer, " + was_packed + ", " + label_ + ");");
}

void payload_writer::send_delta_list(const node& type, const std::string& place) {
  const std::string layouts = delta_layouts(*type.element_form, sizes_, label_.substr(1, label_.size() - 2));
  std::string arguments = ", " + counting(*type.list, true);
  arguments += ", " + sender(*type.list->value);
  arguments += ", " + constant("Wire.Layout[]", layouts);
  helper("Deltas", place, arguments);
}

void payload_writer::send_entries(const node& type, const std::string& place) {
  using detail::key_order;
  std::string fields = "Counting = " + counting(type);
  fields += ", SendKey = " + sender(*type.key);
  if (type.value != nullptr) fields += ", SendValue = " + sender(*type.value);
  if (type.order <= key_order::descending)
    fields += std::string(", KeyOrder = ") + (type.order == key_order::ascending ? "(a, b) => " : "(b, a) => ") +
              (type.signed_char ? "unchecked((sbyte)a - (sbyte)b)" : types_->order(*type.key, "a", "b"));
  for (const auto& [name, holds] : {std::pair{"IsAnyOrder", type.order == key_order::own},
                                    {"Repeats", type.repeats},
                                    {"HasValuesInOrder", type.values_in_order && type.value != nullptr},
                                    {"RoundsKeys", type.order <= key_order::descending && !is_exact(*type.key)}})
    if (holds) fields += std::string(", ") + name + " = true";
  const std::string value = type.value != nullptr ? types_->name_of(*type.value) : "bool";
  helper("Entries", place,
         ", " + constant("Wire.Keying<" + types_->name_of(*type.key) + ", " + value + '>', "new() { " + fields + " }"));
}

void payload_writer::pass_empty_map(const node& map) {
  out_->line("Wire.PassCount(ref serializer, " + label_ + ", " + counting(map) + ");");
}

void payload_writer::send_choice(const node& type, const std::string& place) {
  out_->line("if (serializer.IsReader || " + place + " == null) " + place + " = new " + types_->name_of(type) + "();");
  if (type.selector != nullptr)
    send_tag(type, place);
  else
    send_native_whole({.type = kind::range, .bits = type.bits, .hi = type.alternatives.size() - 1}, place + ".Index",
                      "int");
  for (std::size_t i = 0; i < type.alternatives.size(); ++i) {
    out_->open((i == 0 ? "if (" : "else if (") + place + ".Index == " + to_string(i) + ')');
    send(*type.alternatives[i], place + ".Item" + to_string(i));
    out_->close();
  }
}

}  // namespace bitflect::tool::csharp
