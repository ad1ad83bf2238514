// Which keys a schema can put in order, though the description that the hash sees calls their order the container's
// own.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/value/number.hpp>

namespace bitflect::detail {

/// Whether the standard library gives `<` to a `T`, part by part, down to numbers.
template <class T>
inline constexpr bool has_standard_order = (std::is_arithmetic_v<T> && !std::is_same_v<T, char>) || std::is_enum_v<T> ||
                                           duration<T> || std::is_same_v<T, std::monostate>;

template <class Char, class Allocator>
inline constexpr bool has_standard_order<std::basic_string<Char, std::char_traits<Char>, Allocator>> = true;
template <class T, class Allocator>
inline constexpr bool has_standard_order<std::vector<T, Allocator>> = has_standard_order<T>;
template <class T, std::size_t Size>
inline constexpr bool has_standard_order<std::array<T, Size>> = has_standard_order<T>;
template <class T>
inline constexpr bool has_standard_order<std::optional<T>> = has_standard_order<T>;
template <class First, class Second>
inline constexpr bool has_standard_order<std::pair<First, Second>> = has_standard_order<std::tuple<First, Second>>;
template <class... Parts>
inline constexpr bool has_standard_order<std::tuple<Parts...>> = (has_standard_order<Parts> && ...);
template <class... Parts>
inline constexpr bool has_standard_order<std::variant<Parts...>> = has_standard_order<std::tuple<Parts...>>;

/// "ascending" or "descending" for a container that has the standard order of its keys, and otherwise null.
template <class Container>
constexpr const char* standard_order_of() {
  using key = typename Container::key_type;
  if constexpr (requires { typename Container::key_compare; }) {
    using compare = typename Container::key_compare;
    if (!has_standard_order<key> && !std::is_same_v<key, char>) return nullptr;
    if (mp::mp_similar<compare, std::less<>>::value) return "ascending";
    if (mp::mp_similar<compare, std::greater<>>::value) return "descending";
  }
  return nullptr;
}

}  // namespace bitflect::detail
