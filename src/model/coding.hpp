// Codes one value against another: a whole message, or one entity of a snapshot.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pairing.hpp"

namespace bitflect::detail {

struct coding_task {
  const coding_model* model;
  std::size_t record;             ///< 0 for a whole message.
  const encoded_value* baseline;  ///< It may be null.
  limits bounds;
  snapshot_clock clock{};  ///< For an entity.
};

/// The offsets of a baseline and a value in `room.store`. That of the value is 0 if it cannot be split.
struct split_pair {
  split_pair(const record_layout& layout, const coding_task& task, const encoded_value* value, coder_room& room);

  std::uint32_t base = 0;
  std::uint32_t current = 0;
};

/// False, with nothing written, for a value that only its whole encoding can give.
bool encode_value_by(const coding_task& task, const encoded_value& value, coder_room& room, range_encoder& out);

/// `end` is the size of the input in bits, and `memory_left` what the records may take.
bool decode_value_by(const coding_task& task, range_decoder& in, std::uint64_t end, std::size_t& memory_left,
                     coder_room& room, encoded_value& value, report& failure);

/// The time of a whole message, or 0.
std::uint32_t time_in(const record_layout& layout, const encoded_value& value, coder_room& room);

}  // namespace bitflect::detail
