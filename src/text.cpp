// Reads and writes UTF-8, and moves ASCII in words.
#include <bitflect/core/hide_macros.inc>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/text.hpp>

namespace bitflect::detail {
namespace {

constexpr std::uint64_t top_bits = 0x8080808080808080;

/// So many characters fill a vector register, which the compiler then uses.
constexpr std::size_t text_piece = 16;

std::uint16_t in_little_endian(std::uint16_t unit) noexcept { return little_endian ? unit : byte_swapped(unit); }

}  // namespace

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
    std::size_t ascii = text[0] < std::byte{0x80} ? 1 : 0;
    if (text.size() >= 8) ascii = narrow<std::size_t>(std::countr_zero(load<8>(text.data()) & top_bits) / 8);
    text = text.subspan(ascii);
    if (ascii == 0 && take_utf8(text) == not_a_character) break;
  }
  return size - text.size();
}

// In these loops the last piece overlaps the one before, so that no loop over single characters follows.

bool is_ascii(std::span<const std::byte> text) noexcept {
  if (text.size() < 8) return (load(text.data(), text.size()) & top_bits) == 0;
  std::uint64_t all = load<8>(text.data() + text.size() - 8);
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) all |= load<8>(text.data() + at);
  return (all & top_bits) == 0;
}

void widen_ascii(std::span<const std::byte> text, std::byte* to) noexcept {
  const auto widen_piece = [&](std::size_t at) {
    std::array<std::uint8_t, text_piece> characters;
    std::array<std::uint16_t, text_piece> units;
    std::memcpy(characters.data(), text.data() + at, sizeof characters);
    for (std::size_t i = 0; i < text_piece; ++i) units[i] = in_little_endian(characters[i]);
    std::memcpy(to + 2 * at, units.data(), sizeof units);
  };
  if (text.size() < text_piece) {
    for (std::size_t at = 0; at < text.size(); ++at) store<2>(to + 2 * at, load<1>(text.data() + at));
    return;
  }
  for (std::size_t at = 0; at + text_piece < text.size(); at += text_piece) widen_piece(at);
  widen_piece(text.size() - text_piece);
}

bool narrow_ascii(const std::byte* units, std::span<std::byte> text) noexcept {
  std::uint64_t all = 0;
  const auto narrow_piece = [&](std::size_t at) {
    std::array<std::uint16_t, text_piece> wide;
    std::array<std::uint8_t, text_piece> characters;
    std::memcpy(wide.data(), units + 2 * at, sizeof wide);
    for (std::size_t i = 0; i < text_piece; ++i) characters[i] = narrow<std::uint8_t>(in_little_endian(wide[i]));
    std::memcpy(text.data() + at, characters.data(), sizeof characters);
    const std::byte* const piece = units + 2 * at;
    all |= load<8>(piece) | load<8>(piece + 8) | load<8>(piece + 16) | load<8>(piece + 24);
  };
  if (text.size() < text_piece) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      all |= load<2>(units + 2 * at);
      text[at] = units[2 * at];
    }
  } else {
    for (std::size_t at = 0; at + text_piece < text.size(); at += text_piece) narrow_piece(at);
    narrow_piece(text.size() - text_piece);
  }
  return (all & 0xff80ff80ff80ff80) == 0;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
