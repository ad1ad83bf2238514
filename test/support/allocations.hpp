// Counts the calls of the global operator new and their bytes, and makes one fail.
#pragma once

#include <cstddef>

namespace support {

/// By this thread, since it started.
std::size_t allocations_so_far() noexcept;

/// What this thread has asked for, and how many of its blocks it has not freed.
std::size_t heap_bytes_so_far() noexcept;
std::size_t live_blocks() noexcept;

/// The size of those blocks. It is 0 where the C library does not tell a block's size.
std::size_t live_bytes() noexcept;

/// Makes this thread's `nth` allocation from now on fail, once. With 0, none does.
void fail_allocation(std::size_t nth) noexcept;

/// Keep doctest's assertions out of `action`, as they may allocate.
template <class Action>
std::size_t allocations_in(const Action& action) {
  const std::size_t before = allocations_so_far();
  action();
  return allocations_so_far() - before;
}

}  // namespace support
