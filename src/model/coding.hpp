// Codes one value against another: a whole message, or one entity of a snapshot.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pairing.hpp"

namespace bitflect::detail {

/// What the decoding of a record may take.
struct decoding_limits {
  std::uint64_t end;        ///< The size of the input in bits.
  std::size_t memory_left;  ///< For the records. It is counted down.
  std::size_t depth;
};

/// `room` has been prepared. Returns the record, which lies in the room's store. Its numbers are null after a failure.
record_ref decode_record(const coding_task& task, range_decoder& in, decoding_limits& most, coder_room& room,
                         report& failure);

/// The task of a whole message against `baseline`, which may be null. It splits that into the room's `baseline_store`.
coding_task message_task(const coding_model& model, const encoded_value* baseline, coder_room& room);

}  // namespace bitflect::detail
