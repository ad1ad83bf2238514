// The first bytes of a packet, and the checks of packets and acknowledgements. docs/formats/wire-format-snapshot.md has
// the bits.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../model/tables.hpp"
#include "bit_sets.hpp"
#include "bit_stream.hpp"
#include "prefetch.hpp"
#include "ring.hpp"

namespace bitflect::detail {

inline constexpr std::size_t check_bytes = 2;

/// A packet's baseline is at most so many packets older.
inline constexpr std::uint64_t baseline_window = 127;
inline constexpr unsigned baseline_bits = 7;

/// The packets before the newest that an acknowledgement tells of.
inline constexpr std::uint64_t ack_window = 64;

/// The byte after the check in a packet that has no baseline. Its first two bits are zeros, and the rest is the
/// version.
inline constexpr std::uint32_t opening_byte = 2;

/// What a packet with no baseline says of itself.
struct packet_origin {
  /// Whether it comes from a later connection, or a later start of the same one.
  [[nodiscard]] bool follows(const packet_origin& other) const noexcept {
    return connection != other.connection ? connection > other.connection : restarts > other.restarts;
  }
  [[nodiscard]] bool is_stream_of(const packet_origin& other) const noexcept {
    return connection == other.connection && restarts == other.restarts;
  }

  std::uint64_t connection = 0;  ///< The senders that its history had made before.
  std::uint64_t restarts = 0;    ///< How often the sender has forgotten what its client has.
  std::uint64_t sequence = 0;
  std::uint64_t ack_age = 0;  ///< How many packets ago the last acknowledged one was, or 0 if there is none.
};

/// The hash of all that follows a packet's check. It is for finding accidents, and is no signature.
inline std::uint32_t hash_of_packet(std::span<const std::byte> body, std::uint64_t seed) noexcept {
  // The multiplications of four lanes overlap.
  std::array<std::uint64_t, 4> lanes{1, 2, 3, 4};
  const std::size_t size = body.size();
  for (; body.size() >= 32; body = body.subspan(32))
    for (std::size_t i = 0; i < lanes.size(); ++i)
      lanes[i] = std::rotl((lanes[i] + load<8>(&body[8 * i])) * 0x9e3779b97f4a7c15, 29);
  for (const std::uint64_t lane : lanes) seed = std::rotl((seed + lane) * 0xbf58476d1ce4e5b9, 29);
  return narrow<std::uint32_t>(hash_of_bytes(body, seed + size));
}

/// The hashes of consecutive packets, as running sums, so that an acknowledgement's check takes few steps.
class packet_hashes {
 public:
  /// Forgets all packets. `next` is the number of the next one.
  void restart(std::uint64_t next) {
    sums_.clear();
    sums_.push() = 0;
    before_first_ = next - 1;
  }

  /// A receiver gives 0 for a packet that it lacks. `kept` is how many packets must be remembered, with this one.
  void add(std::uint32_t hash, std::size_t kept) {
    for (; sums_.size() > kept; ++before_first_) sums_.pop();
    const std::uint32_t sum = sums_.back() + hash;
    sums_.push() = sum;
  }

  void reserve(std::size_t kept) { sums_.reserve(kept + 1); }
  [[nodiscard]] std::size_t size() const noexcept { return sums_.size() - 1; }

  /// Those that a recent acknowledgement's check needs.
  void prefetch_sums() const noexcept {
    for (const std::size_t age : {std::size_t{0}, std::size_t{8}, std::size_t{ack_window + 4}})
      prefetch(&sums_[size() - lesser(size(), age)], 0);
  }

  /// Whether it has the packet, and all those before it that an acknowledgement tells of.
  [[nodiscard]] bool covers(std::uint64_t newest) const noexcept {
    return before_first_ == 0 || newest > before_first_ + ack_window;
  }

  [[nodiscard]] std::uint32_t check_of(std::uint64_t newest, std::uint64_t missed) const noexcept {
    const auto last = narrow<std::size_t>(newest - before_first_);
    std::uint32_t sum = sums_[last] - sums_[last - lesser<std::size_t>(last, ack_window + 1)];
    for_each_bit(0, missed, [&](std::uint32_t age) {
      if (age + 1 < last) sum -= sums_[last - age - 1] - sums_[last - age - 2];
    });
    std::array<std::byte, 8> bytes{};
    store<8>(bytes.data(), missed);
    return narrow<std::uint32_t>(hash_of_bytes(bytes, newest << 32U | sum));
  }

 private:
  ring<std::uint32_t> sums_;
  std::uint64_t before_first_ = 0;
};

}  // namespace bitflect::detail
