// Tells from its signature whether an `after_decode` hook can change its object.
#pragma once

#include <type_traits>
#include <utility>

#include <bitflect/reflect/field.hpp>
#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

template <class Parameter>
using is_read_only =
    std::bool_constant<!std::is_reference_v<Parameter> || std::is_const_v<std::remove_reference_t<Parameter>>>;

template <class Result, class First, class... Rest>
is_read_only<First> reads_first(Result (*)(First, Rest...));
template <class Result, class Class, class First, class... Rest>
is_read_only<First> reads_first(Result (Class::*)(First, Rest...) const);
template <class Result, class Class, class... Rest>
std::true_type is_const_function(Result (Class::*)(Rest...) const);

/// A hook whose signature cannot be seen counts as one that writes.
template <class F, class T>
constexpr bool hook_only_reads() {
  if constexpr (std::is_member_pointer_v<F>)
    return std::is_member_object_pointer_v<F> || requires(F hook) { detail::is_const_function(hook); };
  else if constexpr (requires(F hook) { detail::reads_first(hook); })
    return decltype(detail::reads_first(F{}))::value;
  else if constexpr (requires { detail::reads_first(&F::operator()); })
    return decltype(detail::reads_first(&F::operator()))::value;
  else if constexpr (requires { detail::reads_first(&F::template operator()<T>); })
    return decltype(detail::reads_first(&F::template operator()<T>))::value;
  else
    return false;
}

template <class Option, class T>
inline constexpr bool is_writing_hook = false;
template <class F, class T>
inline constexpr bool is_writing_hook<after_decode_option<F>, T> = !hook_only_reads<F, T>();

template <class T, class Indices, class... Options>
constexpr bool has_writing_hook(const pack_of<Indices, Options...>& /*options*/) {
  return (is_writing_hook<Options, T> || ...);
}

/// Whether a hook of `T`, or of one of its bases, can change it.
template <class T, class... Parts>
constexpr bool own_hook_may_write(mp::mp_list<Parts...> /*parts*/) {
  return (detail::has_writing_hook<std::remove_reference_t<decltype(Parts::of(std::declval<T&>()))>>(
              Parts::route::options) ||
          ...);
}

}  // namespace bitflect::detail
