// The payload format of Unity's Netcode for GameObjects.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/codec/count.hpp>
#include <bitflect/codec/reserve.hpp>
#include <bitflect/codec/select.hpp>
#include <bitflect/dialect/unity/memcpy.hpp>
#include <bitflect/dialect/unity/strings.hpp>
#include <bitflect/plan/policy.hpp>

namespace bitflect {
namespace unity {

/// What `BufferSerializer::SerializeValue` writes, from version 1.2.0 on.
struct ngo {};

}  // namespace unity

namespace detail {

template <>
struct policy<unity::ngo> {
  static constexpr const char* name = "unity::ngo";
  static constexpr alignment aligns = alignment::bytes;
  /// A C# writer may send an empty array, or a zero, where ours would leave it out.
  static constexpr bool canonical = false;
  static constexpr bool shrinks_enums = false;

  /// A `[Flags]` enum is an `int` unless it says otherwise.
  static constexpr std::size_t flag_word_bits(std::size_t flags) { return (flags + 31) / 32 * 32; }

  using boolean = bool_codec<8>;

  template <std::uint64_t Stated, std::uint64_t Limit>
  using count = int32_count;

  template <class T, class Options>
  static constexpr auto choose() {
    if constexpr (engine_text<T>)
      return tag<text_for<T, unity_text<16>, Options>>{};
    else if constexpr (is_by_memcpy<T>())
      return tag<unless_left<Options, typename in_memory<T, unity::ngo>::codec>>{};
  }
};

}  // namespace detail
}  // namespace bitflect
