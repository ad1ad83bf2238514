// The lines that both programs print at the end. They do not use bitflect, so comparing them tests it.
#pragma once

#include <iostream>
#include <span>
#include <sstream>
#include <string>

#include "link.hpp"
#include "protocol.hpp"

inline void print_summary(const World& world, std::span<const Effect> effects) {
  std::ostringstream text;
  text << std::hexfloat;
  const auto add = [&](const Vec3& point) { text << point.x << ' ' << point.y << ' ' << point.z << ' '; };
  int damage = 0;
  for (const Creature& creature : world.creatures) {
    add(creature.position);
    text << creature.health << ' ' << creature.walking << '\n';
    damage += Creature().health - creature.health;
  }
  for (const Effect& effect : effects) {
    if (const engine::HitResult* hit = effect.context.hit_result()) add(hit->impact_point);
    text << effect.context.credit() << ' ' << effect.context.is_critical_hit << '\n';
  }
  const std::string state = text.str();
  std::cout << "state: " << world.creatures.size() << " creatures, " << effects.size() << " effects, " << damage
            << " damage, digest " << std::hex << crc32(std::as_bytes(std::span(state))) << std::dec << '\n';
}
