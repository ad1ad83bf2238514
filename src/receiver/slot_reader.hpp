// Reads the states of a packet's slots, for either version of the format. It changes nothing that the game can see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "receiver.hpp"

namespace bitflect::detail {

class slot_reader {
 public:
  slot_reader(receiver_core& core, std::span<const std::byte> packet, const limits& bounds, report& failure) noexcept;

  /// It returns false.
  bool fail(errc code, literal cause);
  bool expect_input(std::uint64_t bits = 0);
  /// Only the padding of the last byte may be left.
  bool expect_end();

  /// The memory that the receiver may still take for its own use.
  [[nodiscard]] std::size_t memory_left() const noexcept {
    return most_memory_ - lesser(most_memory_, receiver->held_bytes);
  }
  bool expect_memory(std::uint64_t bytes);
  bool grow_slots(std::size_t map, std::uint64_t count);

  /// These return 0 after a failure.
  state_id read_coded(std::size_t map, const coding_task& task, range_decoder& from);
  state_id add_encoded(std::size_t map, const encoded_value& value);

  /// The slots of a map must come in rising order.
  void add_state(std::size_t map, std::uint32_t slot, state_id state, std::uint64_t sequence, std::uint32_t moment,
                 bool is_restart) const;
  void add_removal(std::size_t map, std::uint32_t slot) const;

  /// Makes the updates. The world's other members get `time` in place of their own, if it is known.
  bool finish(const world_time& time);

  /// What a slot counts against the receiver's own memory, with its bits in the summaries of a whole window.
  static constexpr std::size_t slot_memory = sizeof(receiver_slot) + 96;

  receiver_core* receiver;
  bit_cursor in;

 private:
  state_id keep(std::size_t map, state_id state);
  std::byte* add_message(std::size_t size);
  bool add_update(std::size_t map, const arrival& next);
  bool update_globals(const world_time& time);

  limits bounds_;
  report* failure_;
  std::size_t most_memory_;
  std::size_t replaced_bytes_ = 0;
  std::size_t message_bytes_ = 0;
};

/// Reads a packet that a sender of the release 0.2 wrote.
bool read_version_1(slot_reader& reader);
void accept_version_1(receiver_core& receiver) noexcept;

}  // namespace bitflect::detail
