// Text files as editors and shells save them.
#include "text_reader.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <bitflect/core/text.hpp>

#include "bad_input.hpp"

namespace bitflect::tool {
namespace {

std::string from_utf16(std::string_view units, bool is_big_endian) {
  std::string text;
  const auto refusal = [&](const char* cause) { return bad_input(place_in(text, text.size()), cause); };
  const auto take_unit = [&] {
    if (units.size() < 2) throw refusal("the UTF-16 text ends inside a character");
    const auto byte = [&](bool second) { return char32_t{static_cast<unsigned char>(units[second ? 1 : 0])}; };
    const char32_t unit = byte(!is_big_endian) << 8U | byte(is_big_endian);
    units.remove_prefix(2);
    return unit;
  };
  while (!units.empty()) {
    char32_t character = take_unit();
    if (detail::is_surrogate(character)) {
      const char32_t low = take_unit();
      if (character >= 0xdc00 || low < 0xdc00 || low > 0xdfff) throw refusal("half of a UTF-16 pair is missing");
      character = 0x10000 + ((character - 0xd800) << 10U) + (low - 0xdc00);
    }
    std::array<unsigned char, 4> bytes{};
    text.append(reinterpret_cast<const char*>(bytes.data()), detail::put_utf8(character, bytes));
  }
  return text;
}

}  // namespace

std::string utf8_text(std::string_view file) {
  const bool is_utf16 = file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff");
  std::string text = is_utf16 ? from_utf16(file.substr(2), file[0] == '\xfe') : std::string(file);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  const std::size_t good = std::min(detail::valid_utf8_prefix(std::as_bytes(std::span(text))), text.find('\0'));
  if (good != text.size())
    throw bad_input(place_in(text, good), "this is not text in UTF-8, or in UTF-16 with a byte-order mark");
  return text;
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  for (const char next : text) {
    if (next == '\xa0' && plain.ends_with('\xc2'))
      plain.back() = ' ';
    else
      plain += next;
  }
  return plain;
}

std::string place_in(std::string_view text, std::size_t offset) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (const char next : text.substr(0, offset)) {
    if ((next & 0xc0) != 0x80) ++column;
    if (next != '\n') continue;
    ++line;
    column = 1;
  }
  return "line " + std::to_string(line) + ", column " + std::to_string(column);
}

}  // namespace bitflect::tool
