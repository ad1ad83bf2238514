// One member as every reflection route presents it, and the list that a route gives for one class.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/misuse.hpp>
#include <bitflect/reflect/pack.hpp>
#include <bitflect/reflect/position.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

namespace mp = boost::mp11;

// A field is a class with:
//   name      its name, or its position as text
//   named     whether `name` is a name
//   access    a function object from the class to a reference to the member; for a bit-field, to its value, and
//             with a second argument it stores that first
//   options   a pack of its options
//   at        its `position`, in a list that the user wrote
//   is_copied whether no reference to it is safe; it then has `load(object)` and `store(object, box)`
//
// A route is one way to find the members of a class: the macros, Boost.Describe, Boost.PFR or C++26. It has:
//   bases, fields   an mp_list of each
//   options         a pack of the type's options
//   value           the `fault` that it has found, if any

inline constexpr pack<> no_options{};

/// The defaults of a field that has no options.
struct plain_field {
  static constexpr bool named = true;
  static constexpr bool is_copied = false;
  static constexpr const pack<>& options = no_options;
};

/// A member whose name is unknown is called by its position, as in "Point.1".
template <std::size_t I>
struct positional_field : plain_field {
  static constexpr std::array<char, 4> digits{'0' + I / 100, '0' + I / 10 % 10, '0' + I % 10, '\0'};
  static constexpr const char* name = digits.data() + (I < 10 ? 2 : 0) + (I >= 10 && I < 100 ? 1 : 0);
  static constexpr bool named = false;
};

/// A route with no members. The others derive from it for its defaults.
template <problem What = problem::none>
struct empty_route {
  using bases = mp::mp_list<>;
  using fields = mp::mp_list<>;
  static constexpr const pack<>& options = no_options;
  static constexpr fault value{What};
  static constexpr bool has_rows = false;
};

template <class Field, class T>
using field_reference = decltype(typename Field::access{}(std::declval<T&>()));

template <class Field, class T>
using field_type = std::remove_reference_t<field_reference<Field, T>>;

template <class Options>
inline constexpr bool holds_skip = false;
template <class Indices, class... Options>
inline constexpr bool holds_skip<const pack_of<Indices, Options...>&> =
    (std::is_same_v<Options, member_switch<&member_rules::skip>> || ...);

template <class Field>
inline constexpr bool is_skipped = holds_skip<decltype((Field::options))>;

template <auto Pointer>
struct pointer_access {
  template <class T>
  BITFLECT_DETAIL_INLINE constexpr auto& operator()(T& object) const noexcept {
    return object.*Pointer;
  }
};

/// The base of a field whose member, of type `M`, may be misaligned, as in a packed struct. It is moved with memcpy.
template <auto Pointer, class M>
struct misaligned_field {
  static constexpr bool is_copied = true;
  using box = boxed<0, M>;

  /// g++ binds no reference to a packed member, unless it is reached through a pointer.
  using access = pointer_access<Pointer>;

  template <class T>
  BITFLECT_DETAIL_INLINE static constexpr box load(const T& object) noexcept {
    if (std::is_constant_evaluated()) {
      if constexpr (std::is_array_v<M>)
        return std::bit_cast<box>(object.*Pointer);
      else
        return {object.*Pointer};
    }
    std::array<std::byte, sizeof(M)> bytes;
    std::memcpy(bytes.data(), address_in(object), sizeof(M));
    return std::bit_cast<box>(bytes);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static void store(T& object, const box& from) noexcept {
    std::memcpy(const_cast<void*>(address_in(object)), &from, sizeof(M));
  }

 private:
  /// A function, as a compiler would take the alignment from the type of a pointer that it saw.
  BITFLECT_DETAIL_INLINE static const void* address_in(const auto& object) noexcept { return &(object.*Pointer); }
};

template <class Access = void>
struct aligned_field {
  static constexpr bool is_copied = false;
  using access = Access;
};

template <class Pointer>
struct pointed_at : tag<char> {};
template <class M, class Class>
struct pointed_at<M Class::*> : tag<M> {};

/// `misaligned_field` or `aligned_field`, for a member of `T`. An `Alignment` of 0 is unknown.
template <class T, auto Pointer, std::size_t Alignment, class Access = void,
          class M = typename pointed_at<decltype(Pointer)>::type>
using field_base = std::conditional_t<(alignof(T) < alignof(M) || (Alignment != 0 && Alignment < alignof(M))),
                                      misaligned_field<Pointer, M>, aligned_field<Access>>;

template <class Holder, std::size_t I, class Option>
struct lift_value_option : tag<mp::mp_list<>> {};
template <class Holder, std::size_t I, class Option>
  requires std::is_base_of_v<value_option, Option>
struct lift_value_option<Holder, I, Option> : tag<mp::mp_list<constant<detail::unbox<I>(Holder::options)>>> {};

/// It depends only on the types of the options, so the many members that have no value option share one instance.
template <class Options>
struct value_option_lifter {
  template <class Holder>
  using lift = mp::mp_list<>;
};
template <std::size_t... I, class... Options>
  requires(std::is_base_of_v<value_option, Options> || ...)
struct value_option_lifter<const pack_of<std::index_sequence<I...>, Options...>&> {
  template <class Holder>
  using lift = mp::mp_append<typename lift_value_option<Holder, I, Options>::type...>;
};

/// The value options in `Holder::options`, as an mp_list of constants. Members with equal options share a codec.
template <class Holder>
using value_options_of = typename value_option_lifter<decltype((Holder::options))>::template lift<Holder>;

BITFLECT_DETAIL_ALLOW_CASTS
/// Only a C-style cast reaches a private base.
template <class Base, class T>
BITFLECT_DETAIL_INLINE constexpr auto& as_base(T& object) noexcept {
  return (std::conditional_t<std::is_const_v<T>, const Base, Base>&)object;
}
BITFLECT_DETAIL_END_ALLOW_CASTS

}  // namespace bitflect::detail
