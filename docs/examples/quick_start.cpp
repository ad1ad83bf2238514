// The README's example: a struct, the two calls, its bytes, and an error.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <span>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "hex.hpp"

struct Action {
  std::int32_t id = 0;
  std::optional<float> heading;        // flag 0
  std::vector<std::uint16_t> targets;  // flag 1
  float amount = 0;                    // flag 2
  bool should_queue = false;           // flag 3, no payload
};
BITFLECT_STRUCT(Action, id, heading, (targets, omit_empty, max_size(31)), (amount, omit_default), should_queue);

int main() {
  const Action action{.id = 7, .heading = {}, .targets = {5, 6}, .should_queue = true};
  Action received;

  std::array<std::byte, bitflect::max_bytes<Action>> packet{};
  auto sent = bitflect::encode(action, packet);
  auto got = bitflect::decode(std::span(packet).first(sent.bytes()), received);

  if (!sent || !got || received.targets != action.targets) return 1;
  std::cout << hex(std::span(packet).first(sent.bytes())) << '\n';

  packet[5] = std::byte{200};
  got = bitflect::decode(std::span(packet).first(sent.bytes()), received);
  if (!got) std::cout << got.error().message() << '\n';
}
