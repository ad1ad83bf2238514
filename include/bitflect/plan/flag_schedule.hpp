// Where the flags of an extensible struct travel: each right before the first member that needs it. Appending a member
// then moves no bit of those before it.
#pragma once

#include <cstddef>

#include <bitflect/plan/layout.hpp>

namespace bitflect::detail {

template <std::size_t N>
struct flag_schedule {
  constexpr explicit flag_schedule(const layout<N>& table) {
    bool is_placed[N + 1]{};  // NOLINT(modernize-avoid-c-arrays): see `layout`
    std::size_t count = 0;
    const auto place = [&](std::size_t flag) {
      if (is_placed[flag]) return;
      is_placed[flag] = true;
      position[flag] = count;
      order[count++] = flag;
    };
    for (std::size_t step = 0; step < table.step_count; ++step) {
      if (table.steps[step] != word_step) {
        const slot& member = table.members[table.steps[step]];
        for (std::size_t c = 0; c < member.rules.condition_count; ++c) place(member.rules.conditions[c].flag);
        if (member.has_flag()) place(member.flag);
      }
      end[step] = count;
    }
  }

  // NOLINTBEGIN(modernize-avoid-c-arrays)
  std::size_t order[N + 1]{};     ///< The flags, as they travel.
  std::size_t position[N + 1]{};  ///< By flag: its place in `order`.
  std::size_t end[N + 1]{};       ///< By step: how many have travelled before its payload.
  // NOLINTEND(modernize-avoid-c-arrays)
};

}  // namespace bitflect::detail
