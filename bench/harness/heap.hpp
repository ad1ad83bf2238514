// Counts what a piece of work takes from operator new.
#pragma once

#include <cstddef>

namespace bench {

struct heap_use {
  std::size_t allocations, bytes;
};

heap_use heap_use_so_far();

heap_use heap_use_of(auto work) {
  const heap_use before = heap_use_so_far();
  work();
  const heap_use after = heap_use_so_far();
  return {after.allocations - before.allocations, after.bytes - before.bytes};
}

}  // namespace bench
