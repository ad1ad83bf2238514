// Bytes over time, in a fixed number of spans that grow longer as needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace bitflect::tool {

class timeline {
 public:
  /// Times may come in any order.
  void add(double seconds, std::size_t bytes);

  /// The bytes of each span, from the first packet on. It is empty if no packet had a time.
  [[nodiscard]] const std::vector<std::uint64_t>& spans() const { return spans_; }
  [[nodiscard]] double span_seconds() const { return span_seconds_; }
  /// In bytes a second, over the busiest span.
  [[nodiscard]] double peak() const;

  /// The duration, and the mean and the peak bandwidth, as a sentence; or nothing.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::uint64_t> spans_;
  double span_seconds_ = 0.125;
  double start_ = 0;  // Of the first span.
  double first_ = 0;
  double last_ = 0;
};

/// Such as "12.5 kB/s".
std::string rate_text(double bytes_a_second);
/// Such as "0.25 s".
std::string seconds_text(double seconds);

}  // namespace bitflect::tool
