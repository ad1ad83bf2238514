// What the codecs of a higher layer tell each other during a call. A struct with rows or a sequence of deltas can be at
// any depth of any message, so every call has room for both. Only the layer that is named uses the contents.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bitflect::detail {

/// For wire/.
struct row_exchange {
  std::uint64_t message_start = 0;       ///< In bits. Padding is counted from here.
  const std::uint64_t* outer = nullptr;  ///< What the struct around the next one shows of its members.
  std::uint64_t head = 0;                ///< The next value's count, selector or code, if that travels in another row.
  std::uint64_t head_start = 0;          ///< Where it did.
  std::uint64_t given_word = 0;          ///< From `decode_payload`.
  bool has_more = false;                 ///< Whether another element follows this one.
};

/// For delta/.
struct delta_exchange {
  std::size_t open_hooks = 0;     ///< The structs around this value whose hook may change them.
  unsigned open_delta_lists = 0;  ///< The sequences with `each_as_delta` around this value.
  bool finds_shifts = false;      ///< It compares only what both ends know of the elements, to pair them.
  bool checks_baseline = false;   ///< It takes from its baseline only what its check covers.
  bool runs_hooks = true;         ///< False while it copies a part of its baseline for its own use.
};

}  // namespace bitflect::detail
