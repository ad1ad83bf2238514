// The order in which the entries of a set or a map travel, by a schema.
#include "values.hpp"

namespace bitflect::detail {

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

std::string key_text(const node& type, const datum& key) {
  constexpr std::size_t longest = 24;
  const node& plain = type.unchecked();
  if (plain.type != kind::boolean && plain.type <= kind::tag_index) return to_json(sort_value(type, key));
  if (!is_text(plain) || (plain.is_text ? plain.value->bits : plain.extra_bits) != 8) return "";
  std::string bytes = key.text.substr(0, longest + 1);
  for (std::size_t i = 0; i < key.items.size() && i <= longest; ++i) bytes += static_cast<char>(key.items[i].bits);
  return to_json(datum::of(bytes.size() > longest ? bytes.substr(0, longest) + "..." : bytes));
}

namespace {

/// As in `encoded_aside`, a value that cannot be encoded has no bits.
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
  const datum first = sort_value(*container.key, a);
  const datum second = sort_value(*container.key, b);
  return container.order == key_order::ascending ? first < second : second < first;
}

bool value_comes_first(const schema& source, const node& map, const datum& a, const datum& b) {
  return map.values_in_order && encoding_comes_first(source, *map.value, a, b);
}

}  // namespace bitflect::detail
