// One member as every reflection route presents it, and the list that a route gives for one class.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/misuse.hpp>
#include <bitflect/reflect/pack.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

namespace mp = boost::mp11;

// A field is a class with:
//   name      its name, or its position as text
//   named     whether `name` is a name
//   access    a function object from the class to a reference to the member; for a bit-field, to its value, and
//             with a second argument it stores that first
//   options   a pack of its options
//
// A route is a class with:
//   bases, fields   an mp_list of each
//   options         a pack of the type's options
//   value           the `fault` that it has found, if any

inline constexpr pack<> no_options{};

struct plain_field {
  static constexpr bool named = true;
  static constexpr const pack<>& options = no_options;
};

template <std::size_t I>
struct positional_field : plain_field {
  static constexpr std::array<char, 4> digits{'0' + I / 100, '0' + I / 10 % 10, '0' + I % 10, '\0'};
  static constexpr const char* name = digits.data() + (I < 10 ? 2 : 0) + (I >= 10 && I < 100 ? 1 : 0);
  static constexpr bool named = false;
};

template <problem What = problem::none>
struct empty_route {
  using bases = mp::mp_list<>;
  using fields = mp::mp_list<>;
  static constexpr const pack<>& options = no_options;
  static constexpr fault value{What};
};

template <class Field, class T>
using field_reference = decltype(typename Field::access{}(std::declval<T&>()));

template <class Field, class T>
using field_type = std::remove_reference_t<field_reference<Field, T>>;

template <class Holder, std::size_t I>
constexpr auto lift_value_option() {
  if constexpr (std::is_base_of_v<value_option, std::remove_cvref_t<decltype(unbox<I>(Holder::options))>>)
    return mp::mp_list<constant<unbox<I>(Holder::options)>>{};
  else
    return mp::mp_list<>{};
}

template <class Holder, std::size_t... I>
auto lift_value_options(std::index_sequence<I...>) -> mp::mp_append<decltype(lift_value_option<Holder, I>())...>;

/// The value options in `Holder::options`, as an mp_list of constants. Members with equal options share a codec.
template <class Holder>
using value_options_of = decltype(lift_value_options<Holder>(
    std::make_index_sequence<std::remove_cvref_t<decltype(Holder::options)>::size>{}));

BITFLECT_DETAIL_ALLOW_CASTS
/// Only a C-style cast reaches a private base.
template <class Base, class T>
BITFLECT_DETAIL_INLINE constexpr auto& as_base(T& object) noexcept {
  return (std::conditional_t<std::is_const_v<T>, const Base, Base>&)object;
}
BITFLECT_DETAIL_END_ALLOW_CASTS

}  // namespace bitflect::detail
