// The member list of a type with BITFLECT_STRUCT or BITFLECT_CLASS.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <bitflect/reflect/annotation.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

template <class T, std::size_t I>
inline constexpr auto location_of = unbox<I>(annotation_of<T>.entries).locator(tag<T>{});

template <class T, std::size_t I>
struct listed_field : field_base<T, location_of<T, I>.pointer, location_of<T, I>.at.alignment,
                                 decltype(unbox<I>(annotation_of<T>.entries).accessor)> {
  static constexpr const char* name = unbox<I>(annotation_of<T>.entries).name;
  static constexpr bool named = true;
  static constexpr const auto& options = unbox<I>(annotation_of<T>.entries).options;
  static constexpr position at = location_of<T, I>.at;
};

template <class Option>
struct bases_in {
  using type = mp::mp_list<>;
};
template <class Base>
struct bases_in<base_option<Base>> {
  using type = mp::mp_list<Base>;
};
template <class Indices, class... Options>
struct bases_in<pack_of<Indices, Options...>> {
  using type = mp::mp_append<typename bases_in<Options>::type...>;
};

/// The first name in a list that is not a member.
constexpr fault find_missing(std::initializer_list<std::pair<const char*, position>> members) {
  for (const auto& [name, at] : members)
    if (at.kind == position::missing) return {problem::no_such_member, name};
  return {};
}

template <class T, class = std::make_index_sequence<decltype(annotation_of<T>.entries)::size>>
struct macro_route;

template <class T, std::size_t... I>
struct macro_route<T, std::index_sequence<I...>> : empty_route<> {
  static constexpr const auto& options = annotation_of<T>.options;
  using bases = typename bases_in<decltype(annotation_of<T>.options)>::type;
  static constexpr fault value = find_missing({{listed_field<T, I>::name, listed_field<T, I>::at}...});
  using fields = std::conditional_t<value.what == problem::none, mp::mp_list<listed_field<T, I>...>, mp::mp_list<>>;
};

}  // namespace bitflect::detail
