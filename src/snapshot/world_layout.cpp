// Finds the records of a world's maps.
#include <bitflect/core/hide_macros.inc>

#include "world_layout.hpp"

#include <algorithm>
#include <utility>

namespace bitflect::detail {
namespace {

void find_places(map_layout& map) {
  using op = record_op::kind;
  const auto is_fixed = [](const record_op& next) { return next.what <= op::flags; };
  if (!std::ranges::all_of(map.type->ops, is_fixed)) return;
  std::uint32_t& bit = map.fixed_bits;
  for (const record_op& next : map.type->ops) {
    for (std::uint32_t i = 0; i < (next.what == op::number ? 1 : next.count); ++i) {
      const number_form& form = map.type->numbers[next.index + i];
      const auto inverted = narrow<std::uint32_t>(next.what == op::flags ? next.value >> i & 1U : 0);
      map.places.push_back({next.index + i, bit, narrow<std::uint32_t>(low_bits(form.width)),
                            form.is_signed ? 1U << (form.width - 1) : 0, inverted});
      bit += form.width;
    }
    if (!next.is_packed) bit = 8 * bytes_for(bit);
  }
}

/// A double in 1,024ths, by integer arithmetic.
std::uint32_t time_of_double(std::uint64_t bits) noexcept {
  const std::uint64_t shift = 1065 - (bits >> 52U & 0x7ffU);
  const std::uint64_t size = shift < 64 ? ((bits & low_bits(52)) | std::uint64_t{1} << 52U) >> shift : 0;
  return narrow<std::uint32_t>(bits >> 63U != 0 ? 0 - size : size);
}

}  // namespace

world_layout::world_layout(std::shared_ptr<const record_layout> given, std::span<const map_form> forms)
    : records(std::move(given)), maps(forms.size() + 1) {
  for (std::size_t i = 0; i < forms.size(); ++i) {
    maps[i].record = records->entry_records[forms[i].member];
    maps[i].form = forms[i];
  }
  for (map_layout& map : maps) {
    map.type = &records->records[map.record];
    find_places(map);
  }
}

std::uint32_t world_layout::now(const world_time& time) const noexcept {
  if (!time.is_known) return 0;
  if (records->has_double_time) return time_of_double(time.numbers[0] | std::uint64_t{time.numbers[1]} << 32U);
  return time_from(*records, time.numbers[0]);
}

world_time world_layout::time_in(const std::uint32_t* numbers) const noexcept {
  world_time time{{}, !records->clock.numbers.empty()};
  for (std::size_t i = 0; i < records->clock.numbers.size(); ++i) time.numbers[i] = numbers[records->time_number + i];
  return time;
}

void world_layout::set_time(std::uint32_t* numbers, const world_time& time) const noexcept {
  for (std::size_t i = 0; i < records->clock.numbers.size(); ++i) numbers[records->time_number + i] = time.numbers[i];
}

std::uint64_t world_layout::hash_with(const coding_model& model) const {
  std::uint64_t hash = model.link_hash();
  const auto add = [&](std::uint64_t fact) {
    std::array<std::byte, 8> bytes{};
    store<8>(bytes.data(), fact);
    hash = hash_of_bytes(bytes, hash);
  };
  add(records->time_number != none ? records->time_number + 1 : 0);
  for (const map_layout& map : maps) add(map.record);
  // Two structs that are alike share their records only if they are one type, which the schema's hash does not see.
  for (const record_type& type : records->records) {
    add(type.numbers.size());
    for (const part_field& part : type.parts) add(part.record != none ? part.record + 1 : 0);
  }
  return hash;
}

std::vector<map_form> maps_in_schema(const record_layout& layout) {
  std::vector<map_form> forms;
  const std::vector<member_node>& members = layout.source->messages[0].value->members;
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (layout.entry_records[member] != none && is_entity_map(members[member])) forms.push_back({member});
  }
  return forms;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
