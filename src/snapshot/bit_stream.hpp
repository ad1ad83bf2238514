// The plain bits of a packet, with the highest bit first, as the range coder has them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../model/range_coder.hpp"

namespace bitflect::detail {

/// The bits of `number` in Elias's gamma code: one more than the number, after a zero for each digit but the first.
constexpr unsigned gamma_bits(std::uint64_t number) noexcept { return 2 * bits_for(number + 1) - 1; }

/// It may write up to 8 bytes beyond its last bit.
class bit_sink {
 public:
  explicit bit_sink(std::byte* to) noexcept : at_(to) {}

  /// `value` has no more than `bits` bits, which are at most 56.
  void put(std::uint64_t value, unsigned bits) noexcept {
    used_ += bits;
    word_ |= value << 1U << (63 - used_);
    store<8>(at_, byte_swapped(word_));
    at_ += used_ / 8;
    word_ <<= used_ & ~7U;
    used_ %= 8;
  }

  /// `number` is below 2^56.
  void put_gamma(std::uint64_t number) noexcept {
    const unsigned length = bits_for(number + 1);
    put(0, length - 1);
    put(number + 1, length);
  }

  void put_words(const std::uint32_t* words, std::uint64_t bits) noexcept {
    for (; bits >= 32; bits -= 32) put(*words++, 32);
    if (bits != 0) put(*words >> (32 - bits), narrow<unsigned>(bits));
  }

  void put_bytes(std::span<const std::byte> bytes) noexcept {
    for (; bytes.size() >= 8; bytes = bytes.subspan(7)) put(byte_swapped(load<8>(bytes.data())) >> 8U, 56);
    for (const std::byte next : bytes) put(std::to_integer<std::uint64_t>(next), 8);
  }

 private:
  std::byte* at_;
  std::uint64_t word_ = 0;
  unsigned used_ = 0;
};

/// Beyond the end it gives zeros, so the caller asks `has` afterwards.
struct bit_cursor {
  [[nodiscard]] std::uint64_t end() const noexcept { return std::uint64_t{8} * input.size(); }
  [[nodiscard]] bool has(std::uint64_t bits = 0) const noexcept { return bit <= end() && bits <= end() - bit; }

  /// Up to 32 bits.
  std::uint32_t take(unsigned bits) noexcept {
    bit += bits;
    return narrow<std::uint32_t>(std::uint64_t{bits_at(input, bit - bits)} >> (32 - bits));
  }

  /// The zeros before the next one, which is taken too.
  std::uint64_t take_zeros() noexcept {
    const std::uint64_t start = bit;
    while (bit < end() && bits_at(input, bit) == 0) bit += 32;
    bit += static_cast<unsigned>(std::countl_zero(bits_at(input, bit))) + 1;
    return bit - start - 1;
  }

  /// A number that no packet could need is `unbounded`.
  std::uint64_t take_gamma() noexcept {
    const std::uint64_t length = take_zeros();
    if (length > 55) return unbounded;
    const auto high = narrow<unsigned>(length - lesser<std::uint64_t>(length, 32));
    const std::uint64_t top = 1U << high | take(high);
    return (top << (length - high) | take(narrow<unsigned>(length - high))) - 1;
  }

  void take_bytes(std::span<std::byte> to) noexcept {
    for (; to.size() >= 4; to = to.subspan(4)) store<4>(to.data(), byte_swapped(take(32)));
    for (std::byte& next : to) next = static_cast<std::byte>(take(8));
  }

  std::span<const std::byte> input;
  std::uint64_t bit = 0;
};

}  // namespace bitflect::detail
