// Small pieces of text, and tables.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>

namespace bitflect::detail {

/// The lowest `count` digits, in lower case.
std::string hex_digits(std::uint64_t value, std::size_t count);
std::string hex_of(std::span<const std::byte> bytes);

/// As `std::to_chars` writes it, and so with a point whatever the locale.
std::string number_text(auto value, auto... format) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr};
}
inline std::string fixed_text(double value, int decimals) {
  return number_text(value, std::chars_format::fixed, decimals);
}
/// Bits, or "any" for `unbounded`.
std::string size_text(std::uint64_t bits);
/// Such as "Move.targets (count)".
std::string member_text(const explanation::range& part);
/// Appends an item to a list in text. An empty item is left out.
void append_item(std::string& list, const std::string& item, const char* separator = ", ");
/// "92%", and never "100%" or "0%" for a share that is only close to that.
std::string percent_text(std::uint64_t part, std::uint64_t whole);
/// "1 byte", "2 bytes".
std::string counted(std::uint64_t count, const char* noun);

/// The escape codes of a terminal's colours.
enum class ink : std::uint8_t { normal = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// Makes `text` printable, too.
std::string painted(const std::string& text, ink colour, style look);

class text_table {
 public:
  struct column {
    const char* title;
    bool is_number = false;
    ink colour = ink::normal;
  };

  explicit text_table(std::vector<column> columns);

  /// A `colour` replaces those of the columns.
  void add(std::vector<std::string> cells, ink colour = ink::normal);
  [[nodiscard]] std::string text(style look) const;

 private:
  struct line {
    std::vector<std::string> cells;
    ink colour;
  };

  std::vector<column> columns_;
  std::vector<std::size_t> widths_;
  std::vector<line> lines_;
};

}  // namespace bitflect::detail
