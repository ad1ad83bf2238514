// Deltas of types with predicates, hooks, conversions and codecs give what a full message gives, or fail.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <unordered_map>
#include <vector>

#include <doctest/doctest.h>

#include "support/delta.hpp"

namespace {

using bitflect::errc;
using bitflect::with_context;
using namespace support;

struct Viewer {
  int id = 0;
};

struct Player {
  int id = 0;
  int role = 0;
  bool is_awake = true;
  int dream = 0;
  bool operator==(const Player&) const = default;
};
BITFLECT_STRUCT(Player, id, (role, range(0, 1000), present_if([](const Player& player, const Viewer& viewer) {
                               return player.id == viewer.id;
                             })),
                is_awake, (dream, present_if([](const Player& player) { return !player.is_awake; })));

struct Actor {
  std::uint8_t id = 0;
};

struct Scene {
  Actor* actor = nullptr;
};

struct by_id {
  using type = std::uint8_t;
  static type to_wire(const Actor* actor) { return actor != nullptr ? actor->id : type{0}; }
  static void from_wire(type id, Actor*& actor, const Scene& scene) { actor = id != 0 ? scene.actor : nullptr; }
};

struct id_codec {
  static bool encode(auto& out, const Actor* actor) { return out.write(by_id::to_wire(actor), 8); }
  static bool decode(auto& in, Actor*& actor) {
    std::uint64_t id = 0;
    return in.read(id, 8) && (by_id::from_wire(static_cast<std::uint8_t>(id), actor, in.context()), true);
  }
};

struct Missile {
  Actor* target = nullptr;
  Actor* owner = nullptr;
  Actor* rival = nullptr;
  std::map<Actor*, int> hits;
};

}  // namespace

template <>
struct bitflect::sent_as<Actor*> : by_id {};

namespace {

BITFLECT_STRUCT(Missile, target, (owner, omit_default), (rival, with<id_codec>), hits);

struct plain_codec {
  static constexpr bool uses_context = false;
  static bool encode(auto& out, const std::uint64_t& value) { return out.write(value, 40); }
  static bool decode(auto& in, std::uint64_t& value) { return in.read(value, 40); }
};

struct Stamp {
  std::uint64_t time = 0;
};
BITFLECT_STRUCT(Stamp, (time, with<plain_codec>));

struct Hero {
  int health = 0;
  int updates = 0;
};
BITFLECT_STRUCT((Hero, after_decode([](Hero& hero) { hero.health = std::min(hero.health, 100), ++hero.updates; })),
                (health, range(0, 255)), (updates, skip));

struct Party {
  std::unordered_map<int, Hero> heroes;
  int secret = 0;
};
BITFLECT_STRUCT(Party, heroes, (secret, omit_if([](int secret) { return secret < 0; })));

struct Checked {
  int health = 0;
};
BITFLECT_STRUCT((Checked, after_decode([](const Checked& value) { return value.health >= 0; })), health);

struct Shield {
  float power = 0.26F;
};
BITFLECT_STRUCT((Shield, after_decode([](const Shield& shield) { return shield.power > 0.9F; })),
                (power, quantize(0, 1, 0.5)));

struct Ship {
  Shield shield;
};
BITFLECT_STRUCT(Ship, (shield, omit_default));

std::size_t list_steps = 0;

/// A linked list that counts the steps of its const iterators.
class counting_list {
 public:
  using value_type = std::uint64_t;

  struct iterator : std::list<value_type>::const_iterator {
    using base = std::list<value_type>::const_iterator;
    iterator& operator++() { return ++list_steps, base::operator++(), *this; }
  };

  [[nodiscard]] iterator begin() const { return {items_.begin()}; }
  [[nodiscard]] iterator end() const { return {items_.end()}; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  void resize(std::size_t size) { items_.resize(size); }
  void push_back(value_type value) { items_.push_back(value); }

 private:
  std::list<value_type> items_;
};

template <class T, class... Options>
T received(const T& value, const Options&... options) {
  T result;
  REQUIRE(bitflect::decode(from_hex(hex_of(value, options...)), result, options...));
  return result;
}

}  // namespace

TEST_CASE("a delta does not depend on a member that a predicate hides") {
  const Viewer viewer{1};
  const std::vector<Player> plain{{0}, {1}, {2}, {3}};
  std::vector<Player> secret = plain;
  secret[2].role = 7;
  secret[3].dream = 9;
  const bytes expected = delta_of(plain, plain, with_context(viewer));
  CHECK(delta_of(secret, secret, with_context(viewer)) == expected);
  CHECK(delta_of(plain, secret, with_context(viewer)) == expected);
  CHECK(delta_of(secret, plain, with_context(viewer)) == expected);
  CHECK(delta_of(Party{{}, -1}, Party{{}, -2}) == delta_of(Party{{}, -3}, Party{{}, -3}));
}

TEST_CASE("a delta follows a context that has changed since the baseline") {
  std::vector<Player> world{{0, 5}, {1, 6}, {2, 7}};
  Viewer viewer;
  std::vector<Player> client = received(world, with_context(viewer));
  for (const int id : {1, 1, 2, 9, 0}) {
    const std::vector<Player> before = world;
    viewer.id = id;
    world[2].role += 1;
    REQUIRE(bitflect::decode_delta(delta_of(before, world, with_context(viewer)), client, client));
    CHECK(client == received(world, with_context(viewer)));
  }
}

TEST_CASE("a removal is found among elements that travel in every delta") {
  const Viewer viewer{-1};
  std::vector<Player> before;
  before.reserve(200);
  for (int id = 0; id < 200; ++id) before.push_back({id});
  const std::vector<Player> after(before.begin() + 1, before.end());
  CHECK(delta_of(before, after, with_context(viewer)).size() <=
        delta_of(before, before, with_context(viewer)).size() + 4);
}

TEST_CASE("an id that has not changed is looked up again") {
  Actor on_server{7};
  Actor first{7};
  Actor respawned{7};
  const Missile sent{&on_server, &on_server, &on_server, {{&on_server, 1}}};
  Scene scene{&first};
  Missile client = received(sent, with_context(scene));
  scene.actor = &respawned;
  REQUIRE(bitflect::decode_delta(delta_of(sent, sent), client, client, with_context(scene)));
  CHECK(client.target == &respawned);
  CHECK(client.owner == &respawned);
  CHECK(client.rival == &respawned);
  CHECK(client.hits == std::map<Actor*, int>{{&respawned, 1}});
}

TEST_CASE("a codec that does not use the context, and a hook that only reads, cost nothing while unchanged") {
  CHECK(hex(delta_of(Stamp{5}, Stamp{5})) == "00");
  CHECK(hex(delta_of(Checked{5}, Checked{5})) == "00");
}

TEST_CASE("a delta fails, and changes nothing, once a hook has changed the reader's baseline") {
  const Party calm{{{1, {90}}, {2, {50}}}};
  const Party capped{{{1, {120}}, {2, {50}}}};
  Party client = received(calm);
  REQUIRE(bitflect::decode_delta(delta_of(calm, capped), client, client));
  CHECK(client.heroes[1].health == 100);
  CHECK(bitflect::decode_delta(packet_from(capped, calm), client, client).error().code == errc::invalid_value);
  CHECK(client.heroes[1].health == 100);
}

TEST_CASE("a released delta is still read, with its fingerprint or without") {
  Hero client{89};
  CHECK(bitflect::decode_delta(from_hex("1e7e090b3c"), client, client).error().code == errc::invalid_value);
  client.health = 90;
  Hero next;
  REQUIRE(bitflect::decode_delta(from_hex("1e7e090b3c"), client, next));
  CHECK(next.health == 91);
  REQUIRE(bitflect::decode_delta(from_hex("00"), client, client));
  CHECK(client.health == 90);
}

TEST_CASE("a hook runs once on each element of a sequence that is rebuilt in place") {
  const std::vector<Hero> before{{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}};
  std::vector<Hero> after = before;
  after.insert(after.begin(), Hero{50});
  std::vector<Hero> client = before;
  REQUIRE(bitflect::decode_delta(delta_of(before, after), client, client));
  CHECK(hex_of(client) == hex_of(after));
  CHECK(std::ranges::count(client, 1, &Hero::updates) == 9);
}

TEST_CASE("an absent struct keeps its default, and its hook does not run") {
  Ship client;
  REQUIRE(bitflect::decode_delta(delta_of(Ship{}, Ship{}), client, client));
  CHECK(client.shield.power == 0.26F);
}

TEST_CASE("the delta of a linked list takes steps in proportion to its size") {
  const auto steps_for = [](std::uint64_t size) {
    counting_list before;
    counting_list after;
    for (std::uint64_t i = 0; i < size; ++i) {
      before.push_back(i);
      if (i % 10 != 3) after.push_back(i);
    }
    list_steps = 0;
    CHECK(bitflect::measure_delta(before, after));
    return list_steps;
  };
  CHECK(steps_for(20'000) < 20 * steps_for(2'000));
}
