// Each option of wire.hpp in deltas and in snapshots.
#include <map>
#include <random>

#include <bitflect/snapshot.hpp>
#include <bitflect/values.hpp>

#include "schema/codec.hpp"
#include "support/combinations.hpp"
#include "support/delta.hpp"
#include "support/schema.hpp"

namespace {

using namespace support;
using namespace combinations;
using everything = together<for_deltas>;

/// Gives each struct of the value a new one, with a chance of a third.
void change_some(everything& value, std::mt19937& generator) {
  const auto fresh = bitflect::random_value<everything>(generator);
  boost::mp11::mp_for_each<boost::mp11::mp_iota<boost::mp11::mp_size<for_deltas>>>([&](auto index) {
    if (generator() % 3 == 0) std::get<index>(value) = std::get<index>(fresh);
  });
}

TEST_CASE("every option works in a delta, and the tool reads and writes the same bits") {
  namespace inner = bitflect::detail;
  std::mt19937 generator(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values in each run
  const auto source = loaded(bitflect::schema_json<everything>());
  everything value;
  for (int i = 0; i < 200; ++i) {
    const everything baseline = value;
    change_some(value, generator);
    require_ok(checked_delta(baseline, value));

    inner::datum before;
    inner::datum after;
    REQUIRE(!inner::decode_packet(*source, from_hex(hex_of(baseline)), before));
    REQUIRE(!inner::decode_packet(*source, from_hex(hex_of(value)), after));
    const bytes packet = packet_from(baseline, value);
    inner::packed_value code;
    CHECK(!inner::pack_delta(*source, before, after, code));
    CHECK(hex(code.bytes) == hex(packet));
    CHECK(!inner::decode_delta_packet(*source, packet, before, nullptr));
    CHECK(inner::to_json_line(before) == inner::to_json_line(after));
  }
}

TEST_CASE("a delta sends only the members that a condition lets through, and no bit for the condition") {
  const by_value crate{1, false, 500, {}};
  CHECK(checked_delta(crate, by_value{1, false, 900, {}}).bits() == 1);
  by_value received;
  require_ok(bitflect::decode_delta(packet_from(crate, by_value{2, false, 900, {}}), crate, received));
  CHECK(received.x == 900);
  require_ok(bitflect::decode_delta(packet_from(received, crate), received, received));
  CHECK(!received.x.has_value());
}

struct world {
  u8 phase = 0;
  int countdown = 0;
  std::map<int, everything> entities;
};
BITFLECT_STRUCT(world, (magic, constant("W")), phase, (countdown, when(equals("phase", 1))), entities);

TEST_CASE("every option works in a snapshot") {
  std::mt19937 generator(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values in each run
  bitflect::snapshot_history<world> history;
  bitflect::snapshot_sender<world> sender(history);
  bitflect::snapshot_receiver<world> receiver;
  bytes buffer(1U << 20U);
  world state;
  for (int tick = 0; tick < 100; ++tick) {
    state.phase = static_cast<u8>(tick / 3 % 2);
    state.countdown = tick;
    change_some(state.entities[tick % 4], generator);
    history.push(state);
    const auto sent = sender.write(std::span(buffer));
    REQUIRE(static_cast<bool>(sent));
    require_ok(receiver.read(std::span(buffer).first(sent.bytes())));
    sender.acknowledge(receiver.ack());
    CHECK(hex_of(receiver.value()) == hex_of(state));
  }
}

struct scaled_point {
  float x = 0;
  std::uint8_t y = 0;
};
BITFLECT_STRUCT(scaled_point, (x, scale(8), bits(16)), y);

TEST_CASE("a delta rounds a scaled member that has not changed") {
  const scaled_point baseline{1.01F, 0};
  bytes delta;
  REQUIRE(bitflect::encode_delta(baseline, scaled_point{1.01F, 1}, delta));
  scaled_point received;
  REQUIRE(bitflect::decode_delta(delta, baseline, received));
  CHECK(received.x == 1);
}

}  // namespace
