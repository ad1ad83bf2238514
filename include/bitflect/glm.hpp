// bitflect with GLM's vectors, quaternions and matrices.
#pragma once

#include <bitflect/core/hide_macros.inc>

#include <array>
#include <cstddef>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <bitflect/bitflect.hpp>  // IWYU pragma: export

#include <bitflect/core/restore_macros.inc>

namespace bitflect::detail {

/// By name, as the order of a quaternion in memory depends on GLM's version and settings.
template <std::size_t I>
struct glm_component : plain_field {
  static constexpr const char* name = std::array{"x", "y", "z", "w"}[I];

  struct access {
    BITFLECT_DETAIL_INLINE constexpr auto& operator()(auto& vector) const noexcept {
      if constexpr (I == 0)
        return vector.x;
      else if constexpr (I == 1)
        return vector.y;
      else if constexpr (I == 2)
        return vector.z;
      else
        return vector.w;
    }
  };
};

template <std::size_t I>
struct glm_column : positional_field<I> {
  struct access {
    BITFLECT_DETAIL_INLINE constexpr auto& operator()(auto& matrix) const noexcept {
      return matrix[static_cast<glm::length_t>(I)];
    }
  };
};

template <glm::length_t Length, class T, glm::qualifier Q>
struct built_in_route<glm::vec<Length, T, Q>> : indexed_route<glm_component, static_cast<std::size_t>(Length)> {};

template <class T, glm::qualifier Q>
struct built_in_route<glm::qua<T, Q>> : indexed_route<glm_component, 4> {};

template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
struct built_in_route<glm::mat<Columns, Rows, T, Q>> : indexed_route<glm_column, static_cast<std::size_t>(Columns)> {
  static constexpr bool passes_options_on = true;
};

}  // namespace bitflect::detail
