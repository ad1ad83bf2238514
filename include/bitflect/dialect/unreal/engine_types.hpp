// Recognises an engine's optionals, pointers and arrays by their members.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/container/capacity.hpp>
#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/plan/emptiness.hpp>
#include <bitflect/plan/optional.hpp>

namespace bitflect {
namespace detail {

template <class T>
concept engine_optional = requires(T& optional) {
  optional.IsSet();
  optional.GetValue();
  optional.Emplace();
  optional.Reset();
};

/// `IsValid` alone is not enough: a tag or a handle has it too.
template <class T>
concept engine_pointer = !engine_optional<T> && requires(T& pointer) {
  pointer.IsValid();
  requires std::is_pointer_v<decltype(pointer.Get())>;
  pointer.Reset();
};

template <class T>
concept counts_owners = requires(const T& pointer) { pointer.IsUnique(); };

template <class T>
concept is_sole_owner = requires(T& pointer) { pointer.Release(); };

/// It holds a path. `IsValid` says whether the object is loaded, and `IsNull` whether there is no path.
template <class T>
concept soft_pointer =
    engine_pointer<T> && !counts_owners<T> && !is_sole_owner<T> && requires(const T& pointer) { pointer.IsNull(); };

/// What a soft pointer holds, as far as bitflect can tell.
struct soft_path {};

template <class Dialect, class Options>
struct selection<soft_path, Dialect, Options> : tag<refused_codec<problem::needs_engine>> {};

template <class T>
concept engine_array = requires(T& array) {
  array.Num();
  array.SetNum(0);
  array[0];
};

template <class T>
  requires(!requires(T& container) { container.empty(); }) &&
          (requires(T& container) { container.Num(); } || requires(T& container) { container.IsEmpty(); })
struct emptiness<T> {
  static bool is_empty(const T& container) {
    if constexpr (requires { container.Num(); })
      return container.Num() == 0;
    else
      return container.IsEmpty();
  }

  static void clear(T& container) {
    if constexpr (requires { container.Reset(); })
      container.Reset();
    else
      container = T();
  }
};

template <class T, class Element, class Count>
struct engine_array_codec {
  using index = decltype(std::declval<const T&>().Num());

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return Count::template shape_with<Packed>(held_shape<engine_array_codec, Element, Packed, Seen>(), element_size);
  }

  static constexpr void describe(auto& sink) { detail::describe_list<T, Element, Count>(sink); }

  static bool encode(auto& out, const T& array) {
    if (!Count::encode(out, static_cast<std::uint64_t>(array.Num()))) return false;
    for (index i = 0; i < array.Num(); ++i)
      if (!Element::encode(out, array[i])) return out.blame_element(static_cast<std::size_t>(i));
    return true;
  }

  /// An archive may not know how much input is left, so the array grows only as its elements arrive.
  static bool decode(auto& in, T& array) {
    std::size_t count = 0;
    if (!Count::decode(in, count, shape_of<Element, true>.min_bits, element_size)) return false;
    if (!detail::expect_size_taken(in, std::in_range<index>(count), count)) return false;
    const auto size = static_cast<index>(count);
    if (size < array.Num()) array.SetNum(size);
    for (index i = 0; i < size; ++i) {
      if (i == array.Num()) array.SetNum(i + 1);
      if (!Element::decode(in, array[i])) return in.blame_element(static_cast<std::size_t>(i));
    }
    return true;
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    if (a.Num() != b.Num()) return false;
    for (index i = 0; i < a.Num(); ++i)
      if (!Element::same(cursor, a[i], b[i])) return false;
    return true;
  }

  static bool assign(auto& in, T& to, const T& from) { return detail::assign_opaque(in, to, from); }

 private:
  static constexpr std::size_t element_size = sizeof(std::declval<T&>()[0]);
};

template <class T, class Dialect, class Options>
using engine_array_for = engine_array_codec<T,
                                            codec_for<std::remove_cvref_t<decltype(std::declval<T&>()[0])>, Dialect,
                                                      element_options<without_count_options<Options>>>,
                                            count_for<Dialect, Options>>;

/// A pointer that owns nothing, so that only the engine can say what it points to.
template <class T>
concept engine_reference = engine_pointer<T> && !counts_owners<T> && !is_sole_owner<T>;

}  // namespace detail

template <detail::engine_optional T>
struct optional_traits<T> {
  using value_type = std::remove_cvref_t<decltype(std::declval<T&>().GetValue())>;
  static bool has_value(const T& optional) { return optional.IsSet(); }
  static const value_type& value(const T& optional) { return optional.GetValue(); }
  static void reset(T& optional) { optional.Reset(); }
  static value_type& emplace(T& optional) {
    if (!optional.IsSet()) optional.Emplace();
    return optional.GetValue();
  }
};

/// Of a weak pointer only `has_value` and `reset` are used.
template <detail::engine_pointer T>
struct optional_traits<T>
    : detail::pointer_traits<optional_traits<T>, T, std::remove_pointer_t<decltype(std::declval<T&>().Get())>> {
  static bool has_value(const T& pointer) { return pointer.IsValid(); }
  static const auto& value(const T& pointer) { return *pointer.Get(); }
  static void reset(T& pointer) { pointer.Reset(); }

  /// As with a shared_ptr, an object that may be shared is never written to.
  static bool may_reuse(const T& pointer) {
    return !detail::counts_owners<T> && detail::is_sole_owner<T> && pointer.IsValid();
  }

  template <class U>
  static U& replace(T& pointer) {
    U* const fresh = new U();
    pointer = T(fresh);
    return *fresh;
  }
};

template <detail::soft_pointer T>
struct optional_traits<T> {
  using value_type = detail::soft_path;
  static bool has_value(const T& pointer) { return !pointer.IsNull(); }
  static void reset(T& pointer) { pointer.Reset(); }
  static const value_type& value(const T& pointer);  // These two only keep further errors from following the refusal.
  static value_type& emplace(T& pointer);
};

}  // namespace bitflect
