// A game's effect context in Unreal's wire format, written and read with no engine.
#include <cstddef>
#include <iostream>
#include <vector>

#include <bitflect/unreal.hpp>

#include "hex.hpp"

namespace unreal = bitflect::unreal;

struct AuraContext : unreal::effect_context {  // flags 0 to 6
  bool is_blocked_hit = false;                 // flag 7
  bool is_critical_hit = false;                // flag 8
};
BITFLECT_STRUCT((AuraContext, base<unreal::effect_context>), (is_blocked_hit, echo), (is_critical_hit, echo));

int main() {
  AuraContext context;
  context.instigator = unreal::net_guid{40};
  context.is_critical_hit = true;

  std::vector<std::byte> payload;
  const auto sent = bitflect::encode<unreal::ue5>(context, payload);

  AuraContext received;
  const auto got = bitflect::decode<unreal::ue5>(bitflect::bit_span(payload, 0, sent.bits()), received);

  if (!sent || !got || received.instigator != context.instigator || !received.is_critical_hit) return 1;
  std::cout << sent.bits() << " bits: " << hex(payload) << '\n';
}
