// Which types `omit_empty` fits, and how they are asked and cleared.
#pragma once

#include <span>

namespace bitflect::detail {

/// Specialised with `is_empty(value)` and `clear(value)`.
template <class T>
struct emptiness;

template <class T>
  requires requires(T& container) { container.empty(); } &&
           (requires(T& container) { container.clear(); } || std::ranges::enable_borrowed_range<T>)
struct emptiness<T> {
  static constexpr bool is_empty(const T& container) { return container.empty(); }

  static constexpr void clear(T& container) {
    if constexpr (requires { container.clear(); })
      container.clear();
    else
      container = T();
  }
};

template <class T>
concept clearable = requires { sizeof(emptiness<T>); };

}  // namespace bitflect::detail
