// Starts to fetch memory that will soon be used.
#pragma once

#include <cstddef>
#include <vector>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

/// So many bytes from `offset` after `start` on, which need not exist. It takes at most two kilobytes, after which the
/// processor sees the pattern by itself.
BITFLECT_DETAIL_INLINE void prefetch_bytes(const void* start, std::size_t size, std::size_t offset = 0) noexcept {
  constexpr std::size_t line_bytes = 64;
  const std::size_t end = offset + lesser<std::size_t>(size, 2048);
  for (; offset < end; offset += line_bytes) prefetch(start, offset);
  prefetch(start, end);
}

template <class T>
BITFLECT_DETAIL_INLINE void prefetch_items(const std::vector<T>& items) noexcept {
  if (!items.empty()) prefetch_bytes(items.data(), items.size() * sizeof(T) - 1);
}

}  // namespace bitflect::detail
