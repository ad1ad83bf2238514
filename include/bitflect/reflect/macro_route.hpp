// The member list of a type with BITFLECT_STRUCT or BITFLECT_CLASS.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/reflect/annotation.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

template <class T, std::size_t I>
struct listed_field {
  static constexpr const auto& listed = unbox<I>(annotation_of<T>.entries);
  static constexpr const char* name = listed.name;
  static constexpr bool named = true;
  static constexpr const auto& options = listed.options;
  using access = typename std::remove_cvref_t<decltype(listed)>::access;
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

template <class T, class = std::make_index_sequence<decltype(annotation_of<T>.entries)::size>>
struct macro_route;

template <class T, std::size_t... I>
struct macro_route<T, std::index_sequence<I...>> : empty_route<> {
  static constexpr const auto& options = annotation_of<T>.options;
  using bases = typename bases_in<decltype(annotation_of<T>.options)>::type;
  using fields = mp::mp_list<listed_field<T, I>...>;
};

}  // namespace bitflect::detail
