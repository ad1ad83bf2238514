// Reads and writes UTF-8.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/text.hpp>

namespace bitflect::detail {

char32_t take_utf8(std::span<const std::byte>& text) noexcept {
  const auto lead = std::to_integer<unsigned char>(text[0]);
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  const std::size_t length = greater<std::size_t>(ones, 1);
  if (ones == 1 || ones > 4 || length > text.size()) return not_a_character;
  char32_t character = lead & 0x7fU >> ones;
  for (const std::byte next : text.subspan(1, length - 1)) {
    if (std::to_integer<unsigned>(next) >> 6U != 2) return not_a_character;
    character = character << 6U | (std::to_integer<char32_t>(next) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  if (character < least[length] || character > 0x10ffff || is_surrogate(character)) return not_a_character;
  text = text.subspan(length);
  return character;
}

std::size_t put_utf8(char32_t character, std::array<unsigned char, 4>& bytes) noexcept {
  const std::size_t length =
      1 + std::size_t{character >= 0x80} + std::size_t{character >= 0x800} + std::size_t{character >= 0x10000};
  for (std::size_t i = length - 1; i > 0; --i, character >>= 6U)
    bytes[i] = narrow<unsigned char>(0x80U | (character & 0x3fU));
  bytes[0] = narrow<unsigned char>(length == 1 ? character : 0xff00U >> length | character);
  return length;
}

std::size_t valid_utf8_prefix(std::span<const std::byte> text) noexcept {
  const std::size_t size = text.size();
  while (!text.empty()) {
    if (text.size() >= 8 && (load<8>(text.data()) & 0x8080808080808080U) == 0)
      text = text.subspan(8);
    else if (take_utf8(text) == not_a_character)
      break;
  }
  return size - text.size();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
