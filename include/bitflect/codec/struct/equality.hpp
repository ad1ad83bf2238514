// Whether `==` compiles for a type. A standard container declares it even for elements that have none.
#pragma once

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

/// The types whose `==` that of `T` calls.
template <class T>
struct compared_parts : tag<mp::mp_list<>> {};
template <class T>
  requires requires { typename T::value_type; }
struct compared_parts<T> : tag<mp::mp_list<typename T::value_type>> {};
template <class T>
  requires requires { typename T::value_type; } && requires { typename T::error_type; }
struct compared_parts<T> : tag<mp::mp_list<typename T::value_type, typename T::error_type>> {};
template <class First, class Second>
struct compared_parts<std::pair<First, Second>> : tag<mp::mp_list<First, Second>> {};
template <class... Types>
struct compared_parts<std::tuple<Types...>> : tag<mp::mp_list<Types...>> {};
template <class... Types>
struct compared_parts<std::variant<Types...>> : tag<mp::mp_list<Types...>> {};

/// `Outer` are the types on the way here, since a type may hold itself.
template <class T, class... Outer>
constexpr bool has_equality() {
  if constexpr (std::is_void_v<T> || (std::is_same_v<T, Outer> || ...))
    return true;
  else if constexpr (std::is_array_v<T>)
    return false;
  else if constexpr (!std::equality_comparable<T>)
    return false;
  else
    return []<class... Parts>(mp::mp_list<Parts...>) {
      return (has_equality<std::remove_cv_t<Parts>, T, Outer...>() && ...);
    }(typename compared_parts<T>::type{});
}

}  // namespace bitflect::detail
