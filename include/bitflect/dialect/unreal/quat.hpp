// Unreal's quaternion: X, Y and Z, from which the reader works out W.
#pragma once

#include <array>
#include <cstddef>

#include <bitflect/codec/value/components.hpp>
#include <bitflect/core/rotation.hpp>
#include <bitflect/dialect/unreal/reals.hpp>

namespace bitflect {
namespace detail {

template <class T, real Wire>
struct net_quat_codec : named_vector<T>, by_encoding<net_quat_codec<T, Wire>> {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::lossy(24 * sizeof(Wire), 24 * sizeof(Wire), false);
    result.no_skipped_members = named_vector<T>::is_whole;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "net_quat", "bits", 8 * sizeof(Wire));
    named_vector<T>::describe_components(sink);
  }

  static bool encode(auto& out, const T& value) {
    std::array<double, 4> rotation = named_vector<T>::load(value);
    if (!out.expect(make_w_positive(rotation), errc::invalid_value, "it is not of unit length")) return false;
    for (std::size_t i = 0; i < 3; ++i)
      if (!real_as<double, Wire>::encode(out, rotation[i])) return false;
    return true;
  }

  static bool decode(auto& in, T& value) {
    std::array<double, 4> rotation{};
    for (std::size_t i = 0; i < 3; ++i)
      if (!real_as<double, Wire>::decode(in, rotation[i])) return false;
    if (!in.expect(work_out_w(rotation), errc::invalid_value, "it is not of finite length")) return false;
    named_vector<T>::store(value, rotation);
    return true;
  }
};

struct net_quat_option : value_option {};

template <>
struct option_traits<net_quat_option> {
  template <class T>
  static constexpr bool fits = real_components<T, 4>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, net_quat_codec<T, engine_real<Dialect>>>;
};

}  // namespace detail

namespace unreal {

/// X, Y, Z and W of unit length, as `FQuat::NetSerialize` sends them. It may arrive negated.
inline constexpr detail::net_quat_option net_quat;

}  // namespace unreal
}  // namespace bitflect
