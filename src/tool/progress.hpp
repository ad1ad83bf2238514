// Shows on standard error how far a long command has come.
#pragma once

#include <cstdint>
#include <string>

#include "files.hpp"

namespace bitflect::tool {

/// A terminal gets one bar that changes, and a log about ten lines.
class progress_bar {
 public:
  /// It is silent until `silent_for` is done.
  progress_bar(const std::string& label, std::uint64_t silent_for);
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar();

  /// Where `done` is more than `all`, it is shown as mebibytes.
  void show(std::uint64_t done, std::uint64_t all);

 private:
  std::string label_;
  std::uint64_t least_step_;
  std::uint64_t next_;
  bool redraws_ = is_terminal(stderr);
  bool has_shown_ = false;
};

inline constexpr std::uint64_t mebibyte = 1 << 20;

}  // namespace bitflect::tool
