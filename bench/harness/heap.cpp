// Replaces operator new with one that counts. The benchmark has one thread.
#include "harness/heap.hpp"

#include <cstdlib>
#include <new>

namespace {
bench::heap_use total{};
}  // namespace

bench::heap_use bench::heap_use_so_far() { return total; }

void* operator new(std::size_t size) {
  ++total.allocations;
  total.bytes += size;
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
