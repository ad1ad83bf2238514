// The bits that each member takes under a model.
#include "modelled_bits.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "model/encoder.hpp"

namespace bitflect::tool {
namespace {

/// Stands in for a `range_encoder`.
struct bit_counter {
  void charge_to(std::size_t record, std::size_t field) {
    account = &(*fields)[record][std::min(field, (*fields)[record].size() - 1)];
  }
  void put(std::uint32_t start, std::uint32_t end) { add(detail::frequency_bits - std::log2(end - start)); }
  void put_raw(std::uint32_t /*value*/, unsigned bits) { add(bits); }
  void add(double bits) {
    *account += bits;
    total += bits;
  }

  std::vector<std::vector<double>>* fields;
  double* account = nullptr;
  double total = 0;
};

}  // namespace

modelled_bits::modelled_bits(const detail::record_layout& layout) : layout_(&layout) {
  for (const detail::record_type& record : layout.records)
    field_bits_.emplace_back(record.numbers.size() + record.parts.size() + 1);
}

double modelled_bits::count(const detail::coding_task& task, const detail::encoded_value& value) {
  const detail::split_pair offsets(*layout_, task, &value, room_);
  if (offsets.current == 0) return 0;
  bit_counter counter{&field_bits_};
  detail::record_encoder encoder(*task.model, room_, counter);
  detail::record_pairing pairing(*layout_, room_, encoder);
  if (task.record == 0)
    pairing.walk_message(offsets.base, offsets.current);
  else
    pairing.walk_entity(task.record, offsets.base, offsets.current, task.clock);
  return counter.total;
}

void modelled_bits::add_to(member_bits& members) const {
  std::vector<std::string> record_paths(layout_->records.size());
  for (const detail::record_type& record : layout_->records)
    for (const detail::part_field& part : record.parts)
      if (part.record != detail::none) record_paths[part.record] = part.path;
  for (std::size_t r = 0; r < layout_->records.size(); ++r) {
    auto bits = field_bits_[r].begin();
    for (const detail::number_field& number : layout_->records[r].numbers)
      members.find(number.path).modelled += *bits++;
    for (const detail::part_field& part : layout_->records[r].parts) members.find(part.path).modelled += *bits++;
    members.find(record_paths[r]).modelled += *bits;
  }
}

}  // namespace bitflect::tool
