// Bytes over time.
#include "timeline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "schema/formatting.hpp"

namespace bitflect::tool {

void timeline::add(double seconds, std::size_t bytes) {
  constexpr double most_spans = 128;
  if (spans_.empty()) start_ = first_ = last_ = seconds;
  first_ = std::min(first_, seconds);
  last_ = std::max(last_, seconds);
  for (; last_ - std::min(first_, start_) >= most_spans * span_seconds_; span_seconds_ *= 2) {
    spans_.resize(spans_.size() + spans_.size() % 2);
    for (std::size_t i = 0; i < spans_.size() / 2; ++i) spans_[i] = spans_[2 * i] + spans_[2 * i + 1];
    spans_.resize(spans_.size() / 2);
  }
  if (seconds < start_) {
    const double earlier_spans = std::ceil((start_ - seconds) / span_seconds_);
    spans_.insert(spans_.begin(), static_cast<std::size_t>(earlier_spans), 0);
    start_ -= earlier_spans * span_seconds_;
  }
  const auto index = static_cast<std::size_t>(std::max(seconds - start_, 0.0) / span_seconds_);
  spans_.resize(std::max(spans_.size(), index + 1));
  spans_[index] += bytes;
}

double timeline::peak() const {
  return spans_.empty() ? 0 : static_cast<double>(std::ranges::max(spans_)) / span_seconds_;
}

std::string timeline::text() const {
  if (spans_.empty()) return "";
  const auto bytes = static_cast<double>(std::reduce(spans_.begin(), spans_.end()));
  const double seconds = std::max(last_ - first_, span_seconds_);
  return "Over " + seconds_text(seconds) + ": " + rate_text(bytes / seconds) + " on average, and " + rate_text(peak()) +
         " in the busiest " + seconds_text(span_seconds_) + '.';
}

std::string rate_text(double bytes_a_second) {
  if (bytes_a_second >= 1e6) return detail::fixed_text(bytes_a_second / 1e6, 1) + " MB/s";
  return bytes_a_second >= 1e3 ? detail::fixed_text(bytes_a_second / 1e3, 1) + " kB/s"
                               : detail::fixed_text(bytes_a_second, 0) + " B/s";
}

std::string seconds_text(double seconds) {
  std::string digits = detail::fixed_text(seconds, seconds < 1 ? 3 : 1);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits + " s";
}

}  // namespace bitflect::tool
