// The one walk over a struct's plan: the flags, then each step in wire order, in runs where it can.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/flags.hpp>
#include <bitflect/codec/member.hpp>
#include <bitflect/codec/runs.hpp>
#include <bitflect/codec/stretch.hpp>

namespace bitflect::detail {

/// `Extra::at<I>` holds the value options that reach member `I` from outside the struct.
template <class Plan, class Extra>
struct members_with {
  template <std::size_t I>
  using at = member<Plan, I, typename Extra::template at<I>>;
};

template <class Plan, class Extra, class Steps = std::make_index_sequence<Plan::table.step_count>>
struct walk;

template <class Plan, class Extra, std::size_t... S>
struct walk<Plan, Extra, std::index_sequence<S...>> : flag_maker<Plan, members_with<Plan, Extra>> {
  using plan_type = Plan;
  using object = typename Plan::type;
  using flags = typename Plan::flags;
  using members = members_with<Plan, Extra>;
  static constexpr const auto& table = Plan::table;

  template <std::size_t Step>
  using step = std::conditional_t<table.steps[Step] == word_step, word_member<Plan>,
                                  typename members::template at<table.steps[Step]>>;

  template <bool Packed, class Seen>
  static constexpr std::array<shape, sizeof...(S)> shapes{(
      table.steps[S] == word_step
          ? word_shape(table, Plan::word_bits, Packed)
          : member_shape(table.members[table.steps[S]], shape_of<typename step<S>::payload, Packed, Seen>, Packed))...};

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result;
    for (const shape& next : shapes<Packed, Seen>) result = result.then(next);
    return result;
  }

  /// The first member whose codec cannot be had.
  template <bool Packed, class Seen>
  struct finding {
    static constexpr fault value = [] {
      for (std::size_t i = 0; i < sizeof...(S); ++i)
        if (const problem what = shapes<Packed, Seen>[i].misuse; what != problem::none)
          return fault{what, table.members[table.steps[i]].name};
      return fault{};
    }();
  };

  template <class Out>
  BITFLECT_DETAIL_LAYER static bool encode(Out& out, const object& from) {
    const flags set = walk::flags_of(out, from);
    if constexpr (Out::takes_runs)
      return encode_segments(out, from, set, std::make_index_sequence<cuts<Out::packed>.count>{});
    else if constexpr (Out::is_flat)
      return encode_run<S...>(out, from, set);
    else
      return encode_steps<Out::reports, S...>(out, from, set);
  }

  template <class In>
  BITFLECT_DETAIL_LAYER static bool decode(In& in, object& to) {
    flags set;
    if constexpr (In::takes_runs)
      return decode_segments(in, to, set, std::make_index_sequence<cuts<In::packed>.count>{});
    else if constexpr (In::is_flat)
      return decode_run<S...>(in, to, set);
    else
      return decode_steps<In::reports, S...>(in, to, set);
  }

  template <class Cursor>
  BITFLECT_DETAIL_LAYER static bool same(Cursor& cursor, const object& a, const object& b) {
    const flags set = walk::flags_of(cursor, a);
    if constexpr (shape_of<walk, false>.flat)
      return (unsigned{set == walk::flags_of(cursor, b)} & ... & unsigned{same_step<step<S>>(cursor, a, b, set)}) != 0;
    else
      return set == walk::flags_of(cursor, b) && (same_step<step<S>>(cursor, a, b, set) && ...);
  }

  static bool assign(auto& in, object& to, const object& from) {
    return (step<S>::code::assign(in, typename step<S>::subject{}(to), typename step<S>::subject{}(from)) && ...);
  }

 private:
  template <class Step>
  BITFLECT_DETAIL_LAYER static bool same_step(auto& cursor, const object& a, const object& b, const flags& set) {
    return Step::code::same(cursor, typename Step::subject{}(a), typename Step::subject{}(b), set, Step::flag);
  }

  /// With `Apart`, each step is a call to code that members share, which is small and quick to compile.
  template <bool Apart, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool encode_steps(auto& out, const object& from, const flags& set) {
    if constexpr (Apart)
      return (encode_apart<typename step<Step>::code>(out, typename step<Step>::subject{}(from), set, step<Step>::flag,
                                                      step<Step>::name) &&
              ...);
    else
      return (step<Step>::code::encode(out, typename step<Step>::subject{}(from), set, step<Step>::flag,
                                       step<Step>::name) &&
              ...);
  }

  template <bool Apart, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool decode_steps(auto& in, object& to, flags& set) {
    if constexpr (Apart)
      return (decode_apart<typename step<Step>::code>(in, typename step<Step>::subject{}(to), set, step<Step>::flag,
                                                      step<Step>::name) &&
              ...);
    else
      return (
          step<Step>::code::decode(in, typename step<Step>::subject{}(to), set, step<Step>::flag, step<Step>::name) &&
          ...);
  }

  static constexpr step_facts facts_of(std::size_t index, const shape& form, bool speculates, bool is_flat) {
    if (table.steps[index] == word_step)
      return {form.flat, !is_flat && Plan::word_bits != 0, form.min_bits, form.max_bits, 0, none};
    const slot& info = table.members[table.steps[index]];
    return {joins_runs(info, form, speculates),       false,   form.min_bits, form.max_bits, form.depth,
            info.has_conditions() ? none : info.flag, form.raw};
  }

  template <bool Packed>
  static constexpr std::array<step_facts, sizeof...(S)> facts{
      facts_of(S, shapes<Packed, mp::mp_list<>>[S], step<S>::carrier_type::template speculates<Packed>(),
               shape_of<walk, Packed>.flat)...};

  template <bool Packed>
  static constexpr auto cuts = cut_into_segments(facts<Packed>);

  template <bool Packed, std::size_t G>
  using steps_of = steps_from<cuts<Packed>.items[G].first, cuts<Packed>.items[G].count>;

  template <class Out, std::size_t... G>
  BITFLECT_DETAIL_LAYER static bool encode_segments(Out& out, const object& from, const flags& set,
                                                    std::index_sequence<G...> /*all*/) {
    return (encode_segment<G>(out, from, set, steps_of<Out::packed, G>{}) && ...);
  }

  template <class In, std::size_t... G>
  BITFLECT_DETAIL_LAYER static bool decode_segments(In& in, object& to, flags& set, std::index_sequence<G...> /*all*/) {
    return (decode_segment<G>(in, to, set, steps_of<In::packed, G>{}) && ...);
  }

  /// A run that lacks room, or in which a check fails, is done again step by step, which finds the member to blame.
  template <std::size_t G, class Out, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool encode_segment(Out& out, const object& from, const flags& set,
                                                   std::index_sequence<Step...> /*steps*/) {
    constexpr segment part = cuts<Out::packed>.items[G];
    if constexpr (!part.is_run) {
      return encode_steps<part.is_apart, Step...>(out, from, set);
    } else {
      if (out.has_room_for_run(part.max_bits) && out.has_depth(part.depth)) [[likely]] {
        auto run = out.open_run();
        if (encode_run<Step...>(run, from, set) && run.ok) [[likely]] {
          out.close_run(run);
          return true;
        }
      }
      if constexpr (Out::reports)
        return encode_again<Step...>(out, from, set);
      else
        return false;
    }
  }

  template <std::size_t... Step>
  static stretch<step<Step>...> stretch_of(std::index_sequence<Step...>);

  /// What does the work of a step in the run from `First` up to `End`: it may be one of several that move as one.
  template <bool Packed, bool Reads, std::size_t First, std::size_t End, std::size_t Step>
  static constexpr auto choose_run_step() {
    constexpr std::size_t flag = step<Step>::flag;
    constexpr segment together = Packed ? segment{} : stretch_at(facts<Packed>, First, End, Step);
    if constexpr (together.count != 0 && together.first == Step)
      return tag<decltype(stretch_of(steps_from<Step, together.count>{}))>{};
    else if constexpr (together.count != 0)
      return tag<idle_step>{};
    else if constexpr (Reads && is_bool_byte(table, flag / 8 * 8) &&
                       table.owners[lesser(flag, table.all_flags)] == table.steps[Step])
      return tag<std::conditional_t<flag % 8 == 0, bool_byte<members, table.steps[Step]>, idle_step>>{};
    else
      return tag<step<Step>>{};
  }

  template <class Run, bool Reads, std::size_t First, std::size_t End, std::size_t Step>
  using run_step = typename decltype(choose_run_step<Run::packed, Reads, First, End, Step>())::type;

  template <std::size_t... Step, class Run, std::size_t First = std::array{Step...}[0],
            std::size_t End = First + sizeof...(Step)>
  BITFLECT_DETAIL_LAYER static bool encode_run(Run& run, const object& from, const flags& set) {
    return (run_step<Run, false, First, End, Step>::code::template encode_in_run < !Run::packed &&
            is_covered(facts<Run::packed>, Step, End) >
                (run, typename run_step<Run, false, First, End, Step>::subject{}(from), set, step<Step>::flag) &&
            ...);
  }

  template <std::size_t... Step, class Run, std::size_t First = std::array{Step...}[0],
            std::size_t End = First + sizeof...(Step)>
  BITFLECT_DETAIL_LAYER static bool decode_run(Run& run, object& to, flags& set) {
    return (run_step<Run, true, First, End, Step>::code::decode_in_run(
                run, typename run_step<Run, true, First, End, Step>::subject{}(to), set, step<Step>::flag) &&
            ...);
  }

  template <std::size_t G, class In, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool decode_segment(In& in, object& to, flags& set,
                                                   std::index_sequence<Step...> /*steps*/) {
    constexpr segment part = cuts<In::packed>.items[G];
    if constexpr (!part.is_run) {
      return decode_steps<part.is_apart, Step...>(in, to, set);
    } else {
      constexpr std::size_t unit = In::packed ? 1 : 8;
      std::size_t size = narrow<std::size_t>(part.min_bits / unit) +
                         flagged_size<G, In::packed>(set, std::make_index_sequence<bytes_for(table.all_flags)>{});
      if constexpr (table.has_conditions) size += (conditional_bits<Step, In::packed>(set) + ...) / unit;
      if (in.has_units(size) && in.has_depth(part.depth)) [[likely]] {
        auto run = in.open_run(narrow<std::size_t>(part.bits_behind));
        flags read = set;
        if (decode_run<Step...>(run, to, read) && run.ok) [[likely]] {
          // The run's own end is known only after all its steps, which what follows should not wait for. But a long
          // run has no register to spare for the size.
          if constexpr (part.count <= 16)
            in.pass_units(size);
          else
            in.close_run(run);
          set = read;
          return true;
        }
      }
      if constexpr (In::reports) {
        flags read = set;  // Only this copy has its address taken.
        const bool ok = decode_again<Step...>(in, to, read);
        set = read;
        return ok;
      } else {
        return false;
      }
    }
  }

  template <std::size_t... Step>
  BITFLECT_DETAIL_COLD static bool encode_again(auto& out, const object& from, flags set) {
    return encode_steps<true, Step...>(out, from, set);
  }

  template <std::size_t... Step>
  BITFLECT_DETAIL_COLD static bool decode_again(auto& in, object& to, flags& set) {
    return decode_steps<true, Step...>(in, to, set);
  }

  template <std::size_t G, bool Packed, std::size_t... Byte>
  BITFLECT_DETAIL_LAYER static std::size_t flagged_size([[maybe_unused]] const flags& set,
                                                        std::index_sequence<Byte...> /*all*/) {
    return (
        std::size_t{0} + ... +
        weigh<weights_of(facts<Packed>, cuts<Packed>.items[G], Byte, Packed)>(set.words[Byte / 8] >> (Byte % 8 * 8)));
  }

  template <std::size_t Step, bool Packed>
  BITFLECT_DETAIL_LAYER static std::size_t conditional_bits([[maybe_unused]] const flags& set) {
    if constexpr (table.steps[Step] != word_step && table.members[table.steps[Step]].has_conditions())
      return step<Step>::code::travels(set) * narrow<std::size_t>(facts<Packed>[Step].max_bits);
    else
      return 0;
  }
};

}  // namespace bitflect::detail
