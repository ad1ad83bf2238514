// A struct's flags, of any number.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

/// For each byte, its eight bits as eight bytes.
inline constexpr auto spread_bits = [] {
  std::array<std::uint64_t, 256> rows{};
  std::uint64_t* const row = rows.data();
  for (unsigned byte = 1; byte < 256; ++byte)
    row[byte] = little_endian ? row[byte / 2] << 8U | byte % 2 : row[byte / 2] >> 8U | std::uint64_t{byte % 2} << 56U;
  return rows;
}();

/// Eight adjacent bools as the bits of one byte. The multiplication moves each to its place in the top byte.
BITFLECT_DETAIL_INLINE std::uint64_t gather_bools(const bool* first) noexcept {
  return load<8>(reinterpret_cast<const std::byte*>(first)) * 0x0102040810204080U >> 56U;
}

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

  /// The eight flags of the byte that holds `flag`, as eight bytes.
  [[nodiscard]] BITFLECT_DETAIL_INLINE const unsigned char* row_of(std::size_t flag) const noexcept {
    return reinterpret_cast<const unsigned char*>(
        opaque(spread_bits.data() + (words[flag / 64] >> (flag % 64 / 8 * 8) & 0xffU)));
  }
  /// As `operator[]` in one load, where the shift and the mask take three instructions.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::size_t look_up(std::size_t flag) const noexcept {
    // Finding the row pays only if several flags share it.
    return opaque(Count - flag / 8 * 8 <= 2 ? (*this)[flag] : std::size_t{row_of(flag)[flag % 8]});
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
