// Draws the times as bars: a block for each workload, with encode on the left and decode on the right.
#include <algorithm>
#include <sstream>

#include "harness/report.hpp"

namespace bench {
namespace {

constexpr int width = 860;
constexpr int line_height = 16;
constexpr int codec_left = 230;
constexpr int encode_left = 240;
constexpr int decode_left = 550;
constexpr double longest_bar = 240;

class drawing {
 public:
  void text(double x, const std::string& words, const char* attributes = "") {
    body_ << "<text x='" << x << "' y='" << top_ + 11 << "' " << attributes << ">" << words << "</text>\n";
  }

  void bars(const std::string& codec, const figures& times, double slowest_ns) {
    text(codec_left, codec, "text-anchor='end'");
    for (const auto& [left, ns] : {std::pair{encode_left, times.encode_ns}, {decode_left, times.decode_ns}}) {
      const double length = ns / slowest_ns * longest_bar;
      body_ << "<rect x='" << left << "' y='" << top_ << "' width='" << fixed(length, 1) << "' height='13' fill='"
            << (codec == ours ? "#0969da" : "#afb8c1") << "'/>\n";
      text(left + length + 5, fixed(ns, 1));
    }
    new_line();
  }

  void new_line() { top_ += line_height; }

  [[nodiscard]] std::string svg() const {
    return "<svg xmlns='http://www.w3.org/2000/svg' width='" + std::to_string(width) + "' height='" +
           std::to_string(top_) +
           "' font-family='sans-serif' font-size='12' fill='#1f2328'>\n<rect width='100%' height='100%' "
           "fill='white'/>\n" +
           body_.str() + "</svg>\n";
  }

 private:
  std::ostringstream body_;
  int top_ = line_height;
};

}  // namespace

std::string chart(const std::vector<comparison>& results, const std::string& caption) {
  constexpr const char* bold = "font-weight='bold'";
  drawing image;
  image.text(12, "Nanoseconds for one message; shorter is better. Each workload has its own scale. " + caption);
  image.new_line();
  image.new_line();
  image.text(encode_left, "Encode", bold);
  image.text(decode_left, "Decode", bold);
  image.new_line();
  for (auto first = results.begin(), last = first; first != results.end(); first = last) {
    double slowest_ns = std::max(first->our.encode_ns, first->our.decode_ns);
    for (; last != results.end() && last->rival->row == first->rival->row; ++last)
      slowest_ns = std::max({slowest_ns, last->their.encode_ns, last->their.decode_ns});
    if (!first->rival->table.is_charted) continue;
    image.text(12, first->rival->row, bold);
    image.bars(ours, first->our, slowest_ns);
    for (auto next = first; next != last; ++next) image.bars(next->rival->codec, next->their, slowest_ns);
    image.new_line();
  }
  return image.svg();
}

}  // namespace bench
