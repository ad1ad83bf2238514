// The game's own state, which is in no map, and its rules. It tells the history of each change.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "protocol.hpp"

class Game {
 public:
  explicit Game(std::uint32_t seed) : random_(seed) {
    for (std::uint16_t id = 0; id < animals; ++id) place(add({}), random_point());
  }

  /// Returns the id of the player's creature.
  std::uint16_t add_player(std::uint8_t player) {
    const std::uint16_t id = add({{}, player, true, 99});
    place(id, {static_cast<float>(player % 8), 0});
    return id;
  }

  void remove(std::uint16_t id) {
    std::erase(cell_at(bodies_[id].creature.position), id);
    bodies_[id].is_alive = false;
    history.remove(&World::creatures, id);
  }

  void apply(std::uint16_t id, const Input& input) {
    Creature& hero = bodies_[id].creature;
    if (input.fires) {
      hero.ammo = (hero.ammo + 99) % 100;
      for (const std::uint16_t other : near(id)) {
        const Point& target = bodies_[other].creature.position;
        if (other < animals && std::hypot(target.x - hero.position.x, target.y - hero.position.y) < 3) remove(other);
      }
    }
    const auto step = [](int direction) { return static_cast<float>(std::clamp(direction, -1, 1)) / 8; };
    place(id, {hero.position.x + step(input.right), hero.position.y + step(input.down)});
  }

  /// Half of the animals walk, and those that were hit come back.
  void move_animals() {
    for (std::uint16_t id = 0; id < animals; ++id) {
      Body& body = bodies_[id];
      if (!body.is_alive && random_() % 256 == 0) place(id, random_point());
      if (!body.is_alive || id % 2 == 0) continue;
      if (random_() % 128 == 0) body.velocity = {offset(4), offset(4)};
      place(id, {body.creature.position.x + body.velocity.x, body.creature.position.y + body.velocity.y});
    }
  }

  void end_tick(std::uint32_t tick) { history.push({tick, {}}, bitflect::only_updates); }

  /// The creatures in the seven by seven cells around one.
  [[nodiscard]] std::vector<std::uint16_t> near(std::uint16_t id) const {
    const Point& centre = bodies_[id].creature.position;
    std::vector<std::uint16_t> found;
    for (std::size_t y = std::max<std::size_t>(index_of(centre.y), 3) - 3;
         y <= std::min(index_of(centre.y) + 3, side - 1); ++y)
      for (std::size_t x = std::max<std::size_t>(index_of(centre.x), 3) - 3;
           x <= std::min(index_of(centre.x) + 3, side - 1); ++x)
        found.insert(found.end(), grid_[y][x].begin(), grid_[y][x].end());
    return found;
  }

  [[nodiscard]] const Creature& creature(std::uint16_t id) const { return bodies_[id].creature; }

  bitflect::snapshot_history<World> history;

 private:
  static constexpr std::uint16_t animals = 600;
  static constexpr std::size_t side = 16;

  struct Body {
    Creature creature;
    Point velocity{};
    bool is_alive = false;
  };

  static std::size_t index_of(float coordinate) { return static_cast<std::size_t>((coordinate + 64) / 8); }
  std::vector<std::uint16_t>& cell_at(const Point& point) { return grid_[index_of(point.y)][index_of(point.x)]; }

  /// A whole number of the wire's steps, so that a client's copy can be compared exactly.
  float offset(int most) { return static_cast<float>(static_cast<int>(random_() >> 1U) % (2 * most + 1) - most) / 64; }
  Point random_point() { return {offset(4000), offset(4000)}; }

  /// It takes the place of a player that has left, if there is one.
  std::uint16_t add(const Creature& creature) {
    auto id = static_cast<std::uint16_t>(std::min<std::size_t>(bodies_.size(), animals));
    while (id < bodies_.size() && bodies_[id].is_alive) ++id;
    if (id == bodies_.size()) bodies_.emplace_back();
    bodies_[id] = {creature};
    return id;
  }

  void place(std::uint16_t id, Point to) {
    Body& body = bodies_[id];
    to = {std::clamp(to.x, -63.0F, 63.0F), std::clamp(to.y, -63.0F, 63.0F)};
    if (!body.is_alive || &cell_at(to) != &cell_at(body.creature.position)) {
      std::erase(cell_at(body.creature.position), id);
      cell_at(to).push_back(id);
    }
    body.is_alive = true;
    body.creature.position = to;
    history.update(&World::creatures, id, body.creature);
  }

  std::mt19937 random_;
  std::vector<Body> bodies_;
  std::array<std::array<std::vector<std::uint16_t>, side>, side> grid_;
};
