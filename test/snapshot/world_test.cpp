// Who sees what of a world, and the kinds of member that a world can have.
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/arena.hpp"
#include "support/codes.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct viewer {
  std::uint8_t id = 0;
};

struct soldier {
  std::uint8_t owner = 0;  ///< Only the server knows it.
  float height = 0;
  std::int32_t ammo = -1;
  bool is_cloaked = false;
  bool operator==(const soldier&) const = default;
};
BITFLECT_STRUCT(soldier, (owner, skip), (height, quantize(0, 100, 0.5)),
                (ammo, present_if([](const soldier& self, const viewer& who) { return self.owner == who.id; })),
                is_cloaked);

struct battle {
  std::unordered_map<std::uint32_t, soldier> soldiers;
  std::map<std::uint8_t, std::uint8_t> traps;
  std::string plan;
};
BITFLECT_STRUCT(battle, (soldiers, omit_empty, max_size(200)),
                (traps, present_if([](const battle&, const viewer& who) { return who.id == 2; })),
                (plan,
                 present_if([](const battle& self, const viewer& who) { return self.soldiers.contains(who.id); })));

constexpr auto uncloaked = []<class Entity>(const auto& /*key*/, const Entity& entity) {
  if constexpr (std::is_same_v<Entity, soldier>)
    return entity.is_cloaked ? 0.0F : 1.0F;
  else
    return 1.0F;
};

TEST_CASE("a member arrives or is reset when the viewer or the owner changes") {
  connection<battle> link;
  battle world{{{1, {.owner = 1, .height = 3.2F, .ammo = 30}}}, {{4, 5}}, "north"};
  viewer who{1};
  const battle& seen = link.receiver.value();
  link.tick(world, bitflect::with_context(who));
  CHECK((seen.soldiers.at(1) == soldier{0, 3, 30, false}));
  CHECK((seen.plan == "north" && seen.traps.empty()));
  who.id = 2;
  link.tick(world, bitflect::with_context(who));
  CHECK(seen.soldiers.at(1).ammo == -1);
  CHECK((seen.plan.empty() && seen.traps == world.traps));
  world.soldiers[1].owner = 2;
  link.tick(world, bitflect::with_context(who));
  CHECK(seen.soldiers.at(1).ammo == 30);
  CHECK(link.tick(world, bitflect::with_context(who)).size() <= idle_bytes);
}

TEST_CASE("two worlds that differ only in what is hidden give the same bytes, whoever else is watching") {
  connection<battle> plain;
  connection<battle> secretive;
  bitflect::snapshot_sender<battle> other(secretive.history);
  plain.room = secretive.room = 40;
  const viewer who{1};
  const viewer other_viewer{2};
  random_bits random{4};
  battle world;
  for (int tick = 0; tick < 300; ++tick) {
    const auto id = static_cast<std::uint32_t>(10 + 2 * random.below(20));
    if (tick > 5 && random.below(3) != 0)
      world.soldiers[id] = {static_cast<std::uint8_t>(1 + id % 4 / 2), static_cast<float>(random.below(100)), 7, false};
    else
      world.soldiers.erase(id);
    battle more = world;
    for (auto& [key, one] : more.soldiers)
      if (one.owner != who.id) one.ammo = static_cast<std::int32_t>(random());
    for (std::size_t count = random.below(30); count != 0; --count)
      more.soldiers.try_emplace(static_cast<std::uint32_t>(3 + random.below(60)), soldier{1, 1, 1, true});
    more.traps[static_cast<std::uint8_t>(random())] = 1;
    more.plan.assign(random.below(9), 'x');
    plain.history.push(world);
    secretive.history.push(more);
    packet_of(other, 1200, bitflect::with_context(other_viewer));
    REQUIRE(hex(plain.tick(world, uncloaked, bitflect::with_context(who))) ==
            hex(secretive.tick(more, uncloaked, bitflect::with_context(who))));
  }
}

TEST_CASE("only the entities that a client sees count against max_size, and only they must be encodable") {
  connection<battle> link;
  const viewer who;
  battle world;
  for (std::uint32_t id = 1; id <= 201; ++id) world.soldiers[id];
  link.tick(world, bitflect::with_context(who));
  check_error(link.sent.skipped().error(), errc::over_limit, "soldiers[");
  CHECK(link.receiver.value().soldiers.size() == 200);
  world.soldiers[8] = {.height = 500, .is_cloaked = true};
  link.tick(world, uncloaked, bitflect::with_context(who));
  CHECK(link.sent.skipped());
  CHECK(link.receiver.value().soldiers.size() == 200);
  CHECK(!link.receiver.value().soldiers.contains(8));
  link.send(bitflect::with_context(who));
  check_error(link.sent.skipped().error(), errc::out_of_range, "soldiers[8].height");
}

TEST_CASE("a predicate is asked again in each write of one tick") {
  connection<battle> link;
  viewer who{1};
  link.tick({{{1, {.owner = 1, .ammo = 30}}}, {}, {}}, bitflect::with_context(who));
  who.id = 3;
  link.send(bitflect::with_context(who));
  CHECK(link.receiver.value().soldiers.at(1).ammo == -1);
}

struct counters {
  std::map<std::uint8_t, std::uint64_t> values;
};

TEST_CASE("a larger weight is sent sooner, none starves, and a weight of 0 or NaN hides") {
  connection<counters> link;
  link.room = 32;
  counters world;
  std::map<std::uint8_t, int> arrivals;
  random_bits random{1};
  const auto weight = [](std::uint8_t key, std::uint64_t /*value*/) {
    return std::array{
        0.0F, std::numeric_limits<float>::quiet_NaN(), -1.0F, 1e-6F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 10.0F}[key];
  };
  for (int tick = 0; tick < 400; ++tick) {
    for (std::uint8_t key = 0; key < 10; ++key) world.values[key] = random();
    link.tick(world, weight);
    for (const auto& [key, value] : link.receiver.value().values) arrivals[key] += value == world.values[key] ? 1 : 0;
  }
  CHECK(arrivals.begin()->first == 3);
  CHECK(arrivals[3] > 0);
  CHECK(arrivals[9] > 2 * arrivals[4]);
}

struct escaped {
  static inline int writes = 0;
  static bool encode(auto& out, std::uint32_t value) {
    return ++writes, out.write(value > 7 ? 1 : 0, 1) && out.write(value, value > 7 ? 32 : 3);
  }
  static bool decode(auto& in, std::uint32_t& value) {
    std::uint64_t code = 0;
    const bool ok = in.read(code, 1) && in.read(code, code != 0 ? 32 : 3);
    value = static_cast<std::uint32_t>(code);
    return ok;
  }
};

struct crate {
  std::shared_ptr<std::vector<std::uint8_t>> contents;
  std::unique_ptr<crate> inner;
  std::uint32_t mark = 0;
  int decodes = 0;
};
BITFLECT_STRUCT((crate, after_decode([](crate& self) { return ++self.decodes, self.mark != 13; })), contents, inner,
                (mark, with<escaped>), (decodes, skip));

struct depot {
  std::uint8_t most = 9;
  std::map<std::int8_t, crate> crates;
  std::shared_ptr<std::string> sign;
};
BITFLECT_STRUCT((depot, extensible, after_decode([](depot& self) { return self.most-- >= self.crates.size(); })), most,
                crates, sign);

TEST_CASE("the history has its own copy of what lies behind pointers") {
  connection<depot> link;
  depot world;
  world.sign = std::make_shared<std::string>("open");
  const auto contents = world.crates[-1].contents = std::make_shared<std::vector<std::uint8_t>>(2, 5);
  world.crates[-1].inner = std::make_unique<crate>();
  link.tick(world);
  contents->push_back(6);
  link.history.push(world);
  contents->push_back(7);
  *world.sign = "shut";
  REQUIRE(link.receiver.read(packet_of(link.sender, 1200)));
  const depot& seen = link.receiver.value();
  CHECK((*seen.crates.at(-1).contents == std::vector<std::uint8_t>{5, 5, 6}));
  CHECK(*seen.sign == "open");
  CHECK(seen.crates.at(-1).decodes == 2);
  CHECK(seen.most == 8);
}

TEST_CASE("clients share the work of encoding") {
  depot world;
  world.crates[1].mark = 900;
  connection<depot> link;
  link.tick(world);
  const int writes = escaped::writes;
  bitflect::snapshot_sender<depot> second(link.history);
  CHECK(bitflect::snapshot_receiver<depot>().read(packet_of(second, 1200)));
  CHECK(escaped::writes == writes);
}

struct deaf {
  static void added(const auto& /*key*/, const auto& /*entity*/) { FAIL("added"); }
  static void changed(const auto& /*key*/, const auto& /*before*/, const auto& /*after*/) { FAIL("changed"); }
  static void removed(const auto& /*key*/, const auto& /*entity*/) { FAIL("removed"); }
};

TEST_CASE("a packet that a hook or a limit refuses changes nothing and is not heard of") {
  connection<depot> link;
  depot world;
  world.crates[1].mark = 1;
  world.crates[2].mark = 2;
  link.tick(world);
  const auto refusal = [&](const bitflect::limits& bounds) {
    link.history.push(world);
    const bitflect::result got = link.receiver.read(packet_of(link.sender, 1200), deaf{}, bounds);
    const depot& seen = link.receiver.value();
    CHECK((seen.most == 8 && seen.crates.size() == 2 && seen.crates.at(1).mark == 1 && seen.crates.at(2).mark == 2));
    return got.error();
  };
  world.crates.erase(1);
  world.crates[2].mark = 20;
  world.crates[3].mark = 13;
  check_error(refusal({}), errc::rejected, "crates[3]");
  world.crates[3].mark = 3;
  check_error(refusal({.max_depth = 1}), errc::too_deep, "crates[");
  world.most = 1;
  CHECK(refusal({}).code == errc::rejected);
  world.most = 5;
  link.tick(world);
  CHECK(link.receiver.value().crates.at(2).mark == 20);
  CHECK(link.receiver.value().crates.at(2).decodes == 2);
  CHECK(!link.receiver.value().crates.contains(1));
}

struct lamp {
  std::uint8_t kind = 0;
  std::int32_t x = 0;
  std::unique_ptr<int> sprite{};  ///< Only the client has it.
};
BITFLECT_STRUCT((lamp, after_decode([](lamp& self) {
                   if (self.sprite == nullptr) self.sprite = std::make_unique<int>(self.kind);
                   return self.x >= 0;
                 })),
                kind, x, (sprite, skip));

struct street {
  std::unordered_map<std::uint8_t, lamp> lamps;
};

TEST_CASE("an entity is decoded over its own object or a fresh one, also around a packet that is refused") {
  connection<street> link;
  street world;
  random_bits random{7};
  for (int tick = 0; tick < 400; ++tick) {
    const auto key = static_cast<std::uint8_t>(random.below(200));
    if (world.lamps.size() > 5) world.lamps.erase(world.lamps.begin());
    world.lamps[key].kind = key;
    for (auto& [id, one] : world.lamps) one.x += random.coin() ? 1 : 0;
    if (tick % 5 == 4) {
      world.lamps[key].x = -1;
      link.history.push(world);
      REQUIRE(link.receiver.read(packet_of(link.sender, 1200)).error().code == errc::rejected);
      world.lamps[key].x = 0;
    }
    link.tick(world);
    REQUIRE(link.receiver.value().lamps.size() == world.lamps.size());
    for (const auto& [id, one] : link.receiver.value().lamps) REQUIRE((one.sprite != nullptr && *one.sprite == id));
  }
}

constexpr std::array<int, 3> weapon_ranges{10, 20, 30};

struct by_index {
  using type = std::uint8_t;
  static constexpr bool refers_to_constants = true;
  static type to_wire(const int* range) { return static_cast<type>(range - weapon_ranges.data()); }
  static bool from_wire(type index, const int*& range) {
    range = &weapon_ranges[index % weapon_ranges.size()];
    return index < weapon_ranges.size();
  }
};

/// It sends what a pointer of the game's points to, and has a field of its own that can be too small.
struct pointed_to {
  static bool encode(auto& out, const std::shared_ptr<int>& value) {
    if (*value > 99) return out.fail(errc::buffer_too_small, "the field has two digits");
    return bitflect::encode_value(out, *value);
  }
  static bool decode(auto& in, std::shared_ptr<int>& value) {
    value = std::make_shared<int>();
    return bitflect::decode_value(in, *value);
  }
};

struct turret {
  const int* range = weapon_ranges.data();
  std::shared_ptr<int> heat = std::make_shared<int>();
};
BITFLECT_STRUCT(turret, (range, with<by_index>), (heat, with<pointed_to>));

struct fort {
  std::map<int, turret> turrets;
};
BITFLECT_STRUCT(fort, turrets);

TEST_CASE("the user's code runs in push, may point into a constant table, and fails only its own entity") {
  connection<fort> link;
  fort world;
  world.turrets[1].range = &weapon_ranges[2];
  *world.turrets[1].heat = 5;
  *world.turrets[2].heat = 100;
  check_error(link.history.push(world).error(), errc::buffer_too_small, "turrets[", "two digits");
  *world.turrets[1].heat = 6;
  link.send();
  CHECK(link.sent.skipped().error().code == errc::buffer_too_small);
  const fort& seen = link.receiver.value();
  REQUIRE(seen.turrets.size() == 1);
  CHECK(seen.turrets.at(1).range == &weapon_ranges[2]);
  CHECK(*seen.turrets.at(1).heat == 5);
}

/// Only the running program can compute its hash. Each `Which` has the same wire, but the last has another clock.
template <int Which>
struct race {
  std::uint32_t lap = 1;
  std::uint32_t clock = 0;
  std::map<int, float> fuel;
};
BITFLECT_STRUCT(race<0>, (lap, omit_default), (clock, bitflect::snapshot_time), fuel);
BITFLECT_STRUCT(race<1>, (lap, omit_default), (clock, bitflect::snapshot_time), fuel);
BITFLECT_STRUCT(race<2>, (lap, omit_default), clock, fuel);

// NOLINTNEXTLINE(cert-err58-cpp): it is the subject of the test.
bitflect::snapshot_receiver<race<1>> global_receiver;

TEST_CASE("a global receiver takes the packets of its schema, and one without the snapshot_time refuses them") {
  bitflect::snapshot_history<race<0>> history;
  bitflect::snapshot_sender<race<0>> sender(history);
  history.push({2, 16, {{1, 0.5F}}});
  const bytes packet = packet_of(sender, 1200);
  require_ok(global_receiver.read(packet));
  CHECK((global_receiver.value().lap == 2 && global_receiver.value().fuel.at(1) == 0.5F));
  CHECK(bitflect::snapshot_receiver<race<2>>().read(packet).error().code == errc::other_schema);
}

struct ring {
  std::shared_ptr<ring> next;
};

TEST_CASE("a cycle of pointers is an error") {
  const ring world{std::make_shared<ring>()};
  world.next->next = world.next;
  connection<ring> link;
  CHECK(link.history.push(world).error().code == errc::too_deep);
  world.next->next.reset();
  link.send();
  CHECK(link.sent.skipped().error().code == errc::too_deep);
  CHECK(link.receiver.value().next == nullptr);
  link.tick(world);
  CHECK(link.receiver.value().next != nullptr);
}

}  // namespace
