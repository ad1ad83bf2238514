// The messages of the rows that time other calls and types than a bare `encode` of one struct.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "workloads/dice.hpp"

namespace bench {

/// `Kind` only tells apart structs that have other options.
template <class Kind = void, class Id = std::uint32_t>
struct mover {
  Id id{};
  std::optional<vec3> position, velocity;
  std::optional<float> yaw;
  std::optional<std::uint32_t> target;
  std::optional<std::uint16_t> health;
  std::optional<std::uint8_t> pose;
  bool visible = false, firing = false;
  bool operator==(const mover&) const = default;
};

struct ping {
  std::uint16_t number = 0;
  bool operator==(const ping&) const = default;
};

struct spell {
  std::uint32_t kind = 0;
  std::vector<std::uint32_t> targets;
  std::optional<vec3> at;
  bool operator==(const spell&) const = default;
};
BITFLECT_STRUCT(spell, kind, (targets, omit_empty, max_size(31)), at);

using any_message = std::variant<ping, mover<>, spell>;

/// `shape` decides what is present and how long it is, and `values` decides the rest.
struct two_dice {
  template <class T>
  void maybe(std::optional<T>& member) {
    if (shape.chance(0.5)) member = values->any<T>();
  }

  template <class M = mover<>>
  M any_mover() {
    M made;
    made.id = decltype(made.id)(values->any<std::uint32_t>());
    maybe(made.position);
    maybe(made.velocity);
    maybe(made.yaw);
    maybe(made.target);
    maybe(made.health);
    maybe(made.pose);
    made.visible = shape.chance(0.5);
    made.firing = shape.chance(0.5);
    return made;
  }

  spell any_spell() {
    spell made{values->any<std::uint32_t>(), std::vector<std::uint32_t>(shape.below(4), 7), {}};
    maybe(made.at);
    return made;
  }

  any_message any_of_three() {
    const std::uint32_t kind = shape.below(3);
    if (kind == 0) return ping{values->any<std::uint16_t>()};
    return kind == 1 ? any_message(any_mover()) : any_message(any_spell());
  }

  std::string any_word(std::uint32_t least, std::uint32_t most) {
    std::string text(least + shape.below(most - least + 1), ' ');
    for (char& letter : text) letter = static_cast<char>('a' + values->below(26));
    return text;
  }

  template <class Make>
  auto many(std::size_t count, Make make) {
    std::vector<std::invoke_result_t<Make, two_dice&>> list;
    while (list.size() < count) list.push_back(make(*this));
    return list;
  }

  dice* values;
  dice shape;
};

/// One message in eight has members of its own, and all come round again, so most branches are predicted.
template <class Make>
auto repeating_traffic(Make make) {
  using message = std::invoke_result_t<Make, two_dice&>;
  return lazy_corpus<message>([=] {
    constexpr std::size_t batch = 128;
    corpus<message> made{.messages = {}, .batch = batch, .passes = 8};
    dice values;
    for (std::size_t i = 0; i < 8 * batch; ++i) {
      two_dice roll{&values, dice(i / batch + (values.chance(0.125) ? values.any<std::uint64_t>() : 0))};
      made.messages.push_back(make(roll));
    }
    return made;
  });
}

}  // namespace bench
