// The member list of a plain aggregate, through Boost.PFR's structured bindings.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

// This is bitflect's only use of a private Boost header. PFR's public functions count the members themselves, and that
// count does not compile for a member such as optional<unique_ptr<T>>. So its bindings are used with our own count.
#include <boost/pfr/detail/core17_generated.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/aggregate.hpp>
#include <bitflect/reflect/field.hpp>
#include <bitflect/reflect/members/copied.hpp>

namespace bitflect::detail {

inline constexpr std::size_t most_bound_members = 100;

template <class T, std::size_t Count, std::size_t I>
struct bound_field : positional_field<I> {
  /// Binding the members of a const object would quietly copy a bit-field; this way it does not compile.
  BITFLECT_DETAIL_FLATTEN static constexpr auto& bind(T& object) noexcept {
    namespace pfr = boost::pfr::detail;
    return pfr::sequence_tuple::get<I>(pfr::tie_as_tuple(object, pfr::size_t_<Count>{}));
  }

  struct access {
    BITFLECT_DETAIL_INLINE constexpr auto& operator()(T& object) const noexcept { return bind(object); }
    BITFLECT_DETAIL_INLINE constexpr const auto& operator()(const T& object) const noexcept {
      return bind(const_cast<T&>(object));
    }
  };
};

template <class T, class Indices>
struct bound_route;

template <class T, std::size_t... I>
struct bound_route<T, std::index_sequence<I...>> : empty_route<> {
  using fields = mp::mp_list<bound_field<T, sizeof...(I), I>...>;
};

template <class T>
struct aligned_within {
  template <class U>
  static constexpr bool accepts = !requires { requires alignof(U) > alignof(T); };
};

/// A member whose type is more strictly aligned than its struct shows that the struct is packed.
template <class T, std::size_t Count>
concept has_packed_member = std::is_trivially_copyable_v<T> && !takes<T, probe<aligned_within<T>>, Count>;

template <class T, std::size_t I>
concept gets_reference = std::is_lvalue_reference_v<decltype(std::declval<T&>().template get<I>())> ||
                         std::is_lvalue_reference_v<decltype(get<I>(std::declval<T&>()))>;

/// Whether a structured binding gives a reference to each member. It calls the type's own `get`, which may return
/// copies or leave members out.
template <class T, std::size_t... I>
constexpr bool binds_its_members(std::index_sequence<I...> /*members*/) {
  if constexpr (has_tuple_size<T>)
    return std::tuple_size<T>::value == sizeof...(I) && (gets_reference<T, I> && ...);
  else
    return !has_packed_member<T, sizeof...(I)>;
}

/// Chooses between binding and copying the members, or gives an empty route that says why neither works.
template <class T>
constexpr auto pfr_route() {
  if constexpr (derived_aggregate<T>) {
    return empty_route<problem::unannotated_derived>{};
  } else {
    constexpr std::size_t count = count_initialisers<T, most_bound_members>();
    using indices = std::make_index_sequence<count>;
    if constexpr (!takes<T, probe<any_type>, count> || detail::spreads_an_array<T>(indices{}))
      return empty_route<problem::unannotated_array>{};
    else if constexpr (count > most_bound_members)
      return empty_route<problem::too_many_members>{};
    else if constexpr (detail::binds_its_members<T>(indices{}))
      return bound_route<T, indices>{};
    else if constexpr (std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T> &&
                       count <= most_copied_members && !(has_tuple_size<T> && std::is_final_v<T>))
      return copy_route<T, indices>{};
    else
      return empty_route<problem::unbindable_members>{};
  }
}

}  // namespace bitflect::detail
