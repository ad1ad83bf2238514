// Reads good input into flat values, many times as fast as the schema's reader builds its tree.
//
// It reads the usual types by a plan, and hands each other value to the schema's reader. It names no cause, and may
// give up on good input too, so its caller then asks that reader. A fuzz target holds the two to the same values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../schema/reader.hpp"
#include "read_plan.hpp"

namespace bitflect::detail {

class flat_reader {
 public:
  explicit flat_reader(const schema& source)
      : general_(source, {}, 0, keeping::tree, nullptr, {.marks_left_out = true}) {}

  /// `bounds` has the memory that the input may fill. `depth` structs are around what is read.
  void start(std::span<const std::byte> input, const limits& bounds, std::size_t depth = 0);
  bool read(const read_plan& plan, flat_values& to);
  /// Moves past the zeros up to the next byte.
  bool read_padding();

  [[nodiscard]] bool is_at_end() const noexcept { return bit_ == end_; }
  /// What the schema says that the values take in C++, where that is much.
  [[nodiscard]] std::uint64_t memory_used() const noexcept {
    return has_general_started_ ? general_.in.memory_used : 0;
  }

  /// It gives up on a map with entries in the outermost struct.
  bool refuses_entities = false;

 private:
  bool take(unsigned bits, std::uint64_t& code) noexcept;
  bool read_value(const read_plan& plan, flat_values& to);
  bool read_varint(std::uint64_t most, bool is_zigzag, flat_value& value) noexcept;
  bool read_run(const planned_step* first, flat_values& to);
  bool read_composite(const read_plan& plan, flat_values& to);
  bool read_count(const read_plan& container, flat_values& to, std::uint64_t& count);
  bool read_text(const read_plan& plan, flat_values& to);
  bool read_struct(const read_plan& plan, flat_values& to);
  bool read_steps(const read_plan& plan, flat_values& to);
  bool read_member(const planned_step& next, const step_state& state, flat_values& to);
  bool is_default(const planned_step& next, std::uint64_t start, std::span<const flat_value> values);
  bool read_leaf(const read_plan& plan, flat_values& to);
  bool read_other(const read_plan& plan, flat_values& to);
  schema_input& general_input(bool is_packed);

  std::vector<std::byte> padded_;  // The input, and room to load a word at any of its bits.
  std::size_t size_ = 0;
  std::uint64_t bit_ = 0;
  std::uint64_t end_ = 0;
  limits bounds_;
  std::size_t depth_ = 0;
  schema_reader general_;
  bool has_general_started_ = false;
};

}  // namespace bitflect::detail
