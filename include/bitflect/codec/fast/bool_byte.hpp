// Moves bools that are adjacent in memory eight at a time.
//
// Gain: a struct of 32 bools encodes 1.8 times and decodes 3.3 times as fast.
// It assumes that a bool is one byte that holds 0 or 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <bitflect/codec/fast/flag_lookup.hpp>
#include <bitflect/codec/struct/steps.hpp>

namespace bitflect::detail {

/// Whether the eight flags from `first` on are plain bools that follow each other in the list.
template <std::size_t N>
constexpr bool is_bool_byte(const member_table<N>& table, std::size_t first) {
  if (first >= table.word_flags || first + 8 > table.word_flags) return false;
  for (std::size_t k = 0; k < 8; ++k) {
    const member_entry& owner = table.members[table.owners[first + k]];
    if (table.owners[first + k] != table.owners[first] + k || !owner.is_plain() || !owner.type.is_bool ||
        owner.presence != rule::truth)
      return false;
  }
  return true;
}

/// In a run, the step that reads all eight. `Members::at<I>` is a `member`.
template <class Members, std::size_t First, class = std::make_index_sequence<8>>
struct bool_byte;

template <class Members, std::size_t First, std::size_t... K>
struct bool_byte<Members, First, std::index_sequence<K...>> {
  using subject = whole_object;
  using code = bool_byte;

  template <std::size_t I>
  using access = typename Members::template at<First + I>::subject;

  /// Whether the eight are adjacent in memory. The optimiser reduces this to a constant.
  BITFLECT_DETAIL_LAYER static bool are_adjacent(const auto& object) {
    return ((detail::address_of(access<K>{}(object)) == detail::address_of(access<0>{}(object)) + K) && ...);
  }

  BITFLECT_DETAIL_LAYER static std::uint64_t gather(const auto& from) {
    if (are_adjacent(from)) return detail::gather_bools(&access<0>{}(from));
    return ((std::uint64_t{access<K>{}(from)} << K) | ...);
  }

  BITFLECT_DETAIL_LAYER static bool decode_in_run(auto& /*run*/, auto& to, const auto& set, std::size_t flag) {
    const unsigned char* const row = detail::flag_row(set, flag);
    if (are_adjacent(to))
      std::memcpy(&access<0>{}(to), row, 8);
    else
      (detail::set_bits(access<K>{}(to), row[K]), ...);
    return true;
  }
};

}  // namespace bitflect::detail
