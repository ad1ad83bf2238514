// Sorts the entries of a hash table whose keys are numbers.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <bitflect/codec/fast/sort_by_key.hpp>
#include <bitflect/core/bits.hpp>

namespace bitflect::detail {
namespace {

constexpr std::size_t most_ranked = 64;

/// The keys that a vector register holds.
constexpr std::size_t lanes = 4;

/// Puts each entry at the number of keys below its own. That takes quadratic time, but no comparison is a branch.
/// Returns false, with the entries as they were, if their keys are far apart or repeat.
bool sort_by_rank(std::span<numbered_entry> entries) noexcept {
  std::uint64_t least = unbounded;
  std::uint64_t most = 0;
  for (const numbered_entry& next : entries) {
    least = lesser(least, next.key);
    most = greater(most, next.key);
  }
  if (most - least > low_bits(32)) return false;

  // Every processor compares vectors of signed numbers. The last vector is filled with keys that are below no other.
  std::array<std::int32_t, most_ranked + lanes> keys;
  std::array<numbered_entry, most_ranked> unsorted;
  const std::size_t count = entries.size();
  for (std::size_t i = 0; i < count; ++i) {
    keys[i] = narrow<std::int32_t>(entries[i].key - least - 0x8000'0000U);
    unsorted[i] = entries[i];
  }
  std::fill_n(&keys[count], lanes, std::numeric_limits<std::int32_t>::max());
  const std::size_t padded = (count + lanes - 1) / lanes * lanes;

  std::size_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t rank = 0;
    for (std::size_t other = 0; other < padded; ++other) rank += keys[other] < keys[i] ? 1 : 0;
    entries[rank] = unsorted[i];
    sum += rank;
  }
  if (sum == count * (count - 1) / 2) return true;
  std::copy_n(unsorted.begin(), count, entries.begin());
  return false;
}

}  // namespace

void sort_by_key(std::span<numbered_entry> entries) noexcept {
  if (entries.size() < 2 || (entries.size() <= most_ranked && sort_by_rank(entries))) return;
  std::ranges::sort(entries, {}, &numbered_entry::key);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
