// How a file in bench/ adds its rows: it defines a `registration`, whose function calls `add`.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/trial.hpp"

namespace bench {

/// One table of the report.
struct group {
  int order;
  const char* name;  ///< Starts each benchmark's name, for --benchmark_filter.
  const char* title;
  bool is_charted = false;
};

/// The codec with which the others of a row are compared.
inline constexpr const char* ours = "bitflect";

struct entry {
  group table;
  std::string row, codec;
  double target;  ///< How many times as fast as this codec bitflect should be, or 0.
  std::function<std::unique_ptr<trial>()> start;
  std::unique_ptr<trial> started;
};

inline std::deque<entry>& entries() {
  static std::deque<entry> all;
  return all;
}

/// Markdown for what is not a time. It follows its group's table, if any of that group ran.
struct appendix {
  group table;
  std::string (*write)();
};

inline std::vector<appendix>& appendices() {
  static std::vector<appendix> all;
  return all;
}

template <class Codec, class M>
void add(const group& table, const std::string& row, const char* codec, const lazy_corpus<M>& messages,
         double target = 0) {
  const auto start = [messages]() -> std::unique_ptr<trial> {
    return std::make_unique<codec_trial<Codec, M>>(*messages);
  };
  entries().push_back({table, row, codec, target, start, nullptr});
}

struct registration {
  explicit registration(void (*add_rows)()) { add_rows(); }
};

}  // namespace bench
