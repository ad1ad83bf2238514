// The text that the reports share: sizes, shares, colours and tables.
#include <bitflect/core/hide_macros.inc>

#include "report_text.hpp"

#include <algorithm>
#include <utility>

#include <bitflect/core/limits.hpp>
#include <bitflect/schema/datum.hpp>

namespace bitflect::detail {
namespace {

std::size_t width_of(const std::string& text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

std::string size_text(std::uint64_t bits) { return bits == unbounded ? "any" : std::to_string(bits); }

std::string member_text(const explanation::range& part) {
  return part.path + (part.role.empty() ? "" : " (" + part.role + ')');
}

std::string percent_text(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "";
  const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
  if (part != 0 && share < 0.5) return "<1%";
  return part != whole && share >= 99.5 ? ">99%" : fixed_text(share, 0) + '%';
}

std::string counted(std::uint64_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string painted(const std::string& text, ink colour, style look) {
  if (look == style::plain || colour == ink::normal || text.empty()) return printable(text);
  return "\x1b[" + std::to_string(static_cast<unsigned>(colour)) + 'm' + printable(text) + "\x1b[0m";
}

text_table::text_table(std::vector<column> columns) : columns_(std::move(columns)), widths_(columns_.size()) {
  std::vector<std::string> titles;
  titles.reserve(columns_.size());
  for (const column& next : columns_) titles.emplace_back(next.title);
  add(std::move(titles), ink::bold);
}

void text_table::add(std::vector<std::string> cells, ink colour) {
  constexpr std::size_t widest = 60;  // One long cell must not push every line out.
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = printable(cells[i]);
    widths_[i] = std::max(widths_[i], std::min(width_of(cells[i]), widest));
  }
  lines_.push_back({std::move(cells), colour});
}

std::string text_table::text(style look) const {
  std::string out;
  for (const line& next : lines_) {
    for (std::size_t i = 0; i < next.cells.size(); ++i) {
      const std::size_t gap = widths_[i] - std::min(width_of(next.cells[i]), widths_[i]);
      out.append(columns_[i].is_number ? gap : 0, ' ');
      out += painted(next.cells[i], next.colour != ink::normal ? next.colour : columns_[i].colour, look);
      out.append(columns_[i].is_number ? 2 : gap + 2, ' ');
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
