// Sends types from a namespace that has a twin of each of the library's functions. If argument-dependent lookup so much
// as considers a twin, this file does not compile.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/snapshot.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/values.hpp>

namespace game {

template <class... Arguments>
struct trap {
  static_assert(sizeof(trap<Arguments...>*) == 0, "the library has looked for a function in the user's namespace");
  using type = void;
};

// A call may give a type or a value as its first template argument.
#define TWIN(name)                                        \
  template <class... Given, class... Arguments>           \
  typename trap<Arguments...>::type name(Arguments&&...); \
  template <auto First, auto... Rest, class... Arguments> \
  typename trap<Arguments...>::type name(Arguments&&...);
#include "twins.inc"

enum class Team : std::uint8_t { red, blue };
BOOST_DESCRIBE_ENUM(Team, red, blue)

struct Point {
  float x = 0;
  float y = 0;
  bool operator==(const Point&) const = default;
};

struct Unit {
  Team team = Team::red;
  Point at;
  Point goal;
  std::optional<Point> target;
  std::string name;
  bool operator==(const Unit&) const = default;
};
BITFLECT_STRUCT(Unit, team, (at, quantize(0, 64, 0.5)), goal, target, (name, omit_empty));

struct World {
  std::vector<Unit> reserve;
  std::array<Point, 2> corners;
  std::variant<Team, Point> focus;
  std::unordered_map<Team, Point> homes;
  std::map<int, Unit> units;
  bool operator==(const World&) const = default;
};

}  // namespace game

namespace {

template <class Dialect, class T>
bool arrives(const T& sent) {
  const auto got = bitflect::as_received<Dialect>(sent);
  return got && *got == sent;
}

bool arrives_by_delta(const game::World& sent) {
  std::vector<std::byte> bytes;
  const game::World baseline;
  game::World got;
  return bitflect::encode_delta(baseline, sent, bytes) && bitflect::decode_delta(bytes, baseline, got) && got == sent;
}

bool arrives_by_snapshot(const game::World& sent) {
  bitflect::snapshot_history<game::World> history;
  bitflect::snapshot_sender<game::World> sender(history);
  bitflect::snapshot_receiver<game::World> receiver;
  std::array<std::byte, 1200> packet{};
  history.push(sent);
  const auto written = sender.write(packet);
  return written && receiver.read(std::span(packet).first(written.bytes())) && receiver.value() == sent;
}

}  // namespace

int main() {
  using game::Team;
  const game::Unit unit{Team::blue, {1, 2.5F}, {3, 4}, game::Point{5, 6}, "scout"};
  const game::World world{{unit, {}, unit}, {{{1, 2}, {3, 4}}}, Team::blue, {{Team::red, {7, 8}}}, {{4, unit}}};
  const std::map<std::string, bool> checks{{"native", arrives<bitflect::native>(world)},
                                           {"Unity", arrives<bitflect::unity::ngo>(world.focus)},
                                           {"Unreal", arrives<bitflect::unreal::ue5>(world.reserve)},
                                           {"delta", arrives_by_delta(world)},
                                           {"snapshot", arrives_by_snapshot(world)},
                                           {"hash", bitflect::schema_hash<game::World> != 0}};
  int failures = 0;
  for (const auto& [name, holds] : checks) {
    if (holds) continue;
    std::printf("wrong: %s\n", name.c_str());
    ++failures;
  }
  return failures;
}
