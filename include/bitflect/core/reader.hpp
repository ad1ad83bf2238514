// The cursors that decode: from bytes or from bits. Neither touches a byte outside its input.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/cursor.hpp>

namespace bitflect::detail {

/// `Derived` supplies `position()` and `remaining_bits()`.
template <class Derived, class Mode>
class input_cursor : public cursor<Derived, Mode> {
 public:
  using cursor<Derived, Mode>::cursor;

  /// Says where the value that the next error is about begins. Each read points at its own start.
  BITFLECT_DETAIL_INLINE void point_at([[maybe_unused]] std::uint64_t bit) noexcept {
    if constexpr (Mode::reports) mark_ = bit;
  }
  [[nodiscard]] std::uint64_t error_position() const noexcept { return mark_; }

 protected:
  BITFLECT_DETAIL_INLINE bool need(std::uint64_t bits) {
    const auto& self = static_cast<const Derived&>(*this);
    point_at(self.position());
    return this->expect(bits <= self.remaining_bits(), errc::truncated,
                        "the input ends: {} bits are needed and {} are left", bits, self.remaining_bits());
  }

 private:
  std::uint64_t mark_ = 0;
};

/// A byte-aligned input, and how far it has been read.
struct read_window {
  const std::byte* begin;
  const std::byte* at;
  const std::byte* end;
};

template <class Mode>
class byte_reader : public input_cursor<byte_reader<Mode>, Mode> {
 public:
  byte_reader(call& shared, std::span<const std::byte> input, std::size_t first_byte) noexcept
      : input_cursor<byte_reader, Mode>(shared),
        window_{input.data(), input.data() + first_byte, input.data() + input.size()} {}

  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) {
    if (!need_bytes(bytes_for(Bits))) return false;
    value = Mode::in_byte_order(load<bytes_for(Bits)>(window_.at), Bits);
    window_.at += bytes_for(Bits);
    return Bits % 8 == 0 || fits(value, Bits);
  }

  /// Reads up to 64 bits, which round up to whole bytes unless the message is bit-packed.
  bool read(std::uint64_t& value, unsigned bits) {
    if (!need_bytes(bytes_for(bits))) return false;
    value = Mode::in_byte_order(load(window_.at, bytes_for(bits)), bits);
    window_.at += bytes_for(bits);
    return fits(value, bits);
  }

  BITFLECT_DETAIL_INLINE bool read_bytes(void* data, std::size_t size) {
    if (!need_bytes(size)) return false;
    if (size != 0) std::memcpy(data, window_.at, size_for_memcpy(size));
    window_.at += size;
    return true;
  }

  /// Moves past `size` bytes that are known to be there, and returns where they are.
  BITFLECT_DETAIL_INLINE const std::byte* skip_bytes(std::size_t size) noexcept {
    window_.at += size;
    return window_.at - size;
  }

  /// Makes the input end at `bit`, which is not beyond its real end.
  BITFLECT_DETAIL_INLINE void end_at(std::uint64_t bit) noexcept { window_.end = window_.begin + bit / 8; }

  [[nodiscard]] std::span<const std::byte> input() const noexcept { return {window_.begin, window_.end}; }

  /// In bytes.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool has_units(std::size_t size) const noexcept {
    return size <= remaining_bytes();
  }
  BITFLECT_DETAIL_INLINE void pass_units(std::size_t size) noexcept { window_.at += size; }
  [[nodiscard]] BITFLECT_DETAIL_INLINE read_window* window() noexcept { return &window_; }

  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t position() const noexcept {
    return std::uint64_t{8} * static_cast<std::size_t>(window_.at - window_.begin);
  }
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::size_t remaining_bytes() const noexcept {
    return static_cast<std::size_t>(window_.end - window_.at);
  }
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t remaining_bits() const noexcept {
    return std::uint64_t{8} * remaining_bytes();
  }

 private:
  BITFLECT_DETAIL_INLINE bool need_bytes(std::size_t size) {
    if constexpr (!Mode::reports)
      return size <= remaining_bytes();
    else
      return this->need(saturating_multiply(size, 8));
  }

  BITFLECT_DETAIL_INLINE bool fits(std::uint64_t value, unsigned bits) {
    return this->expect(value <= low_bits(bits), errc::stray_bits, "{} does not fit in {} bits", value, bits);
  }

  read_window window_;
};

/// Input of at least 8 bytes, from which a word can be taken at any bit without leaving it.
struct bit_source {
  /// The bits from `bit` on: at least `bits_per_load`, or all that are left.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t peek(std::uint64_t bit) const noexcept {
    const std::size_t byte = lesser(narrow<std::size_t>(bit / 8), last_word);
    return load<8>(data + byte) >> ((bit - std::uint64_t{8} * byte) % 64);
  }

  /// The same in a stream that has the highest bit first, at the top of the result.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t peek_highest(std::uint64_t bit) const noexcept {
    const std::size_t byte = lesser(narrow<std::size_t>(bit / 8), last_word);
    return byte_swapped(load<8>(data + byte)) << ((bit - std::uint64_t{8} * byte) % 64);
  }

  const std::byte* data;
  std::size_t last_word;
};

/// Gives a `bit_reader` the 8 bytes that it needs, by copying an input that is shorter.
class word_padding {
 public:
  BITFLECT_DETAIL_INLINE std::span<const std::byte> pad(std::span<const std::byte> input) noexcept {
    if (input.size() >= 8) return input;
    store<8>(copy_.data(), load(input.data(), input.size()));
    return copy_;
  }

 private:
  std::array<std::byte, 8> copy_;
};

template <class Mode>
class bit_reader : public input_cursor<bit_reader<Mode>, Mode> {
 public:
  /// Reads from `first_bit` up to `end_bit` of an input that has been through `word_padding`.
  bit_reader(call& shared, std::span<const std::byte> input, std::uint64_t first_bit, std::uint64_t end_bit) noexcept
      : input_cursor<bit_reader, Mode>(shared),
        source_{input.data(), input.size() - 8},
        bit_(first_bit),
        end_(end_bit) {}

  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) {
    if constexpr (Bits == 1 && !Mode::highest_first) {
      if (!this->need(1)) return false;
      value = load<1>(source_.data + bit_ / 8) >> bit_ % 8 & 1U;
      ++bit_;
      return true;
    } else {
      return read(value, Bits);
    }
  }

  /// Reads up to 64 bits.
  BITFLECT_DETAIL_INLINE bool read(std::uint64_t& value, unsigned bits) {
    if (!this->need(bits)) return false;
    if constexpr (Mode::highest_first) {
      value = source_.peek_highest(bit_);
      if (bits > bits_per_load) value = (value & ~low_bits(32)) | source_.peek_highest(bit_ + 32) >> 32U;
      value = bits != 0 ? value >> (64 - bits) : 0;
    } else {
      value = source_.peek(bit_);
      if (bits > bits_per_load) value = (value & low_bits(32)) | source_.peek(bit_ + 32) << 32U;
      value &= low_bits(bits);
    }
    value = Mode::in_byte_order(value, bits);
    bit_ += bits;
    return true;
  }

  BITFLECT_DETAIL_INLINE bool read_bytes(void* data, std::size_t size) {
    if (!this->need(saturating_multiply(size, 8))) return false;
    const std::byte* from = source_.data + bit_ / 8;
    if (bit_ % 8 != 0 && Mode::highest_first) {
      for (std::size_t i = 0; i < size; ++i)
        store<1>(static_cast<std::byte*>(data) + i, source_.peek_highest(bit_ + 8 * i) >> 56U);
    } else if (bit_ % 8 != 0) {
      copy_shifted_down(static_cast<std::byte*>(data), from, size, bit_ % 8);
    } else if (size != 0) {
      std::memcpy(data, from, size);
    }
    bit_ += std::uint64_t{8} * size;
    return true;
  }

  /// The bits from here on, of which at least `bits_per_load` are valid unless the input ends before.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t peek() const noexcept { return source_.peek(bit_); }

  BITFLECT_DETAIL_INLINE bool skip_bits(unsigned bits) {
    if (!this->need(bits)) return false;
    bit_ += bits;
    return true;
  }

  /// A cursor over the next `bits`, which are known to be there. This one moves past them.
  [[nodiscard]] bit_reader split(std::uint64_t bits) noexcept {
    bit_reader part = *this;
    bit_ += bits;
    part.end_ = bit_;
    return part;
  }

  /// Makes the input end at `bit`, which is not beyond its real end.
  BITFLECT_DETAIL_INLINE void end_at(std::uint64_t bit) noexcept { end_ = bit; }

  /// Whether all that is left is zeros that fill the last byte. The input must end on a byte.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool has_only_padding_left() const noexcept {
    if constexpr (Mode::highest_first)
      return remaining_bits() == 0 ||
             (remaining_bits() < 8 && source_.peek_highest(bit_) >> (64 - remaining_bits()) == 0);
    else
      return remaining_bits() < 8 && (end_ == 0 || load<1>(source_.data + end_ / 8 - 1) << remaining_bits() < 256);
  }

  /// In bits.
  [[nodiscard]] BITFLECT_DETAIL_INLINE bool has_units(std::size_t size) const noexcept {
    return size <= remaining_bits();
  }
  BITFLECT_DETAIL_INLINE void pass_units(std::size_t size) noexcept { bit_ += size; }

  [[nodiscard]] BITFLECT_DETAIL_INLINE bit_source source() const noexcept { return source_; }
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t position() const noexcept { return bit_; }
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t remaining_bits() const noexcept { return end_ - bit_; }

 private:
  bit_source source_;
  std::uint64_t bit_;
  std::uint64_t end_;
};

template <class Mode>
using reader = std::conditional_t<Mode::packed, bit_reader<Mode>, byte_reader<Mode>>;

/// A reader of the message's mode, from `first_byte` to the end of `input`.
template <class Mode>
BITFLECT_DETAIL_INLINE auto open_reader(call& state, std::span<const std::byte> input, std::size_t first_byte,
                                        [[maybe_unused]] word_padding& padding) noexcept {
  if constexpr (Mode::packed)
    return bit_reader<Mode>(state, padding.pad(input), std::uint64_t{8} * first_byte, std::uint64_t{8} * input.size());
  else
    return byte_reader<Mode>(state, input, first_byte);
}

}  // namespace bitflect::detail
