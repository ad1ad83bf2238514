// Works out which captured snapshots a client accepted. One that was lost after the capture must not become a baseline.
//
// A packet's check depends on which packets the client had missed before its baseline. So each packet is held until a
// later one has it, or one after it, as its baseline. The set of losses that fits that check is then searched for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "receiver/receiver.hpp"

namespace bitflect::tool {

/// It serves one client. The packets that it releases must go to that client's receiver at once, and in their order.
class held_snapshots {
 public:
  struct packet {
    std::uint64_t sequence = 0;
    std::vector<std::byte> bytes;
    bool was_accepted = true;
  };

  enum class verdict : std::uint8_t {
    held,
    late,    ///< It is no newer than the last one, or is of an earlier connection.
    unknown  ///< It is bad, of version 1, or on a reliable link. The receiver must judge it.
  };

  /// Whether `bytes` starts the link anew, so that it needs a new receiver.
  [[nodiscard]] bool is_new_start(const detail::receiver_core& receiver, std::span<const std::byte> bytes) const;
  /// The packets whose fate `bytes` shows.
  std::vector<packet> release_for(const detail::receiver_core& receiver, std::span<const std::byte> bytes);
  verdict hold(const detail::receiver_core& receiver, std::span<const std::byte> bytes);
  /// The packets that are too old to be a baseline. They count as accepted. Call it after each `hold`.
  std::vector<packet> release_old();
  std::vector<packet> release_all() { return release_up_to(newest_); }

 private:
  std::vector<packet> release_up_to(std::uint64_t sequence);
  [[nodiscard]] std::uint64_t known_misses(const detail::receiver_core& receiver, std::uint64_t baseline) const;
  bool find_losses(const detail::receiver_core& receiver, std::span<const std::byte> bytes, std::size_t baseline);

  std::deque<packet> held_;
  detail::packet_hashes hashes_;
  std::optional<detail::packet_origin> origin_;
  std::uint64_t newest_ = 0;
};

}  // namespace bitflect::tool
