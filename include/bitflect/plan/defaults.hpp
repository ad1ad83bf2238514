// A member's default: that member of a value-initialised object of the most-derived type.
#pragma once

#include <type_traits>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

template <class T>
concept value_initialisable = !std::is_array_v<T> && requires { T(); };

template <class T>
  requires(!value_initialisable<T>)
const T& default_object() {
  static const T object{};
  return object;
}

/// It is out of line, so that a constructor is not inlined wherever a default is needed.
template <class T>
BITFLECT_DETAIL_COLD T make_default() {
  return T();
}

/// Each `Which` is an object of its own.
template <value_initialisable T, int Which = 0>
const T& default_object() {
  static const T object = make_default<T>();
  return object;
}

template <class T>
constexpr bool can_build() {
  [[maybe_unused]] const T object = T();
  return true;
}

/// A value-initialised `T` can be built in a constant expression.
template <class T>
concept is_constant = value_initialisable<T> && requires { typename std::bool_constant<can_build<T>()>; };

template <class Field, class T>
constexpr field_type<Field, T> constant_default() {
  const T object = T();
  return typename Field::access{}(object);
}

/// A default that is a constant folds into the code, and needs no object to be built at run time.
template <class Field, class T>
concept has_constant_default =
    std::is_trivially_copyable_v<field_type<Field, T>> && !std::is_array_v<field_type<Field, T>> &&
    value_initialisable<T> &&
    requires { typename std::bool_constant<(static_cast<void>(constant_default<Field, T>()), true)>; };

template <class Field, class T>
inline constexpr field_type<Field, T> default_constant = constant_default<Field, T>();

template <class Field, class T>
BITFLECT_DETAIL_INLINE decltype(auto) default_of() {
  if constexpr (has_constant_default<Field, T>)
    return (default_constant<Field, T>);
  else if constexpr (value_initialisable<T>)
    return typename Field::access{}(default_object<T>());
  else
    return default_object<field_type<Field, T>>();
}

}  // namespace bitflect::detail
