// Sorts the entries of a hash table whose keys are numbers.
//
// The keys lie side by side, so no comparison follows a pointer, and a small table is sorted without a branch. It
// assumes nothing.
#pragma once

#include <cstdint>
#include <span>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

struct numbered_entry {
  std::uint64_t key;
  const void* entry;
};

BITFLECT_EXPORT void sort_by_key(std::span<numbered_entry> entries) noexcept;

}  // namespace bitflect::detail
