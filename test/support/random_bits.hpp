// Seeded numbers for tests and fuzz targets.
#pragma once

#include <cstddef>
#include <cstdint>

namespace support {

/// A seeded generator (SplitMix64) that gives the same numbers with every standard library.
struct random_bits {
  std::uint64_t operator()() {
    std::uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31U;
  }
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>((*this)() % bound); }
  bool coin() { return below(2) != 0; }

  std::uint64_t state;
};

}  // namespace support
