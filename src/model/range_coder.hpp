// A range coder with 64 bits of state. Its streams have the highest bit first, and may start and end at any bit.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

/// The frequencies of an alphabet add up to this power of two.
inline constexpr unsigned frequency_bits = 15;
inline constexpr std::uint32_t frequency_total = 1U << frequency_bits;

/// The most plain bits that are coded in one step.
inline constexpr unsigned raw_step_bits = 20;

/// The 32 bits from `bit` on. Beyond the end there are zeros.
inline std::uint32_t bits_at(std::span<const std::byte> bytes, std::uint64_t bit) noexcept {
  const auto first = narrow<std::size_t>(lesser<std::uint64_t>(bit / 8, bytes.size()));
  const std::uint64_t word =
      bytes.size() - first >= 8 ? load<8>(bytes.data() + first) : load(bytes.data() + first, bytes.size() - first);
  return narrow<std::uint32_t>(byte_swapped(word) << bit % 8 >> 32U);
}

/// Bits in words of 32, which a `range_encoder` fills. `words` may have more than the bits need.
struct bit_string {
  /// `to` has room for all the bytes.
  void copy_to(std::byte* to) const noexcept {
    const auto size = narrow<std::size_t>(bytes_for(bits));
    for (std::size_t i = 0; i < size / 4; ++i) store<4>(to + 4 * i, byte_swapped(words[i]));
    if (size % 4 != 0) store(to + size / 4 * 4, byte_swapped(words[size / 4]), size % 4);
  }

  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(64);
  std::uint64_t bits = 0;
};

/// So many bits of its state end a stream: whatever follows them, it decodes alike.
inline unsigned closing_bits(std::uint64_t range) noexcept {
  return static_cast<unsigned>(std::countl_zero(range)) + 2;
}

class range_encoder {
 public:
  range_encoder() = default;
  explicit range_encoder(bit_string& out) : out_(&out), size_(0), low_(0), range_(unbounded) {}

  /// A symbol that has the frequencies from `start` up to `end`.
  BITFLECT_DETAIL_INLINE void put(std::uint32_t start, std::uint32_t end) {
    const std::uint64_t unit = range_ >> frequency_bits;
    narrow_to(unit * start, unit * (end - start));
  }

  /// Up to 32 bits that are all equally likely.
  BITFLECT_DETAIL_INLINE void put_raw(std::uint32_t value, unsigned bits) {
    if (bits > raw_step_bits) {
      narrow_to((range_ >> 16U) * (value & 0xffffU), range_ >> 16U);
      value >>= 16U;
      bits -= 16;
    }
    narrow_to((range_ >> bits) * value, range_ >> bits);
  }

  /// A bit that is set in `chance` of `frequency_total` cases. It returns the bit, as the decoder's does, so that one
  /// function can serve both.
  bool code(bool is_set, std::uint32_t chance) {
    put(is_set ? 0 : chance, is_set ? chance : frequency_total);
    return is_set;
  }

  std::uint32_t code_raw(std::uint32_t value, unsigned bits) {
    put_raw(value, bits);
    return value;
  }

  /// For a profile.
  static void charge_to(std::size_t /*record*/, std::size_t /*field*/) {}

  void finish() {
    const unsigned kept = closing_bits(range_);
    add(low_bits(64 - kept));
    const std::uint64_t last = low_ & ~low_bits(64 - kept);
    out_->words[size_] = narrow<std::uint32_t>(last >> 32U);
    out_->words[size_ + 1] = narrow<std::uint32_t>(last);
    out_->bits = std::uint64_t{32} * size_ + kept;
  }

 private:
  BITFLECT_DETAIL_INLINE void add(std::uint64_t step) {
    low_ += step;
    if (low_ < step) [[unlikely]]
      carry(*out_, size_);
  }

  BITFLECT_DETAIL_INLINE void narrow_to(std::uint64_t offset, std::uint64_t range) {
    add(offset);
    range_ = range;
    if (range >> 32U != 0) [[likely]]
      return;
    out_->words[size_++] = narrow<std::uint32_t>(low_ >> 32U);
    if (size_ + 2 > out_->words.size()) [[unlikely]]
      grow(*out_);
    low_ <<= 32U;
    range_ <<= 32U;
  }

  // These are not given the encoder, which can then stay in registers.
  BITFLECT_DETAIL_NOINLINE static void carry(bit_string& out, std::size_t size) noexcept {
    while (size != 0 && ++out.words[size - 1] == 0) --size;
  }
  BITFLECT_DETAIL_COLD static void grow(bit_string& out) { out.words.resize(2 * out.words.size()); }

  bit_string* out_;
  std::size_t size_;  // The words that are written. There is always room for two more.
  std::uint64_t low_;
  std::uint64_t range_;
};

/// Any input decodes to something. The caller compares `end()` with the input's size.
class range_decoder {
 public:
  range_decoder(std::span<const std::byte> input, std::uint64_t first_bit) noexcept
      : input_(input),
        bit_(first_bit),
        value_(std::uint64_t{bits_at(input, first_bit)} << 32U | bits_at(input, first_bit + 32)) {}

  /// The next symbol is the one whose frequencies include this. `take` must follow.
  [[nodiscard]] std::uint32_t peek() const noexcept {
    return narrow<std::uint32_t>(lesser<std::uint64_t>(value_ / (range_ >> frequency_bits), frequency_total - 1));
  }

  BITFLECT_DETAIL_INLINE void take(std::uint32_t start, std::uint32_t end) noexcept {
    const std::uint64_t unit = range_ >> frequency_bits;
    narrow_to(unit * start, unit * (end - start));
  }

  BITFLECT_DETAIL_INLINE std::uint32_t take_raw(unsigned bits) noexcept {
    if (bits <= raw_step_bits) return take_step(bits);
    const std::uint32_t low = take_step(16);
    return low | take_step(bits - 16) << 16U;
  }

  /// As the encoder's. They ignore their first argument.
  bool code(bool /*is_set*/, std::uint32_t chance) noexcept {
    const bool is_set = value_ < (range_ >> frequency_bits) * chance;
    take(is_set ? 0 : chance, is_set ? chance : frequency_total);
    return is_set;
  }
  std::uint32_t code_raw(std::uint32_t /*value*/, unsigned bits) noexcept { return take_raw(bits); }

  /// The bit after the stream, if it ends here.
  [[nodiscard]] std::uint64_t end() const noexcept { return bit_ + closing_bits(range_); }

 private:
  BITFLECT_DETAIL_INLINE std::uint32_t take_step(unsigned bits) noexcept {
    const std::uint64_t unit = range_ >> bits;
    const std::uint64_t value = lesser(value_ / unit, low_bits(bits));
    narrow_to(unit * value, unit);
    return narrow<std::uint32_t>(value);
  }

  BITFLECT_DETAIL_INLINE void narrow_to(std::uint64_t offset, std::uint64_t range) noexcept {
    value_ -= offset;
    range_ = range;
    if (range >> 32U != 0) return;
    value_ = value_ << 32U | bits_at(input_, bit_ + 64);
    range_ <<= 32U;
    bit_ += 32;
  }

  std::span<const std::byte> input_;
  std::uint64_t bit_;  // Of the state's highest.
  std::uint64_t value_;
  std::uint64_t range_ = unbounded;
};

}  // namespace bitflect::detail
