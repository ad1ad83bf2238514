// A state that is too large for a packet, on its way in parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../snapshot/bit_stream.hpp"
#include "../snapshot/ring.hpp"
#include "write_room.hpp"

namespace bitflect::detail {

/// What an acknowledgement says of a packet.
enum class fate : std::uint8_t { accepted, lost, unknown };

/// An acknowledgement of a packet that is further back is ignored.
inline constexpr std::uint64_t longest_round_trip = 8192;

class transfer {
 public:
  /// `block` is the pinned `state`, and its first part goes into packet `first_packet` or a later one.
  transfer(slot_place where, state_id pinned, state_block block, std::uint64_t first_packet, bool repeats);

  [[nodiscard]] std::size_t unsent() const noexcept { return unsent_.count; }
  [[nodiscard]] std::size_t unacknowledged() const noexcept { return unacknowledged_.count; }
  [[nodiscard]] bool has_cells_to_send() const noexcept { return unsent() != 0 || (repeats_ && unacknowledged() != 0); }

  /// Sets the cells that should go next in packet `sequence`. The count is 0 if not one fits in `most_bits`.
  void plan(std::uint64_t sequence, std::uint64_t most_bits, planned_part& part);
  [[nodiscard]] std::uint64_t bits_of(std::uint64_t sequence, const planned_part& part) const noexcept;
  /// Writes the part, and notes it as sent. The sink is passed by value, so that the caller's can stay in registers.
  bit_sink send(std::uint64_t sequence, const planned_part& part, bit_sink out);

  /// Whether it has cells to repeat that packet `sequence` had no room for.
  [[nodiscard]] bool has_unrepeated(std::uint64_t sequence) const noexcept {
    return repeats_ && unacknowledged() > (last_sent == sequence ? last_count_ : 0);
  }

  /// Takes the `fate_of(sequence)` of each part up to packet `newest`.
  void learn(std::uint64_t newest, auto fate_of) {
    for (; !in_flight_.empty() && in_flight_.front().sequence <= newest; in_flight_.pop())
      take(in_flight_.front(), fate_of(in_flight_.front().sequence));
  }

  slot_place place;
  state_id state;
  std::uint64_t start;
  std::uint64_t last_sent = 0;
  std::uint32_t moment = 0;  ///< What both ends take for the state's time.

 private:
  struct cell_set {
    [[nodiscard]] bool has(std::size_t cell) const noexcept { return (words[cell / 64] & bit_of(cell)) != 0; }
    void set(std::size_t cell, bool is_in) noexcept;

    std::vector<std::uint64_t> words;
    std::size_t count = 0;
  };

  struct sent_part {
    std::uint64_t sequence;
    std::uint32_t first;
    std::uint32_t count;
  };

  void take(const sent_part& part, fate outcome) noexcept;

  state_block block_;
  std::size_t cells_;
  cell_set unsent_;
  cell_set unacknowledged_;
  ring<sent_part> in_flight_;
  std::size_t next_cell_ = 0;
  std::size_t last_count_ = 0;
  bool repeats_;  // It sends a cell again without waiting to hear that it was lost.
};

}  // namespace bitflect::detail
