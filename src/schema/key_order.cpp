// The order in which the entries of a set or a map travel, by a schema.
#include <bitflect/core/hide_macros.inc>

#include <compare>
#include <string>

#include "values.hpp"

namespace bitflect::detail {

datum sort_value(const node& type, const datum& key) {
  if (type.wrapped() != nullptr) return sort_value(*type.wrapped(), key);
  schema_cursor ignored;
  datum number;
  if (type.type == kind::boolean) return datum::of(key.bits);
  if (type.type == kind::flags) {
    std::uint64_t mask = 0;
    for (const datum& flag : key.items) mask |= whole_from(ignored, type, flag, number) ? number.bits : 0;
    return number_of(mask, type.is_signed);
  }
  if (!type.enumerators.empty() && whole_from(ignored, type, key, number)) return number;
  const node& plain = type.unchecked();
  return units_of(key, plain.type == kind::list ? plain.value->bits : plain.unit_bits);
}

std::string key_text(const node& type, const datum& key) {
  const node& plain = type.unchecked();
  if (plain.is_whole() && !plain.is(kind::boolean, kind::net_guid)) return to_json(sort_value(type, key));
  if (plain.is_real())
    return cause_text(
        "{}", {key.type == datum::form::single ? argument(static_cast<float>(key.number())) : argument(key.number())});
  if (!is_text(plain)) return "";
  std::string bytes = key.text.substr(0, shown_key_bytes + 1);
  for (std::size_t i = 0; i < key.items.size() && i <= shown_key_bytes; ++i)
    bytes += static_cast<char>(key.items[i].bits);
  return quoted_key(bytes);
}

namespace {

std::weak_ordering compare(const node& type, const datum& a, const datum& b);

bool is_passed_on(const node& type) { return type.type == kind::padded || type.element_form != nullptr; }

/// An absent value comes first.
std::weak_ordering compare_present(const node& type, const datum& a, const datum& b) {
  if (a.is_null() || b.is_null()) return !a.is_null() <=> !b.is_null();
  return needs_wrapping(type) ? compare(type, a.items[0], b.items[0]) : compare(type, a, b);
}

/// As the standard library's `<` has it: part by part.
std::weak_ordering compare(const node& type, const datum& a, const datum& b) {
  if (is_passed_on(type)) return compare(*type.wrapped(), a, b);
  if (type.type == kind::optional) return compare_present(*type.value, a, b);
  if (type.type == kind::choice) {
    const std::uint64_t index = a.items[0].bits;
    if (index != b.items[0].bits) return index <=> b.items[0].bits;
    return compare(*type.alternatives[narrow<std::size_t>(index)], a.items[1], b.items[1]);
  }
  if (type.type == kind::structure || type.type == kind::array || (type.type == kind::list && !type.is_text)) {
    for (std::size_t i = 0; i < lesser(a.items.size(), b.items.size()); ++i) {
      const bool is_member = type.type == kind::structure;
      const node* const part = is_member ? type.members[i].value : type.value;
      const bool may_be_absent =
          is_member && (type.members[i].has_flag() || a.items[i].is_null() || b.items[i].is_null());
      const auto order = part == nullptr ? a.items[i].bits <=> b.items[i].bits
                         : may_be_absent ? compare_present(*part, a.items[i], b.items[i])
                                         : compare(*part, a.items[i], b.items[i]);
      if (std::is_neq(order)) return order;
    }
    return a.items.size() <=> b.items.size();
  }
  const datum first = sort_value(type, a);
  const datum second = sort_value(type, b);
  return (second < first) <=> (first < second);
}

/// As in `scratch_encoding`, a value that cannot be encoded has no bits.
bool encoding_comes_first(const schema& source, const node& type, const datum& a, const datum& b) {
  const auto encoding_of = [&](const datum& value) {
    packed_value code;
    return pack_value(source, type, value, code, origin::reader) ? packed_value{} : std::move(code);
  };
  return encoding_of(a) < encoding_of(b);
}

}  // namespace

bool key_comes_first(const schema& source, const node& container, const datum& a, const datum& b) {
  if (container.order == key_order::encoding) return encoding_comes_first(source, *container.key, a, b);
  const std::weak_ordering order = container.signed_char ? sign_extend(a.bits % 256, 8) <=> sign_extend(b.bits % 256, 8)
                                                         : compare(*container.key, a, b);
  return container.order == key_order::ascending ? std::is_lt(order) : std::is_gt(order);
}

bool value_comes_first(const schema& source, const node& map, const datum& a, const datum& b) {
  return map.values_in_order && encoding_comes_first(source, *map.value, a, b);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
