// Small pieces of text, and tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>

namespace bitflect::detail {

/// Lower case.
std::string hex_digits(std::uint64_t value, std::size_t count);
std::string hex_of(std::span<const std::byte> bytes);

/// With a point whatever the locale, and `decimals` digits after it.
std::string fixed_text(double value, int decimals);
/// "1 byte", "2 bytes".
std::string counted(std::uint64_t count, const char* noun);

/// The codes of a terminal.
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
