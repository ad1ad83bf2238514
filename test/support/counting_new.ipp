// The global operator new behind allocations.hpp. One file of a program includes it.
#include <cstddef>
#include <cstdlib>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <bitflect/core/compiler.hpp>

#include "support/allocations.hpp"

namespace {

thread_local std::size_t allocation_count = 0;
thread_local std::size_t byte_count = 0;
thread_local std::size_t block_count = 0;
thread_local std::size_t live_byte_count = 0;
thread_local std::size_t until_failure = 0;

std::size_t size_of([[maybe_unused]] void* block) noexcept {
#ifdef __GLIBC__
  return malloc_usable_size(block);
#else
  return 0;
#endif
}

// Out of line, or g++ sees free() meet operator new and warns of a mismatch.
BITFLECT_DETAIL_NOINLINE void release(void* block) noexcept {
  if (block != nullptr) --block_count;
  live_byte_count -= size_of(block);
  std::free(block);
}

BITFLECT_DETAIL_NOINLINE void* try_allocate(std::size_t size) noexcept {
  ++allocation_count;
  if (until_failure != 0 && --until_failure == 0) return nullptr;
  byte_count += size;
  ++block_count;
  void* const block = std::malloc(size == 0 ? 1 : size);
  live_byte_count += size_of(block);
  return block;
}

void* allocate(std::size_t size) {
  void* const block = try_allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

std::size_t support::allocations_so_far() noexcept { return allocation_count; }
std::size_t support::heap_bytes_so_far() noexcept { return byte_count; }
std::size_t support::live_blocks() noexcept { return block_count; }
std::size_t support::live_bytes() noexcept { return live_byte_count; }
void support::fail_allocation(std::size_t nth) noexcept { until_failure = nth; }

// ASan's own forms do not call one another, so each is replaced. Those that take an alignment are left, and not
// counted.
void* operator new(std::size_t size) { return allocate(size); }
void* operator new[](std::size_t size) { return allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return try_allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return try_allocate(size); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { release(block); }
void operator delete[](void* block, const std::nothrow_t& /*tag*/) noexcept { release(block); }
