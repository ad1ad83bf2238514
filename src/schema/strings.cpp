// Text, and the engines' strings and tokens, by a schema.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <span>
#include <string>
#include <type_traits>

#include <bitflect/dialect/unity/strings.hpp>
#include <bitflect/dialect/unreal/fstring.hpp>
#include <bitflect/dialect/unreal/integers.hpp>

#include "leaves.hpp"
#include "list_builder.hpp"

namespace bitflect::detail {
namespace {

/// The limit counts the elements of the C++ string.
bool expect_within(schema_cursor& cursor, const node& type, const datum& value) {
  if (type.limit == unbounded) return true;
  const std::size_t size = units_of(value, type.unit_bits).items.size();
  return cursor.expect(size <= type.limit, errc::over_limit, "count {} is over the limit of {}", size, type.limit);
}

/// Into the same kind of string as the compiled codec has, for the same limit and errors.
template <class Unit>
bool read_string(schema_input& in, const node& type, datum& value, keeping kept) {
  std::basic_string<Unit> units;
  const auto read = [&](auto format) { return format.decode(in, units, type.limit); };
  if (type.type == kind::fstring ? !read(fstring_text{})
                                 : !(type.bits == 8 ? read(unity_text<8>{}) : read(unity_text<16>{})))
    return false;
  std::u32string wide;
  for (const Unit unit : units) wide += static_cast<std::make_unsigned_t<Unit>>(unit);
  value = text_value(wide, 8 * sizeof(Unit), kept);
  return true;
}

bool write_token(schema_output& out, const datum& value) {
  const datum* const id = value.find("value");
  const datum* const authority = value.find("authority");
  if (id == nullptr || authority == nullptr || value.items.size() != 2)
    return refuse_form(out, "an object with value and authority", value);
  datum number;
  bool truth = false;
  return whole_from(out, {}, *id, number) && bool_from(out, *authority, truth) &&
         out.expect(number.bits <= low_bits(32), errc::out_of_range, "the token does not fit in 32 bits") &&
         net_token_codec::encode(out, {narrow<std::uint32_t>(number.bits), truth});
}

bool decode_units(std::u32string_view units, unsigned bits, std::string& text) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    char32_t next = units[i];
    if (bits == 16 && is_surrogate(next) && i + 1 < units.size()) next = join_surrogates(next, units[++i]);
    if (next > 0x10ffff || is_surrogate(next)) return false;
    std::array<unsigned char, 4> bytes{narrow<unsigned char>(next)};
    text.append(reinterpret_cast<const char*>(bytes.data()), bits == 8 ? 1 : put_utf8(next, bytes));
  }
  return valid_utf8_prefix(std::as_bytes(std::span(text))) == text.size();
}

std::size_t valid_prefix_of(const auto& units, auto byte_of) {
  std::vector<std::byte> bytes;
  for (const auto& unit : units) bytes.push_back(static_cast<std::byte>(byte_of(unit)));
  return valid_utf8_prefix(bytes);
}

}  // namespace

datum text_value(std::u32string_view units, unsigned bits, keeping kept) {
  if (std::string text; decode_units(units, bits, text)) return datum::of(std::move(text));
  // An observer is shown the units even where nothing is kept.
  list_builder list(kept == keeping::tree ? kept : keeping::text);
  for (const char32_t unit : units) list.add(datum::of(unit));
  datum value = list.finish();
  if (bits == 8 && value.type == datum::form::written)
    value.bits = valid_prefix_of(units, [](char32_t unit) { return unit; });
  return value;
}

std::size_t first_bad_byte(const datum& bytes) {
  if (bytes.type == datum::form::written) return narrow<std::size_t>(bytes.bits);
  return valid_prefix_of(bytes.items, [](const datum& unit) { return unit.bits; });
}

void show_as_text(datum& value, unsigned bits) {
  std::u32string units;
  for (const datum& unit : value.items) units += narrow<char32_t>(unit.bits);
  if (std::string text; decode_units(units, bits, text)) value = datum::of(std::move(text));
}

datum units_of(const datum& value, unsigned bits) {
  if (value.type != datum::form::text) return value;
  datum units{datum::form::list};
  std::span<const std::byte> rest = std::as_bytes(std::span(value.text));
  while (!rest.empty()) {
    char32_t next = bits == 8 ? not_a_character : take_utf8(rest);
    if (next == not_a_character) {
      next = std::to_integer<char32_t>(rest[0]);
      rest = rest.subspan(1);
    }
    if (bits == 16 && next >= 0x10000) {
      units.push(datum::of(high_surrogate_of(next)));
      next = low_surrogate_of(next);
    }
    units.push(datum::of(next));
  }
  return units;
}

bool read_engine_value(schema_input& in, const node& type, datum& value, keeping kept) {
  if (unreal::net_token token; type.type == kind::net_token) {
    if (!net_token_codec::decode(in, token)) return false;
    value.add("value", datum::of(token.value));
    value.add("authority", datum::of(token.authority));
    return true;
  }
  if (type.unit_bits == 16) return read_string<char16_t>(in, type, value, kept);
  return type.unit_bits == 8 ? read_string<char>(in, type, value, kept) : read_string<char32_t>(in, type, value, kept);
}

bool write_engine_value(schema_output& out, const node& type, const datum& value) {
  if (type.type == kind::net_token) return write_token(out, value);
  if (value.type != datum::form::text && (value.type != datum::form::list || type.unit_bits != 16))
    return refuse_form(out, "a string", value);
  std::u16string units;
  for (const datum& unit : units_of(value, 16).items) {
    if (unit.type != datum::form::natural || unit.bits > 0xffff) return refuse_form(out, "a UTF-16 code unit", unit);
    units += narrow<char16_t>(unit.bits);
  }
  const auto write = [&](auto format) { return format.encode(out, std::span<const char16_t>(units)); };
  if (!expect_within(out, type, value)) return false;
  if (type.type == kind::fstring) return write(fstring_text{});
  return type.bits == 8 ? write(unity_text<8>{}) : write(unity_text<16>{});
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
