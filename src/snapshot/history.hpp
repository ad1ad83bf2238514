// The states of entities, which a history and its senders share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "packet.hpp"

namespace bitflect::detail {

struct state_pool;

struct entity_state {
  std::size_t users = 0;
  std::uint64_t hash = 0;
  std::uint64_t serial = 0;
  std::uint64_t cache_round = 0;  ///< `first_code` holds while the history's is the same.
  std::size_t first_code = none;
  state_pool* pool = nullptr;
  encoded_value value;
};

/// The states of one map's entities. One that is no longer used keeps its memory for the next.
struct state_pool {
  std::size_t map = 0;
  std::deque<entity_state> all;
  std::vector<entity_state*> unused;  ///< It has room for all.
};

class state_ref {
 public:
  state_ref() = default;
  explicit state_ref(entity_state* state) noexcept : state_(state) {
    if (state != nullptr) ++state->users;
  }
  state_ref(const state_ref& other) noexcept : state_ref(other.state_) {}
  state_ref(state_ref&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  state_ref& operator=(state_ref other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~state_ref() {
    if (state_ != nullptr && --state_->users == 0) state_->pool->unused.push_back(state_);
  }

  [[nodiscard]] entity_state* get() const noexcept { return state_; }

 private:
  entity_state* state_ = nullptr;
};

/// Either may be null.
inline bool is_same_state(const entity_state* a, const entity_state* b) noexcept {
  return a == b || (a != nullptr && b != nullptr && a->hash == b->hash && a->value == b->value);
}

/// The bits with which a state travels, in `history_core::code_words`.
struct state_code {
  std::size_t first_word = 0;
  std::uint64_t bits = 0;
};

struct cached_code {
  std::uint64_t base_serial;
  std::uint64_t model_hash;
  snapshot_clock clock;
  state_code code;
  std::size_t next;
};

/// A slot that a packet should have.
struct waiting_slot {
  std::uint32_t handle;
  double urgency;
  state_code code{};
};

struct history_core {
  /// The code of `state` against `base`, which may be null. It is worked out once for all the clients that need it.
  state_code code_for(const coding_model& model, entity_state& state, const entity_state* base, snapshot_clock clock,
                      const limits& bounds);
  /// No code outlives this call.
  void forget_codes();

  struct keyed_entity {
    listed_entity entity;
    std::size_t map;
    std::size_t key_size;
    std::uint64_t key_end;  ///< Its last bytes, as a number.
    std::size_t key_at;     ///< The others, in `key_bytes`.
  };

  struct listing {
    std::vector<keyed_entity> entities;
    std::vector<std::byte> key_bytes;
  };

  /// The last few states of an entity, which may differ between viewers.
  struct recent_states {
    std::size_t map = 0;
    std::array<state_ref, 3> states;
  };

  std::shared_ptr<const record_layout> layout;
  std::vector<std::size_t> records;
  std::deque<state_pool> pools;
  history_view view;

  listing current;
  listing next;
  std::vector<listed_entity> listed;
  std::vector<recent_states> recent;  ///< By `listed_entity::index`.
  std::vector<std::uint32_t> unused_indices;
  std::uint64_t last_serial = 0;

  std::vector<cached_code> codes;
  std::vector<std::uint32_t> code_words;
  std::uint64_t cache_round = 1;

  // A sender needs these only while it writes.
  coder_room room;
  bit_string bits;
  std::vector<const visible_entity*> newcomers;
  std::vector<waiting_slot> waiting;
  std::vector<waiting_slot> chosen;
};

/// Elias's gamma code of one more than `number`, which is below 2^63.
void put_gamma(bit_string& out, std::uint64_t number);
constexpr unsigned gamma_bits(std::uint64_t number) { return 2 * bits_for(number + 1) - 1; }

}  // namespace bitflect::detail
