// A writer's first pass over the steps of a struct with rows, which completes its flag array.
#pragma once

#include <cstddef>
#include <utility>

#include <bitflect/codec/compare.hpp>
#include <bitflect/wire/steps/code.hpp>

namespace bitflect::detail {

template <class Walk>
struct preparation {
  using plan_type = typename Walk::plan_type;
  using object = typename Walk::object;
  using flags = typename Walk::flags;

  /// `set` has the members' own flags.
  BITFLECT_DETAIL_LAYER static bool prepare(auto& out, const object& from, auto& set) {
    return prepare_steps(out, from, detail::state_of(out, set), std::make_index_sequence<plan_type::steps.size>{});
  }

  /// The same for any cursor, whose call a failure does not touch.
  template <class Cursor>
  BITFLECT_DETAIL_LAYER static bool try_to_prepare(Cursor& cursor, const object& from, flags& set) {
    if constexpr (plan_type::has_tied_rows) {
      call trial = cursor.state().fork();
      counter<packed_mode_of<Cursor>> out(trial);
      return prepare(out, from, set);
    } else {
      return prepare(cursor, from, set);  // It has no step that can fail.
    }
  }

  /// For the reader of a delta, which has decoded the members before `Member`: runs the tests that this one needs.
  template <std::size_t Member>
  BITFLECT_DETAIL_LAYER static void run_tests_before([[maybe_unused]] auto& in, [[maybe_unused]] const object& decoded,
                                                     [[maybe_unused]] flags& set) {
    if constexpr (Walk::table.members[Member].exists()) {
      constexpr std::size_t end = step_of(Member);
      constexpr std::size_t first = previous_payload(end);
      prepare_steps(in, decoded, detail::state_of(in, set), steps_from<first, end - first>{});
    }
  }

  /// A value that cannot be encoded equals nothing.
  static bool same(auto& cursor, const object& a, const object& b) {
    flags first = Walk::member_flags(cursor, a);
    flags second = Walk::member_flags(cursor, b);
    if constexpr (plan_type::names_its_parent)
      return first == second && same_members(cursor, a, b, first, std::make_index_sequence<plan_type::member_count>{});
    else
      return try_to_prepare(cursor, a, first) && try_to_prepare(cursor, b, second) && first == second &&
             Walk::same_payloads(cursor, a, b, first);
  }

 private:
  template <std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool prepare_steps([[maybe_unused]] auto& out, [[maybe_unused]] const object& from,
                                                  [[maybe_unused]] const step_state& state,
                                                  std::index_sequence<Step...> /*steps*/) {
    return (prepare_step<Step>(out, from, state) && ...);
  }

  template <std::size_t Step>
  BITFLECT_DETAIL_LAYER static bool prepare_step([[maybe_unused]] auto& out, [[maybe_unused]] const object& from,
                                                 [[maybe_unused]] const step_state& state) {
    constexpr const step& info = Walk::list[Step];
    using next = typename Walk::template step_at<Step>;
    if constexpr (info.owns_flag() && info.conditions.size() != 0)
      state.set_flag(info.flag, next::special::travels(state) != 0);
    if constexpr (info.has_details())
      return next::prepare(out, from, state) || out.blame_member(next::name);
    else
      return true;
  }

  static constexpr std::size_t step_of(std::size_t member) {
    std::size_t index = 0;
    while (!Walk::list[index].is_payload() || Walk::list[index].member != member) ++index;
    return index;
  }

  /// 0 if there is none.
  static constexpr std::size_t previous_payload(std::size_t index) {
    for (; index != 0; --index)
      if (Walk::list[index - 1].is_payload()) return index - 1;
    return 0;
  }

  /// Without the struct around it, nobody can tell which members travel. So all of them count.
  template <std::size_t... I>
  static bool same_members([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& a,
                           [[maybe_unused]] const object& b, [[maybe_unused]] const flags& set,
                           std::index_sequence<I...> /*members*/) {
    return (same_member<I>(cursor, a, b, set) && ...);
  }

  template <std::size_t I>
  static bool same_member([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& a,
                          [[maybe_unused]] const object& b, [[maybe_unused]] const flags& set) {
    if constexpr (constexpr const member_entry& info = Walk::table.members[I]; info.exists()) {
      using next = typename Walk::members::template at<I>;
      const typename next::field::access member_of{};
      if constexpr (info.owns_flag()) {
        if (set[info.flag] == 0) return true;
      }
      return next::payload::same(cursor, member_of(a), member_of(b));
    } else {
      return true;
    }
  }
};

}  // namespace bitflect::detail
