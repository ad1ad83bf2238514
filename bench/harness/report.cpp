// Pairs bitflect's results with the others', and writes the tables.
#include "harness/report.hpp"

#include <array>
#include <cstdio>
#include <map>

namespace bench {
namespace {

std::string pair_of(double our, double their) {
  const auto text = [](double value) { return fixed(value, value < 1000 ? 1 : 0); };
  return text(our) + " / " + text(their);
}

std::string ratio_text(double ratio, double target) { return fixed(ratio, 2) + (ratio < target ? "x (missed)" : "x"); }

std::string line_of(const comparison& result) {
  const entry& rival = *result.rival;
  return "| " + rival.row + " | " + rival.codec + " | " + pair_of(result.our.bytes, result.their.bytes) + " | " +
         pair_of(result.our.encode_ns, result.their.encode_ns) + " | " +
         pair_of(result.our.decode_ns, result.their.decode_ns) + " | " +
         ratio_text(result.encode_ratio(), rival.target) + " | " + ratio_text(result.decode_ratio(), rival.target) +
         " | " + (rival.target > 0 ? fixed(rival.target, 2) + "x" : "") + " |\n";
}

std::string losses(const std::vector<comparison>& results) {
  constexpr double tie = 0.95;
  std::string text;
  for (const comparison& result : results) {
    std::string lost;
    if (result.encode_ratio() < tie) lost += ", encode " + fixed(result.encode_ratio(), 2) + "x";
    if (result.decode_ratio() < tie) lost += ", decode " + fixed(result.decode_ratio(), 2) + "x";
    if (result.their.bytes / result.our.bytes < tie) lost += ", bytes " + pair_of(result.our.bytes, result.their.bytes);
    if (!lost.empty())
      text += "- " + result.rival->row + ", against " + result.rival->codec + ":" + lost.substr(1) + "\n";
  }
  return "\n### Where bitflect loses by more than 5%\n\n" + (text.empty() ? "Nowhere in this run.\n" : text);
}

}  // namespace

std::string fixed(double value, int decimals) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
  return text.data();
}

std::vector<comparison> comparisons() {
  std::multimap<int, const entry*> rows;
  for (const entry& own : entries())
    if (own.codec == ours && own.started) rows.emplace(own.table.order, &own);
  std::vector<comparison> results;
  for (const auto& [order, own] : rows)
    for (const entry& rival : entries())
      if (&rival != own && rival.started && rival.table.order == order && rival.row == own->row)
        results.push_back({&rival, own->started->best(), rival.started->best()});
  return results;
}

std::string tables(const std::vector<comparison>& results) {
  std::string text;
  for (auto next = results.begin(); next != results.end();) {
    const group& table = next->rival->table;
    text += std::string("\n### ") + table.title +
            "\n\n| Messages | Against | Bytes | Encode, ns | Decode, ns | Encode speed | Decode speed | Target |\n"
            "|---|---|--:|--:|--:|--:|--:|--:|\n";
    for (; next != results.end() && next->rival->table.order == table.order; ++next) text += line_of(*next);
    for (const appendix& extra : appendices())
      if (extra.table.order == table.order) text += "\n" + extra.write();
  }
  return text + losses(results);
}

}  // namespace bench
