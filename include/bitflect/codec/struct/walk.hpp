// A struct's steps as types, and what is done with all of them alike: shapes, comparisons and copies.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include <bitflect/codec/struct/flags.hpp>
#include <bitflect/codec/struct/make_table.hpp>
#include <bitflect/codec/struct/member.hpp>

namespace bitflect::detail {

/// A container claims that it can be copied even if its elements cannot.
template <class T>
constexpr bool is_safe_to_copy() {
  if constexpr (requires { typename T::mapped_type; })
    return std::is_copy_assignable_v<T> && is_safe_to_copy<typename T::mapped_type>();
  else if constexpr (requires { requires !std::is_same_v<typename T::value_type, T>; })
    return std::is_copy_assignable_v<T> && is_safe_to_copy<std::remove_const_t<typename T::value_type>>();
  else
    return std::is_copy_assignable_v<T>;
}

template <class T>
constexpr bool is_copied_if_local() {
  return !std::is_const_v<T> && (std::is_array_v<T> ? std::is_trivially_copyable_v<T> : is_safe_to_copy<T>());
}

/// `Extra::at<I>` holds the value options that reach member `I` from outside the struct.
template <class Plan, class Extra>
struct members_with {
  template <std::size_t I>
  using at = member<Plan, I, typename Extra::template at<I>>;
};

// These are defined in <bitflect/wire.hpp>, as is whatever gives a struct rows.
template <class Walk, std::size_t Step, bool IsPayload>
struct detailed_step;
template <class Walk>
struct preparation;

template <class Plan, class Extra, class Steps = std::make_index_sequence<Plan::steps.size>>
struct walk;

template <class Plan, class Extra, std::size_t... S>
struct walk<Plan, Extra, std::index_sequence<S...>> : flag_maker<Plan, members_with<Plan, Extra>> {
  using plan_type = Plan;
  using object = typename Plan::type;
  using flags = typename Plan::flags;
  using members = members_with<Plan, Extra>;
  static constexpr const auto& table = Plan::table;
  static constexpr const auto& list = Plan::steps.items;

  template <std::size_t Step>
  using step_at =
      std::conditional_t<list[Step].has_details(), detailed_step<walk, Step, list[Step].is_payload()>,
                         std::conditional_t<list[Step].is_payload(), typename members::template at<list[Step].member>,
                                            flags_step<Plan, Step>>>;

  using tables = tables_for<walk, !BITFLECT_INLINE_PATH, step_at<S>...>;

  template <bool Packed, class Seen>
  static constexpr std::array<shape, sizeof...(S)> shapes{
      detail::step_shape(table, list[S], shape_of<typename step_at<S>::payload, Packed, Seen>, Packed)...};

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    if constexpr (table.has_rows) {
      return Plan::template checked<walk, Packed, Seen>.whole;
    } else {
      shape result;
      for (const shape& next : shapes<Packed, Seen>) result = result.then(next);
      return result;
    }
  }

  /// The first member whose codec cannot be had.
  template <bool Packed, class Seen>
  struct finding {
    static constexpr fault value = [] {
      for (std::size_t i = 0; Plan::is_extensible && i != sizeof...(S); ++i) {
        const shape& next = shapes<Packed, Seen>[i];
        if (list[i].is_payload() && (next.has_padding || next.takes_rest))
          return fault{problem::rows_in_extensible, table.members[list[i].member].name};
      }
      if constexpr (table.has_rows) {
        return Plan::template checked<walk, Packed, Seen>.mistake;
      } else {
        for (std::size_t i = 0; i != sizeof...(S); ++i)
          if (const problem what = shapes<Packed, Seen>[i].misuse; what != problem::none)
            return fault{what, table.members[list[i].member].name};
        return fault{};
      }
    }();
  };

  /// For a writer: turns the members' flags into all that its steps need. It fails if the members contradict each
  /// other.
  BITFLECT_DETAIL_LAYER static bool prepare([[maybe_unused]] auto& out, [[maybe_unused]] const object& from,
                                            [[maybe_unused]] auto& set) {
    if constexpr (Plan::needs_preparing)
      return preparation<walk>::prepare(out, from, set);
    else
      return true;
  }

  /// The flags with which a value travels. If it cannot be encoded, that is left for the writer to find.
  template <class Cursor>
  BITFLECT_DETAIL_LAYER static flags flags_of(Cursor& cursor, const object& from) {
    flags set = walk::member_flags(cursor, from);
    if constexpr (Plan::needs_preparing) preparation<walk>::try_to_prepare(cursor, from, set);
    return set;
  }

  template <class Cursor>
  BITFLECT_DETAIL_LAYER static bool same(Cursor& cursor, const object& a, const object& b) {
    if constexpr (Plan::needs_preparing) {
      return preparation<walk>::same(cursor, a, b);
    } else {
      const flags set = walk::member_flags(cursor, a);
      if constexpr (shape_of<walk, false>.hints.fixed_size)
        return (unsigned{set == walk::member_flags(cursor, b)} & ... & unsigned{same_step<S>(cursor, a, b, set)}) != 0;
      else
        return set == walk::member_flags(cursor, b) && same_payloads(cursor, a, b, set);
    }
  }

  /// For two values that both have the flags `set`.
  BITFLECT_DETAIL_LAYER static bool same_payloads([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& a,
                                                  [[maybe_unused]] const object& b, [[maybe_unused]] const flags& set) {
    return (same_step<S>(cursor, a, b, set) && ...);
  }

  template <class In>
  static bool assign([[maybe_unused]] In& in, [[maybe_unused]] object& to, [[maybe_unused]] const object& from) {
    if constexpr (copies_everything<In>) copy_local_members(to, from);
    return (assign_step<S>(in, to, from) && ...);
  }

  template <std::size_t Step, class Member = step_at<Step>>
  static bool assign_step([[maybe_unused]] auto& in, [[maybe_unused]] object& to, [[maybe_unused]] const object& from) {
    if constexpr (list[Step].is_payload())
      return Member::code::assign(in, typename Member::subject{}(to), typename Member::subject{}(from));
    else
      return true;
  }

  /// Whether its local members are copied by its own assignment, because the list may not have them all.
  static constexpr bool is_assigned_whole() {
    return !members_of<object>::is_complete() && shape_of<walk, false>.copyable && std::is_copy_assignable_v<object>;
  }

  static void copy_local_members([[maybe_unused]] object& to, [[maybe_unused]] const object& from) {
    if constexpr (is_assigned_whole())
      to = from;
    else
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        (copy_if_local<I>(to, from), ...);
      }(std::make_index_sequence<Plan::member_count>{});
  }

 private:
  template <std::size_t I, class Field = typename Plan::template field<I>>
  static void copy_if_local([[maybe_unused]] object& to, [[maybe_unused]] const object& from) {
    using type = field_type<Field, object>;
    [[maybe_unused]] const typename Field::access member_of{};
    if constexpr (table.members[I].is_sent() || !is_copied_if_local<type>())
      return;
    else if constexpr (table.members[I].type.is_bit_field)
      member_of(to, member_of(from));
    else if constexpr (std::is_array_v<type>)
      std::memcpy(member_of(to), member_of(from), sizeof(type));
    else
      member_of(to) = member_of(from);
  }

  template <std::size_t Step, class Member = step_at<Step>>
  BITFLECT_DETAIL_LAYER static bool same_step([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& a,
                                              [[maybe_unused]] const object& b, [[maybe_unused]] const flags& set) {
    if constexpr (list[Step].is_payload())
      return Member::code::same(cursor, typename Member::subject{}(a), typename Member::subject{}(b), set,
                                Member::flag);
    else
      return true;
  }
};

}  // namespace bitflect::detail
