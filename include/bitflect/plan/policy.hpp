// What a dialect tells the codecs.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/plan/format.hpp>
#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

/// A dialect is a type that holds its format.
template <class T>
concept dialect = std::is_same_v<std::remove_cvref_t<decltype(T::format)>, wire_format>;

template <class Dialect>
inline constexpr const wire_format& format_of = Dialect::format;

/// Specialised for a dialect that has codecs of its own, with:
///   choose<T, Options>()  a `tag` of the codec for `T`, or void to take the common one
///   version               if it has more than one
template <class Dialect>
struct policy {
  template <class T, class Options>
  static constexpr void choose() {}
};

/// `none`, which is later than any version, for a dialect that has only one.
template <class Dialect>
inline constexpr std::size_t version_of = [] {
  if constexpr (requires { policy<Dialect>::version; })
    return policy<Dialect>::version;
  else
    return none;
}();

/// The dialect in which a `T` is described. Unreal's has another for a type that only the engine can send.
template <class T, class Dialect>
struct describing {
  using type = Dialect;
};

template <class T, class Dialect>
using described_in = typename describing<T, Dialect>::type;

}  // namespace bitflect::detail
