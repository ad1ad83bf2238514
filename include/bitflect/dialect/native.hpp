// bitflect's own wire format.
#pragma once

#include <bitflect/codec/select.hpp>
#include <bitflect/plan/policy.hpp>

namespace bitflect {

/// The default dialect: as small as the annotations allow, with exactly one encoding for each value.
struct native {};

template <>
struct detail::policy<native> {
  static constexpr const wire_format& format = native_format;

  template <class T, class Options>
  static constexpr void choose() {}
};

}  // namespace bitflect
