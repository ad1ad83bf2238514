// Keys, weights and states that are unusual, and the memory that they take.
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "support/allocations.hpp"
#include "support/arena.hpp"
#include "support/bad_link.hpp"

namespace {

using namespace support;

enum class door_id : std::uint8_t {};

struct chest {
  int gold = 0;
  std::vector<std::uint8_t> contents{};
};
BITFLECT_STRUCT(chest, (gold, range(0, 1000)), contents);

struct vault {
  std::uint32_t time = 0;
  std::map<door_id, chest> chests{};
  std::unordered_map<float, int> marks{};
};
BITFLECT_STRUCT(vault, (time, bitflect::snapshot_time), chests, marks);

constexpr door_id first_door{1};

TEST_CASE("a number that is too large for an enum's key selects no other entity") {
  connection<vault> link;
  link.tick({0, {{first_door, {}}}}, bitflect::visible(&vault::chests, std::vector{257}, &vault::marks, bitflect::all));
  CHECK(link.receiver.value().chests.empty());
  link.history.remove(&vault::chests, 257);
  link.history.push({}, bitflect::only_updates);
  link.send();
  CHECK(link.receiver.value().chests.size() == 1);
}

TEST_CASE("a key that is not equal to itself is refused, and the other entities arrive") {
  connection<vault> link;
  const bitflect::result pushed = link.history.push({0, {}, {{1.F, 5}, {std::numeric_limits<float>::quiet_NaN(), 6}}});
  CHECK(pushed.error().code == bitflect::errc::invalid_value);
  link.send();
  CHECK(link.receiver.value().marks == std::unordered_map<float, int>{{1.F, 5}});
  CHECK(static_cast<bool>(link.history.push({})));
}

TEST_CASE("a weight that is too small for a float does not hide its entity") {
  connection<vault> link;
  link.tick({0, {{first_door, {}}}}, [](const auto& /*key*/, const auto& /*entity*/) { return 1e-60; });
  CHECK(link.receiver.value().chests.size() == 1);
}

TEST_CASE("an entity that fails as it comes into view does not show the state that was hidden") {
  const auto when_poor_or_broken = []<class Entity>(const auto& /*key*/, [[maybe_unused]] const Entity& entity) {
    if constexpr (std::is_same_v<Entity, chest>) return entity.gold != 777 ? 1.F : 0.F;
    return 0.F;
  };
  connection<vault> link;
  link.tick({0, {{first_door, {777}}}}, when_poor_or_broken);
  link.tick({1, {{first_door, {5000}}}}, when_poor_or_broken);
  CHECK(!link.sent.skipped());
  CHECK(link.receiver.value().chests.empty());
  link.tick({2, {{first_door, {5}}}}, when_poor_or_broken);
  CHECK(link.receiver.value().chests.at(first_door).gold == 5);
}

TEST_CASE("an entity in parts has the world's time as soon as it is whole, however late the acknowledgements are") {
  for (const bitflect::snapshot_link kind : all_links) {
    bitflect::snapshot_history<vault> history;
    bitflect::snapshot_sender<vault> sender(history, kind);
    bitflect::snapshot_receiver<vault> receiver;
    vault world{0, {{first_door, {1, std::vector<std::uint8_t>(5000, 7)}}}};
    for (; world.time < 20; ++world.time) {
      history.push(world);
      bytes packet(1200);
      packet.resize(sender.write(packet).bytes());
      require_ok(receiver.read(packet));
      if (!receiver.value().chests.empty()) REQUIRE(receiver.time_of(&vault::chests, first_door) == world.time);
    }
    CHECK(receiver.value().chests.size() == 1);
  }
}

TEST_CASE("a list of bytes takes memory in step with its size, and gives it back") {
  constexpr std::size_t count = 200;
  constexpr std::size_t size = 5000;
  const std::size_t before = live_bytes();
  bitflect::snapshot_history<vault> history;
  const auto push_all = [&](std::size_t length) {
    for (std::size_t id = 0; id < count; ++id)
      history.update(&vault::chests, id, {0, std::vector<std::uint8_t>(length)});
    for (int tick = 0; tick < 2; ++tick) history.push({}, bitflect::only_updates);
  };
  push_all(size);
  CHECK(live_bytes() - before <= 3 * count * size);
  push_all(1);
  CHECK(live_bytes() - before <= count * size / 2);
}

}  // namespace
