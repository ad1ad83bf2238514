// The cursors that encode: into bytes, into bits, or only into a count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/cursor.hpp>

namespace bitflect::detail {

/// `Derived` supplies `append(value, bits)` and `position()`.
template <class Derived, class Mode>
class output_cursor : public cursor<Derived, Mode> {
 public:
  using cursor<Derived, Mode>::cursor;

  /// Writes `value` in up to 64 bits, which round up to whole bytes unless the message is bit-packed.
  bool write(std::uint64_t value, unsigned bits) {
    return this->expect(bits <= 64 && value <= low_bits(bits), errc::out_of_range, "{} does not fit in {} bits", value,
                        bits) &&
           static_cast<Derived&>(*this).append(value, bits);
  }

  [[nodiscard]] std::uint64_t error_position() const noexcept { return static_cast<const Derived&>(*this).position(); }

 protected:
  BITFLECT_DETAIL_INLINE bool overflow([[maybe_unused]] std::size_t capacity) {
    if constexpr (Mode::reports) record_overflow(this->state(), error_position(), capacity);
    return false;
  }

 private:
  /// Being cold, it keeps the failure's branch out of the way of the writer's own code.
  BITFLECT_DETAIL_COLD static void record_overflow(call& state, std::uint64_t bit, std::size_t capacity) {
    state.failure.start_out_of_room(bit, capacity);
  }
};

/// The bits of a packed message that do not fill a byte yet, and where they go.
struct bit_head {
  /// Stores 8 bytes and moves past the whole ones. `used` must be below 64.
  BITFLECT_DETAIL_INLINE void flush() noexcept {
    store<8>(at, pending);
    at += used / 8;
    pending >>= used & ~7U;
    used %= 8;
  }

  std::byte* at;
  std::uint64_t pending = 0;
  unsigned used = 0;
};

/// For the end of a buffer, where there is no room for a whole word.
BITFLECT_EXPORT bit_head append_by_bytes(bit_head head, std::uint64_t value, unsigned bits) noexcept;

/// For a stream that has the highest bit first. `pending` then holds its bits as a number.
BITFLECT_EXPORT bit_head append_highest_first(bit_head head, std::uint64_t value, unsigned bits) noexcept;

template <class Mode>
class bit_writer;

/// A byte-aligned buffer, and how far it has been filled.
struct write_window {
  std::byte* begin;
  std::byte* at;
  std::byte* end;
};

/// With `tracking::nothing`, the caller has made room for the type's largest message.
template <class Mode>
class byte_writer : public output_cursor<byte_writer<Mode>, Mode> {
 public:
  byte_writer(call& shared, std::span<std::byte> room, std::size_t first_byte) noexcept
      : output_cursor<byte_writer, Mode>(shared),
        window_{room.data(), room.data() + first_byte, room.data() + room.size()} {}

  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) {
    if (!has_room(Bits)) [[unlikely]]
      return this->overflow(buffer().size());
    detail::store<bytes_for(Bits)>(window_.at, Mode::in_byte_order(value, Bits));
    window_.at += bytes_for(Bits);
    return true;
  }

  bool append(std::uint64_t value, unsigned bits) {
    if (!has_room(bits)) [[unlikely]]
      return this->overflow(buffer().size());
    detail::store(window_.at, Mode::in_byte_order(value, bits), bytes_for(bits));
    window_.at += bytes_for(bits);
    return true;
  }

  BITFLECT_DETAIL_INLINE bool write_bytes(const void* data, std::size_t size) {
    if (!has_room(std::uint64_t{8} * size)) [[unlikely]]
      return this->overflow(buffer().size());
    if (size != 0) std::memcpy(window_.at, data, size_for_memcpy(size));
    window_.at += size;
    return true;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bool has_room(std::uint64_t bits) const noexcept {
    return !Mode::counts || bytes_for(bits) <= static_cast<std::size_t>(window_.end - window_.at);
  }
  [[nodiscard]] BITFLECT_DETAIL_INLINE write_window* window() noexcept { return &window_; }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t position() const noexcept {
    return std::uint64_t{8} * static_cast<std::size_t>(window_.at - window_.begin);
  }
  static constexpr void finish() noexcept {}

  /// Lets `body(cursor)` write bits from here on, and moves past them and their padding.
  template <class Body>
  BITFLECT_DETAIL_LAYER bool in_bits(Body body) {
    bit_writer<typename Mode::in_bits> inner(this->state(), buffer(), detail::narrow<std::size_t>(position() / 8));
    if (!body(inner)) return false;
    inner.finish();
    window_.at = window_.begin + detail::bytes_for(inner.position());
    return true;
  }

 private:
  [[nodiscard]] std::span<std::byte> buffer() const noexcept { return {window_.begin, window_.end}; }

  write_window window_;
};

/// With `tracking::nothing`, the caller has made room for the type's largest message and 8 bytes more.
template <class Mode>
class bit_writer : public output_cursor<bit_writer<Mode>, Mode> {
 public:
  bit_writer(call& shared, std::span<std::byte> buffer, std::size_t first_byte) noexcept
      : output_cursor<bit_writer, Mode>(shared), buffer_(buffer), head_{buffer.data() + first_byte} {}

  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) {
    return append(value, Bits);
  }

  BITFLECT_DETAIL_INLINE bool append(std::uint64_t value, unsigned bits) {
    value = Mode::in_byte_order(value, bits);
    if constexpr (Mode::highest_first) {
      if (!has_room(bits)) return this->overflow(buffer_.size());
      head_ = append_highest_first(head_, value, bits);
      return true;
    } else if constexpr (Mode::counts) {
      if (static_cast<std::size_t>(buffer_.data() + buffer_.size() - head_.at) < (bits > bits_per_load ? 16U : 8U))
          [[unlikely]] {
        if (!has_room(bits)) return this->overflow(buffer_.size());
        head_ = append_by_bytes(head_, value, bits);
        return true;
      }
    }
    if (bits > bits_per_load) {
      push(value & low_bits(32), 32);
      push(value >> 32U, bits - 32);
    } else {
      push(value, bits);
    }
    return true;
  }

  BITFLECT_DETAIL_INLINE bool write_bytes(const void* data, std::size_t size) {
    if (!has_room(std::uint64_t{8} * size)) [[unlikely]]
      return this->overflow(buffer_.size());
    if (head_.used != 0 && Mode::highest_first) {
      for (std::size_t i = 0; i < size; ++i)
        head_ = append_highest_first(head_, load<1>(static_cast<const std::byte*>(data) + i), 8);
      return true;
    }
    if (head_.used != 0) {
      head_.pending = copy_shifted_up(head_.at, static_cast<const std::byte*>(data), size, head_.used, head_.pending);
    } else if (size != 0) {
      std::memcpy(head_.at, data, size);
    }
    head_.at += size;
    return true;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bool has_room(std::uint64_t bits) const noexcept {
    return !Mode::counts ||
           bytes_for(head_.used + bits) <= static_cast<std::size_t>(buffer_.data() + buffer_.size() - head_.at);
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t position() const noexcept {
    return std::uint64_t{8} * static_cast<std::size_t>(head_.at - buffer_.data()) + head_.used;
  }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bit_head& head() noexcept { return head_; }

  /// Stores the last, partly filled byte.
  BITFLECT_DETAIL_INLINE void finish() noexcept {
    if (!Mode::counts || head_.used != 0)
      detail::store<1>(head_.at, head_.pending << (Mode::highest_first ? 8 - head_.used : 0));
  }

 private:
  BITFLECT_DETAIL_INLINE void push(std::uint64_t value, unsigned bits) noexcept {
    head_.pending |= value << head_.used;
    head_.used += bits;
    head_.flush();
  }

  std::span<std::byte> buffer_;
  bit_head head_;
};

template <class Mode>
using writer = std::conditional_t<Mode::packed, bit_writer<Mode>, byte_writer<Mode>>;

/// Counts the bits that a writer would write.
template <class Mode>
class counter : public output_cursor<counter<Mode>, Mode> {
 public:
  using output_cursor<counter, Mode>::output_cursor;

  template <unsigned Bits>
  bool put(std::uint64_t value) noexcept {
    return append(value, Bits);
  }
  bool append(std::uint64_t /*value*/, unsigned bits) noexcept {
    bits_ += detail::field_bits(bits, Mode::packed);
    return true;
  }
  bool write_bytes(const void* /*data*/, std::size_t size) noexcept {
    bits_ += std::uint64_t{8} * size;
    return true;
  }
  [[nodiscard]] std::uint64_t position() const noexcept { return bits_; }

  void skip(std::uint64_t bits) noexcept { bits_ += bits; }

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace bitflect::detail
