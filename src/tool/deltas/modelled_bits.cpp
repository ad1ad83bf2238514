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
  bool code(bool is_set, std::uint32_t chance) {
    put(0, is_set ? chance : detail::frequency_total - chance);
    return is_set;
  }
  std::uint32_t code_raw(std::uint32_t value, unsigned bits) {
    put_raw(value, bits);
    return value;
  }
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
  room_.prepare(layout);
}

double modelled_bits::count(const detail::coding_task& task, detail::record_ref value) {
  // The walk of a message changes its time, so it gets a copy.
  room_.store.reset();
  return count_stored(task, room_.store.add_copy(*layout_, layout_->records[task.record], value));
}

double modelled_bits::count_message(const detail::coding_model& model, const detail::encoded_value& baseline,
                                    const detail::encoded_value& value) {
  const detail::coding_task task = detail::message_task(model, &baseline, room_);
  const std::uint32_t offset = detail::split_value(*layout_, layout_->records[0], value, room_.store);
  return offset != 0 ? count_stored(task, offset) : 0;
}

double modelled_bits::count_stored(const detail::coding_task& task, std::uint32_t offset) {
  bit_counter counter{&field_bits_};
  detail::record_encoder encoder(*task.model, room_, counter);
  detail::record_pairing(task, room_, encoder).walk_value(room_.store.at(offset));
  return counter.total;
}

void modelled_bits::add(const modelled_bits& other) {
  for (std::size_t record = 0; record < field_bits_.size(); ++record)
    for (std::size_t field = 0; field < field_bits_[record].size(); ++field)
      field_bits_[record][field] += other.field_bits_[record][field];
}

void modelled_bits::clear() {
  for (std::vector<double>& fields : field_bits_) std::ranges::fill(fields, 0.0);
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
