// Counts the calls of the global operator new.
#pragma once

#include <cstddef>

namespace support {

/// By this thread, since it started.
std::size_t allocations_so_far() noexcept;

/// Keep doctest's assertions out of `action`, as they may allocate.
template <class Action>
std::size_t allocations_in(const Action& action) {
  const std::size_t before = allocations_so_far();
  action();
  return allocations_so_far() - before;
}

}  // namespace support
