// BITFLECT_STRUCT and BITFLECT_CLASS. They only declare data: a name, an accessor and options for each member.
#pragma once

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/annotation.hpp>
#include <bitflect/reflect/for_each_macro.hpp>
#include <bitflect/reflect/member_macros.hpp>
#include <bitflect/reflect/retired.hpp>

// As in for_each_macro.hpp.
#if defined(__GNUC__) && !defined(__clang__) && __INCLUDE_LEVEL__ != 0
#pragma GCC system_header
#endif

// clang-format off

/// Lists a type's members in wire order. It goes after the type, in the type's namespace or in `bitflect::adapt`.
/// Each argument, the type included, is a bare name or `(name, options...)`.
#define BITFLECT_STRUCT(type, ...)                                                                            \
  BITFLECT_DETAIL_ALLOW_CASTS                                                                                 \
  [[maybe_unused]] constexpr auto bitflect_annotation(BITFLECT_DETAIL_KEY(type), ::bitflect::adapt::lookup) { \
    BITFLECT_DETAIL_LIST(type, __VA_ARGS__)                                                                   \
    static_assert(sizeof(::bitflect::detail::publisher<BITFLECT_DETAIL_KEY(type), bitflect_options>) != 0);   \
    return ::bitflect::detail::tag<bitflect_options>{};                                                       \
  }                                                                                                           \
  BITFLECT_DETAIL_END_ALLOW_CASTS                                                                             \
  static_assert(::bitflect::detail::found_by_lookup<BITFLECT_DETAIL_KEY(type)>,                               \
                "bitflect: BITFLECT_STRUCT goes right after the type, before its first use, in the type's "   \
                "namespace; for a type of another library, in namespace bitflect::adapt")

/// The same inside a class, where it reaches private and protected members. It leaves the access level alone.
#define BITFLECT_CLASS(type, ...)                                                                                  \
  struct bitflect_scope;                                                                                           \
  [[maybe_unused]] static void bitflect_check_scope() {                                                            \
    static_assert(::bitflect::detail::stands_in<BITFLECT_DETAIL_NAME(type), bitflect_scope>,                       \
                  "bitflect: BITFLECT_CLASS goes inside the class that it names; outside, use BITFLECT_STRUCT");   \
  }                                                                                                                \
  BITFLECT_DETAIL_ALLOW_CASTS                                                                                      \
  [[maybe_unused]] static constexpr auto bitflect_annotation(::bitflect::detail::tag<BITFLECT_DETAIL_NAME(type)>) { \
    BITFLECT_DETAIL_LIST(type, __VA_ARGS__)                                                                        \
    return ::bitflect::detail::tag<bitflect_options>{};                                                            \
  }                                                                                                                \
  [[maybe_unused]] operator ::bitflect::detail::mark<bitflect_scope>() const { return {}; }              \
  BITFLECT_DETAIL_END_ALLOW_CASTS                                                                                  \
  friend struct ::bitflect::detail::access

// clang-format on

#define BITFLECT_DETAIL_KEY(type) \
  decltype(::bitflect::detail::key_of<BITFLECT_DETAIL_NAME(type)>(::bitflect::detail::best_rank{}))

// The list is in a lambda so that a mistake in it does not also make each function around it an error.
#define BITFLECT_DETAIL_LIST(type, ...)                                                                        \
  static_assert(BITFLECT_DETAIL_FITS_FOR_EACH(__VA_ARGS__), "bitflect: a list takes at most 256 members");     \
  struct bitflect_options : ::bitflect::detail::option_scope {                                                 \
    static auto bitflect_list() {                                                                              \
      return [] {                                                                                              \
        return ::bitflect::detail::annotate(::bitflect::detail::make_pack(BITFLECT_DETAIL_OPTIONS(type))       \
                                                BITFLECT_DETAIL_FOR_EACH(BITFLECT_DETAIL_ENTRY, __VA_ARGS__)); \
      };                                                                                                       \
    }                                                                                                          \
  };

#define BITFLECT_DETAIL_ENTRY(member) BITFLECT_DETAIL_CALL(BITFLECT_DETAIL_ENTRY_OF, BITFLECT_DETAIL_UNWRAP(member))

// An entry that starts with the word `bitflect` is a `retired`. Its type may have commas, so its parts are joined
// again.
#define BITFLECT_DETAIL_ENTRY_OF(name, ...) \
  BITFLECT_DETAIL_SECOND(BITFLECT_DETAIL_STARTS_##name, BITFLECT_DETAIL_MEMBER_ENTRY, )(name __VA_OPT__(, ) __VA_ARGS__)
#define BITFLECT_DETAIL_STARTS_bitflect , BITFLECT_DETAIL_RETIRED_ENTRY,  // NOLINT(readability-identifier-naming)
#define BITFLECT_DETAIL_RETIRED_ENTRY(...) , ::bitflect::detail::retired_entry(__VA_ARGS__)
#define BITFLECT_DETAIL_MEMBER_ENTRY(name, ...)                                                                      \
  , ::bitflect::detail::entry {                                                                                      \
    #name, BITFLECT_DETAIL_ACCESSOR(name), BITFLECT_DETAIL_LOCATOR(name), ::bitflect::detail::make_pack(__VA_ARGS__) \
  }

#define BITFLECT_DETAIL_NAME(argument) BITFLECT_DETAIL_CALL(BITFLECT_DETAIL_HEAD, BITFLECT_DETAIL_UNWRAP(argument))
#define BITFLECT_DETAIL_OPTIONS(argument) BITFLECT_DETAIL_CALL(BITFLECT_DETAIL_TAIL, BITFLECT_DETAIL_UNWRAP(argument))
