// Seeded games in which creatures run over a map, and each client sees those near its hero.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include <bitflect/snapshot.hpp>

namespace bench {

using ids = std::vector<std::uint32_t>;

struct vec3 {
  float x = 0, y = 0, z = 0;
};

struct creature {
  vec3 position, velocity;
  float yaw = 0, pitch = 0;
  int health = 100;
  std::uint8_t kind = 0, animation = 0;
  bool is_firing = false;
};
BITFLECT_STRUCT(creature, (position, quantize(0, 2047, 1.0 / 64)), (velocity, quantize(-15, 15, 1.0 / 16)),
                (yaw, angle_degrees(10)), (pitch, quantize(-90, 90, 1)), (health, range(0, 100)), kind, animation,
                is_firing);

using creature_map = std::map<std::uint32_t, creature>;

struct level {
  std::uint32_t tick = 0;
  creature_map creatures;
};
BITFLECT_STRUCT(level, (tick, bitflect::snapshot_time), creatures);

/// A client sees the cells up to `reach` away from its hero's.
struct scene {
  const char* name;
  std::uint32_t clients, entities, movers;
  int cells, reach;
  float cell_size;
};
inline constexpr scene arena{"Arena", 64, 500, 250, 1, 0, 120};
inline constexpr scene royale{"Battle royale", 100, 50000, 1000, 50, 2, 40};
inline constexpr scene mmo{"MMO", 1000, 20000, 4000, 50, 2, 20};
inline constexpr scene rest{"At rest", 100, 50000, 0, 50, 2, 40};

struct dice {
  std::uint32_t below(std::uint32_t end) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>((state >> 32) * end >> 32);
  }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 24)) / (1 << 24); }
  std::uint64_t state;
};

/// Its list is in rising order.
struct viewer {
  std::uint32_t hero = 0;
  int column = 0, row = 0;
  ids visible;
};

class game {
 public:
  game(const scene& which, std::uint64_t seed)
      : setup(which),
        by_id(which.entities),
        viewers(which.clients),
        roll_{seed},
        cell_of_(which.entities),
        grid_(static_cast<std::size_t>(which.cells * which.cells)) {
    for (std::uint32_t id = 0; id < setup.entities; ++id) spawn(id);
    ids order = changed;
    for (std::uint32_t i = 0; i < setup.entities; ++i) std::swap(order[i], order[i + roll_.below(setup.entities - i)]);
    for (std::uint32_t c = 0; c < setup.clients; ++c) viewers[c].hero = order[c];
    for (std::uint32_t i = 0; i < setup.movers; ++i) movers_.push_back({order[i], roll_.between(2, 7)});
    props_.assign(order.begin() + std::max(setup.movers, setup.clients), order.end());
    look();
  }

  /// A thirtieth of a second. Besides the movers, a few props are damaged, vanish or come back.
  void step() {
    ++world.tick;
    changed.clear();
    removed.clear();
    for (mover& one : movers_) move(one);
    for (std::uint32_t i = 0; i < (setup.movers + 99) / 100; ++i) {
      const std::uint32_t id = props_[roll_.below(static_cast<std::uint32_t>(props_.size()))];
      if (std::ranges::count(changed, id) + std::ranges::count(removed, id) != 0) continue;
      if (by_id[id] == nullptr) {
        spawn(id);
      } else if (roll_.below(8) == 0) {
        std::erase(grid_[cell_of_[id]], id);
        world.creatures.erase(id);
        by_id[id] = nullptr;
        removed.push_back(id);
      } else {
        by_id[id]->health = static_cast<int>(roll_.below(101));
        changed.push_back(id);
      }
    }
    std::ranges::sort(changed);
    std::ranges::sort(removed);
    look();
  }

  [[nodiscard]] int cell_at(float coordinate) const { return static_cast<int>(coordinate * per_cell_); }
  [[nodiscard]] bool sees(const viewer& who, const creature& one) const {
    const int across = std::abs(cell_at(one.position.x) - who.column);
    return std::max(across, std::abs(cell_at(one.position.y) - who.row)) <= setup.reach;
  }

  scene setup;
  level world;
  std::vector<creature*> by_id;
  ids changed, removed;  ///< In this tick. A new entity counts as changed.
  std::vector<viewer> viewers;

 private:
  struct mover {
    std::uint32_t id;
    float wanted_speed, speed = 0, turn = 0, nod = 0;
  };

  [[nodiscard]] float side() const { return static_cast<float>(setup.cells) * setup.cell_size - 0.5F; }
  [[nodiscard]] std::uint32_t cell_for(const vec3& at) const {
    return static_cast<std::uint32_t>(cell_at(at.y) * setup.cells + cell_at(at.x));
  }
  static float ground(const vec3& at) { return 20 + 4 * std::sin(at.x / 23) * std::cos(at.y / 31); }

  void spawn(std::uint32_t id) {
    creature& one = *(by_id[id] = &world.creatures[id]);
    one.position = {roll_.between(0, side()), roll_.between(0, side()), 0};
    one.position.z = ground(one.position);
    one.yaw = roll_.between(0, 360);
    one.kind = static_cast<std::uint8_t>(roll_.below(40));
    grid_[cell_of_[id] = cell_for(one.position)].push_back(id);
    changed.push_back(id);
  }

  /// It runs over rolling ground, and now and then turns, looks about, jumps or fires.
  void move(mover& mind) {
    creature& one = *by_id[mind.id];
    if (roll_.below(15) == 0) mind.turn = roll_.below(2) != 0 ? roll_.between(-6, 6) : 0;
    if (roll_.below(15) == 0) mind.nod = roll_.below(3) == 0 ? roll_.between(-2, 2) : 0;
    if (roll_.below(60) == 0) {
      mind.wanted_speed = roll_.between(2, 7);
      one.animation = static_cast<std::uint8_t>(roll_.below(12));
    }
    if (roll_.below(45) == 0) one.is_firing = !one.is_firing;
    if (roll_.below(150) == 0) one.health = static_cast<int>(roll_.below(101));
    one.yaw = std::fmod(one.yaw + mind.turn + 360, 360.F);
    one.pitch = std::clamp(one.pitch + mind.nod, -60.F, 60.F);
    mind.speed += (mind.wanted_speed - mind.speed) / 4;
    vec3 &at = one.position, &speed = one.velocity;
    speed.x = mind.speed * std::cos(one.yaw / 57.29578F);
    speed.y = mind.speed * std::sin(one.yaw / 57.29578F);
    if (speed.z != 0)
      speed.z = std::max(speed.z - 0.66F, -14.F);
    else if (roll_.below(200) == 0)
      speed.z = 6;
    const vec3 next{at.x + speed.x / 30, at.y + speed.y / 30, at.z + speed.z / 30};
    at = {std::clamp(next.x, 0.F, side()), std::clamp(next.y, 0.F, side()), next.z};
    if (at.x != next.x || at.y != next.y) one.yaw = std::fmod(one.yaw + 180, 360.F);
    if (speed.z == 0 || at.z < ground(at)) {
      at.z = ground(at);
      speed.z = 0;
    }
    if (const std::uint32_t cell = cell_for(at); cell != cell_of_[mind.id]) {
      std::erase(grid_[cell_of_[mind.id]], mind.id);
      cell_of_[mind.id] = cell;
      grid_[cell].push_back(mind.id);
    }
    changed.push_back(mind.id);
  }

  void look() {
    for (viewer& who : viewers) {
      who.column = cell_at(by_id[who.hero]->position.x);
      who.row = cell_at(by_id[who.hero]->position.y);
      ids now;
      const int reach = setup.reach, last = setup.cells - 1;
      for (int y = std::max(who.row - reach, 0); y <= std::min(who.row + reach, last); ++y)
        for (int x = std::max(who.column - reach, 0); x <= std::min(who.column + reach, last); ++x)
          std::ranges::copy(grid_[static_cast<std::size_t>(y * setup.cells + x)], std::back_inserter(now));
      std::ranges::sort(now);
      who.visible = now;
    }
  }

  dice roll_;
  float per_cell_ = 1 / setup.cell_size;
  std::vector<mover> movers_;
  ids props_, cell_of_;
  std::vector<ids> grid_;
};

}  // namespace bench
