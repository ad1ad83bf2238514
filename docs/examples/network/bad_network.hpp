// A seeded filter that drops and reorders packets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

using Packet = std::vector<std::byte>;

class BadNetwork {
 public:
  explicit BadNetwork(std::uint32_t seed) : random_(seed) {}

  /// What arrives now that `packet` was sent: nothing, or it and then those that it overtook.
  std::vector<Packet> carry(Packet packet) {
    const auto percent = random_() % 100;
    if (percent >= 20) delayed_.insert(delayed_.begin(), std::move(packet));
    dropped += percent < 20 ? 1 : 0;
    reordered += percent >= 20 && percent < 30 ? 1 : 0;
    return percent < 30 ? std::vector<Packet>() : std::exchange(delayed_, {});
  }

  int dropped = 0, reordered = 0;

 private:
  // Its numbers are the same in every standard library, which those of the distributions are not.
  std::mt19937 random_;
  std::vector<Packet> delayed_;
};
