// Tells whether a polymorphic object is of a given class, and not of one that is derived from it.
#pragma once

#include <cstring>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/plan/defaults.hpp>
#if defined(__cpp_rtti)
#include <typeinfo>
#endif

namespace bitflect::detail {

template <class T>
concept may_be_a_base = std::is_polymorphic_v<T> && !std::is_final_v<T>;

/// Every ABI starts a polymorphic object with a pointer to a virtual table, which belongs to its most-derived class.
template <class T>
const void* virtual_table_of(const T& object) noexcept {
  const void* table = nullptr;
  std::memcpy(static_cast<void*>(&table), detail::address_of(object), sizeof table);
  return table;
}

/// Whether the object is a `T` and nothing more. Without RTTI it is compared with a `T` that is made once, and the
/// answer is `when_unknown` if none can be made.
template <class T, class Base>
bool is_exactly([[maybe_unused]] const Base& object, [[maybe_unused]] bool when_unknown) {
#if defined(__cpp_rtti)
  return typeid(object) == typeid(T);
#else
  if constexpr (std::is_abstract_v<T>) {
    return false;
  } else if constexpr (value_initialisable<T>) {
    return detail::virtual_table_of(object) == detail::virtual_table_of<Base>(default_object<T>());
  } else if constexpr (std::is_same_v<T, Base> && std::is_copy_constructible_v<T>) {
    static const void* const table = detail::virtual_table_of(T(object));
    return detail::virtual_table_of(object) == table;
  } else {
    return when_unknown;
  }
#endif
}

template <class T>
bool expect_unsliced(auto& cursor, const T& object) {
  return cursor.expect(detail::is_exactly<T>(object, true), errc::unknown_type,
                       "the object is of a derived type, which would be sliced");
}

/// A reference to a `T` may be to a derived object, whose own members `Codec` would miss. A user's codec may see them.
template <class Codec, class T>
concept may_slice = may_be_a_base<T> && has_members<Codec>;

/// For a value that a call takes by reference.
template <class T, class Inner>
struct unsliced_codec : Inner {
  static constexpr bool checks_type = true;

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& value) {
    return detail::expect_unsliced(out, value) && Inner::encode(out, value);
  }
  BITFLECT_DETAIL_INLINE static bool decode(auto& in, T& value) {
    return detail::expect_unsliced(in, value) && Inner::decode(in, value);
  }
};

template <class T, class Codec>
using by_reference = std::conditional_t<may_slice<Codec, T>, unsliced_codec<T, Codec>, Codec>;

}  // namespace bitflect::detail
