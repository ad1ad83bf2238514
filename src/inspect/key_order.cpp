// The order in which the entries of a set or a map travel, by a schema.
#include "leaves.hpp"

namespace bitflect::detail {
namespace {

/// A key as what it is ordered by: a number, or a list of code units.
datum sort_value(const node& type, const datum& key) {
  schema_cursor ignored;
  datum number;
  if (type.type == kind::flags) {
    std::uint64_t mask = 0;
    for (const datum& flag : key.items) mask |= whole_from(ignored, type, flag, number) ? number.bits : 0;
    return type.is_signed ? datum::of(static_cast<std::int64_t>(mask)) : datum::of(mask);
  }
  if (!type.enumerators.empty() && whole_from(ignored, type, key, number)) return number;
  const node& plain = type.unchecked();
  return units_of(key, plain.type == kind::list ? plain.value->bits : plain.extra_bits);
}

bool encoding_comes_first(const schema& source, const node& type, const datum& a, const datum& b) {
  packed_value first;
  packed_value second;
  return !pack_value(source, type, a, first) && !pack_value(source, type, b, second) && first < second;
}

}  // namespace

bool key_comes_first(const schema& source, const node& container, const datum& a, const datum& b) {
  if (container.order == key_order::encoding) return encoding_comes_first(source, *container.key, a, b);
  const datum first = sort_value(*container.key, a);
  const datum second = sort_value(*container.key, b);
  return container.order == key_order::ascending ? first < second : second < first;
}

bool value_comes_first(const schema& source, const node& map, const datum& a, const datum& b) {
  return map.values_in_order && encoding_comes_first(source, *map.value, a, b);
}

}  // namespace bitflect::detail
