// A world with each kind of entity that a sender treats differently, and a seeded game in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <bitflect/snapshot.hpp>

#include "random_bits.hpp"

namespace support {

struct player {
  std::uint8_t id = 0;
};

/// An entity whose `x` is beyond this cannot be encoded.
inline constexpr std::int32_t realm_edge = 5000;

/// Its encoding depends on the viewer.
struct hero {
  std::int32_t x = 0;
  std::uint8_t owner = 0;
  std::int32_t ammo = 0;
  std::string name;
  bool operator==(const hero&) const = default;
};
BITFLECT_STRUCT(hero, (x, range(-realm_edge, realm_edge)), owner,
                (ammo, present_if([](const hero& self, const player& who) { return self.owner == who.id; })), name);

/// It has a fixed size.
struct rock {
  std::int32_t x = 0;
  float height = 0;
  bool operator==(const rock&) const = default;
};
BITFLECT_STRUCT(rock, (x, range(-realm_edge, realm_edge)), height);

/// Its key is a string.
struct sign {
  std::int32_t x = 0;
  std::vector<std::uint16_t> marks;
  std::string text;
  bool operator==(const sign&) const = default;
};
BITFLECT_STRUCT(sign, (x, range(-realm_edge, realm_edge)), marks, text);

struct realm {
  std::uint32_t time = 0;
  std::string news;
  std::map<std::uint16_t, hero> heroes;
  std::unordered_map<std::uint16_t, rock> rocks;
  std::map<std::string, sign> signs;
  bool operator==(const realm&) const = default;
};
BITFLECT_STRUCT(realm, (time, bitflect::snapshot_time), news, heroes, (rocks, omit_empty), signs);

/// Calls `visit` with a pointer to each map.
void for_each_realm_map(auto visit) {
  visit(&realm::heroes);
  visit(&realm::rocks);
  visit(&realm::signs);
}

// Each key stands for a number.
inline std::size_t number_of(std::uint16_t key) { return key; }
inline std::size_t number_of(const std::string& key) { return std::stoul(key); }

template <class Map>
typename Map::key_type key_in(const Map& /*map*/, std::size_t number) {
  if constexpr (std::is_same_v<Map, decltype(realm::signs)>)
    return std::to_string(number) + (number % 3 == 0 ? " is a key too long to lie inside a string" : "");
  else
    return static_cast<std::uint16_t>(number);
}

bool is_encodable(const auto& entity) { return entity.x <= realm_edge; }

/// What `viewer` gets of an entity.
inline hero seen_by(player viewer, hero entity) {
  if (entity.owner != viewer.id) entity.ammo = 0;
  return entity;
}
auto seen_by(player /*viewer*/, auto entity) { return entity; }

class realm_game {
 public:
  /// The rates are in percent, for each entity and tick.
  struct rules {
    std::size_t keys = 12;  ///< Of each map.
    std::size_t moves = 30;
    std::size_t births = 5;
    std::size_t deaths = 1;
    std::size_t failures = 0;
    std::size_t longest_text = 20;
  };

  explicit realm_game(std::uint64_t seed) : random_{seed} {}

  /// Only these entities ever leave the range that can be encoded.
  static bool may_fail(std::size_t number) { return number % 4 == 0; }
  static std::size_t tick_at(std::uint32_t time) { return time / 16; }

  void pass_time() {
    const std::size_t jitter = random_.below(8) == 0 ? random_.below(16) : 0;
    world.time = static_cast<std::uint32_t>(16 * (tick_at(world.time) + 1) + jitter);
  }

  void step(const rules& given) {
    rules_ = given;
    pass_time();
    if (happens(rules_.moves / 4)) change_text(world.news, true);
    for_each_realm_map([&](auto member) { step_map(world.*member); });
  }

  /// Makes each entity encodable.
  void heal() {
    for_each_realm_map([&](auto member) {
      for (auto& [key, entity] : world.*member)
        if (!is_encodable(entity)) entity.x = 0;
    });
  }

  realm world;

 private:
  bool happens(std::size_t percent) { return random_.below(100) < percent; }

  void step_map(auto& map) {
    std::erase_if(map, [&](const auto& entry) { return number_of(entry.first) >= rules_.keys; });
    for (std::size_t number = 0; number < rules_.keys; ++number) {
      const auto key = key_in(map, number);
      const bool is_alive = map.contains(key);
      if (is_alive ? happens(rules_.deaths) : !happens(rules_.births)) {
        map.erase(key);
        continue;
      }
      auto& entity = map[key];
      if (!is_alive || happens(rules_.moves)) move(entity, number);
      if (may_fail(number) && happens(rules_.failures)) entity.x = realm_edge + 1;
    }
  }

  /// Some keep their pace, and some go to and fro, so that a state comes back.
  void move(auto& entity, std::size_t number) {
    const auto pace = static_cast<std::int32_t>(number % 7) + 1;
    if (number % 3 == 0)
      entity.x = entity.x == 0 ? 1 : 0;
    else
      entity.x = (entity.x + pace) % realm_edge;
    if (happens(25)) change(entity, number % 8 < 2);
  }

  void change(hero& entity, bool may_be_large) {
    entity.ammo = static_cast<std::int32_t>(random_.below(4));
    if (happens(30)) entity.owner = static_cast<std::uint8_t>(random_.below(3));
    if (happens(30)) change_text(entity.name, may_be_large);
  }

  void change(rock& entity, bool /*may_be_large*/) { entity.height = static_cast<float>(random_.below(900)) / 100; }

  void change(sign& entity, bool may_be_large) {
    entity.marks.resize(random_.below(5), static_cast<std::uint16_t>(random_()));
    if (happens(50)) change_text(entity.text, may_be_large);
  }

  void change_text(std::string& text, bool may_be_large) {
    const auto letter = [&] { return static_cast<char>('a' + random_.below(26)); };
    if (!text.empty() && happens(60)) {
      const char next = letter();
      text.replace(random_.below(text.size()), 1, static_cast<std::size_t>(next % 3), next);
      return;
    }
    text.resize(random_.below(may_be_large && happens(50) ? rules_.longest_text + 1 : 12));
    for (char& next : text) next = letter();
  }

  random_bits random_;
  rules rules_;
};

inline const bitflect::model<realm>& realm_model() {
  static const bitflect::model<realm> trained = [] {
    bitflect::trainer<realm> trainer;
    realm_game game(1000);
    const player viewer{1};
    for (int tick = 0; tick < 60; ++tick) {
      game.step({.births = 20});
      static_cast<void>(trainer.add_next(game.world, bitflect::with_context(viewer)));
    }
    return trainer.train();
  }();
  return trained;
}

}  // namespace support
