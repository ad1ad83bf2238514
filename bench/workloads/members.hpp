// Visits a message's members without bitflect, for the codecs that it is compared with.
#pragma once

#include <optional>
#include <vector>

// Inlined by force, so that every compiler sees the straight-line code that a person would write.
#define BENCH_INLINE __attribute__((always_inline))

namespace bench {

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;
template <class T>
constexpr bool is_vector = false;
template <class T>
constexpr bool is_vector<std::vector<T>> = true;

/// A message's static function `list` names its innermost members. Reflection would slow both the compiler and, where
/// it is not inlined, the code.
template <class M>
concept listed = requires(M& message) { M::list(message, [](auto&...) {}); };

template <listed M>
BENCH_INLINE constexpr void each_member(M& message, auto visit) {
  M::list(message, [&](auto&... members) BENCH_INLINE { (visit(members), ...); });
}

}  // namespace bench
