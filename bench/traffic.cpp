// Traffic as games have it: patterns that repeat, strings, long lists, and other buffers than a roomy span.
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codecs/hand_written.hpp"
#include "codecs/hand_written_containers.hpp"
#include "codecs/library.hpp"
#include "harness/registry.hpp"
#include "workloads/annotations.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

constexpr group games{0, "traffic", "Game traffic"};

struct chat {
  std::uint64_t sender;
  std::string name;
  std::optional<std::uint32_t> channel;
  std::string line;
  std::optional<std::uint64_t> reply_to;
  std::optional<std::uint16_t> colour;
  bool whisper;
  bool operator==(const chat&) const = default;

  static constexpr bool has_flags = true;
  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.sender, m.name, m.channel, m.line, m.reply_to, m.colour, m.whisper);
  }
};

struct item {
  std::uint32_t kind;
  std::optional<std::uint16_t> count;
  std::optional<float> wear;
  std::string label;
  bool bound;
  bool operator==(const item&) const = default;

  static constexpr bool has_flags = true;
  BENCH_INLINE static constexpr void list(auto& m, auto take) { take(m.kind, m.count, m.wear, m.label, m.bound); }
};

struct inventory {
  std::uint32_t owner;
  std::vector<std::uint32_t> recipes;
  std::optional<std::uint32_t> gold;
  std::vector<item> items;
  std::vector<vec3> trail;
  bool open;
  bool operator==(const inventory&) const = default;

  static constexpr bool has_flags = true;
  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.owner, m.recipes, m.gold, m.items, m.trail, m.open);
  }
};

struct unit {
  std::uint32_t id;
  std::optional<vec3> position, velocity;
  std::optional<float> yaw;
  std::optional<std::uint32_t> target;
  std::optional<std::uint16_t> health;
  std::optional<std::uint8_t> pose;
  bool visible, firing;
  bool operator==(const unit&) const = default;

  static constexpr bool has_flags = true;
  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.id, m.position, m.velocity, m.yaw, m.target, m.health, m.pose, m.visible, m.firing);
  }
};

struct crowd {
  std::uint32_t tick;
  std::vector<unit> units;
  bool operator==(const crowd&) const = default;

  static constexpr bool has_flags = false;
  BENCH_INLINE static constexpr void list(auto& m, auto take) { take(m.tick, m.units); }
};

template <class T>
std::optional<T> maybe(dice& roll) {
  return roll.chance(0.5) ? std::optional(roll.any<T>()) : std::nullopt;
}

std::string any_text(dice& roll, std::uint32_t longest) { return std::string(3 + roll.below(longest - 2), 'a'); }

chat any_chat(dice& roll) {
  return {roll.any<std::uint64_t>(), any_text(roll, 15),         maybe<std::uint32_t>(roll),
          any_text(roll, 80),        maybe<std::uint64_t>(roll), maybe<std::uint16_t>(roll),
          roll.chance(0.5)};
}

inventory any_inventory(dice& roll) {
  inventory made{
      roll.any<std::uint32_t>(),        std::vector<std::uint32_t>(roll.below(25), 7), maybe<std::uint32_t>(roll),
      std::vector<item>(roll.below(9)), std::vector(roll.below(25), vec3{1, 2, 3}),    roll.chance(0.5)};
  for (item& next : made.items)
    next = {roll.any<std::uint32_t>(), maybe<std::uint16_t>(roll), maybe<float>(roll), any_text(roll, 15),
            roll.chance(0.5)};
  return made;
}

/// bitflect writes into a vector that it resizes. The hand-written codec has to copy its bytes there.
template <class Codec>
struct to_vector : Codec {
  [[gnu::noinline]] input encode(const auto& message, output out) {
    if constexpr (std::is_same_v<Codec, library<>>) {
      if (!bitflect::encode(message, bytes)) return {};
    } else {
      const input written = Codec::encode(message, out);
      bytes.assign(written.begin(), written.end());
    }
    return bytes;
  }

  std::vector<std::byte> bytes;
};

template <class Rival, class Ours = library<>>
void add_row(const std::string& name, const auto& messages) {
  add<Ours>(games, name, ours, messages);
  add<Rival>(games, name, "hand-written", messages);
}

const registration rows([] {
  using enum presence;
  for (const presence kind : {random, zipf, skewed, steady})
    add_row<hand_written>(std::string("effect") + suffix_of(kind),
                          traffic(kind, [](dice& roll) { return roll.message<effect>(); }));
  add_row<hand_written>("lists of up to 31, random",
                        traffic(random, [](dice& roll) { return roll.message<action>(0.5, 31); }));
  for (const presence kind : {random, steady}) {
    const auto any_crowd = [kind](dice& roll) {
      crowd made{1, std::vector(1000, roll.message<unit>())};
      for (unit& next : made.units) next = kind == random ? roll.message<unit>() : next;
      return made;
    };
    const std::string suffix = suffix_of(kind);
    const auto chats = traffic(kind, any_chat);
    const auto crowds = traffic(random, any_crowd, 64, 1);
    add_row<hand_written_containers>("chat" + suffix, chats);
    add_row<hand_written_containers>("inventory" + suffix, traffic(kind, any_inventory, 16384));
    add_row<hand_written_containers>("array of 1,000" + suffix, crowds);
    add_row<to_vector<hand_written_containers>, to_vector<library<>>>("chat into a vector" + suffix, chats);
    add_row<to_vector<hand_written_containers>, to_vector<library<>>>("array into a vector" + suffix, crowds);
  }
});

}  // namespace
}  // namespace bench
