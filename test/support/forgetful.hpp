// Classes whose lists lack a member that takes no more room than their padding.
#pragma once

#include <cstdint>
#include <string>

#include <bitflect/bitflect.hpp>

namespace forgetful {

struct Player {
  Player() : health(100) {}  // NOLINT(modernize-use-default-member-init): it must not be an aggregate
  bool is_alive = true;
  bool is_banned = false;
  int health;
};
BITFLECT_STRUCT(Player, is_alive, health);

struct Effect {
  virtual ~Effect() = default;
  std::string name;
  bool is_blocked = false;
  bool is_critical = false;
  float damage = 0;
};
BITFLECT_STRUCT(Effect, name, is_blocked, damage);

struct Flags {
  virtual ~Flags() = default;
  std::uint8_t is_blocked : 1 = 0;
  std::uint8_t is_critical : 1 = 0;
  int damage = 0;
};
BITFLECT_STRUCT(Flags, (is_blocked, flag), damage);

struct Mark {
  bool is_set = false;
};

class Last final {
  int id_ = 0;
  bool is_old_ = false;
  Mark mark_;
  BITFLECT_CLASS(Last, id_, is_old_);
};

struct Shape {
  virtual ~Shape() = default;
  virtual void draw() = 0;
  bool is_shown = false;
  bool is_solid = false;
  int layer = 0;
};
BITFLECT_STRUCT(Shape, is_shown, layer);

struct Circle : Shape {
  void draw() override {}
  int radius = 0;
};
BITFLECT_STRUCT((Circle, base<Shape>), radius);

struct Overlay {
  union {
    std::uint8_t narrow = 0;
    std::uint64_t wide;
  };
};
BITFLECT_STRUCT(Overlay, narrow);

}  // namespace forgetful
