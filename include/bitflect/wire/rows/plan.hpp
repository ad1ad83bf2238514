// The plan of a struct with rows. It has all that a plain plan has, so the same walk runs its steps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <bitflect/wire/rows/describe.hpp>
#include <bitflect/wire/rows/entries.hpp>
#include <bitflect/wire/rows/step_plan.hpp>
#include <bitflect/wire/steps/preparation.hpp>

namespace bitflect::detail {

template <aim Aim, unsigned Bits>
using placed_head_for = constant<aimed_option<Aim, placed_head_option>{{}, make_pack(placed_head_option{{}, Bits})}>;

/// The options that tell a member's codec where its head is.
template <head_role Role, unsigned Bits, bool CodesFromOne, bool IsGiven>
constexpr auto head_options() {
  if constexpr (Role == head_role::value)
    return mp::mp_list<constant<placed_value_option{{}, Bits}>>{};
  else if constexpr (Role == head_role::count)
    return mp::mp_list<placed_head_for<aim::count, Bits>>{};
  else if constexpr (Role == head_role::selector && CodesFromOne)
    return mp::mp_list<placed_head_for<aim::selector, Bits>, constant<codes_from_one_option{}>>{};
  else if constexpr (Role == head_role::selector && IsGiven)
    return mp::mp_list<placed_head_for<aim::selector, Bits>, constant<given_selector_option{}>>{};
  else if constexpr (Role == head_role::selector)
    return mp::mp_list<placed_head_for<aim::selector, Bits>>{};
  else
    return mp::mp_list<>{};
}

/// In place of a struct's extra options: its first word does not travel with it.
struct without_first_word : no_extra_options {};

/// `Base` is the struct's plain plan, and `Extra` is what its codec was given.
template <class Base, class Extra>
struct row_plan : Base {
  static constexpr const auto& sources = row_entries<Base>::sources;
  static constexpr const auto& rows = rows_of<Base, Extra>;

  static constexpr auto steps = detail::plan_steps<detail::room_for({rows.rows, rows.count}), rows.count>(
      Base::table, sources.items, rows.rows, {Base::is_extensible, std::is_same_v<Extra, without_first_word>});
  static constexpr std::span<const step> step_span{steps.items, steps.size};
  static constexpr auto table = detail::place_members(Base::table, step_span, steps.places, steps.flags);
  static constexpr fault mistake = rows.mistake.what != problem::none ? rows.mistake : steps.mistake;

  using flags = flag_words<steps.flags.state_words>;

  static constexpr const step_details& details_of(std::size_t index) {
    return steps.details[steps.items[index].details];
  }
  static constexpr const char* name_of(const step& next) { return rows.rows[next.row].name; }

  /// The first step for which `holds(step)` does, or `none`.
  static constexpr std::size_t find_step(auto holds) {
    for (std::size_t index = 0; index != steps.size; ++index)
      if (holds(steps.items[index])) return index;
    return none;
  }

  static constexpr bool needs_preparing =
      table.has_conditions || find_step([](const step& next) { return next.has_details(); }) != none;

  /// The first step for which `ties_rows` holds, or `none`.
  static constexpr std::size_t tying_step = find_step(
      [](const step& next) { return next.has_details() && detail::ties_rows(next, steps.details[next.details]); });
  static constexpr bool has_tied_rows = tying_step != none;
  static constexpr bool has_more_row =
      find_step([](const step& next) { return next.type == step::kind::more_end; }) != none;
  static constexpr bool names_its_parent = names_parent<typename Base::type>;

  /// Whether a delta sends only the members that have changed.
  static constexpr bool changes_by_member = !has_tied_rows && detail::keeps_list_order(step_span) &&
                                            detail::can_reader_test(table, step_span, sources.items, steps.places);

  /// The codec of a row that is a count, a selector or a size.
  template <std::size_t Row>
  using number_in_row =
      codec_for<std::uint64_t, typename Base::dialect,
                value_options_of<mp::mp_at_c<typename row_entries<Base>::entries, sources.items[Row].entry>>>;

  /// `none` for a member that does not travel, and after a mistake.
  static constexpr std::size_t row_of(std::size_t member) {
    for (std::size_t i = 0; i != rows.count; ++i)
      if (sources.items[i].member == member) return i;
    return none;
  }

  template <class Walk>
  static constexpr void describe(auto& sink) {
    detail::describe_rows<Walk>(sink);
  }

  template <class Walk, bool Packed, class Seen, std::size_t... S>
  static constexpr checked_shape check_shapes(std::index_sequence<S...> /*steps*/) {
    if (mistake.what != problem::none) return {{}, mistake};
    constexpr std::array<bool, sizeof...(S)> is_misplaced{lacks_head<Walk, S>()...};
    checked_shape result =
        detail::shape_of_steps(rows.rows, step_span, Walk::template shapes<Packed, Seen>.data(), is_misplaced.data());
    // The bits of one member do not say what its value is.
    if (has_tied_rows) result.whole.writer_decides = true;
    // Only a list with `while_more` can hold such a struct, and that list ignores this misuse.
    if (has_more_row && result.mistake.what == problem::none) result.whole.misuse = problem::bad_ending;
    return result;
  }

  template <class Walk, bool Packed, class Seen>
  static constexpr checked_shape checked = check_shapes<Walk, Packed, Seen>(std::make_index_sequence<steps.size>{});

  // These are for `flag_count`, `flag_index` and `flag_word`, which are about the first word.

  static constexpr std::size_t first_word = find_step(
      [](const step& next) { return next.has_row() && rows.rows[next.row].type == row::kind::word && next.bits != 0; });
  static constexpr std::size_t word_bits = first_word != none ? steps.items[first_word].bits : 0;

  /// The protocol's number of a member's flag, or `none` if that is not in the first word.
  static constexpr std::size_t bit_of(std::size_t member) {
    const std::size_t i = row_of(member);
    if (i == none || rows.rows[i].flag_at != row::flag_kind::in_word) return none;
    const row_bits& flag = rows.rows[i].flag;
    return flag.row == steps.items[first_word].row ? rows.rows[flag.row].bit_number(flag.shift) : none;
  }

  /// The number that the word in step `Step` travels as.
  template <std::size_t Step>
  static std::uint64_t word_under(flags& set) {
    constexpr const step& info = steps.items[Step];
    if constexpr (info.has_details())
      return detail::value_of_word({set.words, nullptr}, info, details_of(Step));
    else
      return detail::flag_code(info, set);
  }

  /// Bit n of the result is the bit that the protocol numbers n.
  static std::uint64_t first_word_under(flags& set) {
    const std::uint64_t word = word_under<first_word>(set);
    return format_of<typename Base::dialect>.is_highest_first() ? reversed_bits(word) >> (64 - word_bits) : word;
  }

 private:
  template <class Walk, std::size_t Step>
  static constexpr bool lacks_head() {
    if constexpr (steps.items[Step].is_payload() && steps.items[Step].has_details())
      return details_of(Step).head.count != 0 && !has_placed_head<typename Walk::template step_at<Step>::payload>();
    else
      return false;
  }
};

/// The value options that a struct's rows give to each member, with those that reach it from outside the struct.
template <class Base, class Extra>
struct options_from_rows {
  using plan_type = row_plan<Base, Extra>;

  template <std::size_t Row>
  static constexpr const row& info = plan_type::rows.rows[Row];

  template <std::size_t I, std::size_t Row = plan_type::row_of(I)>
  static constexpr auto options() {
    if constexpr (Row == none) {
      return mp::mp_list<>{};
    } else if constexpr (!info<Row>.has_head() && !info<Row>.has_child) {
      return typename Extra::template at<I>{};
    } else {
      using for_head =
          decltype(head_options<plan_type::rows.roles[Row], info<Row>.head_bits(),
                                info<Row>.flag_at == row::flag_kind::selector, info<Row>.has_given_head()>());
      using for_child =
          std::conditional_t<info<Row>.has_child, mp::mp_list<constant<inside_row_option<Base, Row>{}>>, mp::mp_list<>>;
      return mp::mp_append<for_head, typename Extra::template at<I>, for_child>{};
    }
  }

  template <std::size_t I>
  using at = decltype(options<I>());
};

/// A struct that has none of the options of wire.hpp has rows only for the sake of its description. Where rows cannot
/// express it, as with `flag_order`, its plain plan serves.
template <class Base, class Extra>
concept keeps_plain_plan =
    !Base::table.has_rows && (Base::is_extensible || rows_of<Base, Extra>.mistake.what != problem::none);

template <class Base, class Extra>
struct row_front_end : tag<walk<row_plan<Base, Extra>, options_from_rows<Base, Extra>>> {};
template <class Base, class Extra>
  requires keeps_plain_plan<Base, Extra>
struct row_front_end<Base, Extra> : tag<walk<Base, Extra>> {};

}  // namespace bitflect::detail
