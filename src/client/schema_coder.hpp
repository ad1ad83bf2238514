// Decodes and encodes whole messages and the packets of a message set, as flat values.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "flat_reader.hpp"

namespace bitflect::detail {

class schema_coder {
 public:
  explicit schema_coder(std::shared_ptr<const schema> source);

  /// Fills `values`.
  failure decode(std::span<const std::byte> packet);
  /// The same by the schema's reader alone.
  failure decode_slowly(std::span<const std::byte> packet);

  [[nodiscard]] const schema& source() const noexcept { return *schema_; }

  limits bounds;
  flat_values values;

 private:
  bool decode_quickly(std::span<const std::byte> packet);
  bool read_message(std::size_t id) { return reader_.read(*plans_[id], values) && reader_.read_padding(); }

  std::shared_ptr<const schema> schema_;
  read_planner planner_;
  flat_reader reader_;
  std::vector<const read_plan*> plans_;
};

}  // namespace bitflect::detail
