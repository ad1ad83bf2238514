// A seeded filter that drops, corrupts and reorders packets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

using Packet = std::vector<std::byte>;

class BadNetwork {
 public:
  struct Counts {
    int packets = 0, dropped = 0, reordered = 0, corrupted = 0;
  };

  explicit BadNetwork(std::uint32_t seed) : random_(seed) {}

  /// What arrives now that `packet`, which is not empty, was sent: nothing, or it and then those that it overtook.
  std::vector<Packet> carry(Packet packet) {
    ++counts_.packets;
    const auto percent = random_() % 100;
    if (percent < 20) {
      ++counts_.dropped;
      return {};
    }
    if (percent < 30) {
      delayed_.push_back(std::move(packet));
      return {};
    }
    if (percent < 35) {
      const std::size_t bit = random_() % (8 * packet.size());
      packet[bit / 8] ^= std::byte{1} << bit % 8;
      ++counts_.corrupted;
    }
    counts_.reordered += static_cast<int>(delayed_.size());
    delayed_.insert(delayed_.begin(), std::move(packet));
    return std::exchange(delayed_, {});
  }

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  // Its numbers are the same in every standard library, which those of the distributions are not.
  std::mt19937 random_;
  std::vector<Packet> delayed_;
  Counts counts_;
};
