// The two functions that a list declares for each member.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/class_layout.hpp>
#include <bitflect/reflect/pack.hpp>
#include <bitflect/reflect/position.hpp>

#if BITFLECT_DETAIL_GNU
#define BITFLECT_DETAIL_ALIGNMENT(Class, name) __alignof__(::std::declval<Class&>().name)
#else
#define BITFLECT_DETAIL_ALIGNMENT(Class, name) 0
#endif

// Clang's offsetof takes no qualified name.
#if BITFLECT_DETAIL_GNU && defined(__clang__)
#define BITFLECT_DETAIL_OFFSET(Class, name) ::bitflect::detail::offset_of<Class, &Class::name>()
#else
#define BITFLECT_DETAIL_OFFSET(Class, name) offsetof(Class, name)
#endif

// The search for a forgotten member reads bit-fields in memory that holds no object. See unlisted_by_padding.hpp.
#if BITFLECT_DETAIL_GNU && !defined(__clang__)
#define BITFLECT_DETAIL_MAY_READ_UNBORN __attribute__((no_sanitize("vptr", "bool", "enum")))
#else
#define BITFLECT_DETAIL_MAY_READ_UNBORN
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name is not an expression

// The accessor returns a reference to the member. A bit-field has no size and no reference: its accessor returns the
// value, and takes a new one as a second argument. A reference to an incomplete type has no size either.
#define BITFLECT_DETAIL_ACCESSOR(name)                                                                                 \
  [](auto& bitflect_object, auto... bitflect_value) BITFLECT_DETAIL_MAY_READ_UNBORN -> decltype(auto) {                \
    if constexpr (requires { sizeof(bitflect_object.name); } || ::std::is_reference_v<decltype(bitflect_object.name)>) \
      return (bitflect_object.name);                                                                                   \
    else                                                                                                               \
      return ((bitflect_object.name = bitflect_value), ..., ::bitflect::detail::copy_of(bitflect_object.name));        \
  }

// The locator says where the member is in its class, or that the class has no such member.
#define BITFLECT_DETAIL_LOCATOR(name)                                                                           \
  []<class bitflect_type>(::bitflect::detail::tag<bitflect_type>) {                                             \
    if constexpr (requires { ::bitflect::detail::has_offset_in<bitflect_type>(&bitflect_type::name); })         \
      return ::bitflect::detail::locate<bitflect_type>(&bitflect_type::name,                                    \
                                                       BITFLECT_DETAIL_OFFSET(bitflect_type, name),             \
                                                       BITFLECT_DETAIL_ALIGNMENT(bitflect_type, name));         \
    else if constexpr (requires { ::bitflect::detail::locate<bitflect_type>(&bitflect_type::name); })           \
      return ::bitflect::detail::locate<bitflect_type>(&bitflect_type::name);                                   \
    else                                                                                                        \
      return ::bitflect::detail::unlocated(requires(bitflect_type& bitflect_object) { bitflect_object.name; }); \
  }

// NOLINTEND(bugprone-macro-parentheses)

namespace bitflect::detail {

template <class T>
constexpr T copy_of(T value) noexcept {
  return value;
}

}  // namespace bitflect::detail
