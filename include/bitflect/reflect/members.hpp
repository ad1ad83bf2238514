// One member list for any reflected type: the route is chosen, bases are taken in, and nothing may be missing.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/aggregate.hpp>
#include <bitflect/reflect/container_base.hpp>
#include <bitflect/reflect/extents.hpp>
#include <bitflect/reflect/field.hpp>
#include <bitflect/reflect/members/cpp26.hpp>
#include <bitflect/reflect/members/describe.hpp>
#include <bitflect/reflect/members/macro.hpp>
#include <bitflect/reflect/members/pfr.hpp>
#include <bitflect/reflect/net_serialize_name.hpp>
#include <bitflect/reflect/unlisted_by_dump.hpp>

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
constexpr auto choose_cpp20_route() {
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
    using cpp20_route = decltype(choose_cpp20_route<T>());
    if constexpr (standard_reflected<T> &&
                  (cpp20_route::value.what != problem::none || (!declared<T> && known_to_have_bit_field<T>)))
      return standard_route<T>{};
    else
      return cpp20_route{};
  }
}

template <class T>
using route_of = decltype(choose_route<T>());

/// A part is a class that lists members: `T` itself, or one of its bases. `of` gives that part of a whole object.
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
    return Part::of(detail::as_base<Base>(object));
  }
};

template <class Base, class Field>
struct inherited_field : Field {
  struct access {
    template <class Object, class... Value>
    BITFLECT_DETAIL_INLINE constexpr decltype(auto) operator()(Object& object, Value... value) const noexcept {
      return typename Field::access{}(detail::as_base<Base>(object), value...);
    }
  };

  static constexpr auto load(const auto& object) noexcept { return Field::load(detail::as_base<Base>(object)); }
  static void store(auto& object, const auto& box) noexcept { Field::store(detail::as_base<Base>(object), box); }
};

template <class T, class Bases = typename route_of<T>::bases, class Fields = typename route_of<T>::fields>
struct members_of;

/// The fields and parts that a derived class gets from `Base`.
template <class Base>
struct inherited_from {
  template <class Field>
  using field = inherited_field<Base, Field>;
  template <class Part>
  using part = inherited_part<Base, Part>;

  using fields = mp::mp_transform<field, typename members_of<Base>::fields>;
  using parts = mp::mp_transform<part, typename members_of<Base>::parts>;
};

/// A base with a `NetSerialize` and no usable member list travels ahead of the flag word, as `Super::NetSerialize`
/// does.
template <class Base>
concept travels_first = !annotated<Base> && !described<Base> && !requires(Base& range) { range.begin(); } &&
                        route_of<Base>::value.what != problem::none && names_net_serialize<Base>;

/// A base that has no member list, such as a container or a variant, travels as one member.
template <class Base>
concept travels_as_one_member = travels_first<Base> || (!declared<Base> && (requires(Base& range) {
                                  range.begin();
                                } || route_of<Base>::value.what == problem::unsupported_type));

struct first_field : plain_field {
  static constexpr auto options = make_pack(before_flags);
};

template <travels_as_one_member Base>
struct inherited_from<Base> {
  struct field : std::conditional_t<travels_first<Base>, first_field, plain_field> {
    static constexpr const char* name = "base";
    struct access {
      BITFLECT_DETAIL_INLINE constexpr auto& operator()(auto& object) const noexcept {
        return detail::as_base<Base>(object);
      }
    };
  };
  struct part : own_part<tag<void>, 0> {
    static constexpr std::size_t field_count = 1;
  };

  using fields = mp::mp_list<field>;
  using parts = mp::mp_list<part>;
};

template <class Base>
constexpr bool is_sound_base() {
  if constexpr (travels_as_one_member<Base>)
    return true;
  else
    return members_of<Base>::is_sound();
}

/// The type that the user wrote. It is `T`, unless `T` is the aligned copy of a packed struct.
template <class T>
struct original : tag<T> {};

template <class T>
inline constexpr std::size_t element_count = 1;
template <class T, std::size_t N>
inline constexpr std::size_t element_count<T[N]> = N * element_count<T>;  // NOLINT(modernize-avoid-c-arrays)

template <class... Fields>
constexpr bool lists_name(mp::mp_list<Fields...> /*fields*/, [[maybe_unused]] const char* name) {
  return (detail::same_text(Fields::name, name) || ...);
}

/// The first member that Boost.Describe knows and `Fields` lacks.
template <class Fields, template <class...> class List, class... Descriptors>
constexpr fault find_unlisted(List<Descriptors...> /*described*/) {
  for (const char* name : std::array<const char*, sizeof...(Descriptors)>{Descriptors::name...})
    if (!detail::lists_name(Fields{}, name)) return {problem::forgotten_member, name};
  return {};
}

/// The first member that `Base` sends and `Fields` lacks.
template <class Base, class Fields>
constexpr fault find_unlisted_member_of() {
  fault found;
  if constexpr (annotated<Base> || described<Base>)
    mp::mp_for_each<typename members_of<Base>::fields>([&]<class Field>(Field) {
      if (found.what == problem::none && !is_skipped<Field> && !detail::lists_name(Fields{}, Field::name))
        found = {problem::forgotten_member, Field::name};
    });
  return found;
}

/// Converts to the key of each annotated base that `T` leaves out, so that overload resolution can look for one.
template <class T>
struct forgotten_base_probe {
  template <proper_base_of<T> Base>
    requires(members_of<T>::template find_forgotten_in<Base>().what != problem::none)
  operator tag<Base>() const;  // NOLINT(google-explicit-constructor)
  template <proper_base_of<T> Base>
    requires(members_of<T>::template find_forgotten_in<Base>().what != problem::none)
  operator Base**() const;  // NOLINT(google-explicit-constructor)
};

/// Overload resolution chooses these fall-backs only if the probe converts to the key of no annotation.
namespace base_lookup {

void bitflect_annotation(...);
void boost_public_member_descriptor_fn(...);

template <class T>
concept finds_none_forgotten =
    std::is_void_v<decltype(bitflect_annotation(forgotten_base_probe<T>{}, adapt::lookup{}))> &&
    std::is_void_v<decltype(boost_public_member_descriptor_fn(forgotten_base_probe<T>{}))>;

}  // namespace base_lookup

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

  /// The first thing that is wrong with the list of `T` itself.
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
    else if constexpr (!annotated<T> && (!described<T> || standard_annotated<T>))
      return {};
    else if constexpr (constexpr fault found = detail::find_overlap(extents());
                       rules.partial || found.what != problem::none)
      return found;
    else
      return find_forgotten();
  }

  /// Whether the lists are known to hold every member.
  static constexpr bool is_complete() {
    return (std::is_aggregate_v<T> || has_built_in_route<T>) &&
           []<class... Parts>(mp::mp_list<Parts...>) { return (!Parts::rules.partial && ...); }(parts{});
  }

  template <class Base>
  static constexpr fault find_forgotten_in() {
    if constexpr ((std::is_base_of_v<Base, Bases> || ...))
      return {};
    else
      return find_unlisted_member_of<Base, fields>();
  }

  /// Looks for a member or base that the list lacks, by every means that the type and the compiler allow.
  static constexpr fault find_forgotten() {
    if constexpr (annotated<T> && described<T>) {
      namespace describe = boost::describe;
      using known = describe::describe_members<T, describe::mod_any_access | describe::mod_inherited>;
      if (const fault found = detail::find_unlisted<fields>(known{}); found.what != problem::none) return found;
    }
    if (constexpr fault found =
            detail::find_forgotten_by_standard<T>(mp::mp_list<Bases...>{}, mp::mp_list<Fields...>{});
        found.what != problem::none)
      return found;
    if constexpr (std::is_aggregate_v<T>) {
      if (takes_more_initialisers()) return {problem::forgotten_member};
    } else if constexpr (!std::is_empty_v<T>) {
      if (const fault found = find_forgotten_base(typename known_bases_of<T>::type{}); found.what != problem::none)
        return found;
      if constexpr (!standard_reflected<T>) return detail::find_gap(extents(), own_part_of_class());
    }
    return {};
  }

  static constexpr own_bytes own_part_of_class() {
    return detail::own_bytes_of<T, mp::mp_list<Bases...>>(((Fields::at.kind == position::own) || ...));
  }

  static constexpr byte_range own_range() { return detail::own_range_of(extents(), own_part_of_class()); }
  static constexpr const auto& extents() { return listed_extents<T, Fields...>; }

  /// Whether a member could be missing although `find_fault` has found none, because it would fit in padding.
  /// `has_lender` says that it could also lie in the padding of a listed member.
  static constexpr bool may_hide_member(bool has_lender = false) {
    if constexpr ((!annotated<T> && !described<T>) || standard_reflected<T> || std::is_empty_v<T>)
      return false;
    else if constexpr (own::rules.partial || finding::value.what != problem::none)
      return false;
    else if constexpr (!detail::are_located(extents()))
      return false;
    else if constexpr (std::is_aggregate_v<T> && !detail::has_unexplained_room(extents(), sizeof(T)))
      return false;
    else
      return has_lender || own_part_of_class().start == none ||
             !detail::covers(extents(), own_range().first, own_range().last);
  }

  template <class... Known>
  static constexpr fault find_forgotten_base(mp::mp_list<Known...> /*known*/) {
    for (const fault& found : {fault{}, find_forgotten_in<Known>()...})
      if (found.what != problem::none) return found;
    bool is_forgotten = false;
    if constexpr (derives_from_container<T>) is_forgotten = !(std::is_base_of_v<container_in<T>, Bases> || ...);
    if constexpr (!can_name_bases<T>) {
      constexpr bool inherits_macro =
          has_class_macro<T> &&
          sizeof(access::has_one_mark<T>(static_cast<const T*>(nullptr))) != std::size_t{annotated_inside<T>};
      is_forgotten = is_forgotten || !base_lookup::finds_none_forgotten<T> ||
                     (inherits_macro && sizeof...(Bases) == 0 && ((Fields::at.kind == position::own) && ...));
    }
    return {is_forgotten ? problem::forgotten_member : problem::none};
  }

  /// An aggregate that takes more initialisers than its list accounts for has an unlisted member.
  static constexpr bool takes_more_initialisers() {
    constexpr std::size_t bases = (std::size_t{0} + ... + std::size_t{!std::is_empty_v<Bases>});
    constexpr std::size_t retired = (std::size_t{0} + ... + std::size_t{Fields::at.kind == position::retired});
    constexpr std::size_t elements = (std::size_t{0} + ... + element_count<field_type<Fields, T>>)-retired;
    if constexpr (elements > most_initialisers) {
      return has_more_braced_than<T, bases + sizeof...(Fields) - retired>();
    } else if constexpr (count_bases<T>() == 0) {
      // All such types share one probe, so the compiler works out each conversion from it only once.
      return has_more_than<T, any_type, bases + elements>();
    } else {
      // A member may be of the type of an unlisted base, and must still count as one.
      using unspread = mp::mp_list<Bases..., std::remove_cv_t<std::remove_all_extents_t<field_type<Fields, T>>>...>;
      return has_more_than<T, member_or_listed_base<T, unspread>, bases + elements + empty_base_count<T>>();
    }
  }

  struct finding {
    static constexpr fault value = find_fault();
  };

  /// Raises the compile error for a fault in the list of `T` or of a base, and returns whether there is none.
  static constexpr bool is_sound() {
    if constexpr (may_hide_member())
      refuse_unlisted_by_dump<T, listed_extents<T, Fields...>, own_part_of_class().end>();
    if constexpr (detail::diagnose<T, finding>())
      return (is_sound_base<Bases>() && ...);
    else
      return false;
  }
};

}  // namespace bitflect::detail
