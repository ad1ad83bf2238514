// Puts a type through every call, so that a misuse has each chance to give a second error.
#pragma once

#include <array>
#include <cstddef>

#include <bitflect/bitflect.hpp>

template <class T>
bool round_trip(T& value) {
  std::array<std::byte, 64> packet{};
  return bitflect::measure(value) && bitflect::encode(value, packet) && bitflect::decode(packet, value);
}

template <class T>
bool round_trip() {
  T value{};
  return round_trip(value);
}
