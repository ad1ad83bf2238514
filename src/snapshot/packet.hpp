// What both ends know of a snapshot's packet. docs/wire-format-snapshot.md has its bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <bitflect/snapshot/runtime.hpp>

#include "../model/coding.hpp"

namespace bitflect::detail {

/// A packet's baseline is at most so many packets older.
inline constexpr std::uint64_t window = 64;

inline constexpr std::size_t packet_head_bytes = 4;
inline constexpr unsigned base_bits = 9;
inline constexpr unsigned distance_bits = 6;
inline constexpr unsigned sequence_bits = 31;
inline constexpr unsigned rice_bits = 5;

/// So many ones, and a zero unless there are three.
enum class state_form : std::uint8_t { against_baseline, from_nothing, whole, removed };

/// The record of each map's entries, and then that of the world's other members.
inline std::vector<std::size_t> records_of(const record_layout& layout, std::span<const std::size_t> members) {
  std::vector<std::size_t> records;
  for (const std::size_t member : members) records.push_back(layout.entry_records[member]);
  records.push_back(0);
  return records;
}

/// The bits of a map's index, among `records_of`.
inline unsigned map_bits(std::span<const std::size_t> records) {
  return bits_for(greater<std::size_t>(records.size(), 2) - 2);
}

/// It covers the model, and what the baseline's acknowledgement covers.
inline std::uint64_t hash_of_packet(const coding_model& model, std::span<const std::byte> body,
                                    std::uint32_t base_check) {
  return hash_of_bytes(body, model.hash + base_check);
}

/// What is kept of the last packets.
template <class Packet>
class packet_ring {
 public:
  Packet& operator[](std::uint64_t sequence) { return packets_[narrow<std::size_t>(sequence % packets_.size())]; }

  /// The `check` of an acknowledgement. The packets are numbered from 1.
  [[nodiscard]] std::uint32_t check_of(std::uint64_t newest, std::uint64_t missed) {
    std::uint64_t sum = (*this)[newest].hash;
    for (std::uint64_t age = 1; age <= window && age < newest; ++age)
      if ((missed >> (age - 1) & 1U) == 0) sum += (*this)[newest - age].hash;
    std::array<std::byte, 8> bytes{};
    store<8>(bytes.data(), missed);
    return narrow<std::uint32_t>(hash_of_bytes(bytes, sum));
  }

 private:
  std::array<Packet, 2 * window> packets_{};
};

}  // namespace bitflect::detail
