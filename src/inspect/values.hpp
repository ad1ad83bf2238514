// What the schema's reader and writer both need to know of JSON values.
#pragma once

#include <algorithm>
#include <string>

#include "leaves.hpp"

namespace bitflect::detail {

/// Null means absent, so a present value that can itself be null is put in a list.
inline bool needs_wrapping(const node& type) { return type.unchecked().type == kind::optional; }

inline bool is_text(const node& type) {
  const node& plain = type.unchecked();
  return plain.is_text || plain.type == kind::unity_string || plain.type == kind::fstring;
}

/// Its elements are a bit each, and only the run as a whole rounds up to a byte.
inline bool is_bit_run(const node& list) {
  return list.value != nullptr && list.key == nullptr && list.value->type == kind::boolean && list.value->bits == 1;
}

/// Makes the check of a `finite`, `utf8` or `enumerator` on a value as the reader gives it. It names an enumerator.
inline bool passes_check(schema_cursor& cursor, const node& check, datum& value) {
  if (check.type == kind::utf8)
    return cursor.expect(value.type == datum::form::text, errc::invalid_value, "the text is not UTF-8");
  if (check.type == kind::finite)
    return cursor.expect(is_finite(value.number()), errc::invalid_value, "{} is not finite", value.number());
  const auto found =
      std::ranges::find_if(check.enumerators, [&](const named_value& known) { return known.value == value.bits; });
  if (found == check.enumerators.end())
    return cursor.refuse(errc::invalid_value, to_json_line(value) + " is not an enumerator of " + check.name);
  value = datum::of(found->name);
  return true;
}

/// Calls `take` with each flag that a member of an extensible struct is the first to need.
bool each_new_flag(const member_node& member, std::vector<bool>& is_placed, auto take) {
  const auto place = [&](std::size_t flag) {
    if (is_placed[flag]) return true;
    is_placed[flag] = true;
    return take(flag);
  };
  return std::ranges::all_of(member.conditions, [&](const flag_test& test) { return place(test.flag); }) &&
         (!member.has_flag() || place(member.flag));
}

}  // namespace bitflect::detail
