// The recipes of docs/replication-recipes.md.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iostream>
#include <map>
#include <optional>
#include <span>
#include <sstream>
#include <utility>
#include <vector>

#include <bitflect/replay.hpp>
#include <bitflect/snapshot.hpp>

using Id = std::uint32_t;

struct Position {
  float x = 0, y = 0;
};

struct Explosion {
  Position where;
};

struct Entity {
  std::optional<Position> position;
  std::optional<std::uint8_t> health;
};

struct Player {
  Id owner = 0;
  float x = 0;
  std::uint32_t last_input = 0;
  [[nodiscard]] bool is_owned_by(const Id& client) const { return owner == client; }
};
BITFLECT_STRUCT(Player, owner, x, (last_input, present_if(&Player::is_owned_by)));

struct World {
  std::uint32_t time = 0;
  std::map<Id, Entity> entities;
  std::map<Id, Player> players;
  std::map<Id, Explosion> explosions;
};
BITFLECT_STRUCT(World, (time, bitflect::snapshot_time), entities, players, explosions);

using History = bitflect::snapshot_history<World>;
using Sender = bitflect::snapshot_sender<World>;
using Receiver = bitflect::snapshot_receiver<World>;

/// It stands for the game's own.
struct Ecs {
  template <class Component>
  static std::optional<Component> find(const std::map<Id, Component>& pool, Id id) {
    const auto found = pool.find(id);
    return found != pool.end() ? std::optional(found->second) : std::nullopt;
  }

  std::map<Id, Position> positions;
  std::map<Id, std::uint8_t> healths;
  std::vector<Id> dirty, destroyed;
};

void feed(const Ecs& ecs, History& history, std::uint32_t time) {
  for (const Id id : ecs.dirty)
    history.update(&World::entities, id, {Ecs::find(ecs.positions, id), Ecs::find(ecs.healths, id)});
  for (const Id id : ecs.destroyed) history.remove(&World::entities, id);
  history.push({time, {}, {}, {}}, bitflect::only_updates);
}

/// The game keeps each entity's id in the cell where it stands.
using Grid = std::map<std::pair<int, int>, std::vector<Id>>;

bitflect::write_result write_near(Sender& sender, std::span<std::byte> buffer, Grid& grid, int column, int row,
                                  Id client) {
  std::vector<Id> nearby;
  for (int y = row - 1; y <= row + 1; ++y)
    for (int x = column - 1; x <= column + 1; ++x)
      nearby.insert(nearby.end(), grid[{x, y}].begin(), grid[{x, y}].end());
  std::ranges::sort(nearby);
  const auto lists =
      bitflect::visible(&World::entities, nearby, &World::players, bitflect::all, &World::explosions, bitflect::all);
  return sender.write(buffer, lists, bitflect::with_context(client));
}

struct Track {
  void add(std::uint32_t time, float x) {
    if (samples.empty() || time > samples.back().first) samples.emplace_back(time, x);
  }

  float at(std::uint32_t time) {
    while (samples.size() > 1 && samples[1].first <= time) samples.pop_front();
    if (samples.size() == 1 || time <= samples[0].first) return samples[0].second;
    const auto share =
        static_cast<float>(time - samples[0].first) / static_cast<float>(samples[1].first - samples[0].first);
    return samples[0].second + share * (samples[1].second - samples[0].second);
  }

  std::deque<std::pair<std::uint32_t, float>> samples;
};

void sample(const Receiver& receiver, std::map<Id, Track>& tracks) {
  for (const auto& [id, entity] : receiver.value().entities)
    if (const auto time = receiver.time_of(&World::entities, id); time && entity.position)
      tracks[id].add(*time, entity.position->x);
}

struct Input {
  std::uint32_t number = 0;
  float step = 0;
};

float predict(const Player& confirmed, std::deque<Input>& pending) {
  while (!pending.empty() && pending.front().number <= confirmed.last_input) pending.pop_front();
  float x = confirmed.x;
  for (const Input& input : pending) x += input.step;
  return x;
}

struct Effects {
  void added(Id /*id*/, const Explosion& /*explosion*/) { ++played; }
  static void added(Id /*id*/, const auto& /*entity*/) {}
  static void changed(Id /*id*/, const auto& /*before*/, const auto& /*after*/) {}
  static void removed(Id /*id*/, const auto& /*entity*/) {}
  int played = 0;
};

/// The explosions by their numbers, which only rise. `seen` is the newest that every client has reported.
void forget_explosions(History& history, Id& oldest, Id seen) {
  for (; oldest <= seen; ++oldest) history.remove(&World::explosions, oldest);
}

bool record_tick(Sender& recorder, bitflect::replay_writer<World>& demo, std::chrono::milliseconds now, Id viewer) {
  std::vector<std::byte> buffer(1 << 16);
  const auto sent = recorder.write(buffer, bitflect::with_context(viewer));
  return sent && demo.add(std::span(buffer).first(sent.bytes()), now);
}

int main() {
  const Id client = 7;
  History history;
  Sender sender(history);
  Receiver receiver;
  Sender recorder(history, bitflect::reliable);
  std::stringstream file;
  bitflect::replay_writer<World> demo(file);

  Ecs ecs{{{1, {0, 0}}, {2, {900, 0}}}, {{1, std::uint8_t{100}}}, {1, 2}, {}};
  Grid grid{{{0, 0}, {1}}, {{9, 0}, {2}}};
  std::map<Id, Track> tracks;
  Effects effects;
  Id oldest = 1;
  history.update(&World::explosions, 1, {});
  for (std::uint32_t tick = 0; tick < 6; ++tick) {
    ecs.positions[1].x = static_cast<float>(10 * tick);
    history.update(&World::players, client, {client, static_cast<float>(tick), tick});
    feed(ecs, history, 50 * tick);
    std::array<std::byte, 1200> buffer{};
    const auto sent = write_near(sender, buffer, grid, 0, 0, client);
    if (!sent || !record_tick(recorder, demo, std::chrono::milliseconds(50 * tick), client)) return 1;
    if (tick == 0 || tick == 3) continue;  // These packets are lost.
    if (!receiver.read(std::span(buffer).first(sent.bytes()), effects)) return 1;
    sample(receiver, tracks);
    sender.acknowledge(receiver.ack());
    forget_explosions(history, oldest, 1);
  }
  std::deque<Input> pending{{5, 1}, {6, 1}, {7, 1}};
  std::cout << receiver.value().entities.size() << " entity in view, at " << tracks[1].at(150)
            << " at the time of a lost packet; " << effects.played << " explosion; the player is predicted at "
            << predict(receiver.value().players.at(client), pending) << '\n';

  bitflect::replay_reader<World> replay(file);
  Receiver viewer;
  while (replay.next())
    if (!viewer.read(replay.packet())) return 1;
  std::cout << "the demo ends with " << viewer.value().entities.size() << " entities\n";

  sender = Sender(history);
  receiver = Receiver();
  std::array<std::byte, 1200> buffer{};
  const auto sent = write_near(sender, buffer, grid, 9, 0, client);
  if (!sent || !receiver.read(std::span(buffer).first(sent.bytes()))) return 1;
  std::cout << "after a reconnect, " << sent.waiting() << " changes wait\n";
}
