// A class template is annotated once for all its instances, under a key of its own.
#pragma once

#include <bitflect/reflect/pack.hpp>

namespace bitflect::detail {

/// Default arguments can let a template fit several forms. The form with the highest rank is taken.
template <int N>
struct rank : rank<N - 1> {};
template <>
struct rank<0> {};
using best_rank = rank<15>;

template <class T>
tag<T> key_of(best_rank);

// C++ has no parameter that takes either a type or a value, so each order of the two is spelt out: any three or fewer,
// and then any number of the other kind.
// NOLINTBEGIN(bugprone-macro-parentheses): these pass on parameter lists
// clang-format off
#define BITFLECT_DETAIL_LIST_OF(...) __VA_ARGS__
#define BITFLECT_DETAIL_FORM(n, kinds, parameters, ...)                                 \
  template <template <BITFLECT_DETAIL_LIST_OF kinds> class>                             \
  struct template_##n {};                                                               \
  template <template <BITFLECT_DETAIL_LIST_OF kinds> class T>                           \
  template_##n<T> key_of(rank<n>);                                                      \
  template <template <BITFLECT_DETAIL_LIST_OF kinds> class T, BITFLECT_DETAIL_LIST_OF parameters> \
  auto template_key(tag<T<__VA_ARGS__>>, rank<n>) -> decltype(key_of<T>(best_rank{}));

BITFLECT_DETAIL_FORM(0, (class...), (class... Z), Z...)
BITFLECT_DETAIL_FORM(1, (auto...), (auto... Z), Z...)
BITFLECT_DETAIL_FORM(2, (class, auto, auto...), (class A, auto B, auto... Z), A, B, Z...)
BITFLECT_DETAIL_FORM(3, (auto, class, class...), (auto A, class B, class... Z), A, B, Z...)
BITFLECT_DETAIL_FORM(4, (class, class, auto, auto...), (class A, class B, auto C, auto... Z), A, B, C, Z...)
BITFLECT_DETAIL_FORM(5, (class, auto, class, class...), (class A, auto B, class C, class... Z), A, B, C, Z...)
BITFLECT_DETAIL_FORM(6, (auto, class, auto, auto...), (auto A, class B, auto C, auto... Z), A, B, C, Z...)
BITFLECT_DETAIL_FORM(7, (auto, auto, class, class...), (auto A, auto B, class C, class... Z), A, B, C, Z...)
BITFLECT_DETAIL_FORM(8, (class, class, class, auto, auto...), (class A, class B, class C, auto D, auto... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(9, (class, class, auto, class, class...), (class A, class B, auto C, class D, class... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(10, (class, auto, class, auto, auto...), (class A, auto B, class C, auto D, auto... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(11, (class, auto, auto, class, class...), (class A, auto B, auto C, class D, class... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(12, (auto, class, class, auto, auto...), (auto A, class B, class C, auto D, auto... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(13, (auto, class, auto, class, class...), (auto A, class B, auto C, class D, class... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(14, (auto, auto, class, auto, auto...), (auto A, auto B, class C, auto D, auto... Z), A, B, C, D, Z...)
BITFLECT_DETAIL_FORM(15, (auto, auto, auto, class, class...), (auto A, auto B, auto C, class D, class... Z), A, B, C, D, Z...)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
using template_key_of = decltype(detail::template_key(tag<T>{}, best_rank{}));

}  // namespace bitflect::detail
