// What is well-formed UTF-8, and the surrogate pairs of UTF-16.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <bitflect/core/compiler.hpp>

namespace bitflect::detail {

inline constexpr char32_t not_a_character = 0xffffffff;

/// Takes the first character off `text`, which is not empty. If that is ill-formed, takes nothing and returns
/// `not_a_character`. Overlong forms, surrogates and numbers above U+10FFFF are ill-formed.
BITFLECT_EXPORT char32_t take_utf8(std::span<const std::byte>& text) noexcept;

/// Stores a character as UTF-8, and returns its length.
BITFLECT_EXPORT std::size_t put_utf8(char32_t character, std::array<unsigned char, 4>& bytes) noexcept;

constexpr bool is_surrogate(char32_t unit) noexcept { return unit >> 11U == 0xd800 >> 11U; }

/// A character from U+10000 on takes two UTF-16 code units: a high surrogate, and then a low one.
constexpr char32_t high_surrogate_of(char32_t character) noexcept { return 0xd7c0 + (character >> 10U); }
constexpr char32_t low_surrogate_of(char32_t character) noexcept { return 0xdc00 + (character & 0x3ffU); }

/// Gives `not_a_character` unless the two are such a pair.
constexpr char32_t join_surrogates(char32_t high, char32_t low) noexcept {
  if (high >> 10U != 0xd800 >> 10U || low >> 10U != 0xdc00 >> 10U) return not_a_character;
  return ((high - 0xd7c0) << 10U) + (low & 0x3ffU);
}

/// The length of the well-formed part at the start.
BITFLECT_EXPORT std::size_t valid_utf8_prefix(std::span<const std::byte> text) noexcept;

/// Most text is ASCII, where a character is one code unit in every encoding. These move it in words.
BITFLECT_EXPORT bool is_ascii(std::span<const std::byte> text) noexcept;

/// Stores ASCII as UTF-16, little-endian. `to` has twice the bytes of `text`.
BITFLECT_EXPORT void widen_ascii(std::span<const std::byte> text, std::byte* to) noexcept;

/// The reverse, from twice as many bytes as `text` has. Returns false if a unit is not ASCII.
BITFLECT_EXPORT bool narrow_ascii(const std::byte* units, std::span<std::byte> text) noexcept;

}  // namespace bitflect::detail
