// The states of one map's entities, for a history or a receiver.
//
// A state is kept as a record, so that it is split only once. A large one is kept as its bytes, which take less memory.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "world_layout.hpp"

namespace bitflect::detail {

/// An encoding of more bytes is not split, unless it has only numbers. Both ends must agree on this.
inline constexpr std::size_t largest_split_bytes = 16384;

/// An `encoded_value` that lies elsewhere.
struct encoding_ref {
  std::span<const std::byte> bytes;
  std::uint64_t bits = 0;
  std::span<const std::uint32_t> codec_bits;
};

inline encoding_ref ref_to(const encoded_value& value) noexcept {
  return {value.message(), value.bits, value.codec_bits};
}

/// Most states differ early, and are too short to gain from a call of `memcmp`.
inline bool same_words(const std::uint32_t* a, const std::uint32_t* b, std::size_t count) noexcept {
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4)
    if (std::memcmp(a + i, b + i, 4 * sizeof *a) != 0) return false;
  for (; i < count; ++i)
    if (a[i] != b[i]) return false;
  return true;
}

/// A state never moves, so other threads may read the states that they know while one thread adds more.
class state_pool {
 public:
  /// Each state starts with `head_words` that are the owner's.
  state_pool(const world_layout& world, std::size_t map, std::size_t head_words);

  /// Returns 0 for an encoding that the map's entities cannot have.
  state_id add(const encoded_value& value, record_store& scratch);
  /// Takes the record that is first in the store.
  state_id add(const record_store& store);
  void release(state_id state) noexcept;

  [[nodiscard]] std::uint32_t* head(state_id state) const noexcept {
    const auto [chunk, index] = place_of(state);
    return is_flat_ ? flat_[chunk].get() + index * stride_ : buffers_[chunk][index].words.get();
  }

  /// Returns its `head`.
  const std::uint32_t* prefetch_state(state_id state) const noexcept {  // NOLINT(modernize-use-nodiscard)
    const std::uint32_t* const words = head(state);
    prefetch(words, 0);
    prefetch(words, 4 * stride_ - 1);
    return words;
  }

  /// For an owner that adds many states in a row: those that are handed out next have not been used for a while.
  void prefetch_unused() const noexcept {
    constexpr std::size_t ahead = 4;
    const std::vector<state_id>& unused = unused_[no_class];
    if (is_flat_ && unused.size() >= ahead) prefetch_state(unused[unused.size() - ahead]);
  }

  [[nodiscard]] state_id largest_id() const noexcept { return last_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool is_flat() const noexcept { return is_flat_; }
  [[nodiscard]] bool is_record(state_id state) const noexcept { return is_flat_ || head(state)[head_words_] == 0; }

  /// These two are for a state that is a record.
  [[nodiscard]] std::uint32_t* numbers(state_id state) const noexcept {
    return head(state) + head_words_ + (is_flat_ ? 0 : 1);
  }
  [[nodiscard]] record_ref record(state_id state) const noexcept { return {numbers(state), numbers(state) - 1}; }

  /// The same, and it starts to fetch the numbers from memory.
  [[nodiscard]] record_ref fetch_record(state_id state) const noexcept {
    const record_ref found = record(state);
    prefetch(found.numbers, 0);
    prefetch(found.numbers, 4 * (stride_ - head_words_) - 1);
    return found;
  }

  /// A record is joined into `scratch`. The bytes are null if that fails, which only a damaged packet can cause.
  encoding_ref encoding(state_id state, encoded_value& scratch) const;

  [[nodiscard]] bool same(state_id a, state_id b) const noexcept {
    if (!is_flat_) return same_with_parts(a, b);
    return same_words(numbers(a), numbers(b), stride_ - head_words_);
  }
  /// It may say no for equal keys of large entities.
  [[nodiscard]] bool same_key(state_id a, state_id b) const noexcept;
  [[nodiscard]] std::uint64_t key_hash(state_id state) const noexcept;
  [[nodiscard]] std::size_t memory_of(state_id state) const noexcept;

 private:
  /// For a state of varying size. It has the words of its `size_class`; or with `no_class`, just what it needs.
  struct buffer {
    std::unique_ptr<std::uint32_t[]> words;
    std::uint32_t size = 0;
    std::uint32_t size_class = 0;
  };

  /// The words of a state that is bytes, after the head. Its codecs' bits and the bytes follow.
  enum bytes_field : std::uint8_t { is_bytes, bit_count, codec_count, key_low, key_high, field_count };

  static constexpr std::size_t chunk_count = 26;
  static constexpr std::uint32_t no_class = 41;  ///< Also for flat states, and for unused ones that have no buffer.

  struct place {
    std::size_t chunk;
    std::size_t index;
  };

  /// Each chunk has twice the states of the one before.
  static place place_of(state_id state) noexcept {
    const unsigned top = bits_for((state + 3) | 4U) - 1;
    return {top - 2, (state + 3) ^ (1U << top)};
  }

  [[nodiscard]] buffer& buffer_of(state_id state) const noexcept {
    const auto [chunk, index] = place_of(state);
    return buffers_[chunk][index];
  }

  state_id allocate(std::size_t words);
  state_id add_id();
  void add_unused(std::uint32_t size_class, std::size_t words);
  state_id add_bytes(const encoded_value& value, record_store& scratch);
  [[nodiscard]] encoding_ref stored_bytes(state_id state) const noexcept;
  [[nodiscard]] bool same_with_parts(state_id a, state_id b) const noexcept;

  const record_layout* layout_;
  const map_layout* map_;
  std::size_t head_words_;
  std::size_t stride_;
  bool is_flat_;  // Its records have no parts, and so all have one size.
  std::array<std::unique_ptr<std::uint32_t[]>, chunk_count> flat_;
  std::array<std::unique_ptr<buffer[]>, chunk_count> buffers_;
  std::array<std::vector<state_id>, no_class + 1> unused_;  // By class. Each has room for all of that class.
  std::array<std::size_t, no_class + 1> class_sizes_{};
  std::atomic<state_id> last_ = 0;
};

}  // namespace bitflect::detail
