// A value as the flat array that <bitflect/client.h> describes, to and from the tree of the schema's reader and writer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "../schema/codec.hpp"

namespace bitflect::detail {

/// The bits of a `bitflect_value`.
using flat_value = std::uint64_t;

inline flat_value flat_real(double value) noexcept { return std::bit_cast<flat_value>(value); }

/// A vector that does not clear the room that it gains.
class flat_values {
 public:
  /// The most that one message or one packet may give: 512 MiB.
  static constexpr std::size_t most = std::size_t{1} << 26U;

  /// Room for so many more, which the caller fills.
  BITFLECT_DETAIL_INLINE flat_value* add(std::size_t count) {
    if (count > room_.size() - size_) [[unlikely]]
      grow(count);
    size_ += count;
    return room_.data() + size_ - count;
  }

  BITFLECT_DETAIL_INLINE void push(flat_value value) { *add(1) = value; }

  /// Zeroed room for the code units of a string.
  std::byte* add_bytes(std::size_t size) {
    flat_value* const first = add((size + 7) / 8);
    if (size != 0) first[(size - 1) / 8] = 0;
    return reinterpret_cast<std::byte*>(first);
  }

  flat_value& operator[](std::size_t index) noexcept { return room_[index]; }
  void cut_to(std::size_t size) noexcept { size_ = size; }

  /// It keeps its memory, unless that is much.
  void clear() noexcept {
    constexpr std::size_t most_spare = std::size_t{1} << 17U;
    if (room_.size() > most_spare && size_ < room_.size() / 8) std::vector<flat_value>().swap(room_);
    size_ = 0;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::span<const flat_value> from(std::size_t first) const noexcept {
    return std::span(room_).subspan(first, size_ - first);
  }

 private:
  BITFLECT_DETAIL_COLD void grow(std::size_t count) { room_.resize(2 * (size_ + count)); }

  std::vector<flat_value> room_;
  std::size_t size_ = 0;
};

/// The bits of a code unit, for a type that `is_text`.
unsigned unit_bits_of(const node& type);
/// Whether a whole number can be outside both a 32-bit integer and an unsigned one.
bool is_wide_whole(const node& type);
/// Whether a whole number can be negative.
bool has_negative_values(const node& type);

/// Appends a value that was read with `marks_left_out`. Null gives the type's default. False if there is too much.
bool flatten(const node& type, const datum& value, flat_values& to);
/// What a member holds if its flag is clear or, with `is_left_out`, if its conditions do not hold. It has no `same_as`.
bool flatten_absent(const member_node& member, bool is_left_out, flat_values& to);
/// For the tree of a whole packet.
bool flatten_packet(const schema& source, const datum& value, flat_values& to);

/// Whether each member with a predicate of the user's is to be sent, in the order of the values.
struct predicate_answers {
  std::span<const std::uint8_t> given{};
  bool sends_all = false;
};

failure encode_flat(const schema& source, std::span<const flat_value> values, predicate_answers answers,
                    std::vector<std::byte>& packet);

}  // namespace bitflect::detail
