// Finds the container that a class derives from.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/aggregate.hpp>
#include <bitflect/reflect/extents.hpp>

namespace bitflect::detail {

template <class Container>
tag<Container> swapped_type(void (Container::*)(Container&));
template <class Iterator, class Container>
tag<Container> iterated_type(Iterator (Container::*)() const);

template <class T>
concept is_standard = std::string_view(signature_of<T>()).find("T = std::") != std::string_view::npos;

/// Another library's container may derive from its own parts, as a small vector does, but then has its own `swap`.
template <class T>
constexpr auto find_container() {
  if constexpr (requires { requires is_standard<typename decltype(detail::iterated_type(&T::end))::type>; })
    return decltype(detail::iterated_type(&T::end)){};
  else if constexpr (requires { detail::swapped_type(&T::swap); })
    return decltype(detail::swapped_type(&T::swap)){};
  else if constexpr (requires {
                       T::static_capacity;
                       detail::iterated_type(&T::end);
                     })
    return decltype(detail::iterated_type(&T::end)){};  // Boost's fixed containers have a template for `swap`.
  else
    return tag<T>{};
}

/// The container that `T` is or derives from.
template <class T>
using container_in = typename decltype(find_container<T>())::type;

template <class T>
concept derives_from_container =
    std::is_class_v<T> && proper_base_of<container_in<T>, T> && std::is_default_constructible_v<container_in<T>> &&
    requires(container_in<T>& container) { container.begin(); };

template <class T, class Base>
constexpr bool adds_members_to() {
  const std::size_t end = detail::end_of_bases<T>(mp::mp_list<Base>{});
  return end != none && data_end<T>() > (std::is_final_v<T> ? round_up(end, alignof(T)) : end);
}

template <class T>
concept extends_container = derives_from_container<T> && adds_members_to<T, container_in<T>>();

}  // namespace bitflect::detail
