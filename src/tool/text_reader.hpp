// Text files as editors and shells save them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bitflect::tool {

/// Drops a byte-order mark, and converts UTF-16 that has one. Throws `bad_input` for what is not text.
std::string utf8_text(std::string_view file);

/// Turns the no-break spaces of text from a web page into plain ones.
std::string with_plain_spaces(std::string_view text);

/// Such as "line 2, column 7", for the byte at `offset`.
std::string place_in(std::string_view text, std::size_t offset);

}  // namespace bitflect::tool
