// What is well-formed UTF-8.
#pragma once

#include <cstddef>
#include <span>

namespace bitflect::detail {

inline constexpr char32_t not_a_character = 0xffffffff;

/// Takes the first character off `text`, which is not empty. If that is ill-formed, takes nothing and returns
/// `not_a_character`. Overlong forms, surrogates and numbers above U+10FFFF are ill-formed.
char32_t take_utf8(std::span<const std::byte>& text) noexcept;

/// The length of the well-formed part at the start.
std::size_t valid_utf8_prefix(std::span<const std::byte> text) noexcept;

}  // namespace bitflect::detail
