// Chooses the slots and the parts that a packet has room for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "slot_codes.hpp"

namespace bitflect::detail {

/// It fills the room's `news`, `chosen` and `parts`, with the most urgent first.
class slot_chooser {
 public:
  /// `room_bits` is what the packet has after its header.
  slot_chooser(sender_core& sender, write_room& room, slot_coder& coder, std::uint64_t room_bits) noexcept
      : sender_(&sender), room_(&room), coder_(&coder), room_bits_(room_bits) {}

  /// `contents_bits` is a guess at the size of the table of contents.
  void choose(std::uint64_t contents_bits);

  /// Takes the least urgent out again, until they have given up `bits`. Returns false if nothing was chosen.
  bool give_up(std::uint64_t bits);

  [[nodiscard]] std::uint64_t used_bits() const noexcept { return used_bits_; }
  /// Whether a slot was left out for lack of room.
  [[nodiscard]] bool is_full() const noexcept { return is_full_; }
  /// Whether it took every slot at the first try.
  [[nodiscard]] bool has_taken_all() const noexcept { return !is_in_order_ && !is_full_; }

 private:
  void clear(std::uint64_t budget);
  void take_all();
  void take_by_urgency();
  void take_in_turn(slot_place& start, auto bits_of);
  void take_by_weight(auto bits_of);
  void take_globals();
  void take_parts();

  void offer_all(std::uint32_t map, std::size_t word, std::uint64_t slots);
  void take_offered();
  std::size_t take_fitting(std::span<const std::uint32_t> slots);
  bool take_misfit(slot_place place, std::uint32_t bits);
  void note_left_out(slot_place place);
  void start_transfer(slot_place place);
  [[nodiscard]] bool is_in_flight(slot_place place) const;

  sender_core* sender_;
  write_room* room_;
  slot_coder* coder_;
  std::uint64_t room_bits_;
  std::uint64_t budget_ = 0;
  std::uint64_t used_bits_ = 0;
  std::size_t entity_count_ = 0;  // Of those chosen, without removals and the world's other members.
  bool is_full_ = false;
  bool is_in_order_ = false;
  bool may_start_transfers_ = false;
  slot_place misfit_;

  std::array<std::uint32_t, slot_coder::most_at_once> offered_;
  std::size_t offered_count_ = 0;
  std::size_t batch_size_ = slot_coder::most_at_once;
  std::uint32_t offered_map_ = 0;
};

}  // namespace bitflect::detail
