// When bad packets make a command fail.
#pragma once

#include <cstdint>
#include <string>

#include "bad_input.hpp"
#include "commands.hpp"

namespace bitflect::tool {

/// Throws if most packets are bad, since the few others may decode by chance, and stand for little. `detail` is the
/// sentences that say why.
inline void expect_most_good(const request& asked, const std::string& file, std::uint64_t good, std::uint64_t bad,
                             const std::string& detail) {
  if (bad <= good || asked.is_partial) return;
  const std::string counts = std::to_string(bad) + " of its " + std::to_string(good + bad);
  throw bad_input(file, counts + " packets are bad. " + detail + " To use only the good ones, give --partial.");
}

}  // namespace bitflect::tool
