// Reads what a hook, a codec or a handler returns as success or failure.
#pragma once

#include <system_error>
#include <type_traits>

#include <bitflect/core/result.hpp>

namespace bitflect::detail {

template <class T>
concept error_enum = std::is_same_v<T, errc> || std::is_error_code_enum_v<T> || std::is_error_condition_enum_v<T>;

/// A `std::error_code`, or something like it, which is true after a failure.
template <class T>
concept error_object = requires(const T& code) {
  code.category();
  code.value() == 0;
};

/// A bool, a proxy for one, or something that like a `result` or a `std::expected` is true after a success.
template <class T>
concept true_for_success = std::is_same_v<T, bool> || requires(const T& outcome) {
  outcome.operator bool();
  requires std::is_convertible_v<T, bool> || requires { outcome.error(); };
};

/// A number, a pointer or an optional could mean either, so it is refused.
template <class T>
BITFLECT_DETAIL_INLINE bool is_success([[maybe_unused]] const T& verdict) {
  static_assert(error_enum<T> || error_object<T> || true_for_success<T>,
                "bitflect: a hook, codec or handler must return a bool, a result, an expected or a standard error "
                "code, since other values could mean success or failure; compare the value, or return nothing");
  if constexpr (error_enum<T>)
    return verdict == T{};
  else if constexpr (error_object<T>)
    return verdict.value() == 0;
  else if constexpr (true_for_success<T>)
    return static_cast<bool>(verdict);
  else
    return false;
}

/// Calls `f`, which succeeds if it returns nothing.
template <class F>
BITFLECT_DETAIL_INLINE bool succeeds(F f) {
  if constexpr (std::is_void_v<decltype(f())>) {
    f();
    return true;
  } else {
    return detail::is_success(f());
  }
}

/// What a predicate returns.
template <class T>
BITFLECT_DETAIL_INLINE bool is_yes(const T& answer) {
  static_assert(!error_enum<T> && !error_object<T>,
                "bitflect: a predicate must answer yes or no, and an error code does not say which; return a bool");
  return static_cast<bool>(answer);
}

}  // namespace bitflect::detail
