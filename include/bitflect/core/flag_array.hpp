// A struct's flags, of any number.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

template <std::size_t Count>
struct flag_array {
  static constexpr std::size_t word_count = Count / 64 + 1;

  /// 0 or 1.
  [[nodiscard]] BITFLECT_DETAIL_INLINE constexpr std::size_t operator[](std::size_t flag) const noexcept {
    return narrow<std::size_t>(words[flag / 64] >> (flag % 64) & 1U);
  }
  /// The flags from `flag` up to the end of its word, lowest first.
  [[nodiscard]] BITFLECT_DETAIL_INLINE constexpr std::uint64_t from(std::size_t flag) const noexcept {
    return words[flag / 64] >> (flag % 64);
  }

  BITFLECT_DETAIL_INLINE constexpr void raise_if(std::size_t flag, bool condition) noexcept {
    words[flag / 64] |= std::uint64_t{condition} << (flag % 64);
  }
  BITFLECT_DETAIL_INLINE constexpr void lower_if(std::size_t flag, bool condition) noexcept {
    words[flag / 64] &= ~(std::uint64_t{condition} << (flag % 64));
  }

  friend constexpr bool operator==(const flag_array&, const flag_array&) = default;

  std::uint64_t words[word_count]{};  // NOLINT(modernize-avoid-c-arrays): indexed without a call in debug builds
};

/// The flags of a `flag_array` of any size.
struct flag_view {
  [[nodiscard]] constexpr std::size_t operator[](std::size_t flag) const noexcept {
    return narrow<std::size_t>(words[flag / 64] >> (flag % 64) & 1U);
  }
  [[nodiscard]] constexpr std::uint64_t from(std::size_t flag) const noexcept {
    return words[flag / 64] >> (flag % 64);
  }

  const std::uint64_t* words;
};

}  // namespace bitflect::detail
