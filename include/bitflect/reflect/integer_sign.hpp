// The sign that an integer or enum has on the wire, which is the same on every platform.
#pragma once

#include <cstdint>
#include <type_traits>

namespace bitflect::detail {

template <class T>
using underlying = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;

template <class T>
concept plain_character = std::is_same_v<underlying<T>, char> || std::is_same_v<underlying<T>, wchar_t>;

/// Only an enum with a fixed type can be list-initialised from a number.
template <class E>
concept unfixed_enum = std::is_enum_v<E> && !requires { E{underlying<E>{}}; };

/// As a number, a plain `char` or `wchar_t` is signed, also where the platform makes it unsigned.
template <class T>
inline constexpr bool has_sign = std::is_signed_v<underlying<T>> || plain_character<T>;

#if defined(_MSC_VER)
/// Defined in enum_range.hpp.
template <class E>
constexpr bool has_negative_enumerator();

/// Microsoft's ABI makes every such enum an `int`. The others do so only for one that has a negative enumerator.
template <unfixed_enum E>
inline constexpr bool has_sign<E> = has_negative_enumerator<E>();
#endif

/// The 64-bit number of that sign.
template <class T>
using widened = std::conditional_t<has_sign<T>, std::int64_t, std::uint64_t>;

template <class T>
constexpr widened<T> widen_constant(T value) noexcept {
  if constexpr (has_sign<T>)
    return +static_cast<std::make_signed_t<underlying<T>>>(value);
  else
    return static_cast<std::uint64_t>(value);
}

}  // namespace bitflect::detail
