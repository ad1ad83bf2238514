// A program built as game engines build theirs: no exceptions, no RTTI, and macros with everyday names.
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#define min(a, b) bitflect_used_the_min_macro
#define max(a, b) bitflect_used_the_max_macro
#define check(condition) bitflect_used_the_check_macro
#define verify(condition) bitflect_used_the_verify_macro

#include <bitflect/bitflect.hpp>

#if !defined(min) || !defined(max) || !defined(check) || !defined(verify)
#error "bitflect.hpp must leave the program's macros defined"
#endif

// Every other header, with the macros in force.
#include "all_headers.cpp"  // NOLINT(bugprone-suspicious-include): generated, and only a list of includes

namespace {

struct Effect {
  virtual ~Effect() = default;
  std::uint8_t level = 0;
};
BITFLECT_STRUCT(Effect, (level, range(0, 100)));

struct Message {
  std::string name;
  std::optional<std::vector<float>> path;
  std::unique_ptr<Effect> effect;
};

}  // namespace

int main() {
  Message sent{"spark", std::vector<float>{1, 2}, std::make_unique<Effect>()};
  sent.effect->level = 42;
  std::vector<char> packet;
  Message received;
  const bool arrived = bitflect::encode(sent, packet) && bitflect::decode(packet, received) &&
                       received.name == sent.name && received.path == sent.path && received.effect->level == 42;

  sent.effect->level = 101;
  const std::string refusal = bitflect::encode(sent, packet).error().message();
  std::puts(refusal.c_str());
  return arrived && refusal.find("level") != std::string::npos ? 0 : 1;
}
