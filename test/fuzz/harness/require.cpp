// Prints a finding and aborts, which makes libFuzzer save the input.
#include <cstdio>
#include <cstdlib>
#include <string>

#include "target.hpp"

namespace fuzz {
namespace {

[[noreturn]] void fail(const std::string& finding, std::source_location place) {
  std::fprintf(stderr, "%s:%u: finding: %s\n", place.file_name(), place.line(), finding.c_str());
  std::abort();
}

std::string text_of(const bytes& data) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::byte byte : data)
    text += {digits[std::to_integer<unsigned>(byte) / 16], digits[std::to_integer<unsigned>(byte) % 16]};
  return text;
}

std::string text_of(const bitflect::result& outcome) {
  if (outcome) return std::to_string(outcome.bits()) + " bits";
  return "error " + std::to_string(static_cast<int>(outcome.error().code)) + ", " + outcome.error().message();
}

}  // namespace

void show(const char* label, const bytes& data) { std::fprintf(stderr, "%s: %s\n", label, text_of(data).c_str()); }

void require(bool holds, std::string_view claim, std::source_location place) {
  if (!holds) fail("it is false that " + std::string(claim), place);
}

void require_success(const bitflect::result& outcome, std::source_location place) {
  if (!outcome) fail(text_of(outcome), place);
}

void require_same(const bytes& a, const bytes& b, std::source_location place) {
  if (a != b) fail("the bytes differ:\n" + text_of(a) + '\n' + text_of(b), place);
}

void require_same(const bitflect::result& a, const bitflect::result& b, std::source_location place) {
  const bool is_same = a.bits() == b.bits() && a.error().code == b.error().code &&
                       a.error().bit_offset == b.error().bit_offset &&
                       (a || !is_thorough() || a.error().message() == b.error().message());
  if (!is_same) fail("the results differ:\n" + text_of(a) + '\n' + text_of(b), place);
}

}  // namespace fuzz
