// The newest state of each entity, and the older ones that a sender may still code against.
//
// Between two ticks, senders on any thread read all of this. They add variants and pins under the history's lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "../snapshot/ring.hpp"
#include "../snapshot/state_pool.hpp"
#include "code_cache.hpp"
#include "write_room.hpp"

namespace bitflect::detail {

/// A state is kept for at most so many ticks after it has been replaced, unless a sender has pinned it.
inline constexpr std::uint64_t longest_retention = 128;

/// It is held for very short times, and some platforms have no std::mutex.
class spin_guard {
 public:
  explicit spin_guard(std::atomic<bool>& is_locked) noexcept : is_locked_(&is_locked) {
    while (is_locked.exchange(true, std::memory_order_acquire)) {
      while (is_locked.load(std::memory_order_relaxed)) {
      }
    }
  }
  spin_guard(const spin_guard&) = delete;
  spin_guard& operator=(const spin_guard&) = delete;
  ~spin_guard() { is_locked_->store(false, std::memory_order_release); }

 private:
  std::atomic<bool>* is_locked_;
};

/// An entity's state for the viewers whose predicates gave these answers.
struct state_variant {
  std::string answers;
  state_id state = 0;
  std::atomic<std::uint32_t> last_use = 0;  ///< The tick.
  state_variant* next = nullptr;
};

/// It is copied only while no sender writes.
struct variant_list {
  variant_list() = default;
  variant_list(const variant_list& other) noexcept : first(other.first.load(std::memory_order_relaxed)) {}
  variant_list& operator=(const variant_list&) = delete;
  ~variant_list() = default;

  std::atomic<state_variant*> first = nullptr;
};

struct entity_failure {
  error cause;
  world_time good_until;  ///< The last time at which the entity had its `state`.
};

struct retired_state {
  state_id state;
  std::uint32_t last_tick;  ///< In which it was the newest.
};

inline constexpr state_id unusual_change = ~state_id{0};

struct history_map : entity_list {
  history_map(const world_layout& world, std::size_t map) : states(world, map, 1) {}

  /// The one word before a state counts its pins, and one more until it has been retired for long enough.
  [[nodiscard]] std::uint32_t& users_of(state_id state) const noexcept { return *states.head(state); }
  void drop_user(state_id state) noexcept {
    if (--users_of(state) == 0) states.release(state);
  }

  state_pool states;
  ring<retired_state> retired;
  std::vector<entity_index> unused;
  std::map<entity_index, entity_failure> failures;

  // These are about the last tick.
  std::vector<entity_index> changed;  ///< Those whose state, failure or life has changed.
  /// By entity: 0 if it has not changed; else its new state, or `unusual_change` if it has gone or failed.
  std::vector<state_id> changes;
  std::vector<entity_index> born;
  std::uint64_t last_change = 0;
  std::uint64_t last_birth = 0;

  std::vector<variant_list> variants_of;  ///< By entity. It is empty for a map that does not depend on the viewer.
  std::vector<entity_index> with_variants;
  std::deque<state_variant> variants;
  state_variant* unused_variants = nullptr;

  code_cache codes;
};

struct history_core {
  history_core(std::shared_ptr<const record_layout> layout, std::span<const map_form> forms);

  /// Adds a state that has one user. The time is left out of the world's other members, as each packet has it.
  state_id add_state(std::size_t map, const encoded_value& value, record_store& scratch);
  write_room& add_room();

  world_layout world;
  std::vector<std::unique_ptr<history_map>> maps;
  std::uint64_t tick = 0;
  world_time time;
  record_store store;

  std::atomic<bool> is_locked = false;
  std::uint64_t connections = 0;
  std::size_t sender_count = 0;
  /// For each sender, the oldest tick whose states it needs; or `unbounded`.
  std::deque<std::uint64_t> oldest_needed;
  std::vector<std::uint64_t*> unused_needs;  ///< It has room for all.
  std::vector<std::uint64_t> model_hashes;
  std::vector<std::unique_ptr<write_room>> rooms;
};

/// For a world of which the caller has the records: as `stage_entity` and `end_tick`. The state has one user.
void stage_state(history_core& history, std::size_t map, entity_index entity, staging stage, state_id state);
void end_tick_at(history_core& history, const world_time& time);

}  // namespace bitflect::detail
