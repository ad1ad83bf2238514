// Worlds and options that snapshots and each_as_delta cannot serve.
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <bitflect/snapshot.hpp>
#include <bitflect/unity.hpp>

struct Inputs {
  std::vector<int> steps;
};
BITFLECT_STRUCT(Inputs, (steps, bitflect::each_as_delta));

struct Unit {
  int x = 0;
};

struct Spy {
  int x = 0;
  std::unique_ptr<int> cloak;
};
BITFLECT_STRUCT(Spy, x, (cloak, skip));

struct Field {
  std::map<int, Unit> units;
  std::map<int, float> shots;
  std::map<int, int> scores;
};
BITFLECT_STRUCT(Field, units, shots, (scores, bitflect::for_everyone));

using Buffer = std::array<std::byte, 99>;
inline constexpr auto weigh = [](const auto& /*key*/, const auto& /*entity*/) { return 1.0F; };

#if defined(CASE_world_is_a_map)  // error: the world of a snapshot must be a struct
bitflect::snapshot_history<std::map<int, int>> history;

#elif defined(CASE_entities_with_repeated_keys)  // error: and needs unique keys
// names: "units"
struct World {
  std::multimap<int, int> units;
};
BITFLECT_STRUCT(World, units);
bitflect::snapshot_history<World> history;

#elif defined(CASE_each_as_delta_in_unity)  // error: each_as_delta needs the native dialect
// names: "steps"
auto use(const Inputs& inputs, std::vector<char>& buffer) {
  return bitflect::encode<bitflect::unity::ngo>(inputs, buffer);
}

#elif defined(CASE_interest_without_entity)  // error: the interest must be a function
struct World {
  std::map<int, int> units;
};
auto use(bitflect::snapshot_sender<World>& sender, std::array<char, 99>& buffer) {
  return sender.write(buffer, [](int key) { return key; });
}

#elif defined(CASE_interest_with_a_nested_map)  // error: cannot hide what this member holds
// names: "level"
struct Level {
  std::map<int, Unit> units;
};
struct World {
  Level level;
};
BITFLECT_STRUCT(World, level);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer) { return sender.write(buffer, weigh); }

#elif defined(CASE_interest_with_an_optional_map)  // error: cannot hide what this member holds
// names: "spies"
struct World {
  std::map<int, Unit> units;
  std::optional<std::map<int, int>> spies;
};
BITFLECT_STRUCT(World, units, spies);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer) { return sender.write(buffer, weigh); }

#elif defined(CASE_visible_with_an_array_of_slots)  // error: or give it bitflect::for_everyone
// names: "slots"
struct World {
  std::map<int, Unit> units;
  std::array<std::optional<Unit>, 8> slots;
};
BITFLECT_STRUCT(World, units, slots);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer) {
  return sender.write(buffer, bitflect::visible(&World::units, bitflect::all));
}

#elif defined(CASE_visible_without_a_map)  // error: visible takes each map of entities once
// names: "shots"
auto use(bitflect::snapshot_sender<Field>& sender, Buffer& buffer) {
  return sender.write(buffer, bitflect::visible(&Field::units, bitflect::all));
}

#elif defined(CASE_update_of_a_map_for_everyone)  // error: this is not a map of entities
void use(bitflect::snapshot_history<Field>& history) { history.update(&Field::scores, 1, 2); }

#elif defined(CASE_time_of_without_a_time)  // error: time_of needs a member of the world that has bitflect::snapshot_time
auto use(const bitflect::snapshot_receiver<Field>& receiver) { return receiver.time_of(&Field::units, 1); }

#elif defined(CASE_interest_with_a_member_that_is_not_copied)  // error: would lack a part that cannot be copied
// names: "spies"
struct World {
  std::map<int, Spy> spies;
};
BITFLECT_STRUCT(World, spies);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer) { return sender.write(buffer, weigh); }

#elif defined(CASE_predicate_with_a_member_that_is_not_copied)  // error: would lack a part that cannot be copied
// names: "chests"
struct Chest {
  int gold = 0;
  std::unique_ptr<int> owner;
};
BITFLECT_STRUCT(Chest, (gold, present_if([](const Chest& self, const int& id) { return *self.owner == id; })),
                (owner, skip));
struct World {
  std::map<int, Chest> chests;
};
BITFLECT_STRUCT(World, chests);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer, const int& id) {
  return sender.write(buffer, bitflect::with_context(id));
}

#elif defined(CASE_pointer_to_an_entity)  // error: send a plain id
// names: "shots"
struct by_id {
  using type = int;
  static type to_wire(const Unit* unit) { return unit->x; }
  static bool from_wire(type id, const Unit*& unit, const std::map<int, Unit>& units);
};
struct Shot {
  const Unit* target = nullptr;
};
BITFLECT_STRUCT(Shot, (target, with<by_id>));
struct World {
  std::map<int, Unit> units;
  std::map<int, Shot> shots;
};
BITFLECT_STRUCT(World, units, shots);
bitflect::snapshot_receiver<World> receiver;

#elif defined(CASE_live_pointer_with_a_context)  // error: with a context this member is encoded in write
// names: "crates"
struct by_value {
  using type = int;
  static type to_wire(const std::shared_ptr<int>& height) { return *height; }
  static void from_wire(type given, std::shared_ptr<int>& height) { height = std::make_shared<int>(given); }
};
struct Crate {
  std::shared_ptr<int> height;
  int gold = 0;
};
BITFLECT_STRUCT(Crate, (height, with<by_value>),
                (gold, present_if([](const Crate&, const int& id) { return id == 1; })));
struct World {
  std::map<int, Crate> crates;
};
BITFLECT_STRUCT(World, crates);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer, const int& id) {
  return sender.write(buffer, bitflect::with_context(id));
}

#elif defined(CASE_linked_list_with_an_interest)  // error: cannot hide what this member holds
// names: "head"
struct Node {
  int x = 0;
  std::unique_ptr<Node> next;
};
BITFLECT_STRUCT(Node, x, next);
struct World {
  std::map<int, Unit> units;
  Node head;
};
BITFLECT_STRUCT(World, units, head);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer) {
  return sender.write(buffer, bitflect::visible(&World::units, bitflect::all));
}

#elif defined(CASE_key_that_would_be_rounded)  // error: this is not a key of that map
void use(bitflect::snapshot_history<Field>& history) { history.remove(&Field::units, 1.7); }

#elif defined(CASE_update_of_a_member_that_is_no_map)  // error: this is not a map of entities
void use(bitflect::snapshot_history<Unit>& history) { history.update(&Unit::x, 1, Unit{}); }

#elif defined(CASE_listener_without_all_functions)  // error: a listener needs added
struct Listener {
  void added(int /*key*/, const auto& /*entity*/) {}
};
auto use(bitflect::snapshot_receiver<Field>& receiver, Buffer& buffer) { return receiver.read(buffer, Listener{}); }

#elif defined(CASE_interest_before_visible)  // error: its visible lists before its interest
auto use(bitflect::snapshot_sender<Field>& sender, Buffer& buffer) {
  return sender.write(buffer, [](int, const auto&) { return 1.F; }, bitflect::visible(&Field::units, bitflect::all));
}

#else
// What the errors advise does compile.
struct World {
  std::map<int, Spy> spies;
  std::vector<Unit> landmarks;
  std::vector<int> heights;
};
BITFLECT_STRUCT(World, spies, (landmarks, bitflect::for_everyone), heights);
auto use(bitflect::snapshot_sender<World>& sender, Buffer& buffer) {
  return sender.write(buffer, bitflect::visible(&World::spies, bitflect::all));
}
#endif
