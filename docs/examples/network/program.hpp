// What the C++ programs do besides playing: read the command line, and print their state or a failure.
#pragma once

#include <charconv>
#include <cstdint>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "protocol.hpp"

inline std::uint16_t number_from(std::string_view text) {
  std::uint16_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc() || end != text.data() + text.size())
    throw std::runtime_error("'" + std::string(text) + "' is not a number from 0 to 65535");
  return number;
}

/// The size of what was written or read. Any failure ends the session.
inline std::size_t require(const bitflect::result& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error().message());
  return outcome.bytes();
}

/// It does not use bitflect, so comparing the two programs' lines tests it.
inline void print_state(const World& world) {
  std::uint32_t digest = 0;
  int player = 0;
  for (const auto& [id, creature] : world.creatures) {
    if (creature.is_yours) player = creature.player;
    for (const int number : {int{id}, creature.ammo, static_cast<int>(64 * creature.position.x),
                             static_cast<int>(64 * creature.position.y)})
      digest = 31 * digest + static_cast<std::uint32_t>(number);
  }
  std::cout << "state of player " << player << ": " << world.creatures.size() << " creatures, digest " << digest
            << '\n';
}

int run_program(bool has_arguments, const char* usage, auto play) {
  try {
    if (!has_arguments) throw std::runtime_error(std::string("usage: ") + usage);
    play();
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
