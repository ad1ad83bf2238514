// Where a listed member is in its class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

struct position {
  enum : std::uint8_t {
    missing,    ///< There is no such member.
    unknown,    ///< A bit-field or a reference.
    inherited,  ///< A base declares it.
    own,
    retired,  ///< It has left the class.
  } kind = unknown;
  std::size_t offset = none;
  std::size_t alignment = 0;  ///< With `alignas` and packing; 0 if those cannot be seen.
};

template <class Pointer = bool>
struct location {
  position at;
  Pointer pointer{};
};

template <class T, class M, class Class>
  requires std::is_object_v<M>
constexpr location<M Class::*> locate(M Class::* pointer, std::size_t offset = none, std::size_t alignment = 0) {
  return {{std::is_same_v<Class, T> ? position::own : position::inherited, offset, alignment}, pointer};
}

constexpr location<> unlocated(bool exists) { return {{exists ? position::unknown : position::missing}}; }

/// A call compiles unless the member is in a virtual base, and so has no fixed offset.
template <class T, class M, class Class>
  requires std::is_object_v<M>
auto has_offset_in(M Class::* pointer) -> decltype(static_cast<M T::*>(pointer));

}  // namespace bitflect::detail
