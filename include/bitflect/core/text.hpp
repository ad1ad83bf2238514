// What is well-formed UTF-8.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace bitflect::detail {

inline constexpr char32_t not_a_character = 0xffffffff;

/// Takes the first character off `text`, which is not empty. If that is ill-formed, takes nothing and returns
/// `not_a_character`. Overlong forms, surrogates and numbers above U+10FFFF are ill-formed.
char32_t take_utf8(std::span<const std::byte>& text) noexcept;

/// Stores a character as UTF-8, and returns its length.
std::size_t put_utf8(char32_t character, std::array<unsigned char, 4>& bytes) noexcept;

constexpr bool is_surrogate(char32_t unit) noexcept { return unit >> 11U == 0xd800 >> 11U; }

/// The length of the well-formed part at the start.
std::size_t valid_utf8_prefix(std::span<const std::byte> text) noexcept;

}  // namespace bitflect::detail
