// The text that the reports share: sizes, shares, colours and tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>

#include "../schema/formatting.hpp"

namespace bitflect::detail {

struct node;

/// Such as "range(0, 100)" or "list of uint16, at most 31". It is in layout.cpp.
std::string encoding_text(const node& type);
/// Bits, or "any" for `unbounded`.
std::string size_text(std::uint64_t bits);
/// Such as "Move.targets (count)".
std::string member_text(const explanation::range& part);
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
