// The worlds in which bitflect sends a game's creatures: plain, and with what the hand-written server lacks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "game.hpp"

namespace bench {

struct plain_kind {
  using world = level;
  static std::uint32_t key_of(std::uint32_t id) { return id; }
  static void fill(creature& to, std::uint32_t /*id*/, const creature& from) { to = from; }
};

struct named_creature : creature {
  std::string name;
};
BITFLECT_STRUCT((named_creature, base<creature>), name);

struct laden_creature : creature {
  std::vector<std::uint16_t> items;
};
BITFLECT_STRUCT((laden_creature, base<creature>), items);

struct owned_creature : creature {
  [[nodiscard]] bool is_owned_by(const viewer& who) const { return owner == who.hero; }

  std::uint32_t owner = 0;
  int ammunition = 0;
};
BITFLECT_STRUCT((owned_creature, base<creature>), (owner, skip),
                (ammunition, range(0, 100), present_if(&owned_creature::is_owned_by)));

template <class Key, class Entity>
struct level_of {
  std::uint32_t tick = 0;
  std::map<Key, Entity> creatures;
};
BITFLECT_STRUCT(level_of, (tick, bitflect::snapshot_time), creatures);

struct string_kind : plain_kind {
  using world = level_of<std::uint32_t, named_creature>;
  static void fill(named_creature& to, std::uint32_t id, const creature& from) {
    static_cast<creature&>(to) = from;
    if (to.name.empty()) to.name = "the creature with number " + std::to_string(id);
  }
};

/// One item follows the health, so the list changes now and then.
struct list_kind : plain_kind {
  using world = level_of<std::uint32_t, laden_creature>;
  static void fill(laden_creature& to, std::uint32_t id, const creature& from) {
    static_cast<creature&>(to) = from;
    to.items.resize(4 + id % 9, static_cast<std::uint16_t>(id));
    to.items[id % 4] = static_cast<std::uint16_t>(from.health);
  }
};

struct owner_kind : plain_kind {
  using world = level_of<std::uint32_t, owned_creature>;
  static void fill(owned_creature& to, std::uint32_t id, const creature& from) { to = {from, id, 100 - from.health}; }
};

struct string_key_kind : plain_kind {
  using world = level_of<std::string, creature>;
  static std::string key_of(std::uint32_t id) { return "creature/" + std::to_string(1'000'000 + id); }
};

}  // namespace bench
