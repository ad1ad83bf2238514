// bitflect's own wire format.
#pragma once

#include <bitflect/codec/select.hpp>
#include <bitflect/plan/policy.hpp>

namespace bitflect {

/// The default dialect: as small as the annotations allow, with exactly one encoding for each value.
struct native {
  static constexpr detail::wire_format format = detail::native_format;
};

}  // namespace bitflect
