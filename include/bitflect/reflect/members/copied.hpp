// The member list of a plain aggregate whose members cannot be bound to references, and are copied instead.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

/// A structured binding of this names the members of `T`, even if `T` has a `get` of its own.
template <class T>
struct without_get : T {};

template <class T>
concept has_tuple_size = requires { std::tuple_size<T>::value; };

// clang-format off
#define BITFLECT_DETAIL_BIND(count, ...)                                                             \
  template <class T>                                                                                 \
  constexpr auto copy_members(const T& object, std::integral_constant<std::size_t, count> /*size*/) { \
    const auto& [__VA_ARGS__] = object;                                                              \
    return detail::make_pack(__VA_ARGS__);                                                                   \
  }
#define BITFLECT_DETAIL_BIND_2(n, p, ...) \
  BITFLECT_DETAIL_BIND((n) + 1, __VA_ARGS__ p##0) BITFLECT_DETAIL_BIND((n) + 2, __VA_ARGS__ p##0, p##1)
#define BITFLECT_DETAIL_BIND_10(n, p, ...)                                                         \
  BITFLECT_DETAIL_BIND_2(n, p##a, __VA_ARGS__)                                                     \
  BITFLECT_DETAIL_BIND_2((n) + 2, p##b, __VA_ARGS__ p##a0, p##a1,)                                 \
  BITFLECT_DETAIL_BIND_2((n) + 4, p##c, __VA_ARGS__ p##a0, p##a1, p##b0, p##b1,)                   \
  BITFLECT_DETAIL_BIND_2((n) + 6, p##d, __VA_ARGS__ p##a0, p##a1, p##b0, p##b1, p##c0, p##c1,)     \
  BITFLECT_DETAIL_BIND_2((n) + 8, p##e, __VA_ARGS__ p##a0, p##a1, p##b0, p##b1, p##c0, p##c1, p##d0, p##d1,)
#define BITFLECT_DETAIL_TEN(p) p##a0, p##a1, p##b0, p##b1, p##c0, p##c1, p##d0, p##d1, p##e0, p##e1,
#define BITFLECT_DETAIL_BIND_20(n, p, ...) \
  BITFLECT_DETAIL_BIND_10(n, p##x, __VA_ARGS__) BITFLECT_DETAIL_BIND_10((n) + 10, p##y, __VA_ARGS__ BITFLECT_DETAIL_TEN(p##x))
#define BITFLECT_DETAIL_TWENTY(p) BITFLECT_DETAIL_TEN(p##x) BITFLECT_DETAIL_TEN(p##y)

BITFLECT_DETAIL_BIND_20(0, a,)
BITFLECT_DETAIL_BIND_20(20, b, BITFLECT_DETAIL_TWENTY(a))
BITFLECT_DETAIL_BIND_20(40, c, BITFLECT_DETAIL_TWENTY(a) BITFLECT_DETAIL_TWENTY(b))
// clang-format on

inline constexpr std::size_t most_copied_members = 60;

template <std::size_t Count, class T>
constexpr auto members_by_value(const T& object) {
  if constexpr (has_tuple_size<T>)
    return detail::copy_members(without_get<T>{object}, std::integral_constant<std::size_t, Count>{});
  else
    return detail::copy_members(object, std::integral_constant<std::size_t, Count>{});
}

template <class T, std::size_t Count, std::size_t I>
struct copied_field : positional_field<I> {
  static constexpr bool is_copied = true;

  struct access {
    constexpr auto operator()(const T& object) const noexcept {
      return detail::unbox<I>(detail::members_by_value<Count>(object));
    }
  };

  using box = boxed<0, decltype(access{}(std::declval<T>()))>;

  static constexpr box load(const T& object) noexcept { return {access{}(object)}; }

  static void store(T& object, const box& from) noexcept {
    auto all = detail::members_by_value<Count>(object);
    static_cast<boxed<I, decltype(box::value)>&>(all).value = from.value;
    object = all.apply([](const auto&... members) { return T{members...}; });
  }
};

template <class T, class Indices>
struct copy_route;

template <class T, std::size_t... I>
struct copy_route<T, std::index_sequence<I...>> : empty_route<> {
  using fields = mp::mp_list<copied_field<T, sizeof...(I), I>...>;
  /// Members that are larger than their struct are bit-fields.
  static constexpr fault value{(sizeof(typename copied_field<T, sizeof...(I), I>::box) + ...) > sizeof(T)
                                   ? problem::unannotated_array
                                   : problem::none};
};

}  // namespace bitflect::detail
