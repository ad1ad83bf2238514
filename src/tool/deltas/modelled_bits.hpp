// The bits that each member takes under a model.
#pragma once

#include <vector>

#include "member_bits.hpp"
#include "model/coding.hpp"

namespace bitflect::tool {

class modelled_bits {
 public:
  explicit modelled_bits(const detail::record_layout& layout);

  /// Codes a value as the task says, and returns the bits of its symbols.
  double count(const detail::coding_task& task, detail::record_ref value);
  /// The same for a whole message against its baseline.
  double count_message(const detail::coding_model& model, const detail::encoded_value& baseline,
                       const detail::encoded_value& value);
  /// For bits that belong to a record and to none of its members.
  void add_to_record(std::size_t record, double bits) { field_bits_[record].back() += bits; }

  /// `other` has the same layout.
  void add(const modelled_bits& other);
  void clear();

  void add_to(member_bits& members) const;

 private:
  /// The value is at `offset` in the room's store.
  double count_stored(const detail::coding_task& task, std::uint32_t offset);

  const detail::record_layout* layout_;
  std::vector<std::vector<double>> field_bits_;  // By record: its numbers, its parts and its masks.
  detail::coder_room room_;
};

}  // namespace bitflect::tool
