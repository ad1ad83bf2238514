// Copies a few bytes without a call, which for a short list or string costs more than the copy.
//
// Gain: the action message, whose list has one to four numbers, decodes 1.3 times as fast. It assumes nothing.
#pragma once

#include <cstddef>
#include <cstring>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

inline constexpr std::size_t few_elements = 4;

/// Copies the elements up to index `last`, which is below `few_elements`. These four places are all of them, so nothing
/// branches on their number.
template <std::size_t Size>
BITFLECT_DETAIL_INLINE void copy_few(std::byte* to, const std::byte* from, std::size_t last) noexcept {
  const auto copy = [&](std::size_t index)
                        BITFLECT_DETAIL_INLINE_LAMBDA { std::memcpy(to + index * Size, from + index * Size, Size); };
  copy(0);
  copy(last / 2);
  copy((last + 1) / 2);
  copy(last);
}

/// Copies at least `Piece` bytes. The last piece may overlap the one before.
template <std::size_t Piece>
BITFLECT_DETAIL_INLINE void copy_in_pieces(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  for (std::size_t at = 0; at < size - Piece; at = opaque(at + Piece)) std::memcpy(to + at, from + at, Piece);
  std::memcpy(to + size - Piece, from + size - Piece, Piece);
}

/// Copies `count` elements of `Size` bytes, and touches no byte beyond them. `count` is not 0.
template <std::size_t Size>
BITFLECT_DETAIL_INLINE void copy_elements(void* to, const std::byte* from, std::size_t count) noexcept {
  if (Size < 4 || Size > 16 || count > few_elements)
    std::memcpy(to, from,
                opaque(count * Size));  // g++ would use a slow string instruction for a size that it can bound.
  else
    copy_few<Size>(static_cast<std::byte*>(to), from, count - 1);
}

}  // namespace bitflect::detail
