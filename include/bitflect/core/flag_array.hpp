// A struct's flags, of any number.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

template <std::size_t WordCount>
struct flag_words {
  static constexpr std::size_t word_count = WordCount;

  /// 0 or 1.
  [[nodiscard]] BITFLECT_DETAIL_INLINE constexpr std::size_t operator[](std::size_t flag) const noexcept {
    return detail::narrow<std::size_t>(words[flag / 64] >> (flag % 64) & 1U);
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

  friend constexpr bool operator==(const flag_words&, const flag_words&) = default;

  std::uint64_t words[WordCount]{};  // NOLINT(modernize-avoid-c-arrays): indexed without a call in debug builds
};

/// Most structs share one type, and so share the code of their members.
template <std::size_t Count>
using flag_array = flag_words<Count / 64 + 1>;

/// The flags of a `flag_array` of any size.
struct flag_view {
  [[nodiscard]] constexpr std::size_t operator[](std::size_t flag) const noexcept {
    return narrow<std::size_t>(words[flag / 64] >> (flag % 64) & 1U);
  }
  [[nodiscard]] constexpr std::uint64_t from(std::size_t flag) const noexcept {
    return words[flag / 64] >> (flag % 64);
  }

  std::uint64_t* words;
};

}  // namespace bitflect::detail
