// Chooses the codec for a type. The order of the cases is the order of precedence.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/codec/array.hpp>
#include <bitflect/codec/components.hpp>
#include <bitflect/codec/custom.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/number.hpp>
#include <bitflect/codec/optional.hpp>
#include <bitflect/codec/range.hpp>
#include <bitflect/codec/sequence.hpp>
#include <bitflect/codec/struct.hpp>

namespace bitflect::detail {

template <class T>
struct fits_type {
  template <class Constant>
  using fn = std::bool_constant<option_traits<option_type<Constant>>::template fits<T>>;
};

template <class Constant>
using wraps = std::bool_constant<requires { option_traits<option_type<Constant>>::wraps; }>;

/// The option that chooses the codec of a `T`, with those that wrap another first; or void.
template <class T, class Options, class Fitting = mp::mp_copy_if_q<Options, fits_type<T>>>
using choosing_option = mp::mp_front<mp::mp_append<mp::mp_copy_if<Fitting, wraps>, Fitting, mp::mp_list<void>>>;

template <class T, class Dialect, class Options>
constexpr auto choose_struct() {
  if constexpr (mp::mp_empty<Options>::value)
    return tag<struct_codec<T, Dialect>>{};
  else if constexpr (vector_like<T>)
    return tag<struct_codec<T, Dialect, for_all<Options>>>{};
  else
    return tag<refused_codec<problem::option_fits_nothing>>{};
}

/// The codec that every dialect uses for a kind of value, unless it has its own.
template <class T, class Dialect, class Options>
constexpr auto choose_by_kind() {
  if constexpr (std::is_same_v<T, bool>)
    return tag<unless_left<Options, typename policy<Dialect>::boolean>>{};
  else if constexpr (integer_or_enum<T> || real<T>)
    return tag<unless_left<Options, number_codec<T>>>{};
  else if constexpr (std::is_same_v<T, long double>)
    return tag<unless_left<Options, long_double_codec>>{};
  else if constexpr (optional_like<T>)
    return tag<optional_for<T, Dialect, Options>>{};
  else if constexpr (fixed_array<T>)
    return tag<array_codec<T, codec_for<typename array_traits<T>::element, Dialect, element_options<Options>>>>{};
  else if constexpr (declared<T> || derived_aggregate<T>)
    return choose_struct<T, Dialect, Options>();
  else if constexpr (sequence<T>)
    return tag<sequence_for<T, Dialect, Options>>{};
  else if constexpr (reflected<T>)
    return choose_struct<T, Dialect, Options>();
  else
    return tag<refused_codec<problem::unsupported_type>>{};
}

template <class T, class Dialect, class Options>
constexpr auto choose_codec() {
  using chosen = choosing_option<T, Options>;
  if constexpr (std::is_const_v<T>) {
    return tag<refused_codec<problem::const_member>>{};
  } else if constexpr (!std::is_void_v<chosen>) {
    using traits = option_traits<option_type<chosen>>;
    return tag<typename traits::template codec<T, chosen::value, Dialect, mp::mp_remove<Options, chosen>>>{};
  } else if constexpr (has_custom_codec<T>) {
    return tag<unless_left<Options, custom_codec<T, codec<T>>>>{};
  } else if constexpr (!std::is_void_v<decltype(policy<Dialect>::template choose<T, Options>())>) {
    return policy<Dialect>::template choose<T, Options>();
  } else {
    return choose_by_kind<T, Dialect, Options>();
  }
}

template <class T, class Dialect, class Options>
struct selection : decltype(choose_codec<T, Dialect, Options>()) {};

}  // namespace bitflect::detail
