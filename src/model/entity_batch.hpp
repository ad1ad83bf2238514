// Codes several entities of one type together, each into its own stream, which is quicker than one after another.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "encoder.hpp"

namespace bitflect::detail {

class entity_batch {
 public:
  struct entity : record_output<range_encoder> {
    coding_task task;
    record_ref value;
  };

  /// Empties it, and makes room for up to `count` entities of that type. Returns for how many it has room.
  std::size_t start(const record_type& type, std::size_t count);

  /// The caller sets the task and the value, and may code symbols of its own into `out`.
  entity& add() noexcept {
    entity& next = entities_[size_];
    next.out = range_encoder(streams_[size_++]);
    return next;
  }

  /// Codes them all, and ends their streams.
  void encode(coder_room& room);

  [[nodiscard]] const bit_string& stream(std::size_t index) const noexcept { return streams_[index]; }

 private:
  std::vector<entity> entities_;
  std::vector<bit_string> streams_;
  std::vector<std::uint32_t> notes_;
  std::size_t stride_ = 0;
  std::size_t size_ = 0;
};

}  // namespace bitflect::detail
