// A world with most kinds of member, and a server that changes it at random.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include <bitflect/snapshot.hpp>
#include <bitflect/values.hpp>
#include <bitflect/wire.hpp>

#include "../support/bad_link.hpp"

namespace zoo {

enum class diet : std::uint8_t { plants = 1, meat = 4, both = 9 };
BOOST_DESCRIBE_ENUM(diet, plants, meat, both)

enum class habit : std::uint8_t { swims = 1, climbs = 2, flies = 16 };
BOOST_DESCRIBE_ENUM(habit, swims, climbs, flies)

// clang-format off
struct point {
  std::int16_t x = 0;
  std::int16_t y = 3;
  auto operator<=>(const point&) const = default;
};
BITFLECT_STRUCT(point, x, y);

/// It has no strings or arrays.
struct animal {
  point home, place, goal;
  float weight = 1.5;
  std::optional<std::uint32_t> chip;
  std::int64_t born = 0;
  diet eats = diet::plants;
  bitflect::flag_set<habit> habits;
  bool is_awake = false;
  std::optional<float> heading = 90;
  std::uint8_t kind = 0;
  std::uint64_t tag = 7;
};
BITFLECT_STRUCT(animal,
    (home, range(0, 100)), (place, range(-500, 500)), (goal, range(0, 7)), (weight, quantize(0, 64, 0.25), omit_default),
    chip, (born, varint), eats, habits, is_awake, (heading, when("is_awake"), angle_degrees(8)), (kind, range(0, 2)),
    (tag, when(bitflect::equals("kind", 2))));

struct keeper {
  std::string name;
  std::u16string badge;
  point door;
  std::vector<std::int8_t> shifts{1, 2};
  std::array<float, 3> gaze{0, 0, 1};
  std::variant<std::uint8_t, std::string> post;
  std::map<std::uint8_t, double> pay;
  std::set<std::string> keys;
  std::optional<std::optional<bool>> vote;
  std::uint16_t first = 0, last = 0;
};
BITFLECT_STRUCT((keeper, extensible),
    (name, utf8, max_size(9)), badge, door, (shifts, omit_empty), (gaze, unit_vector(9)), post, pay, keys, vote, first,
    (last, bitflect::same_as("first")));

struct world {
  std::string name = "zoo";
  std::map<std::uint16_t, animal> animals;
  std::uint32_t tick = 0;
  std::unordered_map<std::string, keeper> keepers;
  std::map<std::int64_t, float> levels;
};
BITFLECT_STRUCT(world, name, (animals, max_size(200)), (tick, bitflect::snapshot_time), (keepers, omit_empty), levels);
// clang-format on

struct ping {
  std::uint32_t sent = 0;
  bitflect::snapshot_ack ack;
};
BITFLECT_STRUCT(ping, sent, ack);

using messages = bitflect::message_set<ping, animal, keeper>;
using bytes = std::vector<std::byte>;

inline void change(world& state, support::random_bits& random) {
  ++state.tick;
  if (random.below(40) == 0) state.name += 'o';
  for (auto& [id, held] : state.animals)
    if (random.below(4) == 0) held.place.x = static_cast<std::int16_t>((held.place.x + 501) % 1000 - 500);
  const auto id = static_cast<std::uint16_t>(random.below(40));
  const std::string name = std::string("é").append(std::to_string(random.below(4)));
  if (random.below(3) == 0)
    state.animals.erase(id);
  else
    state.animals[id] = bitflect::random_value<animal>(random);
  if (random.below(5) == 0) state.keepers[name] = bitflect::random_value<keeper>(random);
  if (random.below(20) == 0) state.keepers.erase(name);
  if (random.below(9) == 0) state.levels[-(std::int64_t{1} << (20 * random.below(4)))] += 0.5F;
}

inline bitflect::model<world> trained_model() {
  bitflect::trainer<world> trainer;
  support::random_bits random{5};
  world state;
  for (int tick = 0; tick < 30; ++tick) {
    change(state, random);
    static_cast<void>(trainer.add_next(state));
  }
  return trainer.train();
}

/// Gives `take` each packet that crosses a bad link, and returns the acknowledgement that it gives. The packets are
/// small, so that entities wait and travel in parts. Half way the client connects again.
void play(const bitflect::model<world>& model, bitflect::snapshot_link link, std::size_t loss, int ticks, auto take) {
  support::random_bits random{loss + 1};
  support::bad_link<bytes> down{{7}, loss, loss / 5};
  bitflect::snapshot_history<world> history;
  std::optional<bitflect::snapshot_sender<world>> sender;
  world state;
  for (int tick = 0; tick < ticks; ++tick) {
    if (tick % (ticks / 2) == 0) sender.emplace(history, model, link);
    change(state, random);
    static_cast<void>(history.push(state));
    bytes packet(tick % 50 < 25 ? 80 : 1200);
    packet.resize(sender->write(std::span(packet)).bytes());
    if (loss == 0) sender->acknowledge(take(packet));
    if (loss != 0) down.send(packet);
    for (const bytes& next : down.arrivals()) sender->acknowledge(take(next));
  }
}

}  // namespace zoo
