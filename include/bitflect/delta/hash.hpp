// delta_hash: a type's schema and the form of its deltas, folded into 64 bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/delta/form.hpp>
#include <bitflect/delta/refusal.hpp>
#include <bitflect/schema/hash.hpp>

namespace bitflect {
namespace detail {

template <class T>
constexpr std::uint64_t hash_delta() {
  fact_hash hash;
  hash.facts("schema", hash_schema<T, native>(), "form", form_of<codec_for_deltas<T>>.hash);
  return hash.value();
}

}  // namespace detail

/// The same on every compiler, and different when the wire of a message or of a delta is. If you send `trusted` deltas,
/// compare it when you connect. It is a constant if `schema_hash<T>` is.
template <class T>
inline const std::uint64_t delta_hash = detail::hash_delta<T>();

namespace detail {

/// The value of `delta_hash`, for the library's own use. The constructor of a global may run before that variable is
/// initialised.
template <class T>
std::uint64_t delta_hash_now() {
  if constexpr (requires { typename std::integral_constant<std::uint64_t, hash_delta<T>()>; }) {
    return std::integral_constant<std::uint64_t, hash_delta<T>()>::value;
  } else {
    // Naming the variable has the defaults that it needs built before `main`, as `former_schema_hash` does.
    static_cast<void>(&delta_hash<T>);
    static const std::uint64_t hash = hash_delta<T>();
    return hash;
  }
}

}  // namespace detail
}  // namespace bitflect
