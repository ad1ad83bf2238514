// Makes it an error if some source files see a type's annotation or codec and others do not.
#pragma once

#include <type_traits>

#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/reflect/enumerators.hpp>
#include <bitflect/reflect/members.hpp>

/// As an argument, it makes a call look in the global namespace.
struct bitflect_global_lookup;

namespace bitflect::detail {

template <class E, class... Namespaces>
struct enum_finder {
  operator E**() const;  // NOLINT(google-explicit-constructor)
};

/// Boost.Describe finds a description only in the enum's own namespace.
template <class E>
concept described_elsewhere = std::is_enum_v<E> && !described_enum<E> && requires {
  boost_enum_descriptor_fn(enum_finder<E, ::bitflect_global_lookup, adapt::lookup>{});
};

// Both forms of each variable have one symbol, and an ELF linker refuses a symbol that is thread-local in only some
// files. Its message shows the name. No code reads them.
#if BITFLECT_DETAIL_GNU && defined(__ELF__)

template <class T>
[[gnu::used]] inline char every_source_file_must_include_the_annotation_of = 0;
template <class T>
  requires(described_enum<T> || declared<T>)
[[gnu::used]] inline thread_local char every_source_file_must_include_the_annotation_of<T> = 0;

template <class T>
[[gnu::used]] inline char every_source_file_must_include_the_codec_of = 0;
template <class T>
  requires(has_custom_codec<T> || is_conversion<sent_as<T>>)
[[gnu::used]] inline thread_local char every_source_file_must_include_the_codec_of<T> = 0;

#endif

/// It does its work by being instantiated.
template <class T>
constexpr void tell_the_linker() {
#if BITFLECT_DETAIL_GNU && defined(__ELF__)
  if constexpr (std::is_class_v<T> || std::is_enum_v<T>) {
    static_cast<void>(&every_source_file_must_include_the_annotation_of<T>);
    static_cast<void>(&every_source_file_must_include_the_codec_of<T>);
  }
#endif
}

}  // namespace bitflect::detail
