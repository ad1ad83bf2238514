// The payload format of Unity's Netcode for GameObjects.
#pragma once

#include <bitflect/codec/select.hpp>
#include <bitflect/dialect/unity/memcpy.hpp>
#include <bitflect/dialect/unity/strings.hpp>
#include <bitflect/plan/policy.hpp>

namespace bitflect {
namespace unity {

/// What `BufferSerializer::SerializeValue` writes, from version 1.2.0 on.
struct ngo {
  static constexpr detail::wire_format format = detail::unity_format;
};

}  // namespace unity

namespace detail {

template <>
struct policy<unity::ngo> {
  template <class T, class Options>
  static constexpr auto choose() {
    if constexpr (engine_text<T>)
      return tag<text_for<T, unity_text<16>, Options>>{};
    else if constexpr (is_by_memcpy<T>())
      return tag<reject_unused_options<Options, typename in_memory<T, unity::ngo>::codec>>{};
  }
};

}  // namespace detail
}  // namespace bitflect
