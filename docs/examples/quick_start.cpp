// The README's example: a struct, the hand-written code that its annotation replaces, the two calls, and an error.
#include <array>
#include <bit>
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

struct Writer {
  std::vector<std::byte> bytes;

  void put(auto number) {
    for (const std::byte byte : std::as_bytes(std::span(&number, 1))) bytes.push_back(byte);
  }
};

// What the annotation replaces, on a little-endian processor.
void write(Writer& out, const Action& a) {
  const int flags = (a.heading ? 1 : 0) | (a.targets.empty() ? 0 : 2) | (a.amount != 0 ? 4 : 0);
  out.put(static_cast<std::uint8_t>(flags | (a.should_queue ? 8 : 0)));
  out.put(a.id);
  if (a.heading) out.put(*a.heading);
  if (!a.targets.empty()) out.put(static_cast<std::uint8_t>(a.targets.size()));
  for (const std::uint16_t target : a.targets) out.put(target);
  if (a.amount != 0) out.put(a.amount);
}

int main() {
  const Action action{.id = 7, .heading = {}, .targets = {5, 6}, .should_queue = true};
  Action received;

  std::array<std::byte, bitflect::max_bytes<Action>> packet{};
  auto sent = bitflect::encode(action, packet);
  auto got = bitflect::decode(std::span(packet).first(sent.bytes()), received);

  if (!sent || !got || received.targets != action.targets) return 1;
  std::cout << hex(std::span(packet).first(sent.bytes())) << '\n';

  Writer by_hand;
  write(by_hand, action);
  if (std::endian::native == std::endian::little && hex(by_hand.bytes) != hex(std::span(packet).first(sent.bytes())))
    return 1;

  packet[5] = std::byte{200};
  got = bitflect::decode(std::span(packet).first(sent.bytes()), received);
  if (!got) std::cout << got.error().message() << '\n';
}
