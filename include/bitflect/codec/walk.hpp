// The one walk over a struct's plan: the flags, then each step in wire order, in runs where it can.
#pragma once

#include <cstring>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/codec/member.hpp>
#include <bitflect/codec/runs.hpp>
#include <bitflect/core/flag_array.hpp>

namespace bitflect::detail {

/// The flag word, as a step among the members.
template <class Plan>
struct word_member {
  using flags = typename Plan::flags;
  using codec = flag_word_codec<Plan::table.word_flags, Plan::word_bits>;
  static constexpr bool has_conditions = false;
 static constexpr bool is_plain_bool = false;
  static constexpr std::size_t flag = none;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    if (Plan::word_bits == 0) return {};
    return shape::fixed(Packed ? Plan::word_bits : 8 * bytes_for(Plan::word_bits));
  }
  template <bool Packed>
  static constexpr bool joins_runs() {
    return true;
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode([[maybe_unused]] Out& out, const auto& /*from*/,
                                            [[maybe_unused]] const flags& set) {
    if constexpr (Plan::word_bits == 0)
      return true;
    else
      return codec::encode(out, set, Plan::inverted);
  }
  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode([[maybe_unused]] In& in, auto& /*to*/, [[maybe_unused]] flags& set) {
    if constexpr (Plan::word_bits == 0)
      return true;
    else
      return codec::decode(in, set, Plan::inverted);
  }
  BITFLECT_DETAIL_INLINE static void encode_in_run(auto& run, const auto& from, const flags& set) {
    encode(run, from, set);
  }
  BITFLECT_DETAIL_INLINE static void decode_in_run(auto& run, auto& to, flags& set) { decode(run, to, set); }
  static constexpr bool same(auto& /*cursor*/, const auto& /*a*/, const auto& /*b*/, const flags& /*set*/) {
    return true;
  }
  static constexpr bool assign(auto& /*in*/, auto& /*to*/, const auto& /*from*/) { return true; }
};

/// `Extra::at<I>` holds the value options that reach member `I` from outside the struct.
template <class Plan, class Extra, class Steps = std::make_index_sequence<Plan::table.step_count>>
struct walk;

template <class Plan, class Extra, std::size_t... S>
struct walk<Plan, Extra, std::index_sequence<S...>> {
  using object = typename Plan::type;
  using flags = typename Plan::flags;
  static constexpr const auto& table = Plan::table;

  template <std::size_t I>
  using member_at = member<Plan, I, typename Extra::template at<I>>;

  template <std::size_t Step>
  using step = std::conditional_t<table.steps[Step] == word_step, word_member<Plan>, member_at<table.steps[Step]>>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result;
    for (const shape& next : {shape_of<step<S>, Packed, Seen>...}) result = result.then(next);
    return result;
  }

  /// The first member whose codec cannot be had.
  template <bool Packed, class Seen>
  struct finding {
    static constexpr fault value = [] {
      const std::array<problem, sizeof...(S)> problems{shape_of<step<S>, Packed, Seen>.misuse...};
      for (std::size_t i = 0; i < problems.size(); ++i)
        if (problems[i] != problem::none) return fault{problems[i], table.members[table.steps[i]].name};
      return fault{};
    }();
  };

  template <class Cursor>
  BITFLECT_DETAIL_INLINE static flags flags_of([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const object& from) {
    flags set;
    raise_bytes(cursor, from, set, std::make_index_sequence<bytes_for(table.all_flags)>{});
    if constexpr (table.has_gates) (veto<S>(cursor, from, set), ...);
    constrain(set, std::make_index_sequence<table.constrained_count>{});
    return set;
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const object& from) {
    const flags set = flags_of(out, from);
    if constexpr (Out::takes_runs)
      return encode_segments(out, from, set, std::make_index_sequence<cuts<Out::packed>.count>{});
    else
      return (step<S>::encode(out, from, set) && ...);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, object& to) {
    flags set;
    if constexpr (In::takes_runs)
      return decode_segments(in, to, set, std::make_index_sequence<cuts<In::packed>.count>{});
    else
      return (step<S>::decode(in, to, set) && ...);
  }

  template <class Cursor>
  BITFLECT_DETAIL_INLINE static bool same(Cursor& cursor, const object& a, const object& b) {
    const flags set = flags_of(cursor, a);
    if constexpr (shape_of<walk, false>.flat)
      return (unsigned{set == flags_of(cursor, b)} & ... & unsigned{step<S>::same(cursor, a, b, set)}) != 0;
    else
      return set == flags_of(cursor, b) && (step<S>::same(cursor, a, b, set) && ...);
  }

  static bool assign(auto& in, object& to, const object& from) { return (step<S>::assign(in, to, from) && ...); }

 private:
  template <std::size_t... Byte>
  BITFLECT_DETAIL_INLINE static void raise_bytes([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& from, [[maybe_unused]] flags& set, std::index_sequence<Byte...> /*all*/) {
    ((set.words[Byte / 8] |= flag_byte<8 * Byte>(cursor, from, std::make_index_sequence<lesser<std::size_t>(table.all_flags - 8 * Byte, 8)>{}) << (Byte % 8 * 8)), ...);
  }

  /// Whether the eight flags from `first` on are plain bools that follow each other in the list.
  static constexpr bool is_bool_byte(std::size_t first) {
    if (first + 8 > table.word_flags) return false;
    for (std::size_t k = 0; k < 8; ++k)
      if (table.owners[first + k] != table.owners[first] + k || !table.members[table.owners[first + k]].is_plain_bool()) return false;
    return true;
  }

  /// The first of those bools if they are adjacent in memory too, or null. It folds to a constant.
  template <std::size_t First, class Object>
  BITFLECT_DETAIL_INLINE static auto* adjacent_bools(Object& value) {
    return adjacent_bools<table.owners[First]>(value, std::make_index_sequence<8>{});
  }

  template <std::size_t I, class Object, std::size_t... K>
  BITFLECT_DETAIL_INLINE static auto* adjacent_bools(Object& value, std::index_sequence<K...> /*eight*/) {
    auto* const first = &typename member_at<I>::access{}(value);
    return ((address_of(typename member_at<I + K>::access{}(value)) == address_of(*first) + K) && ...) ? first : nullptr;
  }

  template <std::size_t Step>
  BITFLECT_DETAIL_INLINE static void decode_in_run(auto& run, object& to, flags& set) {
    constexpr std::size_t flag = step<Step>::flag;
    if constexpr (flag != none && is_bool_byte(flag / 8 * 8) && step<Step>::is_plain_bool) {
      if (bool* const first = adjacent_bools<flag / 8 * 8>(to)) {
        if constexpr (flag % 8 == 0) std::memcpy(first, set.row_of(flag), 8);
        return;
      }
    }
    step<Step>::decode_in_run(run, to, set);
  }

  /// From the last flag to the first, as doubling and adding is one instruction where shifting and or-ing are two.
  template <std::size_t First, std::size_t... K>
  BITFLECT_DETAIL_INLINE static std::uint64_t flag_byte(auto& cursor, const object& from, std::index_sequence<K...> /*flags*/) {
    if constexpr (is_bool_byte(First)) {
      if (const bool* const first = adjacent_bools<First>(from)) return gather_bools(first);
    }
    std::uint64_t byte = 0;
    ((byte = opaque(2 * byte + std::uint64_t{member_at<table.owners[First + sizeof...(K) - 1 - K]>::is_present(cursor, from)})), ...);
    return byte;
  }

  /// A gated member's predicates clear the flag that it shares.
  template <std::size_t Step>
  BITFLECT_DETAIL_INLINE static void veto([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& from,
                                          [[maybe_unused]] flags& set) {
    if constexpr (step<Step>::flag != none) {
      if constexpr (step<Step>::presence == rule::gated)
        set.lower_if(step<Step>::flag, !step<Step>::is_present(cursor, from));
    }
  }

  template <std::size_t... C>
  BITFLECT_DETAIL_INLINE static void constrain([[maybe_unused]] flags& set, std::index_sequence<C...> /*all*/) {
    (set.lower_if(member_at<table.constrained[C]>::flag, member_at<table.constrained[C]>::is_allowed(set) == 0), ...);
  }

  template <bool Packed>
  static constexpr std::array<step_facts, sizeof...(S)> facts{
      step_facts{step<S>::template joins_runs<Packed>(),
                 table.steps[S] == word_step && !shape_of<walk, Packed>.flat && Plan::word_bits != 0,
                 shape_of<step<S>, Packed>.min_bits, shape_of<step<S>, Packed>.max_bits,
                 shape_of<step<S>, Packed>.depth, step<S>::has_conditions ? none : step<S>::flag}...};

  template <bool Packed>
  static constexpr auto cuts = cut_into_segments(facts<Packed>);

  template <class Out, std::size_t... G>
  BITFLECT_DETAIL_INLINE static bool encode_segments(Out& out, const object& from, const flags& set,
                                                     std::index_sequence<G...> /*all*/) {
    return (encode_segment<G>(out, from, set, std::make_index_sequence<cuts<Out::packed>.items[G].count>{}) && ...);
  }

  template <class In, std::size_t... G>
  BITFLECT_DETAIL_INLINE static bool decode_segments(In& in, object& to, flags& set,
                                                     std::index_sequence<G...> /*all*/) {
    return (decode_segment<G>(in, to, set, std::make_index_sequence<cuts<In::packed>.items[G].count>{}) && ...);
  }

  /// A run that lacks room, or in which a check fails, is done again step by step, which finds the member to blame.
  template <std::size_t G, class Out, std::size_t... K>
  BITFLECT_DETAIL_INLINE static bool encode_segment(Out& out, const object& from, const flags& set,
                                                    std::index_sequence<K...> /*steps*/) {
    constexpr segment part = cuts<Out::packed>.items[G];
    if constexpr (!part.is_run) {
      return step<part.first>::encode(out, from, set);
    } else {
      if (out.has_room_for_run(part.max_bits) && out.has_depth(part.depth)) [[likely]] {
        auto run = out.open_run();
        (step<part.first + K>::encode_in_run(run, from, set), ...);
        if (run.ok) [[likely]] {
          out.close_run(run);
          return true;
        }
      }
      if constexpr (Out::reports)
        return encode_again<part.first + K...>(out, from, set);
      else
        return false;
    }
  }

  template <std::size_t G, class In, std::size_t... K>
  BITFLECT_DETAIL_INLINE static bool decode_segment(In& in, object& to, flags& set,
                                                    std::index_sequence<K...> /*steps*/) {
    constexpr segment part = cuts<In::packed>.items[G];
    if constexpr (!part.is_run) {
      return step<part.first>::decode(in, to, set);
    } else {
      constexpr std::size_t unit = In::packed ? 1 : 8;
      const std::size_t size = flagged_size<G, In::packed>(set, std::make_index_sequence<bytes_for(table.all_flags)>{}) +
                               (narrow<std::size_t>(part.min_bits) + ... + conditional_bits<part.first + K, In::packed>(set)) / unit;
      if (in.has_units(size) && in.has_depth(part.depth)) [[likely]] {
        auto run = in.open_run(narrow<std::size_t>(part.bits_behind));
        flags read = set;
        (decode_in_run<part.first + K>(run, to, read), ...);
        if (run.ok) [[likely]] {
          in.close_run(run);
          set = read;
          return true;
        }
      }
      if constexpr (In::reports) {
        flags read = set;  // Only this copy has its address taken.
        const bool ok = decode_again<part.first + K...>(in, to, read);
        set = read;
        return ok;
      } else {
        return false;
      }
    }
  }

  template <std::size_t... Step>
  BITFLECT_DETAIL_COLD static bool encode_again(auto& out, const object& from, flags set) {
    return (step<Step>::encode(out, from, set) && ...);
  }

  template <std::size_t... Step>
  BITFLECT_DETAIL_COLD static bool decode_again(auto& in, object& to, flags& set) {
    return (step<Step>::decode(in, to, set) && ...);
  }

  template <std::size_t G, bool Packed, std::size_t... Byte>
  BITFLECT_DETAIL_INLINE static std::size_t flagged_size([[maybe_unused]] const flags& set,
                                                         std::index_sequence<Byte...> /*all*/) {
    return (std::size_t{0} + ... +
            weigh<weights_of(facts<Packed>, cuts<Packed>.items[G], Byte, Packed)>(set.words[Byte / 8] >> (Byte % 8 * 8)));
  }

  template <std::size_t Step, bool Packed>
  BITFLECT_DETAIL_INLINE static std::size_t conditional_bits([[maybe_unused]] const flags& set) {
    if constexpr (step<Step>::has_conditions)
      return step<Step>::travels(set) * narrow<std::size_t>(facts<Packed>[Step].max_bits);
    else
      return 0;
  }
};

}  // namespace bitflect::detail
