// Each way to declare a type, for docs/types.md.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <memory>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "hex.hpp"

namespace physics {
struct Spin {
  float axis[3];
  float rate;
};
}  // namespace physics

namespace bitflect::adapt {
BITFLECT_STRUCT(physics::Spin, axis, (rate, omit_default));
}

class Entity {
  std::uint16_t id_ = 0;
  int frames_drawn_ = 0;
  BITFLECT_CLASS(Entity, id_, (frames_drawn_, skip));
};

class Player : public Entity {
  bool is_dead_ = false;
  int health_ = 100;
  BITFLECT_CLASS((Player, base<Entity>), is_dead_, (health_, range(1, 100), unless("is_dead_")));
};

static_assert(bitflect::max_bytes<physics::Spin> == 17);
static_assert(bitflect::max_bytes<Player> == 3);

class Gold {
 public:
  explicit Gold(std::uint32_t coins = 0) : coins_(coins) {}
  [[nodiscard]] std::uint32_t coins() const { return coins_; }

 private:
  std::uint32_t coins_;
};

template <>
struct bitflect::sent_as<Gold> {
  using type = std::uint32_t;
  static type to_wire(const Gold& gold) { return gold.coins(); }
  static void from_wire(type coins, Gold& gold) { gold = Gold(coins); }
};

struct Square {
  int index = 0;  // 0 to 63
};

template <>
struct bitflect::codec<Square> {
  static constexpr std::uint64_t min_bits = 6, max_bits = 6;
  static constexpr bool bit_packed = true;

  static bool encode(auto& out, const Square& square) {
    if (square.index < 0 || square.index > 63) return out.fail(errc::out_of_range, "no square {}", square.index);
    return out.write(static_cast<std::uint64_t>(square.index), 6);
  }

  static bool decode(auto& in, Square& square) {
    std::uint64_t code = 0;
    if (!in.read(code, 6)) return false;
    square.index = static_cast<int>(code);
    return true;
  }
};

struct Actor {
  std::uint16_t id = 0;
};
using World = std::map<std::uint16_t, Actor>;

struct by_id {
  using type = std::uint16_t;
  static type to_wire(const Actor* actor) { return actor != nullptr ? actor->id : type{0}; }
  static bool from_wire(type id, Actor*& actor, World& world) {
    const auto found = world.find(id);
    actor = found != world.end() ? &found->second : nullptr;
    return id == 0 || actor != nullptr;
  }
};

struct Effect {
  virtual ~Effect() = default;
  std::uint8_t level = 0;
};
BITFLECT_STRUCT(Effect, level);

struct Burn : Effect {
  std::uint8_t seconds = 3;
};
BITFLECT_STRUCT((Burn, base<Effect>), seconds);

struct Cast {
  Gold cost;
  Square square;
  Actor* target = nullptr;
  std::shared_ptr<Effect> effect;
};
BITFLECT_STRUCT(Cast, (cost, varint), square, (target, with<by_id>, range(0, 1023)), (effect, one_of<Effect, Burn>));

int main() {
  World world{{7, Actor{7}}};
  const Cast cast{Gold(50), Square{12}, &world[7], std::make_shared<Burn>()};
  std::vector<std::byte> bytes;
  if (!bitflect::encode(cast, bytes)) return 1;

  Cast received;
  if (!bitflect::decode(bytes, received, bitflect::with_context(world))) return 1;
  if (received.target != &world[7] || dynamic_cast<Burn*>(received.effect.get()) == nullptr) return 1;
  std::cout << hex(bytes) << '\n';

  world.clear();
  std::cout << bitflect::decode(bytes, received, bitflect::with_context(world)).error().message() << '\n';
}
