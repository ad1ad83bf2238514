// Moves bits at an odd offset: bulk copies a word or two at a time, and the last bits of a buffer.
#include <bitflect/core/hide_macros.inc>

#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

#if BITFLECT_DETAIL_SSE2
namespace {

/// As `copy_shifted_down` for as many whole pairs of words as there are. Returns the bytes that it did.
std::size_t shift_pairs(std::byte* to, const std::byte* from, std::size_t size, unsigned shift) noexcept {
  const __m128i down = _mm_cvtsi32_si128(static_cast<int>(shift));
  const __m128i up = _mm_cvtsi32_si128(static_cast<int>(8 - shift));
  std::size_t done = 0;
  for (; size - done >= 16; done += 16) {
    const __m128i low = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done));
    const __m128i high = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done + 1));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_or_si128(_mm_srl_epi64(low, down), _mm_sll_epi64(high, up)));
  }
  return done;
}

}  // namespace
#endif

std::uint64_t copy_shifted_up(std::byte* to, const std::byte* from, std::size_t size, unsigned shift,
                              std::uint64_t carry) noexcept {
#if BITFLECT_DETAIL_SSE2
  if (size >= 24) {
    store<8>(to, load<8>(from) << shift | carry);
    const std::size_t done = 8 + shift_pairs(to + 8, from + 7, size - 8, 8 - shift);
    carry = load<1>(from + done - 1) >> (8 - shift);
    to += done;
    from += done;
    size -= done;
  }
#endif
  for (; size >= 8; size -= 8, from += 8, to += 8) {
    const std::uint64_t word = load<8>(from);
    store<8>(to, word << shift | carry);
    carry = word >> (64 - shift);
  }
  const std::uint64_t tail = load(from, size) << shift | carry;
  store(to, tail, size);
  return tail >> (8 * size);
}

void copy_shifted_down(std::byte* to, const std::byte* from, std::size_t size, unsigned shift) noexcept {
#if BITFLECT_DETAIL_SSE2
  const std::size_t done = shift_pairs(to, from, size, shift);
  to += done;
  from += done;
  size -= done;
#endif
  for (; size >= 8; size -= 8, from += 8, to += 8)
    store<8>(to, load<8>(from) >> shift | load<1>(from + 8) << (64 - shift));
  store(to, load(from, size + 1) >> shift, size);
}

bit_head append_by_bytes(bit_head head, std::uint64_t value, unsigned bits) noexcept {
  while (bits != 0) {
    const unsigned piece = lesser(bits, 8 - head.used);
    head.pending |= (value & low_bits(piece)) << head.used;
    head.used += piece;
    value >>= piece;
    bits -= piece;
    if (head.used == 8) {
      store<1>(head.at, head.pending);
      head = {head.at + 1};
    }
  }
  return head;
}

bit_head append_highest_first(bit_head head, std::uint64_t value, unsigned bits) noexcept {
  while (bits != 0) {
    const unsigned piece = lesser(bits, 8 - head.used);
    bits -= piece;
    head.pending = head.pending << piece | (value >> bits & low_bits(piece));
    head.used += piece;
    if (head.used == 8) {
      store<1>(head.at, head.pending);
      head = {head.at + 1};
    }
  }
  return head;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
