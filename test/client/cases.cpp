// Writes the files for the tests of C# and TypeScript into the current folder: schemas, a model, and what C++ makes of
// packets.
#include <fstream>
#include <string>

#include <bitflect/inspect.hpp>
#include <bitflect/protocol.hpp>

#include "schema/formatting.hpp"
#include "zoo.hpp"

namespace {

using bitflect::detail::hex_of;
using zoo::bytes;

struct spy {
  std::uint8_t secret = 0;
};
BITFLECT_STRUCT(spy, (secret, present_if([](const spy& self) { return self.secret % 2 == 1; })));

/// Its keys are a struct and an array, one map has its name, it has no time, and its entity has a predicate.
struct hideout {
  std::map<zoo::point, spy> spies;
  std::uint8_t alarm = 0;
  std::map<std::array<std::uint8_t, 2>, bool> hideout{{{8, 9}, true}};
};
BITFLECT_STRUCT(hideout, spies, alarm, hideout);

template <class T>
std::string hex(const T& value) {
  bytes message;
  return bitflect::encode(value, message) ? hex_of(message) : "";
}

struct counts {
  void added(const auto& /*key*/, const auto& /*entity*/) { ++all[0]; }
  void changed(const auto& /*key*/, const auto& /*before*/, const auto& /*after*/) { ++all[1]; }
  void removed(const auto& /*key*/, const auto& /*entity*/) { ++all[2]; }

  std::array<int, 3> all{};
};

/// Each line has a packet and what follows from it, with tabs between: the error, the world, the acknowledgement, the
/// counts of events so far, and the sum of the animals' times.
void write_lossy_link(const bitflect::model<zoo::world>& model) {
  std::ofstream out("lossy.txt");
  bitflect::snapshot_receiver<zoo::world> receiver(model);
  counts events;
  zoo::play(model, {}, 20, 300, [&](const bytes& packet) {
    const bitflect::result got = receiver.read(packet, events);
    std::uint32_t times = 0;
    for (const auto& [id, held] : receiver.value().animals)
      times += receiver.time_of(&zoo::world::animals, id).value_or(0);
    out << hex_of(packet) << '\t' << (got ? "" : got.error().message()) << '\t' << hex(receiver.value()) << '\t'
        << hex(receiver.ack()) << '\t' << events.all[0] << ' ' << events.all[1] << ' ' << events.all[2] << '\t' << times
        << '\n';
    return receiver.ack();
  });
}

/// Each line has a packet.
template <class World>
void write_reliable_link(const char* name, World state, int ticks, auto change) {
  std::ofstream out(name);
  bitflect::snapshot_history<World> history;
  bitflect::snapshot_sender<World> sender(history, bitflect::reliable);
  for (bytes packet; ticks-- != 0; change(state)) {
    static_cast<void>(history.push(state));
    packet.resize(1200);
    out << hex_of(std::span(packet).first(sender.write(std::span(packet)).bytes())) << '\n';
  }
}

void write_message_sets() {
  std::ofstream out("messages.txt");
  support::random_bits random{1};
  for (int i = 0; i < 100; ++i) {
    bytes packet;
    bitflect::packet_writer writer(packet);
    if (zoo::messages::write(writer, bitflect::random_value<zoo::keeper>(random)) &&
        zoo::messages::write(writer, bitflect::random_value<zoo::ping>(random)) &&
        zoo::messages::write(writer, bitflect::random_value<zoo::animal>(random)))
      out << hex_of(packet) << '\n';
  }
}

}  // namespace

int main() {
  std::ofstream("world.json") << bitflect::schema_json<zoo::world>();
  std::ofstream("messages.json") << bitflect::schema_json<zoo::messages>();
  std::ofstream("ping.json") << bitflect::schema_json<zoo::ping>();
  std::ofstream("hideout.json") << bitflect::schema_json<hideout>();
  const auto model = zoo::trained_model();
  std::ofstream("model.txt") << hex_of(model.save());
  write_lossy_link(model);
  write_message_sets();

  zoo::world herd;
  for (std::uint16_t id = 0; id < 20; ++id) herd.animals[id].chip = id;
  write_reliable_link("steady.txt", herd, 400, [](zoo::world& state) {
    ++state.tick;
    state.levels[0] += 1;
    for (auto& [id, held] : state.animals) held.place.x = static_cast<std::int16_t>((state.tick + id) % 500);
  });
  std::ofstream("hideout_message.txt") << hex(hideout{{{{1, 2}, {3}}, {{4, 5}, {6}}}, 7});
  write_reliable_link("hideout.txt", hideout{{{{1, 2}, {3}}, {{4, 5}, {6}}}, 7}, 2, [](hideout& state) {
    state.spies.erase({4, 5});
    state.spies[{1, 2}].secret = 9;
  });
}
