// What the schema's reader and writer both need to know of JSON values.
#pragma once

#include <algorithm>
#include <string>

#include <bitflect/wire/selectors.hpp>

#include "json_fields.hpp"
#include "leaves.hpp"
#include "struct_flags.hpp"

namespace bitflect::detail {

/// Null means absent, so a present value that can itself be null is put in a list.
inline bool needs_wrapping(const node& type) { return type.unchecked().type == kind::optional; }

inline bool is_text(const node& type) {
  const node& plain = type.unchecked();
  return plain.is_text || plain.type == kind::unity_string || plain.type == kind::fstring;
}

/// A message of a set has this form, and so has the value of a choice.
inline bool expect_typed_value(schema_cursor& cursor, const datum& item) {
  return (item.find("type") != nullptr && item.find("value") != nullptr && item.items.size() == 2) ||
         refuse_form(cursor, R"(an object of "type" and "value")", item);
}

/// The alternative that the value of a choice names. Null if it has failed.
inline const node* alternative_of(schema_cursor& cursor, const node& choice, const datum& value) {
  if (!expect_typed_value(cursor, value)) return nullptr;
  const datum& index = child(value, "type");
  if (index.type == datum::form::natural && index.bits < choice.alternatives.size())
    return choice.alternatives[narrow<std::size_t>(index.bits)];
  refuse_form(cursor, "a type from 0 to " + std::to_string(choice.alternatives.size() - 1), index);
  return nullptr;
}

/// Whether its value, count or selector travels in other rows.
inline bool has_placed_head(const node& type) {
  if (type.is_check() || type.type == kind::padded) return has_placed_head(*type.value);
  const node* const head = type.selector != nullptr ? type.selector : type.count;
  return (head != nullptr ? head->type : type.type) == kind::placed;
}

/// Finds the alternative or the form that has a code.
inline bool find_alternative(schema_cursor& cursor, const node& type, std::uint64_t code, std::uint64_t& index) {
  index = static_cast<std::uint64_t>(std::ranges::find(type.codes, code) - type.codes.begin());
  return expect_known_code(cursor, index != type.codes.size(), code);
}

/// A member's value as the conditions and selectors of other rows see it.
inline std::uint64_t number_in(const node& type, const datum& value) {
  if (const node* const inner = type.type == kind::optional ? type.value : type.wrapped())
    return number_in(*inner, value);
  if (type.type == kind::boolean) return value.bits;
  if (type.type == kind::flags && value.type == datum::form::list) return sort_value(type, value).bits;
  schema_cursor ignored;
  datum number;
  return type.unchecked().is_whole() && !value.has_parts() && whole_from(ignored, type, value, number) ? number.bits
                                                                                                       : 0;
}

/// Keeps the value of a payload for the tests and heads of later rows, if any needs it.
inline void note_member(const node& type, const step& payload, bool travels, const datum& value, struct_flags& flags) {
  if (!payload.has_details() || !type.details_of(payload).has_cell()) return;
  const node* const held = type.members[payload.member].value;
  flags.state().note(type.details_of(payload), travels, held != nullptr && travels ? number_in(*held, value) : 1);
}

/// Makes the check of a `finite`, `utf8` or `enumerator` on a value as the reader gives it. It names an enumerator.
inline bool passes_check(schema_cursor& cursor, const node& check, datum& value) {
  if (check.type == kind::utf8)
    return value.type == datum::form::text ||
           cursor.fail(errc::invalid_value, "the text is not UTF-8 from byte {} on", first_bad_byte(value));
  if (check.type == kind::finite)
    return cursor.expect(is_finite(value.number()), errc::invalid_value, "{} is not finite", value.number());
  const auto found = std::ranges::find(check.enumerators, value.bits, &named_value::value);
  if (found == check.enumerators.end())
    return cursor.refuse(errc::invalid_value, to_json_line(value) + " is not an enumerator of " + enum_text(check));
  value = datum::of(found->name);
  return true;
}

}  // namespace bitflect::detail
