// Bytes as text, for the examples' output.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

inline std::string hex(std::span<const std::byte> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::byte byte : bytes) {
    const auto value = std::to_integer<unsigned>(byte);
    if (!text.empty()) text += ' ';
    text += {digits[value / 16], digits[value % 16]};
  }
  return text;
}
