// Bools, integers, enums and flag sets, by a schema.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <bit>
#include <charconv>
#include <string>

#include <bitflect/dialect/unity/packed.hpp>
#include <bitflect/dialect/unreal/integers.hpp>

#include "leaves.hpp"

namespace bitflect::detail {
namespace {

bool expect_between(schema_cursor& cursor, const datum& number, const std::pair<datum, datum>& bounds) {
  const auto& [lo, hi] = bounds;
  return !(number < lo || hi < number) || cursor.refuse(errc::out_of_range, to_json(number) + " is outside the range " +
                                                                                to_json(lo) + " to " + to_json(hi));
}

bool expect_inside(schema_cursor& cursor, const node& type, const datum& number) {
  return expect_between(cursor, number, bounds_of(type)) &&
         (!type.has_bounds ||
          expect_between(cursor, number,
                         {number_of(type.least, type.is_signed), number_of(type.most, type.is_signed)}));
}

bool expect_flags(schema_cursor& cursor, const node& type, std::uint64_t unknown) {
  return unknown == 0 || cursor.refuse(errc::invalid_value, "bit " + std::to_string(std::countr_zero(unknown)) +
                                                                " is not a flag of " + enum_text(type));
}

/// The names of the flags, and then any bits that have none of their own as a number.
datum flag_names(const node& type, std::uint64_t mask) {
  datum names{datum::form::list};
  for (const named_value& flag : type.enumerators) {
    if (!std::has_single_bit(flag.value & type.mask) || (mask & flag.value) == 0) continue;
    names.push(datum::of(flag.name));
    mask &= ~flag.value;
  }
  if (mask != 0) names.push(datum::of(mask));
  return names;
}

bool write_flags(schema_output& out, const node& type, const datum& value) {
  std::uint64_t mask = 0;
  for (const datum& item : value.type == datum::form::list ? value.items : std::vector{value}) {
    datum number;
    if (!whole_from(out, type, item, number)) return false;
    mask |= number.type == datum::form::integer ? number.bits & type.mask : number.bits;
  }
  return expect_flags(out, type, mask & ~type.mask) &&
         out.append(type.full_width ? mask : move_bits(mask, type.mask, false), type.bits);
}

/// As `varint_codec::decode`, whose width is a constant.
bool read_varint(schema_input& in, unsigned bits, bool marks_low, std::uint64_t& code) {
  const std::uint64_t start = in.bit;
  for (unsigned shift = 0;; shift += 7) {
    std::uint64_t byte = 0;
    if (!in.read(byte, 8)) return false;
    in.point_at(start);
    const std::uint64_t group = marks_low ? byte >> 1U : byte & 0x7fU;
    const bool more = (byte & (marks_low ? 1U : 0x80U)) != 0;
    if (shift + 7 >= bits && (more || group > low_bits(bits - shift)))
      return in.fail(errc::out_of_range, "the varint does not fit in {} bits", bits);
    code |= group << shift;
    if (!more)
      return in.expect(group != 0 || shift == 0 || in.has_long_varints, errc::not_canonical,
                       "the varint is longer than it needs to be");
  }
}

bool read_code(schema_input& in, const node& type, std::uint64_t& code) {
  unreal::net_guid guid;
  switch (type.type) {
    case kind::varint:
      return read_varint(in, type.bits, type.marks_low, code);
    case kind::unity_packed:
      return unity_packing{type.bits / 8}.decode(in, code);
    case kind::serialize_int:
      return int_below{{}, type.bound}.decode(in, code);
    case kind::tag_index:
      return two_segments{{}, type.bits, type.first_bits}.decode(in, code);
    case kind::net_guid:
      if (type.bits == 32 ? !net_guid_codec<std::uint32_t>::decode(in, guid)
                          : !net_guid_codec<std::uint64_t>::decode(in, guid))
        return false;
      code = guid.value;
      return true;
    case kind::boolean:
    case kind::enumeration:
    case kind::flags:
      return in.read_field(code, type.bits);
    default:
      return in.read(code, type.bits);
  }
}

bool write_code(schema_output& out, const node& type, std::uint64_t code) {
  switch (type.type) {
    case kind::varint:
      return type.marks_low ? int_packed_codec<std::uint64_t>::encode(out, code & low_bits(type.bits))
                            : varint_codec<std::uint64_t>::encode(out, code & low_bits(type.bits));
    case kind::unity_packed:
      return unity_packing{type.bits / 8}.encode(out, code);
    case kind::serialize_int:
      return int_below{{}, type.bound}.encode(out, code);
    case kind::tag_index:
      return two_segments{{}, type.bits, type.first_bits}.encode(out, code);
    case kind::net_guid:
      return net_guid_codec<std::uint64_t>::encode(out, {code});
    default:
      return out.append(code & low_bits(type.bits), type.bits);
  }
}

std::uint64_t origin_of(const node& type) { return type.type == kind::range && !type.full_width ? type.lo : 0; }

}  // namespace

std::string enum_text(const node& type) {
  std::string names;
  for (const named_value& next : type.enumerators) names.append(names.empty() ? "" : ", ").append(next.name);
  return type.name + " (" + names + ')';
}

std::pair<datum, datum> bounds_of(const node& type) {
  if (type.type == kind::range) return {number_of(type.lo, type.is_signed), number_of(type.hi, type.is_signed)};
  if (type.type == kind::serialize_int) return {datum::of(0), datum::of(type.bound - 1)};
  const std::uint64_t hi = low_bits(type.is_signed ? type.bits - 1 : type.bits);
  return {number_of(type.is_signed ? ~hi : 0, type.is_signed), datum::of(hi)};
}

void quote_if_wide(const node& type, datum& value) {
  const auto [least, most] = type.type == kind::flags ? std::pair(datum::of(0), datum::of(type.mask)) : bounds_of(type);
  if (least.number() > -0x1p53 && most.number() < 0x1p53) return;
  // A set of flags ends with a number if it has bits without a name.
  datum& number = value.items.empty() ? value : value.items.back();
  if (number.is_whole()) number.text = '"' + to_json_line(number) + '"';
}

bool refuse_form(schema_cursor& cursor, const std::string& needed, const datum& given) {
  const char* const whole = given.type == datum::form::list ? "a list" : "an object";
  return cursor.refuse(errc::invalid_value, needed + " is needed, not " + (given.has_parts() ? whole : to_json(given)));
}

bool bool_from(schema_cursor& cursor, const datum& value, bool& truth) {
  truth = value.bits != 0;
  return value.type == datum::form::boolean || refuse_form(cursor, "true or false", value);
}

bool whole_from(schema_cursor& cursor, const node& type, const datum& value, datum& number) {
  number = {value.type, value.bits};
  if (value.is_whole()) return true;
  // Some writers of JSON have no other numbers. From 2^53 on, one may have been rounded already.
  if (value.is_number() && value.text.empty() && value.number() > -0x1p53 && value.number() < 0x1p53) {
    number = datum::of(static_cast<std::int64_t>(value.number()));
    if (number.number() == value.number()) return true;
  }
  if (value.type == datum::form::text) {
    for (const named_value& known : type.enumerators) {
      number = number_of(known.value, type.is_signed);
      if (known.name == value.text) return true;
    }
    const auto parses = [&](auto whole) {
      const char* const end = value.text.data() + value.text.size();
      const auto [stop, error] = std::from_chars(value.text.data(), end, whole);
      number = datum::of(whole);
      return error == std::errc{} && stop == end;
    };
    if (parses(std::uint64_t{}) || parses(std::int64_t{})) return true;
  }
  return refuse_form(
      cursor, type.enumerators.empty() ? "a whole number of at most 64 bits" : "an enumerator of " + type.name, value);
}

bool read_whole(schema_input& in, const node& type, datum& value) {
  std::uint64_t code = 0;
  if (!read_code(in, type, code)) return false;
  if (type.type == kind::boolean) {
    value = datum::of(code != 0);
    return in.expect(code <= 1, errc::invalid_value, "{} is not a bool", code);
  }
  if (type.type == kind::enumeration) {
    if (code >= type.enumerators.size())
      return in.refuse(errc::invalid_value,
                       "code " + std::to_string(code) + " is not an enumerator of " + enum_text(type));
    value = datum::of(type.enumerators[narrow<std::size_t>(code)].name);
    return true;
  }
  if (type.type == kind::flags) {
    value = flag_names(type, type.full_width ? code : move_bits(code, type.mask, true));
    return expect_flags(in, type, code & ~(type.full_width ? type.mask : move_bits(type.mask, type.mask, false)));
  }
  if (has_zigzag(type))
    value = datum::of(unzigzag(code));
  else if (type.is_signed &&
           (type.type == kind::integer || type.full_width || (type.type == kind::varint && type.twos_complement)))
    value = datum::of(sign_extend(code, type.bits));
  else
    value = number_of(code + origin_of(type), type.is_signed);
  return expect_inside(in, type, value);
}

bool write_whole(schema_output& out, const node& type, const datum& value) {
  if (bool truth = false; type.type == kind::boolean)
    return bool_from(out, value, truth) && out.append(truth ? 1 : 0, type.bits);
  if (type.type == kind::flags) return write_flags(out, type, value);
  datum number;
  if (!whole_from(out, type, value, number)) return false;
  if (type.type == kind::enumeration) {
    const auto found = std::ranges::find(type.enumerators, number.bits, &named_value::value);
    if (found == type.enumerators.end()) return refuse_form(out, "an enumerator of " + type.name, value);
    return out.append(static_cast<std::uint64_t>(found - type.enumerators.begin()), type.bits);
  }
  if (const auto [lo, hi] = bounds_of(type); out.clamps(type)) number = std::clamp(datum(number), lo, hi);
  return expect_inside(out, type, number) &&
         write_code(out, type,
                    has_zigzag(type) ? zigzag(static_cast<std::int64_t>(number.bits)) : number.bits - origin_of(type));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
