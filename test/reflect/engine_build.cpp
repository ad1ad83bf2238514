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

struct Burn : Effect {
  std::uint8_t seconds = 0;
};
BITFLECT_STRUCT((Burn, base<Effect>), seconds);

struct Unlisted : Burn {};

struct Handle {
  std::shared_ptr<Effect> effect;
};
BITFLECT_STRUCT(Handle, (effect, one_of<Effect, Burn>));

bool derived_types_are_told_apart() {
  const auto burn = std::make_shared<Burn>();
  burn->seconds = 3;
  std::vector<char> packet;
  Handle received{std::make_shared<Effect>()};
  // The flag, place 1 in the list, 7 bits of level, then the seconds.
  return bitflect::encode(Handle{burn}, packet) && packet == std::vector<char>{3, 6, 0} &&
         bitflect::decode(packet, received) && std::static_pointer_cast<Burn>(received.effect)->seconds == 3 &&
         bitflect::encode(Handle{std::make_shared<Unlisted>()}, packet).error().code == bitflect::errc::unknown_type;
}

bool derived_types_are_not_sliced() {
  const std::unique_ptr<Effect> burn = std::make_unique<Burn>();
  return bitflect::measure(burn).error().code == bitflect::errc::unknown_type;
}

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
  return arrived && derived_types_are_told_apart() && derived_types_are_not_sliced() &&
                 refusal.find("level") != std::string::npos
             ? 0
             : 1;
}
