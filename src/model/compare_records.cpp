// Compares, hashes and copies records, with the parts that they refer to.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <bit>

#include "records.hpp"

namespace bitflect::detail {
namespace {

std::size_t words_of_run(const std::uint32_t* part) { return (std::size_t{part[1]} + 31) / 32; }

std::uint64_t hash_of_fields(const record_layout& layout, const record_type& type, record_ref record,
                             std::size_t numbers, std::size_t parts) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t word) { hash = std::rotl((hash + word + 1) * 0x9e3779b97f4a7c15, 29); };
  std::for_each_n(record.numbers, numbers, add);
  for (std::size_t i = 0; i < parts; ++i) {
    const std::uint32_t* const part = record.part(type, i);
    add(part[1]);
    if (type.parts[i].record == none) {
      std::for_each_n(record.store + part[0], words_of_run(part), add);
      continue;
    }
    const record_type& element = layout.records[type.parts[i].record];
    for (const std::uint32_t offset : std::span(record.store + part[0], part[1]))
      add(hash_of_fields(layout, element, record.at(offset), element.numbers.size(), element.parts.size()));
  }
  return hash;
}

}  // namespace

bool same_fields(const record_layout& layout, const record_type& type, record_ref a, record_ref b, std::size_t numbers,
                 std::size_t parts) {
  if (!std::equal(a.numbers, a.numbers + numbers, b.numbers)) return false;
  for (std::size_t i = 0; i < parts; ++i)
    if (!same_part(layout, type, i, a, b)) return false;
  return true;
}

bool same_part(const record_layout& layout, const record_type& type, std::size_t index, record_ref a, record_ref b) {
  const std::uint32_t* const of_a = a.part(type, index);
  const std::uint32_t* const of_b = b.part(type, index);
  if (of_a[1] != of_b[1]) return false;
  const std::uint32_t* const items_a = a.store + of_a[0];
  const std::uint32_t* const items_b = b.store + of_b[0];
  if (type.parts[index].record == none) return std::equal(items_a, items_a + words_of_run(of_a), items_b);
  const record_type& element = layout.records[type.parts[index].record];
  for (std::size_t i = 0; i < of_a[1]; ++i)
    if (!same_record(layout, element, a.at(items_a[i]), b.at(items_b[i]))) return false;
  return true;
}

std::uint64_t hash_of_key(const record_layout& layout, const record_type& type, record_ref entry) {
  if (type.key_numbers == 1 && type.key_parts == 0) return entry.numbers[0];
  return hash_of_fields(layout, type, entry, type.key_numbers, type.key_parts);
}

std::uint32_t record_store::add_copy(const record_layout& layout, const record_type& type, record_ref from) {
  const std::uint32_t offset = add(type.size());
  std::copy_n(from.numbers, type.numbers.size(), words.data() + offset);
  for (std::size_t i = 0; i < type.parts.size(); ++i)
    copy_part(layout, type.parts[i], from, from.part(type, i), offset + type.numbers.size() + 2 * i);
  return offset;
}

void record_store::copy_part(const record_layout& layout, const part_field& field, record_ref owner,
                             const std::uint32_t* part, std::size_t place) {
  if (field.record == none) {
    const std::uint32_t offset = add(words_of_run(part));
    std::copy_n(owner.store + part[0], words_of_run(part), words.data() + offset);
    words[place] = offset;
    words[place + 1] = part[1];
    return;
  }
  const std::size_t first = pending.size();
  for (const std::uint32_t element : std::span(owner.store + part[0], part[1]))
    pending.push_back(add_copy(layout, layout.records[field.record], owner.at(element)));
  close_list(first, place);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
