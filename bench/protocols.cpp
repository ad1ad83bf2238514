// Three declared protocols against hand-written parsers.
#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "codecs/library.hpp"
#include "codecs/protocol_parsers.hpp"
#include "harness/registry.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

constexpr group declared{7, "protocols", "Declared protocols"};

/// The messages have no `==`. Two are equal if bitflect gives one the bytes that the parser gives the other.
template <class Parser, class Dialect>
struct compared : Parser::message {
  bool operator==(const compared& other) const {
    std::vector<std::byte> first(2048);
    std::vector<std::byte> second(2048);
    return std::ranges::equal(library<Dialect>::encode(plain(), first), Parser::encode(other, second));
  }
  [[nodiscard]] const typename Parser::message& plain() const { return *this; }
};

template <class Parser, class Dialect>
struct declared_codec {
  static input encode(const typename Parser::message& message, output out) {
    return library<Dialect>::encode(message, out);
  }
  static bool decode(input in, typename Parser::message& message) { return library<Dialect>::decode(in, message); }
};

template <class Parser, class Dialect>
void add_protocol(const std::string& name, typename Parser::message (*make)(dice&)) {
  for (const presence kind : {presence::random, presence::steady}) {
    const auto messages = traffic(kind, [make](dice& roll) { return compared<Parser, Dialect>{make(roll)}; });
    add<declared_codec<Parser, Dialect>>(declared, name + suffix_of(kind), ours, messages);
    add<Parser>(declared, name + suffix_of(kind), "hand-written", messages, 0.9);
  }
}

template <class List>
List letters(dice& roll, std::uint32_t least, std::uint32_t most) {
  List made(least + roll.below(most - least + 1), 'a');
  for (auto& next : made) next = static_cast<typename List::value_type>('a' + roll.below(26));
  return made;
}

protocols::mqtt_connect::message any_connect(dice& roll) {
  protocols::mqtt_connect::message made;
  made.clean_session = roll.chance(0.5);
  made.keep_alive = roll.any<std::uint16_t>();
  made.client_id = letters<std::string>(roll, 8, 23);
  if (roll.chance(0.5)) {
    made.will = {letters<std::string>(roll, 8, 40), letters<std::vector<std::uint8_t>>(roll, 1, 64)};
    made.will_qos = static_cast<std::uint8_t>(roll.below(3));
    made.will_retain = roll.chance(0.5);
  }
  if (roll.chance(0.5)) made.username = letters<std::string>(roll, 4, 20);
  if (made.username && roll.chance(0.7)) made.password = letters<std::vector<std::uint8_t>>(roll, 8, 32);
  return made;
}

protocols::rtp::message any_rtp(dice& roll) {
  protocols::rtp::message made;
  made.marker = roll.chance(0.1);
  made.payload_type = static_cast<std::uint8_t>(roll.below(128));
  made.sequence = roll.any<std::uint16_t>();
  made.timestamp = roll.any<std::uint32_t>();
  made.ssrc = roll.any<std::uint32_t>();
  made.csrc.assign(roll.chance(0.3) ? 1 + roll.below(4) : 0, roll.any<std::uint32_t>());
  if (roll.chance(0.5)) made.extension = {0xbede, std::vector(1 + roll.below(3), roll.any<std::uint32_t>())};
  made.payload = letters<std::vector<std::uint8_t>>(roll, 20, 160);
  return made;
}

protocols::quake2_entity::message any_entity(dice& roll) {
  protocols::quake2_entity::message made;
  made.number = static_cast<std::uint16_t>(1 + roll.below(400));
  for (auto* member : {&made.model, &made.model2, &made.model3, &made.model4, &made.sound, &made.event})
    if (roll.chance(0.1)) *member = roll.any<std::uint8_t>();
  for (auto* member : {&made.skin, &made.effects, &made.renderfx})
    if (roll.chance(0.1)) *member = roll.below(1U << (8 + 6 * roll.below(3)));
  for (auto* member : {&made.x, &made.y, &made.z})
    if (roll.chance(0.6)) *member = roll.between(-4000, 4000);
  for (auto* member : {&made.pitch, &made.yaw, &made.roll})
    if (roll.chance(0.3)) *member = roll.between(-180, 360);
  if (roll.chance(0.5)) made.frame = static_cast<std::uint16_t>(roll.below(300));
  if (roll.chance(0.2)) made.old_origin = {roll.between(-4000, 4000), roll.between(-4000, 4000), 24};
  if (roll.chance(0.1)) made.solid = roll.any<std::uint16_t>();
  // Values on the grid leave no rounding for the two codecs to differ in.
  std::vector<std::byte> bytes(64);
  if (!quake2_parser::decode(quake2_parser::encode(made, bytes), made)) throw std::runtime_error("a bad entity");
  return made;
}

const registration rows([] {
  add_protocol<mqtt_parser, protocols::mqtt_connect::dialect>("MQTT CONNECT", any_connect);
  add_protocol<rtp_parser, protocols::rtp::dialect>("RTP", any_rtp);
  add_protocol<quake2_parser, protocols::quake2_entity::dialect>("Quake 2 entity", any_entity);
});

}  // namespace
}  // namespace bench
