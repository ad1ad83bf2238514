// Other shapes of struct, through each way of describing one, against the hand-written codec.
#include <cstdint>
#include <optional>
#include <string>

#include <boost/describe/class.hpp>

#include <bitflect/unity.hpp>

#include "codecs/hand_written.hpp"
#include "codecs/library.hpp"
#include "harness/registry.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

constexpr group shapes{2, "shapes", "Other shapes"};

/// Each route needs a type of its own.
enum class route { macro, pfr, describe };

template <route>
struct five {
  std::uint16_t id;
  std::optional<std::uint32_t> owner;
  std::optional<vec3> position;
  std::optional<float> health;
  std::optional<std::uint8_t> team;
  std::optional<std::uint64_t> target;
  bool visible;
  bool operator==(const five&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.id, m.owner, m.position, m.health, m.team, m.target, m.visible);
  }
};
using five_listed = five<route::macro>;
using five_described = five<route::describe>;
BITFLECT_STRUCT(five_listed, id, owner, position, health, team, target, visible);
BOOST_DESCRIBE_STRUCT(five_described, (), (id, owner, position, health, team, target, visible))

template <route>
struct ten {
  std::uint32_t tick;
  std::optional<vec3> position, velocity;
  std::optional<float> yaw, pitch;
  std::optional<std::uint16_t> health, ammo;
  std::optional<std::uint8_t> weapon, stance;
  std::optional<std::uint32_t> target;
  std::optional<std::uint64_t> effects;
  bool firing, grounded;
  bool operator==(const ten&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.tick, m.position, m.velocity, m.yaw, m.pitch, m.health, m.ammo, m.weapon, m.stance, m.target, m.effects,
         m.firing, m.grounded);
  }
};
using ten_listed = ten<route::macro>;
using ten_described = ten<route::describe>;
BITFLECT_STRUCT(ten_listed, tick, position, velocity, yaw, pitch, health, ammo, weapon, stance, target, effects, firing,
                grounded);
BOOST_DESCRIBE_STRUCT(ten_described, (),
                      (tick, position, velocity, yaw, pitch, health, ammo, weapon, stance, target, effects, firing,
                       grounded))

struct derived : five_listed {
  std::optional<float> speed, fuel;
  std::optional<std::uint16_t> driver;
  std::optional<std::uint8_t> gear;
  bool operator==(const derived&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.id, m.owner, m.position, m.health, m.team, m.target, m.visible, m.speed, m.fuel, m.driver, m.gear);
  }
};
BITFLECT_STRUCT((derived, base<five_listed>), speed, fuel, driver, gear);

struct nested {
  five_listed attacker, victim;
  std::optional<float> damage;
  bool operator==(const nested&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.attacker.id, m.attacker.owner, m.attacker.position, m.attacker.health, m.attacker.team, m.attacker.target,
         m.attacker.visible, m.victim.id, m.victim.owner, m.victim.position, m.victim.health, m.victim.team,
         m.victim.target, m.victim.visible, m.damage);
  }
};
BITFLECT_STRUCT(nested, attacker, victim, damage);

template <class M, class Dialect = bitflect::native>
void add_shape(const std::string& name, double random_target) {
  for (const presence kind : {presence::random, presence::steady}) {
    const auto messages = traffic(kind, [](dice& roll) { return roll.message<M>(); });
    const std::string row = name + suffix_of(kind);
    add<library<Dialect>>(shapes, row, ours, messages);
    add<hand_written>(shapes, row, "hand-written", messages, kind == presence::random ? random_target : 0.5);
  }
}

const registration rows([] {
  add_shape<five_listed>("5 optionals, macro", 1.7);
  add_shape<five<route::pfr>>("5 optionals, PFR", 1.7);
  add_shape<five_described>("5 optionals, Describe", 1.7);
  add_shape<five_listed, bitflect::unity::ngo>("5 optionals, Unity", 1.7);
  add_shape<ten_listed>("10 optionals, macro", 2);
  add_shape<ten<route::pfr>>("10 optionals, PFR", 2);
  add_shape<ten_described>("10 optionals, Describe", 2);
  add_shape<ten_listed, bitflect::unity::ngo>("10 optionals, Unity", 2);
  add_shape<derived>("9 optionals, with a base", 2);
  add_shape<nested>("11 optionals, nested", 2);
});

}  // namespace
}  // namespace bench
