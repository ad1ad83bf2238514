// A flat tuple of constants. A std::tuple of a hundred members takes minutes to compile.
#pragma once

#include <cstddef>
#include <utility>

namespace bitflect::detail {

template <std::size_t I, class T>
struct boxed {
  T value;
};

template <class Indices, class... T>
struct pack_of;

template <std::size_t... I, class... T>
struct pack_of<std::index_sequence<I...>, T...> : boxed<I, T>... {
  static constexpr std::size_t size = sizeof...(T);

  template <class F>
  constexpr decltype(auto) apply(F&& f) const {
    return f(static_cast<const boxed<I, T>&>(*this).value...);
  }
};

template <class... T>
using pack = pack_of<std::index_sequence_for<T...>, T...>;

template <class... T>
constexpr pack<T...> make_pack(T... values) {
  return {{values}...};
}

template <std::size_t I, class T>
constexpr const T& unbox(const boxed<I, T>& box) noexcept {
  return box.value;
}

template <class T>
struct tag {
  using type = T;
};

/// A value as a type.
template <auto Value>
struct constant {
  static constexpr auto value = Value;
};

}  // namespace bitflect::detail
