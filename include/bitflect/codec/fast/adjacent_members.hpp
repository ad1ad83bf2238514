// In an aligned run, moves plain members that are adjacent in memory with one copy.
//
// Gain: a struct of eight floats and an optional encodes 1.5 times and decodes 1.4 times as fast.
// It assumes nothing: it compares the members' addresses, and moves them one by one if they are not adjacent.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include <bitflect/codec/fast/runs.hpp>
#include <bitflect/codec/struct/steps.hpp>

namespace bitflect::detail {

/// A shorter copy saves too little to risk a stall, which a wide load from recent narrow stores causes.
inline constexpr std::size_t least_adjacent_bits = 128;

/// The steps between `first` and `end` that can be copied together with step `index`. The count is 0 if none can.
template <std::size_t N>
constexpr segment adjacent_members_at(const std::array<step_facts, N>& steps, std::size_t first, std::size_t end,
                                      std::size_t index) {
  if (!steps[index].copyable_as_bytes) return {};
  segment result{.first = index};
  while (result.first > first && steps[result.first - 1].copyable_as_bytes) --result.first;
  for (std::size_t i = result.first; i < end && steps[i].copyable_as_bytes; ++i, ++result.count)
    result.max_bits += steps[i].max_bits;
  return result.count >= 2 && result.max_bits >= least_adjacent_bits ? result : segment{};
}

/// Whether the members are in memory, from `next` on, as they are on the wire. The optimiser reduces this to a
/// constant.
template <class... Members>
BITFLECT_DETAIL_LAYER bool are_adjacent([[maybe_unused]] const auto& object, [[maybe_unused]] const std::byte* next) {
  return ((detail::address_of(typename Members::field::access{}(object)) ==
               std::exchange(next, next + sizeof(typename Members::type)) &&
           detail::is_laid_out<typename Members::codec>(typename Members::field::access{}(object))) &&
          ...);
}

/// The step that moves all of `First` and `Rest`, which are each a `member`.
template <class First, class... Rest>
struct adjacent_members {
  using subject = whole_object;
  using code = adjacent_members;
  static constexpr std::size_t size = (sizeof(typename First::type) + ... + sizeof(typename Rest::type));

  template <bool Covered>
  BITFLECT_DETAIL_LAYER static bool encode_in_run(auto& run, const auto& from, const auto& /*set*/,
                                                  std::size_t /*flag*/) {
    if (detail::are_adjacent<First, Rest...>(from, detail::address_of(part<First>(from))))
      return run.write_bytes(detail::address_of(part<First>(from)), size);
    return (First::codec::encode(run, part<First>(from)) && ... && Rest::codec::encode(run, part<Rest>(from)));
  }

  BITFLECT_DETAIL_LAYER static bool decode_in_run(auto& run, auto& to, const auto& /*set*/, std::size_t /*flag*/) {
    if (detail::are_adjacent<First, Rest...>(to, detail::address_of(part<First>(to))))
      return run.read_bytes(std::addressof(part<First>(to)), size);
    return (First::codec::decode(run, part<First>(to)) && ... && Rest::codec::decode(run, part<Rest>(to)));
  }

 private:
  template <class Member>
  BITFLECT_DETAIL_LAYER static auto& part(auto& object) {
    return typename Member::field::access{}(object);
  }
};

}  // namespace bitflect::detail
