// Which types are optional-like, and how they are filled and emptied.
#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <type_traits>

namespace bitflect {

/// Specialise it to make a type optional-like, with these members:
///
///     using value_type = ...;
///     static bool has_value(const T&);
///     static const value_type& value(const T&);
///     static value_type& emplace(T&);  // the value that it holds, or a new one if it holds none
///     static void reset(T&);
template <class T>
struct optional_traits {};  // Defined, so that a specialisation after its first use is an error.

namespace detail {

template <class T>
concept optional_like = requires { typename optional_traits<T>::value_type; };

template <class T>
using held_type = typename optional_traits<T>::value_type;

/// The value is on the heap, so it counts against the limit on decoded data, and it may be of a derived type.
template <class T>
concept pointer_like = optional_like<T> && requires { optional_traits<T>::is_pointer; };

/// `Derived` supplies `make<U>()` and `may_reuse(pointer)`.
template <class Derived, class Pointer, class T>
struct pointer_traits {
  using value_type = std::remove_const_t<T>;
  static constexpr bool is_pointer = true;
  static constexpr bool is_const = std::is_const_v<T>;

  static bool has_value(const Pointer& pointer) noexcept { return pointer != nullptr; }
  static const T& value(const Pointer& pointer) noexcept { return *pointer; }
  static void reset(Pointer& pointer) noexcept { pointer.reset(); }

  static value_type& emplace(Pointer& pointer) {
    if constexpr (!std::is_const_v<T>) {
      if (Derived::may_reuse(pointer)) return const_cast<T&>(Derived::value(pointer));
    }
    return Derived::template replace<value_type>(pointer);
  }

  template <class U>
  static U& replace(Pointer& pointer) {
    auto fresh = Derived::template make<U>();
    U& object = *fresh;
    pointer = std::move(fresh);
    return object;
  }
};

}  // namespace detail

template <class T>
struct optional_traits<std::optional<T>> {
  using value_type = T;
  static constexpr bool has_value(const std::optional<T>& optional) noexcept { return optional.has_value(); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller has asked has_value
  static constexpr const T& value(const std::optional<T>& optional) noexcept { return *optional; }
  static constexpr void reset(std::optional<T>& optional) noexcept { optional.reset(); }
  static constexpr T& emplace(std::optional<T>& optional) {
    if (optional.has_value()) return *optional;
    // A class nested in another, with member initialisers, can be remembered as having no default constructor.
    if constexpr (std::is_default_constructible_v<T>)
      return optional.emplace();
    else
      return optional.emplace(T());
  }
};

template <class T>
  requires(!std::is_array_v<T>)
struct optional_traits<std::unique_ptr<T>>
    : detail::pointer_traits<optional_traits<std::unique_ptr<T>>, std::unique_ptr<T>, T> {
  static bool may_reuse(const std::unique_ptr<T>& pointer) noexcept { return pointer != nullptr; }
  template <class U>
  static std::unique_ptr<U> make() {
    return std::make_unique<U>();
  }
};

template <class T>
  requires(!std::is_array_v<T>)
struct optional_traits<std::shared_ptr<T>>
    : detail::pointer_traits<optional_traits<std::shared_ptr<T>>, std::shared_ptr<T>, T> {
  /// A count of one proves nothing: a weak_ptr may be watching, and a thread that has just dropped its copy may not
  /// have finished with the object.
  static constexpr bool may_reuse(const std::shared_ptr<T>& /*pointer*/) noexcept { return false; }
  template <class U>
  static std::shared_ptr<U> make() {
    return std::make_shared<U>();
  }
};

}  // namespace bitflect
