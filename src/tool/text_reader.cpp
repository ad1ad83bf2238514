// Text files as editors and shells save them.
#include "text_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include <iconv.h>

#include <bitflect/core/text.hpp>

#include "bad_input.hpp"

namespace bitflect::tool {
namespace {

std::string from_utf16(std::string units, bool is_big_endian) {
  // Two bytes of UTF-16 become at most three of UTF-8.
  std::string text(units.size() / 2 * 3, '\0');
  char* from = units.data();
  char* to = text.data();
  std::size_t left = units.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw std::runtime_error("this system cannot convert UTF-16");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (left == 0) return text;
  throw bad_input(place_in(text, text.size()),
                  left < 4 ? "the UTF-16 text ends inside a character" : "half of a UTF-16 pair is missing");
}

}  // namespace

std::string utf8_text(std::string_view file) {
  const bool is_utf16 = file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff");
  std::string text = is_utf16 ? from_utf16(std::string(file.substr(2)), file[0] == '\xfe') : std::string(file);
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
