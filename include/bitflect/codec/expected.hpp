// std::expected, which travels as a variant of its value and its error does.
#pragma once

#include <cstddef>
#include <type_traits>
#include <variant>

#include <bitflect/codec/alternatives.hpp>
#include <bitflect/codec/count.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

/// By its looks, as <expected> needs C++23. A class that is derived from one does not count.
template <class T>
concept expected_like =
    std::is_same_v<T, typename T::template rebind<typename T::value_type>> && requires { typename T::unexpected_type; };

template <class T, class Dialect>
struct expected_codec {
  using choice = choice_codec<2>;
  static constexpr bool is_void = std::is_void_v<typename T::value_type>;
  using value_type = std::conditional_t<is_void, std::monostate, typename T::value_type>;
  using error_type = typename T::error_type;
  using value_codec = codec_for<value_type, Dialect>;
  using error_codec = codec_for<error_type, Dialect>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return choice::template shape_with<Packed>(shape_of<value_codec, Packed, Seen>,
                                               shape_of<error_codec, Packed, Seen>);
  }

  static constexpr void describe(auto& sink) { choice::template describe<value_codec, error_codec>(sink); }

  static bool encode(auto& out, const T& from) {
    if (from.has_value())
      return choice::encode(out, 0) && (value_codec::encode(out, held(from)) || out.blame_element(0));
    return choice::encode(out, 1) && (error_codec::encode(out, from.error()) || out.blame_element(1));
  }

  static bool decode(auto& in, T& to) {
    std::size_t index = 0;
    if (!choice::decode(in, index)) return false;
    return (become(in, to, index == 0) &&
            (index == 0 ? value_codec::decode(in, held(to)) : error_codec::decode(in, to.error()))) ||
           in.blame_element(index);
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    return a.has_value() == b.has_value() && (a.has_value() ? value_codec::same(cursor, held(a), held(b))
                                                            : error_codec::same(cursor, a.error(), b.error()));
  }

  static bool assign(auto& in, T& to, const T& from) {
    return become(in, to, from.has_value()) &&
           (from.has_value() ? assign_value<value_codec>(in, held(to), held(from))
                             : assign_value<error_codec>(in, to.error(), from.error()));
  }

  static std::size_t heap_behind(const T& value) {
    return value.has_value() ? heap_held<value_codec>(held(value)) : heap_held<error_codec>(value.error());
  }

 private:
  static auto& held([[maybe_unused]] auto& expected) {
    if constexpr (is_void) {
      static std::monostate nothing;
      return nothing;
    } else {
      return *expected;
    }
  }

  /// Keeps what it holds if that is of the right kind.
  static bool become(auto& in, T& to, bool has_value) {
    if (!(has_value ? charge_in_place<value_codec, value_type>(in) : charge_in_place<error_codec, error_type>(in)))
      return false;
    if (to.has_value() != has_value) to = has_value ? T() : T(typename T::unexpected_type(error_type()));
    return true;
  }
};

}  // namespace bitflect::detail
