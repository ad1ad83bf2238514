// One member list for any reflected type: the route is chosen, bases are taken in, and nothing may be missing.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/aggregate.hpp>
#include <bitflect/reflect/describe_route.hpp>
#include <bitflect/reflect/field.hpp>
#include <bitflect/reflect/macro_route.hpp>
#include <bitflect/reflect/pfr_route.hpp>
#include <bitflect/reflect/standard_route.hpp>

namespace bitflect::detail {

/// Specialised as a route for the types of other libraries that no macro can describe.
template <class T>
struct built_in_route;

template <class T>
concept has_built_in_route = requires { typename built_in_route<T>::fields; };

/// The user has said what the type's members are, which wins over anything that it looks like.
template <class T>
concept declared = std::is_class_v<T> && (annotated<T> || described<T> || has_built_in_route<T> || has_class_macro<T> ||
                                          standard_annotated<T>);

template <class T>
concept reflected = declared<T> || (std::is_class_v<T> && std::is_aggregate_v<T>) || standard_reflected<T>;

template <class T>
constexpr auto choose_route_before_26() {
  if constexpr (described<T>)
    return describe_route<T>{};
  else if constexpr (has_built_in_route<T>)
    return built_in_route<T>{};
  else if constexpr (has_class_macro<T>)
    return empty_route<problem::unannotated_derived>{};
  else if constexpr (std::is_empty_v<T>)
    return empty_route<>{};
  else if constexpr (std::is_aggregate_v<T>)
    return pfr_route<T>();
  else
    return empty_route<problem::unsupported_type>{};
}

/// Standard reflection takes a class with annotations, and any that no other route can take.
template <class T>
constexpr auto choose_route() {
  if constexpr (annotated<T>) {
    return macro_route<T>{};
  } else if constexpr (standard_annotated<T>) {
    return standard_route<T>{};
  } else {
    using older = decltype(choose_route_before_26<T>());
    if constexpr (standard_reflected<T> &&
                  (older::value.what != problem::none || (!declared<T> && known_to_have_bit_field<T>)))
      return standard_route<T>{};
    else
      return older{};
  }
}

template <class T>
using route_of = decltype(choose_route<T>());

/// The class that lists a member, and the way to it from the most-derived one.
template <class T, std::size_t Inherited>
struct own_part {
  using route = route_of<T>;
  static constexpr std::size_t field_count = mp::mp_size<typename route::fields>::value;
  static constexpr std::size_t inherited_count = Inherited;
  static constexpr type_rules rules = route::options.apply(collect<type_rules>{});

  template <class Object>
  BITFLECT_DETAIL_INLINE static constexpr Object& of(Object& object) noexcept {
    return object;  // NOLINT(bugprone-return-const-ref-from-parameter): the caller owns it
  }
};

template <class Base, class Part>
struct inherited_part : Part {
  template <class Object>
  BITFLECT_DETAIL_INLINE static constexpr auto& of(Object& object) noexcept {
    return Part::of(as_base<Base>(object));
  }
};

template <class Base, class Field>
struct inherited_field : Field {
  struct access {
    template <class Object, class... Value>
    BITFLECT_DETAIL_INLINE constexpr decltype(auto) operator()(Object& object, Value... value) const noexcept {
      return typename Field::access{}(as_base<Base>(object), value...);
    }
  };
};

template <class T, class Bases = typename route_of<T>::bases, class Fields = typename route_of<T>::fields>
struct members_of;

template <class Base>
struct inherited_from {
  template <class Field>
  using field = inherited_field<Base, Field>;
  template <class Part>
  using part = inherited_part<Base, Part>;

  using fields = mp::mp_transform<field, typename members_of<Base>::fields>;
  using parts = mp::mp_transform<part, typename members_of<Base>::parts>;
};

template <class T>
inline constexpr std::size_t element_count = 1;
template <class T, std::size_t N>
inline constexpr std::size_t element_count<T[N]> = N * element_count<T>;  // NOLINT(modernize-avoid-c-arrays)

template <class... Fields>
constexpr bool lists_name(mp::mp_list<Fields...> /*fields*/, [[maybe_unused]] const char* name) {
  return (same_text(Fields::name, name) || ...);
}

/// The first member that Boost.Describe knows and `Fields` lacks.
template <class Fields, template <class...> class List, class... Descriptors>
constexpr fault find_unlisted(List<Descriptors...> /*described*/) {
  for (const char* name : std::array<const char*, sizeof...(Descriptors)>{Descriptors::name...})
    if (!lists_name(Fields{}, name)) return {problem::forgotten_member, name};
  return {};
}

template <class T, class... Bases, class... Fields>
struct members_of<T, mp::mp_list<Bases...>, mp::mp_list<Fields...>> {
  static constexpr bool bases_are_bases = (proper_base_of<Bases, T> && ...);

  template <class Base>
  using inherit = inherited_from<std::conditional_t<bases_are_bases, Base, tag<void>>>;

  /// All members, those of the bases first.
  using fields = mp::mp_append<typename inherit<Bases>::fields..., mp::mp_list<Fields...>>;
  using own = own_part<T, mp::mp_size<fields>::value - sizeof...(Fields)>;
  /// The classes that list them, in the same order.
  using parts = mp::mp_append<typename inherit<Bases>::parts..., mp::mp_list<own>>;

  static constexpr fault find_fault() {
    constexpr type_rules rules = own::rules;
    if constexpr (route_of<T>::value.what != problem::none)
      return route_of<T>::value;
    else if constexpr (!bases_are_bases)
      return {problem::not_a_base};
    else if constexpr (rules.has_misplaced)
      return {problem::misplaced_option};
    else if constexpr (rules.size != none && rules.size != sizeof(T))
      return {problem::size_changed};
    else if constexpr (annotated<T> || (described<T> && !standard_annotated<T>))
      return find_forgotten();
    else
      return {};
  }

  static constexpr fault find_forgotten() {
    if constexpr (annotated<T> && described<T>) {
      namespace describe = boost::describe;
      using known = describe::describe_members<T, describe::mod_any_access | describe::mod_inherited>;
      if (const fault found = find_unlisted<fields>(known{}); found.what != problem::none) return found;
    }
    if (constexpr fault found = find_forgotten_by_standard<T>(mp::mp_list<Bases...>{}, mp::mp_list<Fields...>{});
        found.what != problem::none)
      return found;
    if constexpr (std::is_aggregate_v<T>) {
      if (takes_more_initialisers()) return {problem::forgotten_member};
    }
    return {};
  }

  static constexpr bool takes_more_initialisers() {
    constexpr std::size_t bases = (std::size_t{0} + ... + std::size_t{!std::is_empty_v<Bases>});
    constexpr std::size_t elements = (std::size_t{0} + ... + element_count<field_type<Fields, T>>);
    // A member may be of the type of an unlisted base, and must still count as one.
    using whole = mp::mp_list<Bases..., std::remove_cv_t<std::remove_all_extents_t<field_type<Fields, T>>>...>;
    if constexpr (elements <= most_initialisers)
      return has_more_than<T, whole, bases + elements>();
    else
      return has_more_braced_than<T, bases + sizeof...(Fields)>();
  }

  struct finding {
    static constexpr fault value = find_fault();
  };

  static constexpr bool is_sound() {
    if constexpr (detail::diagnose<T, finding>())
      return (members_of<Bases>::is_sound() && ...);
    else
      return false;
  }
};

}  // namespace bitflect::detail
