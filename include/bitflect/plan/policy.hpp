// What a dialect tells the codecs.
#pragma once

#include <cstddef>

#include <bitflect/plan/format.hpp>
#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

/// Specialised for each dialect, with:
///   format                a `wire_format`
///   version               if it has more than one
///   choose<T, Options>()  a `tag` of the codec for `T`, or void to take the common one
template <class Dialect>
struct policy;

template <class T>
concept dialect = requires { policy<T>::format; };

template <class Dialect>
inline constexpr const wire_format& format_of = policy<Dialect>::format;

/// `none`, which is later than any version, for a dialect that has only one.
template <class Dialect>
inline constexpr std::size_t version_of = [] {
  if constexpr (requires { policy<Dialect>::version; })
    return policy<Dialect>::version;
  else
    return none;
}();

}  // namespace bitflect::detail
