// A delta's check: what it covers, and what it must leave out.
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "support/delta.hpp"

namespace {

using namespace support;
using bitflect::errc;

/// Sending it again would lose a little more each time.
struct Fuel {
  int drops = 0;
};

struct leaky {
  using type = int;
  static type to_wire(const Fuel& fuel) { return fuel.drops / 2; }
  static void from_wire(type wire, Fuel& fuel) { fuel.drops = wire; }
};

struct as_nibble {
  static constexpr bool uses_context = false;
  static bool encode(auto& out, const int& value) { return out.write(static_cast<std::uint64_t>(value) % 16, 4); }
  static bool decode(auto& in, int& value) {
    std::uint64_t bits = 0;
    const bool ok = in.read(bits, 4);
    value = static_cast<int>(bits);
    return ok;
  }
};

struct Truck {
  [[nodiscard]] bool is_open() const { return !is_locked; }

  int x = 0;
  Fuel fuel{};
  int gear = 0;
  int cargo = 5;
  std::optional<double> heading{};
  std::string name{};
  std::variant<int, float> mode{};
  std::map<int, bool> doors{};
  bool is_locked = false;
};
BITFLECT_STRUCT(Truck, (x, range(0, 1000)), (fuel, with<leaky>), (gear, with<as_nibble>),
                (cargo, present_if(&Truck::is_open)), heading, name, mode, doors, (is_locked, skip));

const Truck usual{1, {100}, 19, 7, 0.5, "truck", 0, {{1, true}}};

template <class T>
errc outcome_of(const bytes& delta, const T& baseline) {
  T got;
  return bitflect::decode_delta(delta, baseline, got).error().code;
}

Truck as_received(const Truck& truck) {
  bytes wire;
  Truck got;
  require_ok(bitflect::encode(truck, wire));
  require_ok(bitflect::decode(wire, got));
  return got;
}

TEST_CASE("a check takes four bytes before the trusted delta") {
  Truck next = usual;
  next.x = 2;
  const bytes checked = packet_from(usual, next);
  CHECK(bytes(checked.begin() + 4, checked.end()) == delta_of(usual, next));
  CHECK(bitflect::measure_delta(usual, next).bytes() == checked.size());
}

TEST_CASE("a baseline that differs in any member that the reader takes from it is refused") {
  const bytes delta = packet_from(usual, usual);
  const Truck held = as_received(usual);
  CHECK(outcome_of(delta, usual) == errc::none);
  CHECK(outcome_of(delta, held) == errc::none);
  const std::vector<void (*)(Truck&)> changes{
      [](Truck& truck) { ++truck.x; },          [](Truck& truck) { truck.fuel.drops += 20; },
      [](Truck& truck) { ++truck.gear; },       [](Truck& truck) { ++truck.cargo; },
      [](Truck& truck) { truck.cargo = 5; },    [](Truck& truck) { truck.heading = -0.5; },
      [](Truck& truck) { truck.heading = {}; }, [](Truck& truck) { truck.name += '\0'; },
      [](Truck& truck) { truck.mode = 0.F; },   [](Truck& truck) { truck.doors[1] = false; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    CAPTURE(i);
    Truck other = held;
    changes[i](other);
    CHECK(outcome_of(delta, other) == errc::invalid_value);
  }
}

TEST_CASE("a check does not depend on a member that a predicate hides") {
  Truck locked = usual;
  locked.is_locked = true;
  Truck richer = locked;
  richer.cargo = 900;
  const bytes delta = packet_from(locked, usual);
  CHECK(delta == packet_from(richer, usual));
  CHECK(outcome_of(delta, locked) == errc::none);
  CHECK(outcome_of(delta, as_received(locked)) == errc::none);
}

struct Tank {
  int health = 0;
  float yaw = 0;
};
BITFLECT_STRUCT(Tank, health, yaw);
struct ServerTank {
  int think_at = 0;
  int health = 0;
  float yaw = 0;
};
BITFLECT_STRUCT(ServerTank, (think_at, skip), health, yaw);

TEST_CASE("a check does not depend on a member that stays local, which the other end may lack") {
  Tank tank{5, 2.0F};
  require_ok(bitflect::decode_delta(packet_from(ServerTank{1, 5, 2.0F}, ServerTank{2, 4, 2.0F}), tank, tank));
  CHECK(tank.health == 4);
}

struct Purse {
  std::optional<std::int64_t> debt{};
  std::map<std::int64_t, std::int64_t> loans{};
  std::variant<std::uint8_t, std::uint16_t> coins{};
  std::vector<std::optional<std::int64_t>> marks{std::nullopt};
};

TEST_CASE("a value does not make up for its presence or its alternative") {
  for (const Purse& other : {Purse{.debt = -1}, Purse{.loans = {{-1, -1}}}, Purse{.marks = {-1}}}) {
    Purse held;
    CHECK(bitflect::decode_delta(packet_from(other, other), held, held).error().code == errc::invalid_value);
  }
  const Purse other{.coins = std::uint16_t{7}};
  Purse held{.coins = std::uint8_t{8}};
  CHECK(bitflect::decode_delta(packet_from(other, other), held, held).error().code == errc::invalid_value);
}

struct Order {
  int target = 0;
  std::map<int, int> route;
  int health = 0;
};
BITFLECT_STRUCT(Order, (target, omit_if([](int target) { return target < 0; })),
                (route, omit_if([](const auto& route) { return route.size() > 1; })), health);

TEST_CASE("a reader's hidden value does not stand for the default that the writer's copy has") {
  for (const int health : {0, 99}) {
    for (Order original : {Order{-1, {}, 0}, Order{0, {{1, 1}, {2, 2}}, 0}}) {
      require_ok(bitflect::decode_delta(packet_from(Order{}, Order{0, {}, health}), original, original));
      CHECK((original.target == 0 && original.route.empty() && original.health == health));
    }
  }
}

struct Handle {
  int index = -1;
};
struct by_index {
  using type = int;
  static type to_wire(const Handle& handle) {
    CHECK(handle.index >= 0);
    return handle.index;
  }
  static void from_wire(type index, Handle& handle) { handle.index = index; }
};
struct Turret {
  int heat = 0;
  Handle target;
};
BITFLECT_STRUCT(Turret, heat, (target, with<by_index>, omit_if([](const Handle& handle) { return handle.index < 0; })));

TEST_CASE("a check does not convert the default of a member that a predicate leaves out") {
  for (const int index : {-1, 3}) {
    Turret turret{1, {index}};
    require_ok(bitflect::decode_delta(packet_from(turret, Turret{2, {index}}), turret, turret));
    CHECK(turret.target.index == index);
  }
}

TEST_CASE("containers of one wire have one check") {
  const std::vector<std::uint16_t> list{1, 2, 3, 4, 5};
  const std::deque<std::uint16_t> queue(list.begin(), list.end());
  CHECK(packet_from(list, list) == packet_from(queue, queue));
  const std::unordered_map<int, int> rising{{1, 2}, {3, 4}};
  const std::unordered_map<int, int> falling{{3, 4}, {1, 2}};
  CHECK(outcome_of(packet_from(rising, rising), falling) == errc::none);
}

TEST_CASE("changes that make up for each other do not pass") {
  struct Pair {
    double a = 0, b = 0;
  };
  const std::vector<Pair> baseline{{1, 2}, {3, 4}};
  const bytes delta = packet_from(baseline, baseline);
  for (const std::vector<Pair>& other : {std::vector<Pair>{{2, 1}, {3, 4}}, {{3, 4}, {1, 2}}, {{-1, -2}, {3, 4}}})
    CHECK(outcome_of(delta, other) == errc::invalid_value);
}

TEST_CASE("a packet's deltas have a check unless they are trusted") {
  bytes packet;
  bitflect::packet_writer writer(packet);
  CHECK(writer.write_delta(bitflect::trusted(3), 3).bytes() == 1);
  CHECK(writer.write_delta(3, 3).bytes() == 5);
  bitflect::packet_reader reader(packet);
  int got = 0;
  require_ok(reader.read_delta(bitflect::trusted(3), got));
  CHECK(reader.read_delta(4, got).error().code == errc::invalid_value);
  require_ok(reader.read_delta(3, got));
}

TEST_CASE("a model's delta is refused under another model or against another baseline") {
  using numbers = std::vector<int>;
  const numbers before(40, 1000);
  const numbers after(40, 1001);
  bitflect::trainer<numbers> trainer;
  trainer.add(before, after);
  const bitflect::model<numbers> trained = trainer.train();
  bytes checked;
  bytes trusted;
  require_ok(trained.encode_delta(before, after, checked));
  require_ok(trained.encode_delta(bitflect::trusted(before), after, trusted));
  CHECK(bytes(checked.begin() + 5, checked.end()) == trusted);
  numbers got;
  CHECK(bitflect::model<numbers>().decode_delta(checked, before, got).error().code == errc::invalid_value);
  CHECK(trained.decode_delta(checked, after, got).error().code == errc::invalid_value);
  require_ok(trained.decode_delta(checked, bitflect::trusted(before), got));
  CHECK(got == after);
}

}  // namespace
