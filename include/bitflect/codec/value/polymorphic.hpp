// A pointer to a base class that arrives as the right derived type: the type's place in the list, then its members.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/alternatives.hpp>
#include <bitflect/codec/value/optional.hpp>
#include <bitflect/plan/defaults.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

template <class Derived, class Base>
Derived& down_cast(Base& object) {
  if constexpr (requires { static_cast<Derived&>(object); })
    return static_cast<Derived&>(object);
  else
    return dynamic_cast<Derived&>(object);
}

/// The value of a pointer that is not null.
template <class T, class Dialect, class... Types>
struct polymorphic_codec {
  using traits = optional_traits<T>;
  using choice = choice_codec<sizeof...(Types)>;
  template <std::size_t I>
  using type_at = mp::mp_at_c<mp::mp_list<Types...>, I>;
  template <std::size_t I>
  using alternative = codec_for<type_at<I>, Dialect>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = choice::template shape_with<Packed>(
        held_shape<polymorphic_codec, codec_for<Types, Dialect>, Packed, Seen>()...);
    result.memory = detail::saturating_add(result.memory, (sizeof(Types) + ... + least_allocation));
    result.copyable = std::is_copy_constructible_v<T>;
    return result;
  }

  static constexpr void describe(auto& sink) {
    choice::template describe<codec_for<Types, Dialect>...>(sink);
    sink.notes("derived", true);
  }

  template <class Out>
  static bool encode(Out& out, const T& pointer) {
    const std::size_t index = index_of(pointer);
    return expect_listed(out, index) && choice::encode(out, index) && choice::visit(index, [&]<class I>(I) {
             return alternative<I::value>::encode(out, held<I::value>(pointer));
           });
  }

  template <class In>
  static bool decode(In& in, T& pointer) {
    std::size_t index = 0;
    return choice::decode(in, index) && choice::visit(index, [&]<class I>(I) {
             return charge<I::value>(in) && alternative<I::value>::decode(in, emplace<I::value>(pointer));
           });
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    const std::size_t index = index_of(a);
    return index != none && index == index_of(b) && choice::visit(index, [&]<class I>(I) {
             return alternative<I::value>::same(cursor, held<I::value>(a), held<I::value>(b));
           });
  }

  static bool assign(auto& in, T& to, const T& from) {
    const std::size_t index = index_of(from);
    return expect_listed(in, index) && choice::visit(index, [&]<class I>(I) {
             return charge<I::value>(in) &&
                    detail::assign_value<alternative<I::value>>(in, emplace<I::value>(to), held<I::value>(from));
           });
  }

  /// `none` for a type that is not listed.
  static std::size_t index_of(const T& pointer) {
    std::size_t index = 0;
    return ((detail::is_exactly<Types>(traits::value(pointer), false) || (++index, false)) || ...) ? index : none;
  }

  template <std::size_t I>
  static const type_at<I>& held(const T& pointer) {
    return detail::down_cast<const type_at<I>>(traits::value(pointer));
  }

  template <std::size_t I>
  static bool charge(auto& in) {
    return in.charge(1, sizeof(type_at<I>) + least_allocation + detail::initial_heap<alternative<I>, type_at<I>>(in));
  }

  /// The object that it holds if that is of this type and may be reused, or a new one.
  template <std::size_t I>
  static type_at<I>& emplace(T& pointer) {
    if constexpr (!traits::is_const) {
      if (traits::may_reuse(pointer) && index_of(pointer) == I) return const_cast<type_at<I>&>(held<I>(pointer));
    }
    return traits::template replace<type_at<I>>(pointer);
  }

 private:
  static bool expect_listed(auto& cursor, std::size_t index) {
    return cursor.expect(index != none, errc::unknown_type, "the object's type is not one of those that are listed");
  }
};

template <class... Types>
struct option_traits<one_of_option<Types...>> {
  template <class T>
  static constexpr bool fits = pointer_like<T>;

  template <class Base>
  static constexpr problem problem_for() {
    if (sizeof...(Types) == 0 || !std::has_virtual_destructor_v<Base> || !mp::mp_is_set<mp::mp_list<Types...>>::value ||
        !((std::is_convertible_v<Types*, Base*> && value_initialisable<Types>) && ...))
      return problem::bad_type_list;
    return problem::none;
  }

  template <class T, auto Option, class Dialect, class Others, problem What = problem_for<held_type<T>>()>
  using codec =
      codec_or_error<What == problem::none, What,
                     reject_unused_options<Others, optional_codec<T, polymorphic_codec<T, Dialect, Types...>>>>;
};

}  // namespace bitflect::detail
