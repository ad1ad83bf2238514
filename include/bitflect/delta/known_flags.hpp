// The flags of a baseline as the reader can work them out, without the writer's predicates and context.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/struct/struct.hpp>
#include <bitflect/delta/codec_search.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

template <class Option, class Object, class Member, class Context>
inline constexpr bool asks_for_context = false;
template <class F, class Object, class Member, class Context>
inline constexpr bool asks_for_context<omit_if_option<F>, Object, Member, Context> = takes_context<F, Member, Context>;
template <class F, class Object, class Member, class Context>
inline constexpr bool asks_for_context<present_if_option<F>, Object, Member, Context> =
    takes_context<F, Object, Context>;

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
      return !form.is_simple() || form.writer_decides;
    } else {
      return false;
    }
  }

  /// The flags of the members that are marked, and the flags that depend on those through `when` or `unless`.
  static constexpr flags flags_affected_by(const std::array<bool, sizeof...(I)>& is_marked) {
    flags result;
    for (std::size_t i = 0; i < sizeof...(I); ++i)
      if (const member_entry& member = table.members[i]; member.has_flag()) result.raise_if(member.flag, is_marked[i]);
    for (std::size_t i = 0; i < table.constrained_count; ++i) {
      const member_entry& member = table.members[table.constrained[i]];
      result.raise_if(member.flag, depends_on(member, result));
    }
    return result;
  }

  /// Whether one of these flags decides if the member travels.
  static constexpr bool depends_on(const member_entry& member, const flags& some) {
    bool result = member.has_flag() && some[member.flag] != 0;
    for (std::size_t c = 0; c < member.rules.condition_count; ++c)
      result = result || some[member.conditions.flag(c)] != 0;
    return result;
  }

  /// The flags that the reader can only guess. A delta sends them as they are.
  static constexpr flags unknown = flags_affected_by({(table.members[I].has_predicate() || compares_blindly<I>())...});
  static constexpr bool knows_all = unknown == flags{};

  /// Whether the reader knows if this member of a baseline has a payload.
  static constexpr bool knows(const member_entry& member) { return !depends_on(member, unknown); }

  /// Whether a baseline's check can cover the members with unknown flags, outside a struct whose hook may write. Both
  /// ends must be able to tell which of them the writer has left out.
  static constexpr bool can_check_unknown() { return !((holds_unknown_hook<I>() || is_beyond_check<I>()) || ...); }

  /// For the writer: the flags of a baseline that even it cannot rely on. Their members travel whole in every delta.
  /// The context may have changed since the baseline was sent, or a hook may have changed what no check covers.
  template <class Cursor>
  BITFLECT_DETAIL_INLINE static flags doubted(Cursor& cursor) {
    constexpr flags always = flags_affected_by({is_doubted<I, Cursor>()...});
    constexpr bool hides_hook = (holds_unknown_hook<I>() || ...);
    const bool is_unchecked = !can_check_unknown() && cursor.state().deltas.checks_baseline;
    return hides_hook || is_unchecked || cursor.state().deltas.open_hooks != 0 ? unknown : always;
  }

  /// In place of a predicate, it guesses that a member was sent unless it has the value of an absent one. The guess
  /// is the same for a baseline and for its decoded copy, provided that it is right.
  BITFLECT_DETAIL_INLINE static flags guess([[maybe_unused]] auto& cursor, const object& base) {
    if constexpr (knows_all) {
      return Walk::flags_of(cursor, base);
    } else {
      flags set;
      (guess_one<I>(cursor, base, set), ...);
      if constexpr (Walk::plan_type::needs_preparing) {
        preparation<Walk>::try_to_prepare(cursor, base, set);
      } else {
        for (std::size_t i = 0; i < table.constrained_count; ++i)
          if (const member_entry& member = table.members[table.constrained[i]]; !member.conditions.hold(set))
            set.lower_if(member.flag, true);
      }
      return set;
    }
  }

  /// For the writer: whether the guess gives the reader the values that the `real` flags would.
  BITFLECT_DETAIL_INLINE static bool is_guessed_well([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                                                     [[maybe_unused]] const flags& real) {
    if constexpr (knows_all) {
      return true;
    } else {
      // The guess about a member that a predicate hides would depend on its value.
      if ((is_hidden(table.members[I], real) || ...)) return false;
      flags set = guess(cursor, base);
      (ignore_harmless_guess<I>(real, set), ...);
      return set == real && (copies_alike<I>() && ...);
    }
  }

  /// How the flag of a member is guessed.
  template <std::size_t M>
  static constexpr void describe(auto& sink) {
    constexpr const member_entry& info = table.members[M];
    sink.facts("unknown", !knows(info), "assumed", compares_blindly<M>());
    sink.notes("harmless", is_guess_harmless<M>(), "resends", !copies_alike<M>(), "hides_hook",
               holds_unknown_hook<M>());
    // A message's hash does not see hooks and conversions, nor a predicate beside another rule of presence.
    sink.departs(info.has_predicate() && info.presence != rule::predicate && info.source == none);
    if constexpr (compares_blindly<M>()) sink.departs(!traits_of<typename member_at<M>::payload>.has_set_or_map);
  }

 private:
  static constexpr bool is_hidden(const member_entry& member, const flags& real) {
    return (member.rules.omit_if || member.rules.present_if) && real[member.flag] == 0 && member.conditions.hold(real);
  }

  template <std::size_t M, class Cursor>
  static constexpr bool is_doubted() {
    if constexpr (table.members[M].has_flag()) {
      using part = mp::mp_at_c<typename Walk::plan_type::parts, table.members[M].part>;
      using owner = std::remove_reference_t<decltype(part::of(std::declval<const object&>()))>;
      using type = typename member_at<M>::type;
      const bool compares_by_user_code =
          (table.members[M].presence == rule::differs || table.members[M].source != none) &&
          traits_of<typename member_at<M>::payload>.writer_decides;
      return (compares_by_user_code && (has_context<Cursor> || std::is_pointer_v<type>)) ||
             member_at<M>::field::options.apply([]<class... Options>(const Options&...) {
               return (asks_for_context<Options, owner, const type, typename Cursor::context_type> || ...);
             });
    } else {
      return false;
    }
  }

  template <std::size_t M>
  static constexpr bool holds_unknown_hook() {
    if constexpr (table.members[M].exists())
      return !knows(table.members[M]) && traits_of<typename member_at<M>::payload>.hook_may_write;
    else
      return false;
  }

  template <std::size_t M>
  static constexpr bool is_beyond_check() {
    constexpr const member_entry& info = table.members[M];
    if constexpr (!info.exists() || knows(info)) {
      return false;
    } else {
      // Such a member may arrive with its source's value, which its own need not be.
      const bool may_copy_another =
          info.source != none && (info.rules.omit_if || info.rules.present_if || !copies_alike<M>());
      // The check would hand the default of an absent member to the user's code, which may not expect it.
      constexpr shape form = traits_of<typename member_at<M>::payload>;
      const bool shows_default = !member_at<M>::presence_type::empties && form.writer_decides && !form.no_user_code;
      return may_copy_another || shows_default || any_in_member<needs_the_writer, Walk, M>();
    }
  }

  template <std::size_t M>
  static bool looks_absent(auto& cursor, const object& base) {
    using code = special_step<member_at<M>>;
    if constexpr (code::info.source != none)
      return code::payload::same(cursor, typename code::access{}(base), code::source_of(base));
    else if constexpr (code::presence == rule::differs)
      return !code::rule_holds(cursor, base);
    else
      return detail::is_default<typename code::payload>(cursor, typename code::access{}(base),
                                                        default_of<typename code::field, object>());
  }

  template <std::size_t M>
  BITFLECT_DETAIL_INLINE static void guess_one([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                                               [[maybe_unused]] flags& set) {
    constexpr const member_entry& info = table.members[M];
    if constexpr (compares_blindly<M>())
      set.raise_if(info.flag, true);
    else if constexpr (info.presence == rule::differs || info.presence == rule::predicate)
      set.raise_if(info.flag, !looks_absent<M>(cursor, base));
    else if constexpr (info.owns_flag())
      set.raise_if(info.flag, member_at<M>::presence_type::is_present(typename member_at<M>::field::access{}(base)));
  }

  /// To take an absent member for present does no harm if copying it neither rounds it nor runs the user's code, and
  /// no other member depends on it.
  template <std::size_t M>
  static constexpr bool is_guess_harmless() {
    constexpr const member_entry& info = table.members[M];
    if constexpr (compares_blindly<M>() && !info.is_named && !info.has_predicate()) {
      constexpr shape form = traits_of<typename member_at<M>::payload>;
      return form.exact && !form.has_hook && !form.writer_decides;
    } else {
      return false;
    }
  }

  template <std::size_t M>
  static void ignore_harmless_guess([[maybe_unused]] const flags& real, [[maybe_unused]] flags& set) {
    if constexpr (is_guess_harmless<M>()) set.lower_if(table.members[M].flag, real[table.members[M].flag] == 0);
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
