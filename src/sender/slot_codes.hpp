// Finds the shortest bits that bring a slot from what the client has to what it should have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sender.hpp"

namespace bitflect::detail {

class slot_coder {
 public:
  static constexpr std::size_t most_at_once = 64;

  /// `moment` is that of the packet, which has `room_bits`.
  slot_coder(sender_core& sender, write_room& room, std::uint32_t moment, std::uint64_t room_bits) noexcept;

  /// Sets the room's codes for some slots of one map. Taking several at once lets their waits for memory overlap.
  void code(std::size_t map, std::span<const std::uint32_t> slots);

  /// Decides, from the slots that were chosen, whether the next packets use the trained model or the untrained rules.
  void compare_models();

  /// The block of a slot's wanted state, against `base` unless that is 0.
  void make_block(std::size_t map, std::uint32_t slot, state_id base, const world_time* time, state_block& to);

 private:
  /// A slot whose code is wanted.
  struct request {
    code_key key;
    std::uint32_t slot;
    code_cache::entry* home;
  };

  [[nodiscard]] std::uint32_t model_index(std::size_t map) const noexcept {
    return sender_->model_indices[room_->news.maps[map].is_untrained ? 1 : 0];
  }

  void compare_models(std::size_t map);
  std::size_t list_requests(std::size_t map, std::span<const std::uint32_t> slots, request* requests);
  void make_codes(std::size_t map, std::span<const request> requests);
  void code_records_or_bytes(std::size_t map, std::span<const request> requests);
  void code_records(std::size_t map, std::span<const request> requests);
  void try_other_forms(std::size_t map, const request& next);
  state_code code_of(const bit_string& stream, slot_form form);
  state_code code_block(std::size_t map, std::uint32_t slot, state_id base, const world_time* time);
  state_code keep_for_tick(state_code code);

  sender_core* sender_;
  write_room* room_;
  std::uint32_t moment_;
  std::uint32_t now_;
  std::uint64_t room_bits_;
  bool has_baseline_;
  bool is_cached_;
};

}  // namespace bitflect::detail
