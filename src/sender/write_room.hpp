// The memory that the writing of one packet needs. A history has one for each thread that writes at once.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../model/entity_batch.hpp"
#include "../snapshot/block.hpp"
#include "code_cache.hpp"

namespace bitflect::detail {

/// An entity that is about to get a slot.
struct newcomer {
  std::uint64_t key_hash;
  entity_index entity;
  state_id state;
  float weight;
  std::uint32_t slot;
};

struct slot_place {
  std::uint32_t map = 0;
  std::uint32_t slot = 0;
};

struct ranked_slot {
  slot_place place;
  std::uint32_t urgency;
};

/// Consecutive cells of a transfer, which one packet carries.
struct planned_part {
  slot_place place;
  std::size_t transfer;
  std::uint32_t first;
  std::uint32_t count;
};

struct map_room {
  std::vector<state_code> codes;  ///< By slot, for those that the packet carries.
  std::vector<float> weights;     ///< By slot. It is empty if all weigh the same.
  std::size_t codes_made = 0;     ///< In this tick.
};

/// How a room may use the history's caches in this tick. One that is made during a tick may not.
enum class cache_access : std::uint8_t { never, alone, shared };

struct alignas(64) write_room {
  std::atomic<bool> is_taken = false;
  bool is_clean = false;  ///< No exception has left its last use.
  cache_access cache_use = cache_access::never;

  view_change view;
  encoded_value encoding;
  std::vector<float> weight_of;        ///< By entity. All are zero between uses.
  std::vector<std::uint64_t> leaving;  ///< A bit for each slot.
  std::vector<newcomer> newcomers;

  std::vector<map_room> maps;
  packet_news news;
  packet_summary no_baseline;
  std::vector<slot_place> chosen;  ///< The most urgent is first. It has room for all slots.
  std::size_t chosen_count = 0;
  std::vector<planned_part> parts;
  std::size_t awaiting_acks = 0;  ///< The due slots whose transfer cannot start yet.
  std::vector<ranked_slot> ranking;
  std::vector<slot_place> ranked;
  std::vector<std::uint32_t> list;

  coder_room coder;
  entity_batch batch;
  code_store codes;         ///< For one packet.
  code_store cached_codes;  ///< For one tick.
  encoded_value base_encoding;
  state_block block;
  bit_string contents;
  std::vector<std::byte> packet;
};

}  // namespace bitflect::detail
