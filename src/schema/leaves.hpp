// The values that hold no other, by a schema. Each goes through the arithmetic that the compiled codec uses.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "cursors.hpp"

namespace bitflect::detail {

/// For the kinds from `boolean` to `net_guid`.
bool read_whole(schema_input& in, const node& type, datum& value);
bool write_whole(schema_output& out, const node& type, const datum& value);

/// A float is shown at the width that it has on the wire, unless the type rounds it further.
inline bool is_single(const node& type) { return type.is_single || (type.type == kind::floating && type.bits == 32); }

/// For the kinds from `floating` to `net_quat`.
bool read_real(schema_input& in, const node& type, datum& value);
bool write_real(schema_output& out, const node& type, const datum& value);

/// The same as doubles. A scalar is the first.
bool read_reals(schema_input& in, const node& type, std::array<double, 4>& parts);
double step_of_angle(const node& type);

/// For `net_token` and the engines' strings.
bool read_engine_value(schema_input& in, const node& type, datum& value, keeping kept);
bool write_engine_value(schema_output& out, const node& type, const datum& value);

inline datum number_of(std::uint64_t bits, bool is_signed) {
  return is_signed ? datum::of(static_cast<std::int64_t>(bits)) : datum::of(bits);
}

inline bool has_zigzag(const node& type) {
  return type.is_signed && !type.twos_complement && type.type != kind::integer && type.type != kind::range;
}

/// Such as "team (red, blue)", as the errors of the compiled codecs have it.
std::string enum_text(const node& type);

/// The least and the greatest value of an integer of any kind.
std::pair<datum, datum> bounds_of(const node& type);

/// Has a number printed as a string, if its type has values that a double cannot hold.
void quote_if_wide(const node& type, datum& value);

/// A whole number, or a string of its digits, or the name of one of the type's enumerators.
bool whole_from(schema_cursor& cursor, const node& type, const datum& value, datum& number);
/// A number, or the string of one that JSON lacks, as a float or a double.
bool real_from(schema_cursor& cursor, const datum& value, bool is_single, datum& number);
bool bool_from(schema_cursor& cursor, const datum& value, bool& truth);

/// Code units of `bits` bits as a string, or as a list if they are not well-formed.
datum text_value(std::u32string_view units, unsigned bits, keeping kept);
/// Where bytes that `text_value` did not make a string stop being UTF-8.
std::size_t first_bad_byte(const datum& bytes);
/// Turns a list of code units of `bits` bits into a string, if they are well-formed.
void show_as_text(datum& value, unsigned bits);
/// The reverse. Any other value is left as it is.
datum units_of(const datum& value, unsigned bits);

/// Fails with "... is needed, not ...".
bool refuse_form(schema_cursor& cursor, const std::string& needed, const datum& given);

}  // namespace bitflect::detail
