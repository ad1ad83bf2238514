// Keeps stretches of consecutive ticks from all over a recording, in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace bitflect::tool {

class tick_sample {
 public:
  struct tick {
    std::uint64_t number;  ///< It counts from 0.
    std::vector<std::byte> world;
  };

  /// After a gap, a sender needs `settling_ticks` before its packets have their usual size. The sample has at most
  /// `most_bytes`, unless a few ticks more than those are already larger.
  explicit tick_sample(std::size_t settling_ticks, std::size_t most_bytes = std::size_t{2} << 20U);

  void add(std::span<const std::byte> world);

  [[nodiscard]] const std::vector<tick>& ticks() const { return ticks_; }
  /// Whether a measurement should count the tick's packet. All count if the sample is the whole recording.
  [[nodiscard]] bool counts(const tick& kept) const;

 private:
  [[nodiscard]] bool is_wanted(std::uint64_t number) const;
  void make_room();

  std::size_t settling_ticks_;
  std::size_t most_bytes_;
  std::uint64_t stretch_;  // The ticks that are kept from the start of each period.
  std::uint64_t period_;
  std::uint64_t seen_ = 0;
  std::size_t bytes_ = 0;
  std::vector<tick> ticks_;
};

}  // namespace bitflect::tool
