// Pairs, tuples and short arrays as structs whose members have only a position.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <bitflect/codec/container/array.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect::detail {

template <std::size_t I>
struct tuple_field : positional_field<I> {
  struct access {
    BITFLECT_DETAIL_INLINE constexpr auto& operator()(auto& tuple) const noexcept { return std::get<I>(tuple); }
  };
};

template <std::size_t I>
struct subscript_field : positional_field<I> {
  struct access {
    BITFLECT_DETAIL_INLINE constexpr auto& operator()(auto& array) const noexcept { return array[I]; }
  };
};

/// The members follow each other with no flag word: a bool, or an optional's presence, travels in its place.
template <template <std::size_t> class Field, std::size_t Size, class = std::make_index_sequence<Size>>
struct indexed_route;

template <template <std::size_t> class Field, std::size_t Size, std::size_t... I>
struct indexed_route<Field, Size, std::index_sequence<I...>> : empty_route<> {
  using fields = mp::mp_list<Field<I>...>;
  static constexpr auto options = make_pack(inline_flags);
};

template <class First, class Second>
struct built_in_route<std::pair<First, Second>> : indexed_route<tuple_field, 2> {};

template <class... T>
struct built_in_route<std::tuple<T...>> : indexed_route<tuple_field, sizeof...(T)> {};

/// Taken only where `axis` gives the elements different codecs.
template <fixed_array T>
  requires(array_traits<T>::size <= 4)
struct built_in_route<T> : indexed_route<subscript_field, array_traits<T>::size> {};

}  // namespace bitflect::detail
