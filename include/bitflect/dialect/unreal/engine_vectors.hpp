// Recognises the engine's vectors, rotators and quaternions by their members, so that value options reach those.
#pragma once

#include <type_traits>

#include <bitflect/codec/value/converted.hpp>
#include <bitflect/reflect/macros.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect::detail {

// NOLINTBEGIN(readability-identifier-naming): errors and schemas show the engine's names
template <class Number>
struct engine_vector2 {
  static engine_vector2 of(const auto& value) { return {value.X, value.Y}; }
  void store(auto& value) const { value.X = X, value.Y = Y; }
  Number X, Y;
};

template <class Number>
struct engine_vector {
  static engine_vector of(const auto& value) { return {value.X, value.Y, value.Z}; }
  void store(auto& value) const { value.X = X, value.Y = Y, value.Z = Z; }
  Number X, Y, Z;
};

template <class Number>
struct engine_vector4 {
  static engine_vector4 of(const auto& value) { return {value.X, value.Y, value.Z, value.W}; }
  void store(auto& value) const { value.X = X, value.Y = Y, value.Z = Z, value.W = W; }
  Number X, Y, Z, W;
};

template <class Number>
struct engine_rotator {
  static engine_rotator of(const auto& value) { return {value.Pitch, value.Yaw, value.Roll}; }
  void store(auto& value) const { value.Pitch = Pitch, value.Yaw = Yaw, value.Roll = Roll; }
  Number Pitch, Yaw, Roll;
};
// NOLINTEND(readability-identifier-naming)

BITFLECT_STRUCT(engine_vector2, X, Y);
BITFLECT_STRUCT(engine_vector, X, Y, Z);
BITFLECT_STRUCT(engine_vector4, X, Y, Z, W);
BITFLECT_STRUCT(engine_rotator, Pitch, Yaw, Roll);

/// The struct above that has the members of a `T`, or void.
template <class T>
constexpr auto find_engine_numbers() {
  if constexpr (requires(T& value) { value.X = value.Y = value.Z = value.W; })
    return tag<engine_vector4<decltype(T::X)>>{};
  else if constexpr (requires(T& value) { value.X = value.Y = value.Z; })
    return tag<engine_vector<decltype(T::X)>>{};
  else if constexpr (requires(T& value) { value.X = value.Y; })
    return tag<engine_vector2<decltype(T::X)>>{};
  else if constexpr (requires(T& value) { value.Pitch = value.Yaw = value.Roll; })
    return tag<engine_rotator<decltype(T::Pitch)>>{};
  else
    return tag<void>{};
}

template <class T>
using engine_numbers = typename decltype(find_engine_numbers<T>())::type;

/// Reflection cannot list its members, as it has constructors or a union. Its size shows that it has no others.
template <class T>
concept has_engine_numbers = !std::is_void_v<engine_numbers<T>> && sizeof(T) == sizeof(engine_numbers<T>) &&
                             !declared<T> && route_of<T>::value.what != problem::none;

template <class T>
struct as_engine_numbers {
  using type = engine_numbers<T>;
  static constexpr bool is_built_in = true;
  static type to_wire(const T& value) { return type::of(value); }
  static void from_wire(const type& numbers, T& value) { numbers.store(value); }
};

}  // namespace bitflect::detail
