// The flags of a baseline as the reader can work them out, without the writer's predicates and context.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/struct.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

template <class Walk, class Members = std::make_index_sequence<Walk::plan_type::member_count>>
struct known_flags;

template <class Walk, std::size_t... I>
struct known_flags<Walk, std::index_sequence<I...>> {
  using object = typename Walk::object;
  using flags = typename Walk::flags;
  static constexpr const auto& table = Walk::table;

  template <std::size_t M>
  using member_at = typename Walk::members::template at<M>;

  /// Whether its presence depends on a comparison that would run the user's code.
  template <std::size_t M>
  static constexpr bool compares_blindly() {
    constexpr rule presence = table.members[M].presence;
    if constexpr (presence == rule::differs || presence == rule::predicate) {
      constexpr shape form = traits_of<typename member_at<M>::payload>;
      return !form.pure || form.decides;
    } else {
      return false;
    }
  }

  /// The flags that the reader can only guess. A delta sends them as they are.
  static constexpr flags unknown = [] {
    const std::array<bool, sizeof...(I)> is_blind{compares_blindly<I>()...};
    flags result;
    for (std::size_t i = 0; i < sizeof...(I); ++i)
      if (const slot& member = table.members[i]; member.has_flag())
        result.raise_if(member.flag, member.has_predicate() || is_blind[i]);
    for (std::size_t i = 0; i < table.constrained_count; ++i) {
      const slot& member = table.members[table.constrained[i]];
      for (std::size_t c = 0; c < member.rules.condition_count; ++c)
        result.raise_if(member.flag, result[member.rules.conditions[c].flag] != 0);
    }
    return result;
  }();

  static constexpr bool knows_all = unknown == flags{};

  /// Whether the reader knows if this member of a baseline has a payload.
  static constexpr bool knows(const slot& member) {
    bool result = !member.has_flag() || unknown[member.flag] == 0;
    for (std::size_t c = 0; c < member.rules.condition_count; ++c)
      result = result && unknown[member.rules.conditions[c].flag] == 0;
    return result;
  }

  /// In place of a predicate, it guesses that a member was sent unless it has the value of an absent one. The guess
  /// is the same for a baseline and for its decoded copy, provided that it is right.
  BITFLECT_DETAIL_INLINE static flags guess([[maybe_unused]] auto& cursor, const object& base) {
    if constexpr (knows_all) {
      return Walk::flags_of(cursor, base);
    } else {
      flags set;
      (guess_one<I>(cursor, base, set), ...);
      for (std::size_t i = 0; i < table.constrained_count; ++i)
        if (const slot& member = table.members[table.constrained[i]]; !member.is_allowed(set))
          set.lower_if(member.flag, true);
      return set;
    }
  }

  /// For the writer: whether the guess gives the reader the values that the `real` flags would.
  BITFLECT_DETAIL_INLINE static bool is_guessed_well([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                                                     [[maybe_unused]] const flags& real) {
    if constexpr (knows_all) {
      return true;
    } else {
      flags set = guess(cursor, base);
      (forgive<I>(cursor, base, real, set), ...);
      return set == real && (copies_alike<I>() && ...);
    }
  }

 private:
  template <std::size_t M>
  static bool looks_absent(auto& cursor, const object& base) {
    using code = special_step<member_at<M>>;
    if constexpr (code::info.source != none)
      return code::payload::same(cursor, typename code::access{}(base), code::source_of(base));
    else
      return code::payload::same(cursor, typename code::access{}(base), default_of<typename code::field, object>());
  }

  template <std::size_t M>
  BITFLECT_DETAIL_INLINE static void guess_one([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                                               [[maybe_unused]] flags& set) {
    constexpr const slot& info = table.members[M];
    if constexpr (compares_blindly<M>())
      set.raise_if(info.flag, true);
    else if constexpr (info.presence == rule::differs || info.presence == rule::predicate)
      set.raise_if(info.flag, !looks_absent<M>(cursor, base));
    else if constexpr (info.owns_flag())
      set.raise_if(info.flag, member_at<M>::carrier_type::is_present(typename member_at<M>::field::access{}(base)));
  }

  /// To take an absent member for present does no harm if carrying it gives its default, and no other depends on it.
  /// An equal encoding is not enough, as a predicate inside it may hide a value that the reader would carry.
  template <std::size_t M>
  static void forgive([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                      [[maybe_unused]] const flags& real, [[maybe_unused]] flags& set) {
    constexpr const slot& info = table.members[M];
    if constexpr (compares_blindly<M>() && !info.is_named && info.source == none) {
      using code = special_step<member_at<M>>;
      set.lower_if(info.flag, real[info.flag] == 0 &&
                                  delta<typename code::payload>::unchanged(cursor, typename code::access{}(base),
                                                                           default_of<typename code::field, object>()));
    }
  }

  /// A copy of a source that is rounded in another way may look different from it.
  template <std::size_t M>
  static constexpr bool copies_alike() {
    if constexpr (table.members[M].source == none)
      return true;
    else
      return std::is_same_v<typename member_at<M>::codec, typename member_at<table.members[M].source>::codec>;
  }
};

}  // namespace bitflect::detail
