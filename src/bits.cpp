// Copies bytes to and from an odd bit offset, a word at a time.
#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

std::uint64_t copy_shifted_up(std::byte* to, const std::byte* from, std::size_t size, unsigned shift,
                              std::uint64_t carry) noexcept {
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
  for (; size >= 8; size -= 8, from += 8, to += 8)
    store<8>(to, load<8>(from) >> shift | load<1>(from + 8) << (64 - shift));
  store(to, load(from, size + 1) >> shift, size);
}

}  // namespace bitflect::detail
