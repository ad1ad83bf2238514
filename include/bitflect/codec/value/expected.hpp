// std::expected, which travels as a variant of its value and its error does.
#pragma once

#include <cstddef>
#include <type_traits>
#include <variant>

#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/alternatives.hpp>

namespace bitflect::detail {

/// It is recognised by its members, because <expected> needs C++23. A class that is derived from one does not count.
template <class T>
concept expected_like =
    std::is_same_v<T, typename T::template rebind<typename T::value_type>> && requires { typename T::unexpected_type; };

/// It has the members of a `variant_codec`.
template <class T, class Dialect>
struct expected_codec {
  using choice = choice_codec<2>;
  static constexpr bool is_void = std::is_void_v<typename T::value_type>;
  using types =
      mp::mp_list<std::conditional_t<is_void, std::monostate, typename T::value_type>, typename T::error_type>;
  template <std::size_t I>
  using alternative = codec_for<mp::mp_at_c<types, I>, Dialect>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return choice::template shape_with<Packed>(shape_of<alternative<0>, Packed, Seen>,
                                               shape_of<alternative<1>, Packed, Seen>);
  }

  static constexpr void describe(auto& sink) { codec_for<mp::mp_rename<types, std::variant>, Dialect>::describe(sink); }

  static bool encode(auto& out, const T& value) {
    return choice::encode(out, index_of(value)) && choice::visit(index_of(value), [&]<class I>(I) {
             return alternative<I::value>::encode(out, held<I::value>(value)) || out.blame_element(I::value);
           });
  }

  static bool decode(auto& in, T& value) {
    std::size_t index = 0;
    return choice::decode(in, index) && choice::visit(index, [&]<class I>(I) {
             return (charge<I::value>(in) && alternative<I::value>::decode(in, emplace<I::value>(value))) ||
                    in.blame_element(I::value);
           });
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    return index_of(a) == index_of(b) && choice::visit(index_of(a), [&]<class I>(I) {
             return alternative<I::value>::same(cursor, held<I::value>(a), held<I::value>(b));
           });
  }

  static bool assign(auto& in, T& to, const T& from) {
    return choice::visit(index_of(from), [&]<class I>(I) {
      return charge<I::value>(in) &&
             detail::assign_value<alternative<I::value>>(in, emplace<I::value>(to), held<I::value>(from));
    });
  }

  static std::size_t heap_behind(const T& value) {
    return value.has_value() ? detail::heap_held<alternative<0>>(held<0>(value))
                             : detail::heap_held<alternative<1>>(held<1>(value));
  }

  static std::size_t index_of(const T& value) { return value.has_value() ? 0 : 1; }

  template <std::size_t I>
  static bool charge(auto& in) {
    return detail::charge_in_place<alternative<I>, mp::mp_at_c<types, I>>(in);
  }

  template <std::size_t I>
  static auto& held([[maybe_unused]] auto& value) {
    [[maybe_unused]] static std::monostate nothing;
    if constexpr (I == 1)
      return value.error();
    else if constexpr (is_void)
      return nothing;
    else
      return *value;
  }

  template <std::size_t I>
  static auto& emplace(T& value) {
    if (index_of(value) != I) value = I == 0 ? T() : T(typename T::unexpected_type(typename T::error_type()));
    return held<I>(value);
  }
};

}  // namespace bitflect::detail
