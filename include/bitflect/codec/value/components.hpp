// Vector-like structs: up to four numbers of one type, which value options reach through.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/container/array.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/codec/value/flag_set.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/plan/optional.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect::detail {

template <class T, class... Fields>
constexpr bool has_like_numbers(mp::mp_list<Fields...> /*fields*/) {
  if constexpr (sizeof...(Fields) == 0 || sizeof...(Fields) > 4) {
    return false;
  } else {
    using first = mp::mp_front<mp::mp_list<field_type<Fields, T>...>>;
    return (integer<first> || real<first>) && ((std::is_same_v<field_reference<Fields, T>, first&> ||
                                                (Fields::is_copied && std::is_same_v<field_type<Fields, T>, first>)) &&
                                               ...);
  }
}

/// C++26 can see into a class that already has a way to travel, which must not change its bytes or its hash.
template <class T>
concept is_closed = !declared<T> && !std::is_aggregate_v<T> &&
                    (has_custom_codec<T> || is_conversion<sent_as<T>> || optional_like<T> || is_flag_set<T>);

template <class T>
concept vector_like =
    !fixed_array<T> && reflected<T> && !is_closed<T> && detail::has_like_numbers<T>(typename members_of<T>::fields{});

/// The numbers of a vector-like struct or of an array, by position.
template <class T>
struct components;

template <vector_like T>
struct components<T> {
  using fields = typename members_of<T>::fields;
  using scalar = field_type<mp::mp_front<fields>, T>;
  static constexpr std::size_t size = mp::mp_size<fields>::value;

  template <std::size_t I, class Vector>
  BITFLECT_DETAIL_INLINE static decltype(auto) at(Vector& vector) noexcept {
    using field = mp::mp_at_c<fields, I>;
    if constexpr (field::is_copied)
      return scalar{field::load(vector).value};
    else
      return typename field::access{}(vector);
  }
};

template <fixed_array T>
struct components<T> {
  using scalar = typename array_traits<T>::element;
  static constexpr std::size_t size = array_traits<T>::size;

  template <std::size_t I, class Vector>
  BITFLECT_DETAIL_INLINE static auto& at(Vector& vector) noexcept {
    return vector[I];
  }
};

template <class T>
concept has_components = requires { components<T>::size; };

template <class T, std::size_t Size>
concept real_components = has_components<T> && components<T>::size == Size && real<typename components<T>::scalar>;

/// 0 to 3 for a name such as "x", "Y", "z_", "m_w" or "mW", and otherwise `none`.
constexpr std::size_t axis_named(const char* name) {
  if (*name == 'm') ++name;
  if (*name == '_') ++name;
  if (*name == '\0' || (name[1] != '\0' && !same_text(name + 1, "_"))) return none;
  for (std::size_t i = 0; i < 8; ++i)
    if (*name == "xyzwXYZW"[i]) return i % 4;
  return none;
}

/// The position of each axis in a plain aggregate, whose member list has no names.
template <class T, std::size_t... I>
constexpr std::array<std::size_t, 4> unnamed_positions(std::index_sequence<I...> /*components*/) {
  [[maybe_unused]] constexpr T numbered{I...};
  const auto listed = [](auto... positions) {
    return std::array<std::size_t, 4>{static_cast<std::size_t>(positions)...};
  };
  if constexpr (requires { listed(+numbered.x, +numbered.y, +numbered.z, +numbered.w); })
    return listed(numbered.x, numbered.y, numbered.z, numbered.w);
  else if constexpr (requires { listed(+numbered.X, +numbered.Y, +numbered.Z, +numbered.W); })
    return listed(numbered.X, numbered.Y, numbered.Z, numbered.W);
  else if constexpr (requires { listed(+numbered.x, +numbered.y, +numbered.z); })
    return listed(numbered.x, numbered.y, numbered.z);
  else if constexpr (requires { listed(+numbered.X, +numbered.Y, +numbered.Z); })
    return listed(numbered.X, numbered.Y, numbered.Z);
  else
    return {};
}

/// The positions of x, y, z and w. Components with other names keep their order.
template <class T, std::size_t... I>
constexpr std::array<std::size_t, 4> axis_positions(std::index_sequence<I...> all) {
  std::array<std::size_t, 4> found{none, none, none, none};
  if constexpr (vector_like<T>) {
    using fields = typename components<T>::fields;
    if constexpr (mp::mp_front<fields>::named) {
      std::size_t position = 0;
      for (const std::size_t index : {detail::axis_named(mp::mp_at_c<fields, I>::name)...}) {
        if (index != none) found[index] = position;
        ++position;
      }
    } else if constexpr (std::is_aggregate_v<typename original<T>::type>) {
      found = detail::unnamed_positions<typename original<T>::type>(all);
    }
  }
  const auto is_found = [&](std::size_t position) { return ((found[I] == position) || ...); };
  return (is_found(I) && ...) ? found : std::array<std::size_t, 4>{I...};
}

template <class T, std::size_t... I>
auto positions_by_name(std::index_sequence<I...> all)
    -> std::index_sequence<detail::axis_positions<T>(decltype(all){})[I]...>;

/// The base of a codec that takes all components of a vector at once, from these positions.
template <class T, class Positions = std::make_index_sequence<components<T>::size>>
struct whole_vector;

/// The same for an engine's format, in which each axis has its own place.
template <class T>
using named_vector =
    whole_vector<T, decltype(detail::positions_by_name<T>(std::make_index_sequence<components<T>::size>{}))>;

template <class T, std::size_t... I>
struct whole_vector<T, std::index_sequence<I...>> {
  using scalar = typename components<T>::scalar;
  using numbers = std::array<double, sizeof...(I)>;
  static constexpr bool is_whole = sizeof(T) == sizeof...(I) * sizeof(scalar) ||
                                   (std::is_aggregate_v<typename original<T>::type> && members_of<T>::is_complete());

  BITFLECT_DETAIL_INLINE static numbers load(const T& value) { return {components<T>::template at<I>(value)...}; }

  /// `rounded` keeps the loads apart: a wide one would stall on the narrow stores before it.
  BITFLECT_DETAIL_INLINE static void store(T& value, const numbers& from) {
    std::size_t next = 0;
    ((components<T>::template at<I>(value) = static_cast<scalar>(detail::rounded(from[next++]))), ...);
  }

  static constexpr void describe_components(auto& sink) {
    sink.notes("single", sizeof(scalar) == 4);
    if constexpr (vector_like<T>) (describe_component<mp::mp_at_c<typename components<T>::fields, I>>(sink), ...);
  }

  template <class Field>
  static constexpr void describe_component(auto& sink) {
    sink.begin("components");
    detail::describe_name<Field>(sink);
    sink.end();
  }

  static bool assign(auto& /*in*/, T& to, const T& from) {
    store(to, load(from));
    return true;
  }
};

}  // namespace bitflect::detail
