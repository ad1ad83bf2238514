// Makes it a link error if a program and the compiled library lay the standard containers out differently.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

/// Its name differs with each setting that changes the containers. `_GLIBCXX_DEBUG` and `_GLIBCXX_USE_CXX11_ABI` move
/// them to another namespace, and `_ITERATOR_DEBUG_LEVEL` changes their size.
template <class Vector, class String, std::size_t VectorSize = sizeof(Vector), std::size_t StringSize = sizeof(String)>
struct container_settings {};

using own_container_settings = container_settings<std::vector<char>, std::string>;

/// It does nothing. The library defines it for its own settings, so for any others the linker's error shows its name.
/// Plain messages and deltas share no container with the library, and must not call it.
BITFLECT_EXPORT void build_bitflect_with_the_same_container_settings_as_the_program(
    own_container_settings settings) noexcept;

}  // namespace bitflect::detail
