// Starts to fetch memory that will soon be used.
#pragma once

#include <cstddef>
#include <vector>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

/// It takes at most the first kilobyte, after which the processor sees the pattern by itself.
BITFLECT_DETAIL_INLINE void prefetch_bytes(const void* start, std::size_t size) noexcept {
  constexpr std::size_t line_bytes = 64;
  size = lesser<std::size_t>(size, 1024);
  for (std::size_t distance = 0; distance < size; distance += line_bytes) prefetch(start, distance);
  prefetch(start, size);
}

template <class T>
BITFLECT_DETAIL_INLINE void prefetch_items(const std::vector<T>& items) noexcept {
  if (!items.empty()) prefetch_bytes(items.data(), items.size() * sizeof(T) - 1);
}

}  // namespace bitflect::detail
