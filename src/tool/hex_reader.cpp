// Hex as people paste it.
#include "hex_reader.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <span>
#include <string>

#include <bitflect/core/text.hpp>

#include "bad_input.hpp"
#include "dump_reader.hpp"
#include "text_reader.hpp"

namespace bitflect::tool {
namespace {

class hex_scanner {
 public:
  explicit hex_scanner(std::string_view text) : text_(text), rest_(text) {}

  std::vector<std::byte> read() {
    std::vector<std::byte> bytes;
    while (!rest_.empty()) {
      if (skip({" ", "\t", "\r", "\n", ",", "{", "}", "\""})) continue;
      const std::string digits = take_group();
      for (std::size_t i = 0; i < digits.size(); i += 2) {
        unsigned char byte = 0;
        std::from_chars(digits.data() + i, digits.data() + i + 2, byte, 16);
        bytes.push_back(std::byte{byte});
      }
      // Only between two groups: elsewhere these mark a dump's offset or a negative number.
      if (is_digit_at(1)) skip({":", "-"});
    }
    return bytes;
  }

 private:
  bool skip(std::initializer_list<std::string_view> choices) {
    const auto* const found =
        std::ranges::find_if(choices, [this](std::string_view choice) { return rest_.starts_with(choice); });
    if (found != choices.end()) rest_.remove_prefix(found->size());
    return found != choices.end();
  }

  [[nodiscard]] bool is_digit_at(std::size_t index) const {
    return index < rest_.size() && std::string_view("0123456789abcdefABCDEF").find(rest_[index]) != std::string::npos;
  }

  [[nodiscard]] bool is_letter_next() const {
    return !rest_.empty() && (rest_[0] | 0x20) >= 'a' && (rest_[0] | 0x20) <= 'z';
  }

  void take_digits(std::string& digits) {
    for (; is_digit_at(0) && !rest_.starts_with("0x") && !rest_.starts_with("0X"); rest_.remove_prefix(1))
      digits += rest_[0];
  }

  /// An even number of digits.
  std::string take_group() {
    const std::size_t start = offset();
    const bool has_prefix = skip({"0x", "0X", "\\x"});
    std::string digits;
    take_digits(digits);
    if (has_prefix && digits.empty()) throw bad_input(place_in(text_, start), "no hex digit follows the prefix");
    if (has_prefix && digits.size() == 1) return '0' + digits;
    // A narrow window may wrap a long group in the middle of a byte.
    while (digits.size() % 2 != 0 && digits.size() > 1 && skip({"\r\n", "\n"})) take_digits(digits);
    if (digits.empty() || (digits.size() % 2 != 0 && is_letter_next())) refuse_character();
    if (digits.size() % 2 != 0)
      throw bad_input(place_in(text_, start), "this group has an odd number of hex digits; a byte needs two, or 0x");
    return digits;
  }

  [[noreturn]] void refuse_character() const {
    std::span after = std::as_bytes(std::span(rest_));
    detail::take_utf8(after);
    throw bad_input(place_in(text_, offset()),
                    '"' + std::string(rest_.substr(0, rest_.size() - after.size())) + "\" is not a hex digit");
  }

  [[nodiscard]] std::size_t offset() const { return text_.size() - rest_.size(); }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

std::vector<std::byte> read_hex(std::string_view file) {
  const std::string text = with_plain_spaces(utf8_text(file));
  if (looks_like_dump(text))
    throw std::runtime_error(
        "it looks like a dump with offsets, which --hex-dump reads; if it is all data, remove the spaces");
  return hex_scanner(text).read();
}

}  // namespace bitflect::tool
