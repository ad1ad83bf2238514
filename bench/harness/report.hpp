// The results as Markdown and as a chart.
#pragma once

#include <string>
#include <vector>

#include "harness/registry.hpp"

namespace bench {

/// bitflect beside one other codec, on the same messages.
struct comparison {
  const entry* rival;
  figures our, their;

  [[nodiscard]] double encode_ratio() const { return their.encode_ns / our.encode_ns; }
  [[nodiscard]] double decode_ratio() const { return their.decode_ns / our.decode_ns; }
};

/// Every pair of which both sides ran, in the order of the report.
std::vector<comparison> comparisons();

std::string fixed(double value, int decimals);
std::string tables(const std::vector<comparison>& results);
/// An SVG image of the groups that ask for one.
std::string chart(const std::vector<comparison>& results, const std::string& caption);

}  // namespace bench
