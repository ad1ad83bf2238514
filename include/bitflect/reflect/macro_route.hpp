// The member list of a type with BITFLECT_STRUCT or BITFLECT_CLASS.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/reflect/annotation.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

template <class T, std::size_t I>
inline constexpr auto location_of = unbox<I>(annotation_of<T>.entries).locator(tag<T>{});

template <class T, std::size_t I, class Base = field_base<T, location_of<T, I>.pointer, location_of<T, I>.at.alignment>>
struct listed_field : Base {
  static constexpr const auto& listed = unbox<I>(annotation_of<T>.entries);
  static constexpr const char* name = listed.name;
  static constexpr bool named = true;
  static constexpr const auto& options = listed.options;
  static constexpr position at = location_of<T, I>.at;
  using access = typename access_of<Base, typename std::remove_cvref_t<decltype(listed)>::access>::type;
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
  static constexpr fault value = [] {
    fault found;
    static_cast<void>(((location_of<T, I>.at.kind == position::missing &&
                        (found = {problem::no_such_member, listed_field<T, I>::name}, true)) ||
                       ...));
    return found;
  }();
  using fields = std::conditional_t<value.what == problem::none, mp::mp_list<listed_field<T, I>...>, mp::mp_list<>>;
};

}  // namespace bitflect::detail
