// The member list of a type with BITFLECT_STRUCT or BITFLECT_CLASS.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <bitflect/reflect/annotation.hpp>
#include <bitflect/reflect/field.hpp>
#include <bitflect/reflect/retired.hpp>

namespace bitflect::detail {

template <class T, std::size_t I>
inline constexpr auto location_of = detail::unbox<I>(annotation_of<T>.entries).locator(tag<T>{});

template <class T, std::size_t I>
struct listed_field : field_base<T, location_of<T, I>.pointer, location_of<T, I>.at.alignment,
                                 decltype(detail::unbox<I>(annotation_of<T>.entries).accessor)> {
  static constexpr const char* name = detail::unbox<I>(annotation_of<T>.entries).name;
  static constexpr bool named = true;
  static constexpr const auto& options = detail::unbox<I>(annotation_of<T>.entries).options;
  static constexpr position at = location_of<T, I>.at;
};

/// It has no storage. As with a bit-field, its accessor returns a value, and the reader decodes into a temporary.
template <class T, std::size_t I>
  requires(location_of<T, I>.at.kind == position::retired)
struct listed_field<T, I> : plain_field {
  static constexpr const char* name = detail::unbox<I>(annotation_of<T>.entries).name;
  static constexpr const auto& options = detail::unbox<I>(annotation_of<T>.entries).options;
  static constexpr position at = location_of<T, I>.at;
  using retired_type = typename decltype(detail::unbox<I>(annotation_of<T>.entries).accessor)::type;

  struct access {
    constexpr retired_type operator()(const auto& /*object*/, const auto&... /*ignored*/) const {
      return options.apply([](const auto&... all) { return detail::retired_value<retired_type>(all...); });
    }
  };
};

template <class Field>
concept retired_field = requires { typename Field::retired_type; };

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

template <class Option>
concept stands_alone = Option::makes_row;

/// Whether these options make an entry a row of the wire that needs no member, as a constant is.
template <class Options>
inline constexpr bool makes_row = false;
template <class Indices, class... Options>
inline constexpr bool makes_row<const pack_of<Indices, Options...>&> = (stands_alone<Options> || ...);

template <class Field>
using lacks_member = std::bool_constant<Field::at.kind == position::missing>;

template <class Entries>
using without_rows = mp::mp_remove_if<Entries, lacks_member>;

struct listed_name {
  const char* name;
  position at;
  bool is_row;
};

/// The first name in a list that should be a member and is not.
constexpr fault find_missing(std::initializer_list<listed_name> entries) {
  for (const auto& [name, at, is_row] : entries)
    if (at.kind == position::missing && !is_row) return {problem::no_such_member, name};
  return {};
}

template <class T, class = std::make_index_sequence<decltype(annotation_of<T>.entries)::size>>
struct macro_route;

template <class T, std::size_t... I>
struct macro_route<T, std::index_sequence<I...>> : empty_route<> {
  static constexpr const auto& options = annotation_of<T>.options;
  using bases = typename bases_in<decltype(annotation_of<T>.options)>::type;
  static constexpr fault value = detail::find_missing(
      {{listed_field<T, I>::name, listed_field<T, I>::at, makes_row<decltype((listed_field<T, I>::options))>}...});
  static constexpr bool has_rows =
      value.what == problem::none && ((listed_field<T, I>::at.kind == position::missing) || ...);
  /// The members, and between them the rows that have none.
  using entries = std::conditional_t<value.what == problem::none, mp::mp_list<listed_field<T, I>...>, mp::mp_list<>>;
  using fields = mp::mp_eval_if_c<!has_rows, entries, without_rows, entries>;
};

}  // namespace bitflect::detail
