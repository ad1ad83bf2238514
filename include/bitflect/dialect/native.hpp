// bitflect's own wire format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/count.hpp>
#include <bitflect/codec/reserve.hpp>
#include <bitflect/codec/select.hpp>
#include <bitflect/codec/varint.hpp>
#include <bitflect/plan/policy.hpp>

namespace bitflect {

/// The default dialect: as small as the annotations allow, with one spelling for each value.
struct native {};

template <>
struct detail::policy<native> {
  static constexpr const char* name = "native";
  static constexpr alignment aligns = alignment::by_content;
  static constexpr bool canonical = true;
  static constexpr bool shrinks_enums = true;

  static constexpr std::size_t flag_word_bits(std::size_t flags) { return flags; }

  using boolean = bool_codec<1>;

  template <std::uint64_t Stated, std::uint64_t Limit>
  using count = std::conditional_t<Limit == unbounded, varint_codec<std::uint64_t>, fixed_count<bits_for(Limit)>>;

  template <class T, class Options>
  static constexpr void choose() {}
};

}  // namespace bitflect
