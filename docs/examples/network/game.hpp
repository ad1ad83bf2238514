// The server's rules: creatures wander, and the hero hits them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "protocol.hpp"

class Game {
 public:
  explicit Game(std::uint32_t seed) : random_(seed) {
    world_.creatures.resize(creature_count);
    for (Creature& creature : world_.creatures) creature.position = {offset(4096), 0, offset(4096)};
  }

  void step() {
    for (Creature& creature : world_.creatures) {
      // About a quarter of them walk at any time.
      if (random_() % (creature.walking ? 20 : 60) == 0) creature.walking = !creature.walking;
      if (!creature.walking) continue;
      creature.position.x += offset(4);
      creature.position.z += offset(4);
    }
  }

  /// A request that decodes is well formed, but its values are still the client's word.
  GameEffectContext perform(const ActionRequest& action) {
    GameEffectContext effect;
    effect.set_instigator(level_.hero, level_.staff);
    if (!action.target_ids || action.target_ids->empty() || action.target_ids->front() >= creature_count) return effect;

    Creature& target = world_.creatures[action.target_ids->front()];
    effect.is_critical_hit = random_() % 4 == 0;
    effect.set_hit_result({.blocking = true, .impact_point = target.position, .normal = {}});
    target.health = std::max(0, target.health - (effect.is_critical_hit ? 30 : 10));
    return effect;
  }

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const engine::ObjectMap& objects() const { return level_.objects; }

 private:
  /// A whole number of the wire's steps, so that the client's copy can be compared exactly.
  float offset(int most) { return static_cast<float>(static_cast<int>(random_() >> 1U) % (2 * most + 1) - most) / 64; }

  std::mt19937 random_;
  Level level_;
  World world_;
};
