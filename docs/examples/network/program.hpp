// What each program's `main` does: read the command line, and print any failure.
#pragma once

#include <charconv>
#include <cstdint>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

inline std::uint16_t number_from(std::string_view text) {
  std::uint16_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc() || end != text.data() + text.size())
    throw std::runtime_error("'" + std::string(text) + "' is not a number from 0 to 65535");
  return number;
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
