// What the two macros declare, and how it is found again.
#pragma once

#include <type_traits>

#include <bitflect/reflect/options.hpp>
#include <bitflect/reflect/pack.hpp>
#include <bitflect/reflect/template_key.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect {

/// Where `BITFLECT_STRUCT` goes for a type of another library.
namespace adapt {
struct lookup {};
}  // namespace adapt

namespace detail {

/// A list is evaluated in a class derived from this one, so that options need no qualifier. These names hide the
/// user's own, so the set is closed: an option that is added later is written with `bitflect::`.
struct option_scope {
  static constexpr auto after_decode = bitflect::after_decode;
  template <class Base>
  static constexpr auto base = bitflect::base<Base>;
  static constexpr auto before_flags = bitflect::before_flags;
  static constexpr auto bit_packed = bitflect::bit_packed;
  static constexpr auto each = bitflect::each;
  static constexpr auto echo = bitflect::echo;
  static constexpr auto expect_sizeof = bitflect::expect_sizeof;
  static constexpr auto extensible = bitflect::extensible;
  static constexpr auto flag = bitflect::flag;
  static constexpr auto flag_bits = bitflect::flag_bits;
  static constexpr auto gated_by = bitflect::gated_by;
  static constexpr auto inline_flag = bitflect::inline_flag;
  static constexpr auto inline_flags = bitflect::inline_flags;
  static constexpr auto max_size = bitflect::max_size;
  static constexpr auto angle = bitflect::angle;
  static constexpr auto angle_degrees = bitflect::angle_degrees;
  static constexpr auto as_flags = bitflect::as_flags;
  static constexpr auto axis = bitflect::axis;
  static constexpr auto bits = bitflect::bits;
  static constexpr auto clamp = bitflect::clamp;
  static constexpr auto finite = bitflect::finite;
  static constexpr auto half = bitflect::half;
  static constexpr auto keys = bitflect::keys;
  static constexpr auto quantize = bitflect::quantize;
  static constexpr auto quantize_bits = bitflect::quantize_bits;
  static constexpr auto quaternion = bitflect::quaternion;
  static constexpr auto unit_vector = bitflect::unit_vector;
  static constexpr auto utf8 = bitflect::utf8;
  static constexpr auto varint = bitflect::varint;
  template <class... Types>
  static constexpr auto one_of = bitflect::one_of<Types...>;
  static constexpr auto omit_default = bitflect::omit_default;
  static constexpr auto omit_empty = bitflect::omit_empty;
  static constexpr auto omit_if = bitflect::omit_if;
  static constexpr auto present_if = bitflect::present_if;
  static constexpr auto range = bitflect::range;
  static constexpr auto skip = bitflect::skip;
  static constexpr auto unless = bitflect::unless;
  static constexpr auto when = bitflect::when;
  template <class Codec>
  static constexpr auto with = bitflect::with<Codec>;
};

/// One member of a list. member_macros.hpp has its two functions.
template <class Access, class Locator, class Options>
struct entry {
  const char* name;
  Access accessor;
  Locator locator;
  Options options;
};

template <class Access, class Locator, class Options>
entry(const char*, Access, Locator, Options) -> entry<Access, Locator, Options>;

template <class Options, class Entries>
struct annotation {
  Options options;
  Entries entries;
};

template <class Options, class... Entries>
constexpr auto annotate(Options options, Entries... entries) {
  return annotation<Options, pack<Entries...>>{options, {{entries}...}};
}

template <class Key>
concept found_by_lookup = requires(Key key) { bitflect_annotation(key, adapt::lookup{}); };

// An importer of a module cannot look up a function that the module does not export, but it can look up a friend.
// `BITFLECT_STRUCT` defines this one by instantiating `publisher`.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
template <class Key>
struct publication {
  friend constexpr auto bitflect_published_list(publication);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class Key, class List>
struct publisher {
  friend constexpr auto bitflect_published_list(publication<Key> /*key*/) { return tag<List>{}; }
};

template <class Key>
concept annotated_outside = found_by_lookup<Key> || requires { bitflect_published_list(publication<Key>{}); };

template <class T>
concept template_annotated = annotated_outside<template_key_of<T>>;

template <class Key>
constexpr auto annotation_under() {
  if constexpr (found_by_lookup<Key>)
    return bitflect_annotation(Key{}, adapt::lookup{});
  else
    return bitflect_published_list(publication<Key>{});
}

/// Each `BITFLECT_CLASS` declares a conversion to a mark of its own. Unlike a name, that hides none of a base's.
struct any_mark {};
template <class Scope>
struct mark : any_mark {};

/// The friend that `BITFLECT_CLASS` names, so that the macro can stand under any access level.
struct access {
  template <class T>
  static auto inside(int) -> decltype(T::bitflect_annotation(tag<T>{}), char());
  template <class T>
  static void inside(...);

  template <class T>
  static tag<typename T::bitflect_scope> scope(int);
  template <class T>
  static void scope(...);

  template <class T>
  static auto has_one_mark(const T* object) -> decltype(any_mark(*object), char());
  template <class T>
  static int has_one_mark(...);

  template <class T>
  static constexpr auto annotation_of() {
    return T::bitflect_annotation(tag<T>{});
  }
};

/// Each `BITFLECT_CLASS` declares a `Scope` of its own, which only the class around it has as a member.
template <class T, class Scope>
concept stands_in = std::is_same_v<decltype(access::scope<T>(0)), tag<Scope>>;

/// The class holds or inherits a `BITFLECT_CLASS`, which may name another class.
template <class T>
concept has_class_macro = !std::is_void_v<decltype(access::scope<T>(0))>;

template <class T>
concept annotated_inside = sizeof(access::inside<T>(0)) == 1;

template <class T>
concept annotated = annotated_inside<T> || annotated_outside<tag<T>> || template_annotated<T>;

template <annotated T>
constexpr auto find_list() {
  if constexpr (annotated_inside<T>)
    return access::annotation_of<T>();
  else if constexpr (annotated_outside<tag<T>>)
    return annotation_under<tag<T>>();
  else
    return annotation_under<template_key_of<T>>();
}

template <annotated T>
using list_of = typename decltype(find_list<T>())::type;

/// A list that did not compile counts as empty, so that no further errors follow the compiler's own.
template <annotated T>
inline constexpr auto annotation_of = [] {
  if constexpr (requires { decltype(list_of<T>::bitflect_list()){}().entries; })
    return decltype(list_of<T>::bitflect_list()){}();
  else
    return annotate(make_pack(partial));
}();

}  // namespace detail
}  // namespace bitflect
