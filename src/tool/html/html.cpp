// A profile as one web page. Text from outside reaches it only through `escaped`, and never an attribute.
#include "html.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

#include <bitflect/schema/datum.hpp>

#include "inspect/report_text.hpp"

namespace bitflect::tool {
namespace {

using detail::fixed_text;
using detail::member_text;
using detail::size_text;
using std::to_string;

constexpr const char* style_sheet =
#include "report.css.inc"
    ;

std::string escaped(std::string_view text) {
  constexpr std::size_t longest = 500;
  std::string out;
  for (const char c : detail::printable(text.substr(0, longest))) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    out += is_markup ? "&#" + to_string(int{c}) + ';' : std::string(1, c);
  }
  return text.size() > longest ? out + "&hellip;" : out;
}

std::string tag(const std::string& name, const std::string& html, const std::string& style = {}) {
  return '<' + name + (style.empty() ? "" : " class=\"" + style + '"') + '>' + html + "</" + name + '>';
}

std::string code(const std::string& text) { return tag("code", escaped(text)); }

/// Sets what is between backticks as code.
std::string prose(const std::string& text) {
  std::string html;
  bool is_code = false;
  for (const char c : escaped(text)) {
    const char* const mark = is_code ? "</code>" : "<code>";
    html += c == '`' ? mark : std::string(1, c);
    is_code = is_code != (c == '`');
  }
  return is_code ? html + "</code>" : html;
}

std::string cell(const std::string& html) { return tag("td", html); }
std::string number_cell(const std::string& html) { return tag("td", html, "n"); }

/// A title that starts with '#' is over numbers.
std::string table(std::initializer_list<std::string> titles, const std::string& rows) {
  std::string head;
  for (const std::string& title : titles) head += title[0] == '#' ? tag("th", title.substr(1), "n") : tag("th", title);
  return tag("table", tag("tr", head) + '\n' + rows);
}

std::string section(const std::string& title, const std::string& html) {
  return tag("section", tag("h2", title) + '\n' + html) + '\n';
}

std::string numbers(std::initializer_list<std::pair<const char*, std::uint64_t>> attributes) {
  std::string text;
  for (const auto& [name, value] : attributes) text += std::string(" ") + name + "=\"" + to_string(value) + '"';
  return text;
}

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string bar_of(double share, const std::string& colour) {
  return R"(<svg class="bar" aria-hidden="true"><rect class="track" width="100%" height="10" rx="3"/><rect class=")" +
         colour + "\" width=\"" + fixed_text(100 * share, 1) + R"(%" height="10" rx="3"/></svg>)";
}

std::string bar_cell(std::uint64_t part, std::uint64_t whole, const std::string& colour) {
  return number_cell(escaped(detail::percent_text(part, whole)) + bar_of(ratio(part, whole), colour));
}

/// Gives each of a message's members a colour, which the bit map and the chart share.
class palette {
 public:
  explicit palette(const bandwidth_profile& profile) {
    for (const bandwidth_profile::row& next : profile.rows)
      if (next.depth == 1 && next.bits != 0) colours_.emplace(next.path, colours_.size() % 8);
  }

  /// The colour's class, and the path from the member's name on.
  [[nodiscard]] std::pair<std::string, std::string> find(const std::string& path) const {
    for (std::size_t end = path.size(); end != std::string::npos && end != 0; end = path.find_last_of(".[", end - 1))
      if (const auto found = colours_.find(path.substr(0, end)); found != colours_.end())
        return {'c' + to_string(found->second), path.substr(path.rfind('.', end - 1) + 1)};
    return {"frame", ""};
  }

 private:
  std::map<std::string, std::size_t> colours_;
};

constexpr std::uint64_t row_bits = 128;
constexpr std::uint64_t most_bits = 96 * row_bits;  // More than fits an Ethernet frame.
constexpr std::uint64_t bit_width = 8;
constexpr std::uint64_t row_height = 40;
constexpr std::uint64_t map_left = 36;
constexpr std::uint64_t map_top = 16;

std::uint64_t x_of(std::uint64_t bit) { return map_left + bit % row_bits * bit_width; }
std::uint64_t y_of(std::uint64_t bit) { return map_top + bit / row_bits * row_height; }

std::string axis_label(std::uint64_t x, std::uint64_t y, std::uint64_t byte) {
  return "<text class=\"axis\"" + numbers({{"x", x}, {"y", y}}) + '>' + to_string(byte) + "</text>";
}

/// One box for each row that the range touches. Each is an <svg>, which clips its text.
std::string range_boxes(const explanation::range& part, const palette& colours) {
  auto [colour, label] = colours.find(part.path);
  if (!part.role.empty()) label += (label.empty() ? "(" : " (") + part.role + ')';
  const std::uint64_t end = std::min(part.first_bit + part.bit_count, most_bits);
  std::string svg;
  for (std::uint64_t bit = part.first_bit; bit < end; bit += row_bits - bit % row_bits) {
    const std::uint64_t width = std::min(end - bit, row_bits - bit % row_bits) * bit_width - 2;
    svg += "<svg" + numbers({{"x", x_of(bit)}, {"y", y_of(bit)}, {"width", width}, {"height", row_height - 3}}) + '>';
    svg += tag("title",
               escaped(member_text(part)) + ", " + detail::counted(part.bit_count, "bit") + ": " + escaped(part.value));
    svg += "<rect class=\"" + colour + R"(" width="100%" height="100%" rx="3"/>)";
    if (width > 3 * bit_width)
      svg += R"(<text x="5" y="15" font-weight="bold">)" + escaped(label) + R"(</text><text x="5" y="30">)" +
             escaped(part.value) + "</text>";
    svg += "</svg>\n";
  }
  return svg;
}

std::string bit_map(const explanation& sample, const palette& colours) {
  if (sample.ranges.empty()) return "";
  const std::uint64_t end = sample.ranges.back().first_bit + sample.ranges.back().bit_count;
  const std::uint64_t shown =
      std::clamp<std::uint64_t>(std::max(end, sample ? 0 : sample.bit_offset + 1), 1, most_bits);
  std::string html = R"(<svg class="map" role="img" aria-label="The bits of a packet" viewBox="0 0 )" +
                     to_string(map_left + row_bits * bit_width) + ' ' + to_string(y_of(shown - 1) + row_height) + "\">";
  for (std::uint64_t bit = 0; bit < row_bits; bit += 8) html += axis_label(x_of(bit), 10, bit / 8);
  for (std::uint64_t bit = 0; bit < shown; bit += row_bits) html += axis_label(0, y_of(bit) + 22, bit / 8);
  std::string rows;
  for (std::size_t i = 0; i < std::min<std::size_t>(sample.ranges.size(), most_bits); ++i) {
    const explanation::range& part = sample.ranges[i];
    if (part.first_bit >= most_bits) break;
    html += range_boxes(part, colours);
    rows += tag("tr", number_cell(to_string(part.first_bit)) + number_cell(to_string(part.bit_count)) +
                          cell(code(member_text(part))) + cell(code(part.value))) +
            '\n';
  }
  if (!sample && sample.bit_offset < most_bits)
    html +=
        "<rect class=\"fault\"" +
        numbers(
            {{"x", x_of(sample.bit_offset)}, {"y", y_of(sample.bit_offset)}, {"width", 3}, {"height", row_height}}) +
        "/>";
  html += "</svg>";
  if (end > most_bits) html += tag("p", "Only the first " + to_string(most_bits / 8) + " bytes are shown.", "note");
  if (!sample) html += tag("p", escaped(sample.message), "bad");
  html += tag("details", tag("summary", "Each range") + table({"#bit", "#bits", "member", "value"}, rows));
  return section("One packet " + tag("small", escaped(sample.title) + "; the numbers count bytes"), html);
}

/// A column for each span of time.
std::string time_chart(const timeline& bytes) {
  if (bytes.spans().empty()) return "";
  constexpr std::uint64_t left = 76;
  constexpr std::uint64_t width = 984;
  constexpr std::uint64_t top = 8;
  constexpr std::uint64_t height = 140;
  const auto label = [](std::uint64_t x, std::uint64_t y, const char* anchor, const std::string& text) {
    return R"(<text class="axis" text-anchor=")" + (anchor + ('"' + numbers({{"x", x}, {"y", y}}))) + '>' + text +
           "</text>";
  };
  const std::size_t count = bytes.spans().size();
  const double seconds = bytes.span_seconds();
  std::string svg = R"(<svg class="map" role="img" aria-label="Bandwidth over time" viewBox="0 0 1060 168">)";
  for (std::uint64_t k = 0; k <= 2; ++k) {
    const double share = static_cast<double>(k) / 2;
    const std::uint64_t y = top + height - k * height / 2;
    svg += R"(<rect class="track")" + numbers({{"x", left}, {"y", y}, {"width", width}, {"height", 1}}) + "/>" +
           label(left - 6, y + 4, "end", rate_text(share * bytes.peak())) +
           label(left + k * width / 2, top + height + 16, std::array{"start", "middle", "end"}[k],
                 seconds_text(share * static_cast<double>(count) * seconds));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const double rate = static_cast<double>(bytes.spans()[i]) / seconds;
    const auto tall = static_cast<std::uint64_t>(std::ceil(height * rate / std::max(bytes.peak(), 1e-30)));
    svg += R"(<rect class="c0")" +
           numbers({{"x", left + i * width / count},
                    {"y", top + height - tall},
                    {"width", width / count - 1},
                    {"height", tall}}) +
           '>' + tag("title", rate_text(rate) + " from " + seconds_text(static_cast<double>(i) * seconds)) +
           "</rect>\n";
  }
  return section("Bandwidth over time " + tag("small", bytes.text()), svg + "</svg>");
}

std::string figures(const bandwidth_profile& profile) {
  const auto figure = [](const std::string& value, const char* meaning) {
    return tag("div", tag("b", value) + tag("small", meaning));
  };
  std::string html =
      tag("div",
          figure(to_string(profile.packets), "packets") + figure(to_string(profile.bytes), "bytes in all") +
              figure(fixed_text(ratio(profile.bytes, profile.packets), 1), "bytes a packet") +
              figure(to_string(profile.bad_packets), "bad packets, left out"),
          "figures");
  if (profile.bad_packets != 0) html += section("The first bad packet", tag("p", escaped(profile.first_error), "bad"));
  return html + '\n';
}

std::string members(const bandwidth_profile& profile, const palette& colours) {
  std::string rows;
  for (const bandwidth_profile::row& next : profile.rows) {
    const std::string name = code(next.path);
    rows += tag("tr", cell(next.depth > 1 ? tag("small", name) : tag("b", name)) +
                          bar_cell(next.bits, 8 * profile.bytes, colours.find(next.path).first) +
                          number_cell(fixed_text(ratio(next.bits, profile.packets) / 8, 1)) +
                          bar_cell(next.present, next.chances, "often") + number_cell(escaped(next.least)) +
                          number_cell(escaped(next.greatest))) +
            '\n';
  }
  return section("Where the bits go",
                 table({"member", "#share of the bits", "#bytes a packet", "#present", "#least", "#greatest"}, rows));
}

/// Both columns of bars have one scale.
std::string delta_table(const delta_profile& deltas, const palette& colours) {
  if (deltas.rows.empty() || (!deltas.has_plain && !deltas.has_model)) return "";
  const double most = std::max({deltas.rows[0].plain, deltas.rows[0].modelled, 1.0});
  std::string rows;
  for (const delta_profile::row& next : deltas.rows) {
    const auto bar = [&](double bits) {
      return number_cell(fixed_text(bits, 1) + bar_of(bits / most, colours.find(next.path).first));
    };
    rows += tag("tr", cell(tag(next.depth > 1 ? "small" : "b", code(next.path))) +
                          (deltas.has_plain ? bar(next.plain) : "") + (deltas.has_model ? bar(next.modelled) : "")) +
            '\n';
  }
  if (!deltas.has_plain) return section(escaped(deltas.title()), table({"member", "#bits under the model"}, rows));
  return section(escaped(deltas.title()),
                 deltas.has_model ? table({"member", "#bits in a plain delta", "#bits under the model"}, rows)
                                  : table({"member", "#bits in a plain delta"}, rows));
}

std::string advice(const bandwidth_profile& profile) {
  std::string rows;
  for (const bandwidth_profile::suggestion& next : profile.advice)
    rows += tag("tr", number_cell(tag("b", fixed_text(next.saved_bytes, 1))) + cell(prose(next.text))) + '\n';
  return section("Advice", rows.empty() ? tag("p", "These packets suggest no saving.", "note")
                                        : table({"#bytes saved", "how"}, rows));
}

std::string layout_table(const type_layout& layout) {
  std::string rows;
  for (const type_layout::row& next : layout.rows)
    rows += tag("tr", cell(code(next.path)) + number_cell(next.flag ? to_string(*next.flag) : "") +
                          cell(escaped(next.presence)) + cell(escaped(next.encoding)) +
                          number_cell(size_text(next.least_bits)) + number_cell(size_text(next.most_bits))) +
            '\n';
  return section("Layout", table({"member", "#flag", "presence", "encoding", "#least bits", "#most bits"}, rows));
}

}  // namespace

std::string html_report(const profiled_packets& found, const type_layout& layout, const delta_profile& deltas) {
  const bandwidth_profile& profile = found.profile;
  const palette colours(profile);
  return R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)" + tag("title", escaped(profile.title)) +
         tag("style", '\n' + std::string(style_sheet)) + "</head><body>\n" +
         tag("h1", tag("small", "bitflect bandwidth profile") + escaped(profile.title)) + figures(profile) +
         (found.basis.empty() ? "" : tag("section", tag("p", escaped(found.basis), "note"))) +
         (found.left_out.empty() ? "" : tag("section", tag("p", escaped(found.left_out), "bad"))) +
         time_chart(found.over_time) + bit_map(found.sample, colours) + members(profile, colours) +
         delta_table(deltas, colours) + advice(profile) + layout_table(layout) + "</body></html>\n";
}

}  // namespace bitflect::tool
