// What a fuzz target gives the driver, and how it reports a finding.
#pragma once

#include <cstddef>
#include <source_location>
#include <string_view>
#include <vector>

#include <bitflect/core/limits.hpp>
#include <bitflect/core/result.hpp>

namespace fuzz {

using bytes = std::vector<std::byte>;

struct trial {
  bytes data;     ///< Untrusted. The allocation has no slack, so the sanitizer sees any over-read.
  bytes earlier;  ///< One of the subject's seeds, to make a used object from. It may be empty.
  bitflect::limits limits;
};

/// One reader under test.
struct subject {
  /// Returns why the data was refused, and where; the driver mends it there to get further.
  bitflect::error (*check)(const trial& input);
  /// Seeds that mending random bytes would not find.
  std::vector<bytes> examples{};
};

/// Each target defines this. An input's first byte chooses among them.
std::vector<subject> subjects();

/// True for one input in eight, chosen by its hash. Only those get the checks that take longest and find least.
bool is_thorough();

/// Prints bytes that explain a finding.
void show(const char* label, const bytes& data);

/// Each of these ends the program if what it states is false.
void require(bool holds, std::string_view claim, std::source_location place = std::source_location::current());
void require_success(const bitflect::result& outcome, std::source_location place = std::source_location::current());
void require_same(const bytes& a, const bytes& b, std::source_location place = std::source_location::current());
void require_same(const bitflect::result& a, const bitflect::result& b,
                  std::source_location place = std::source_location::current());

}  // namespace fuzz
