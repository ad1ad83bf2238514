// Copies a few bytes without a call, which for a short list or string costs more than the copy.
//
// Gain: the action message, whose list has one to four numbers, decodes 1.3 times as fast. It assumes nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <bitflect/core/bits.hpp>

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

/// Fills a vector that has the capacity, with no branch on its old size.
template <class List>
BITFLECT_DETAIL_INLINE void assign_short_list(List& list, const std::byte* from, std::size_t size) {
  list.clear();
  for (std::size_t i = 0; i != size; ++i) {
    typename List::value_type element;
    std::memcpy(static_cast<void*>(&element), from + i * sizeof element, sizeof element);
    detail::assume(list.data() + list.size() != list.data() + list.capacity());
    list.push_back(element);
  }
}

/// What every library's string holds without a heap.
inline constexpr std::size_t short_text_size = 15;

/// From byte `short_text_size - n` on, it has `n` bytes of ones and then zeros.
inline constexpr auto text_masks = [] {
  std::array<std::byte, 2 * short_text_size> masks{};
  for (std::size_t i = 0; i < short_text_size; ++i) masks[i] = std::byte{0xff};
  return masks;
}();

/// Copies `short_text_size` bytes whatever `size` is, so nothing branches on it. Those beyond `size` become zeros, or
/// the string's spare capacity would keep a part of the input.
template <class String>
BITFLECT_DETAIL_INLINE void assign_short_text(String& text, const std::byte* from, std::size_t size) {
  const std::byte* const mask = text_masks.data() + (short_text_size - size);
  const std::uint64_t start = load<8>(from) & load<8>(mask);
  const std::uint64_t end = load<8>(from + short_text_size - 8) & load<8>(mask + short_text_size - 8);
  text.clear();
  detail::assume(text.empty() && text.capacity() >= short_text_size);
  text.append(reinterpret_cast<const typename String::value_type*>(from), short_text_size);
  auto* const to = reinterpret_cast<std::byte*>(text.data());
  store<8>(to, start);
  store<8>(to + short_text_size - 8, end);
  detail::assume(text.size() == short_text_size);
  text.erase(size);
}

}  // namespace bitflect::detail
