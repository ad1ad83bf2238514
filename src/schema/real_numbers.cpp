// Floats and vectors of them, by a schema.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <charconv>
#include <limits>
#include <string>

#include <bitflect/codec/value/half.hpp>
#include <bitflect/core/quaternion.hpp>
#include <bitflect/dialect/unreal/packed_vector.hpp>
#include <bitflect/dialect/unreal/quat.hpp>

#include "leaves.hpp"

namespace bitflect::detail {
namespace {

using four = std::array<double, 4>;

double turn_of(const node& type) { return type.in_degrees ? 360 : radians_a_turn; }
double codes_of(const node& type) { return static_cast<double>(std::uint64_t{1} << type.bits); }
fixed_point_code fixed_point_of(const node& type) { return {{}, static_cast<std::int32_t>(type.bound), type.bits}; }
packed_vector_code packing_of(const node& type) { return {{}, narrow<std::uint32_t>(type.scale), type.component_bits}; }

template <real T>
bool read_scalar(schema_input& in, const node& type, T& value) {
  std::uint64_t code = 0;
  double wide = 0;
  switch (type.type) {
    case kind::floating:
      return type.bits == 32 ? real_as<T, float>::decode(in, value) : real_as<T, double>::decode(in, value);
    case kind::half:
      return half_codec<T, false>::decode(in, value);
    case kind::quantize:
      if (!in.read(code, type.bits) || !in.expect(code <= type.points.last_code(), errc::out_of_range,
                                                  "code {} is beyond the last one, {}", code, type.points.last_code()))
        return false;
      value = quantizer<T>(type.points).value_of(code);
      return true;
    case kind::angle:
      if (!in.read(code, type.bits)) return false;
      return convert_real(in, product(static_cast<double>(code), step_of_angle(type)), value);
    case kind::fixed_point:
      return fixed_point_of(type).decode(in, wide) && convert_real(in, wide, value);
    default:
      return rotator_code{{}, type.bits}.decode(in, wide) && convert_real(in, wide, value);
  }
}

template <real T>
bool write_quantized(schema_output& out, const node& type, T value) {
  const quantizer<T> scale(type.points);
  if (out.clamps(type) && !is_nan(value)) value = scale.clamped(value);
  return out.expect(scale.holds(value), errc::out_of_range, "{} is outside the range {} to {}", value,
                    static_cast<T>(type.points.lo), static_cast<T>(type.points.hi)) &&
         out.append(scale.code_of(value), type.bits);
}

template <real T>
bool write_scalar(schema_output& out, const node& type, const datum& number) {
  T value = 0;
  set_bits(value, number.bits);
  switch (type.type) {
    case kind::floating:
      return type.bits == 32 ? real_as<T, float>::encode(out, value) : real_as<T, double>::encode(out, value);
    case kind::half:
      return out.clamps(type) ? half_codec<T, true>::encode(out, value) : half_codec<T, false>::encode(out, value);
    case kind::quantize:
      return write_quantized(out, type, value);
    case kind::angle:
      return finite_check::expect(out, value) &&
             out.append(angle_code(value, turn_of(type), codes_of(type) / turn_of(type), type.bits), type.bits);
    case kind::fixed_point:
      return fixed_point_of(type).encode(out, value, out.clamps(type));
    default:
      return rotator_code{{}, type.bits}.encode(out, value, false);
  }
}

template <real T>
bool read_vector(schema_input& in, const node& type, four& parts) {
  if (type.type == kind::net_quat)
    return type.bits == 32 ? net_quat_codec<four, float>::decode(in, parts)
                           : net_quat_codec<four, double>::decode(in, parts);
  std::array<double, 3> three{};
  std::uint64_t code = 0;
  if (type.type == kind::packed_vector) {
    if (!(type.component_bits == 0 ? packing_of(type).decode_second_form<T>(in, three)
                                   : packing_of(type).decode_first_form<T>(in, three)))
      return false;
  } else {
    const bool is_quaternion = type.type == kind::quaternion;
    if (!in.read(code, is_quaternion ? 2 + 3 * type.bits : 2 * type.bits) ||
        !in.expect(is_quaternion ? smallest_three(type.bits, type.is_single).value_of(code, parts)
                                 : unit_vector_of(code, type.bits, three),
                   errc::invalid_value, "code {} is not of unit length", code))
      return false;
    if (is_quaternion) return true;
  }
  parts = {three[0], three[1], three[2], 0};
  return true;
}

template <real T>
bool write_vector(schema_output& out, const node& type, const four& parts) {
  const std::array three{parts[0], parts[1], parts[2]};
  if (type.type == kind::net_quat)
    return type.bits == 32 ? net_quat_codec<four, float>::encode(out, parts)
                           : net_quat_codec<four, double>::encode(out, parts);
  if (type.type == kind::packed_vector)
    return type.component_bits == 0 ? packing_of(type).encode_second_form<T>(out, three)
                                    : packing_of(type).encode_first_form<T>(out, three, out.clamps(type));
  const bool is_quaternion = type.type == kind::quaternion;
  const std::uint64_t code =
      is_quaternion ? smallest_three(type.bits, type.is_single).code_of(parts) : unit_vector_code(three, type.bits);
  return out.expect(code != no_code, errc::invalid_value, "it is not of unit length") &&
         out.append(code, is_quaternion ? 2 + 3 * type.bits : 2 * type.bits);
}

template <real T>
bool read_as(schema_input& in, const node& type, datum& value) {
  if (type.is_scalar()) {
    T number = 0;
    if (!read_scalar(in, type, number)) return false;
    value = {sizeof(T) == 4 ? datum::form::single : datum::form::real, bits_of(number)};
    return true;
  }
  four parts{};
  if (!read_vector<T>(in, type, parts)) return false;
  for (std::size_t i = 0; i < type.limit; ++i) {
    const datum part = datum::of(static_cast<T>(parts[i]));
    static_cast<void>(type.components.empty() ? value.push(part) : value.add(type.components[i], part));
  }
  return true;
}

template <real T>
bool write_as(schema_output& out, const node& type, const datum& value) {
  datum number;
  if (type.is_scalar()) return real_from(out, value, sizeof(T) == 4, number) && write_scalar<T>(out, type, number);
  four parts{};
  for (std::size_t i = 0; i < type.limit; ++i) {
    const datum* part = nullptr;
    if (value.items.size() == type.limit)
      part = value.type == datum::form::list ? &value.items[i]
                                             : value.find(type.components.empty() ? "" : type.components[i]);
    if (part == nullptr)
      return refuse_form(out, "a vector of " + std::to_string(type.limit) + " components, by name or as a list,",
                         value);
    if (!real_from(out, *part, sizeof(T) == 4, number)) return false;
    parts[i] = number.number();
  }
  return write_vector<T>(out, type, parts);
}

template <real T>
bool special_from(const std::string& text, datum& number) {
  using format = float_format<T>;
  number.bits = format::infinity;
  if (text == "-Infinity") number.bits |= format::magnitude_mask + 1;
  if (text == "NaN") number.bits |= std::uint64_t{1} << (format::fraction_bits - 1);
  if (text == "Infinity" || number.bits != format::infinity) return true;
  const char* const end = text.data() + text.size();
  return text.starts_with("NaN:") && text.size() == 4 + 2 * sizeof(T) &&
         std::from_chars(text.data() + 4, end, number.bits, 16).ptr == end &&
         (number.bits & format::magnitude_mask) > format::infinity;
}

}  // namespace

bool real_from(schema_cursor& cursor, const datum& value, bool is_single, datum& number) {
  number = {is_single ? datum::form::single : datum::form::real, value.bits};
  if (value.type == number.type) return true;
  if (!value.is_number())
    return (is_single ? special_from<float>(value.text, number) : special_from<double>(value.text, number)) ||
           refuse_form(cursor, "a number", value);
  float single = 0;
  if (is_single && !convert_real(cursor, value.number(), single)) return false;
  number = is_single ? datum::of(single) : datum::of(value.number());
  return true;
}

double step_of_angle(const node& type) { return turn_of(type) / codes_of(type); }

bool read_reals(schema_input& in, const node& type, std::array<double, 4>& parts) {
  const auto read = [&]<class T>(T number) {
    if (type.is_scalar() ? !read_scalar(in, type, number) : !read_vector<T>(in, type, parts)) return false;
    if (type.is_scalar()) parts[0] = number;
    for (double& part : parts) part = static_cast<T>(part);
    return true;
  };
  return is_single(type) ? read(0.0F) : read(0.0);
}

bool read_real(schema_input& in, const node& type, datum& value) {
  return is_single(type) ? read_as<float>(in, type, value) : read_as<double>(in, type, value);
}

bool write_real(schema_output& out, const node& type, const datum& value) {
  return is_single(type) ? write_as<float>(out, type, value) : write_as<double>(out, type, value);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
