// Unpacks the options that `each`, `keys` and `axis` aim at a part of a value.
#pragma once

#include <cstddef>

#include <bitflect/codec/interface.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

template <class Aimed>
struct aimed_options {
  static constexpr const auto& options = Aimed::value.options;
};

template <class Option, aim Aim>
concept has_target = Option::target == Aim;

template <aim Aim>
struct aims_at {
  template <class Constant>
  using fn = std::bool_constant<has_target<option_type<Constant>, Aim>>;
};

template <class Constant>
using unpacked = value_options_of<aimed_options<Constant>>;

template <class Aimed>
using all_unpacked = mp::mp_apply<mp::mp_append, mp::mp_transform<unpacked, Aimed>>;

template <aim Aim, class Options>
using aimed_at = all_unpacked<mp::mp_copy_if_q<Options, aims_at<Aim>>>;

template <aim Aim, class Options>
using not_aimed_at = mp::mp_remove_if_q<Options, aims_at<Aim>>;

/// The options that go on to a container's elements: those that it has no use for, and those aimed at them.
template <class Options>
using element_options = mp::mp_append<not_aimed_at<aim::elements, Options>, aimed_at<aim::elements, Options>>;

/// The options of each component of a vector.
template <class Options>
struct by_axis {
  using axes = mp::mp_copy_if_q<Options, aims_at<aim::axis>>;

  template <std::size_t I>
  struct is_axis {
    template <class Constant>
    using fn = std::bool_constant<Constant::value.index == I>;
  };

  template <std::size_t I>
  using at = mp::mp_append<element_options<not_aimed_at<aim::axis, Options>>,
                           all_unpacked<mp::mp_copy_if_q<axes, is_axis<I>>>>;

  template <class... Axes>
  static constexpr bool are_below([[maybe_unused]] std::size_t count, mp::mp_list<Axes...> /*axes*/) {
    return ((Axes::value.index < count) && ...);
  }
};

}  // namespace bitflect::detail
