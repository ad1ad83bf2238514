// One row of a plan with its C++ type: the member or the number that it sends, and its shape.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/wire/head.hpp>
#include <bitflect/wire/padding.hpp>
#include <bitflect/wire/row_plan.hpp>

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

template <class Plan, class Extra>
struct row_members {
  static constexpr const auto& sources = row_entries<Plan>::sources;
  static constexpr const auto& table = rows_of<Plan, Extra>;

  /// `none` for a member that does not travel.
  static constexpr std::size_t row_of(std::size_t member) {
    for (std::size_t i = 0; i < sources.count; ++i)
      if (sources.items[i].member == member) return i;
    return none;
  }

  /// `none` if no row is of this kind.
  static constexpr std::size_t first_of(row::kind type) {
    for (std::size_t i = 0; i < sources.count; ++i)
      if (sources.items[i].rules.type == type) return i;
    return none;
  }

  template <std::size_t I>
  static constexpr bool has_child =
      holds_parent_names<std::remove_cv_t<field_type<typename Plan::template field<I>, typename Plan::type>>>();

  template <std::size_t I, std::size_t Row = row_of(I)>
  static constexpr auto options() {
    if constexpr (Row == none || table.mistake.what != problem::none) {
      return mp::mp_list<>{};
    } else {
      constexpr const row& info = table.rows[Row];
      using for_head = decltype(head_options<table.roles[Row], info.head_bits(),
                                             info.flag_at == row::flag_kind::selector, info.has_given_head()>());
      using for_child =
          std::conditional_t<has_child<I>, mp::mp_list<constant<inside_row_option<Plan, Row>{}>>, mp::mp_list<>>;
      return mp::mp_append<for_head, typename Extra::template at<I>, for_child>{};
    }
  }

  /// Member `I` of the member table.
  template <std::size_t I>
  using at = member<Plan, I, decltype(options<I>())>;

  template <std::size_t Row>
  using in_row = at<sources.items[Row].member>;

  /// The codec of a row that is a count, a selector or a size.
  template <std::size_t Row>
  using number_in_row =
      codec_for<std::uint64_t, typename Plan::dialect,
                value_options_of<mp::mp_at_c<typename row_entries<Plan>::entries, sources.items[Row].entry>>>;

  template <std::size_t Row, bool Packed, class Seen>
  static constexpr shape shape_of_row() {
    constexpr const row& info = table.rows[Row];
    shape result;
    if constexpr (info.type == row::kind::member) {
      result = shape_of<typename in_row<Row>::payload, Packed, Seen>;
      if (info.has_head() && result.misuse == problem::none && !has_placed_head<typename in_row<Row>::payload>())
        result.misuse = problem::option_fits_nothing;
      result = detail::member_shape(in_row<Row>::info, result);
    } else if constexpr (info.type == row::kind::number || info.type == row::kind::size) {
      result = shape_of<number_in_row<Row>, Packed, Seen>;
    } else if constexpr (info.type == row::kind::padding) {
      result = padding_shape(info.unit, Packed);
    } else if constexpr (info.type == row::kind::word) {
      const auto parts = static_cast<unsigned>(std::popcount(info.continued)) + 1;
      result = shape::fixed(field_bits(info.bits / parts, Packed)).repeated(1, parts);
    } else {
      result = shape::fixed(field_bits(info.bits, Packed) + 8U * info.text_size);
    }
    if (info.flag_at == row::flag_kind::inlined) result = shape::fixed(field_bits(1, Packed)).then(result);
    return info.has_conditions() ? result.repeated(0, 1) : result;
  }
};

/// A member's value as other rows see it.
template <class T>
BITFLECT_DETAIL_INLINE std::uint64_t number_in([[maybe_unused]] const T& value) noexcept {
  if constexpr (!plain_number<T>)
    return 0;
  else if constexpr (optional_like<T>)
    return optional_traits<T>::has_value(value) ? detail::number_in(optional_traits<T>::value(value)) : 0;
  else if constexpr (std::is_same_v<T, bool>)
    return value ? 1 : 0;
  else if constexpr (enum_in_byte<T>)
    return as_byte<T>::to_wire(value);
  else
    return static_cast<std::uint64_t>(detail::widen(value));
}

}  // namespace bitflect::detail
