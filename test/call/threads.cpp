// Several threads encode one value and decode one input at once, from the first call on. Built with ThreadSanitizer.
#include <array>
#include <cstddef>
#include <cstdint>
#include <latch>
#include <memory>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include <bitflect/model.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

namespace {

using bytes = std::vector<std::byte>;

/// Its default is no constant, so the first call builds it.
struct unit {
  std::string name = "a name too long to lie inside the string";
  std::uint8_t health = 0;
};
BITFLECT_STRUCT((unit, extensible), (name, omit_default), (health, range(0, 100)));

struct world {
  std::vector<unit> units;
  std::unordered_map<std::uint16_t, std::uint16_t> scores;
  std::shared_ptr<unit> leader;
};

template <class Dialect, class T>
bool round_trips(const T& value) {
  bytes wire;
  bytes again;
  T received;
  return bitflect::encode<Dialect>(value, wire) && bitflect::decode<Dialect>(wire, received) &&
         bitflect::encode<Dialect>(received, again) && wire == again;
}

bool shares_a_model(const world& base, const world& value) {
  const bitflect::model<world> model;
  bytes change;
  world received;
  return model.encode_delta(base, value, change) && model.decode_delta(change, base, received) &&
         received.leader->health == 2;
}

bool work(const world& base, const world& value, const bytes& bad_packet) {
  bytes change;
  world received = base;  // It shares the leader, which the decode must leave alone.
  return shares_a_model(base, value) && round_trips<bitflect::native>(value) &&
         round_trips<bitflect::unity::ngo>(value.units) && round_trips<bitflect::unreal::ue4>(value.units) &&
         bitflect::encode_delta(base, value, change) && bitflect::decode_delta(change, base, received) &&
         received.leader->health == 2 && base.leader->health == 1 &&
         bitflect::message_set<world>::dispatch(bad_packet, [](const world& /*message*/) {})
             .error()
             .message()
             .starts_with("world");
}

}  // namespace

int main() {
  const world base{{{}, {"Ada", 3}}, {{1, 2}}, std::make_shared<unit>(unit{"Bo", 1})};
  const world value{{{"Cy", 9}, {}, {"Ada", 3}}, {{1, 3}, {4, 5}}, std::make_shared<unit>(unit{"Bo", 2})};
  const bytes bad_packet(1);

  std::array<bool, 4> passed{};
  std::latch start(passed.size());
  std::vector<std::thread> threads;
  threads.reserve(passed.size());
  for (bool& ok : passed)
    threads.emplace_back([&, outcome = &ok] {
      start.arrive_and_wait();
      *outcome = true;
      for (int round = 0; round < 50; ++round) *outcome = *outcome && work(base, value, bad_packet);
    });
  for (std::thread& thread : threads) thread.join();
  return passed == std::array{true, true, true, true} ? 0 : 1;
}
