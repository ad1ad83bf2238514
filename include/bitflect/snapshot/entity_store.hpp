// The typed half of one map of a history: the keys, and a copy of each entity for interests and for viewers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/snapshot/key_index.hpp>
#include <bitflect/snapshot/world.hpp>

namespace bitflect::detail {

/// A key and its entity, as the world's message has them.
template <class Map>
struct entry_writer {
  struct entry {
    const typename Map::key_type* key;
    const typename Map::mapped_type* entity;
  };

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return Map::template entry_shape<Packed>();
  }

  BITFLECT_DETAIL_LAYER static bool encode(auto& out, const entry& item) {
    return (out.enter() && Map::key_codec::encode(out, *item.key) && Map::entity_codec::encode(out, *item.entity)) ||
           Map::blame(out, *item.key);
  }
};

template <class Map, class Context>
result encode_entry(const typename Map::key_type& key, const typename Map::mapped_type& entity, encoded_value& to,
                    const call_options<Context>& options) {
  using codec = entry_writer<Map>;
  using message = message_of<typename codec::entry, codec, native, Map::is_packed, typename Map::world>;
  result outcome = detail::encode_as_value<message>({std::addressof(key), std::addressof(entity)}, to, options);
  if (message::form.max_bits > 8 * largest_state_bytes && outcome.bytes() > largest_state_bytes)
    outcome = detail::entity_error<Map>(key, errc::too_large, "its encoding is larger than the limit of {} bytes",
                                        largest_state_bytes);
  return outcome;
}

/// Code that may ask for a context does not compile without one. So a `write` that has no context leaves `Function`
/// here, before `main`, and `push` then encodes once for all clients, while the value's pointers are still those of its
/// tick.
template <class Function>
struct code_without_viewer {
  static inline typename Function::pointer known = nullptr;
  static inline const bool note = (known = &Function::run, true);

  static typename Function::pointer get() noexcept {
    if constexpr (Function::asks_viewer)
      return known;
    else
      return &Function::run;
  }
};

template <class Map>
struct shared_entry_encoder {
  using pointer = result (*)(const typename Map::key_type&, const typename Map::mapped_type&, encoded_value&,
                             const limits&);
  static constexpr bool asks_viewer = Map::asks_viewer;

  static result run(const typename Map::key_type& key, const typename Map::mapped_type& entity, encoded_value& to,
                    const limits& bounds) {
    return detail::encode_entry<Map>(key, entity, to, options_from(bounds));
  }
};

template <class Map>
class entity_store {
 public:
  using key_type = typename Map::key_type;
  using mapped_type = typename Map::mapped_type;
  using encoder = code_without_viewer<shared_entry_encoder<Map>>;
  static constexpr bool has_copies = !any_codec<cannot_be_copied, typename Map::entity_codec>();

  entity_store(history_core& core, const typename Map::container& like)
      : core_(&core), list_(&detail::entities_of(core, Map::index)), index_(like) {}

  /// 0 for a key that the history does not know.
  [[nodiscard]] entity_index find(const key_type& key) const { return index_.find(key); }
  [[nodiscard]] const std::vector<entity_status>& statuses() const noexcept { return list_->entities; }
  [[nodiscard]] const std::vector<entity_index>& staged() const noexcept { return list_->staged; }
  [[nodiscard]] const key_type& key(entity_index entity) const noexcept { return records_[entity].key; }
  [[nodiscard]] const mapped_type& copy(entity_index entity) const noexcept {
    return records_[entity].copies[list_->entities[entity].copy];
  }

  /// Whether each entity has a state for a `write` with no context.
  [[nodiscard]] bool has_shared_states() const noexcept { return has_shared_states_; }

  /// The change counts from the end of the tick. An exception leaves the entity as it was after the last tick.
  result update(const key_type& key, const mapped_type& entity, encoded_value& scratch, const limits& bounds) {
    entity_index place = find(key);
    if (place == 0 && !index_.can_hold(key)) [[unlikely]]
      return refused_key_ = detail::entity_error<Map>(key, errc::invalid_value, "the key is not equal to itself");
    // The encoding takes about as long as the wait for these.
    if (place != 0) {
      prefetch(&list_->entities[place], 0);
      detail::prefetch(&records_[place], 0);
      detail::prefetch(&records_[place], sizeof(record) - 1);
    }
    const auto encode = encoder::get();
    result outcome = encode != nullptr ? encode(key, entity, scratch, bounds) : result(0);
    has_shared_states_ = has_shared_states_ && encode != nullptr;
    if (place == 0 || !has_plain_keys<typename Map::container>()) place = set_key(place, key);
    if constexpr (has_copies && !is_plain) note_size(place, outcome.bytes());
    const bool is_copied = is_plain || make_copy(place, entity, bounds, outcome);
    if (outcome) [[likely]]
      detail::stage_entity(*core_, Map::index, place, staging::update, encode != nullptr ? &scratch : nullptr);
    else
      detail::stage_failure(*core_, Map::index, place, is_copied ? staging::failure : staging::no_copy,
                            outcome.error());
    // A plain copy cannot fail, so it can wait until its memory has arrived.
    if constexpr (is_plain) make_copy(place, entity, bounds, outcome);
    return outcome;
  }

  void remove(const key_type& key) {
    if (const entity_index place = find(key); place != 0)
      detail::stage_entity(*core_, Map::index, place, staging::removal);
  }

  /// Stages all that differs from `map`.
  void update_all(const typename Map::container& map, encoded_value& scratch, const limits& bounds) {
    is_listed_.assign(records_.size(), 0);
    for (const auto& item : map) {
      const entity_index place = find(item.first);
      if (place != 0 && place < is_listed_.size()) is_listed_[place] = 1;
      if (place == 0 || !is_unchanged(place, item.second))
        static_cast<void>(update(item.first, item.second, scratch, bounds));
    }
    for (entity_index place = 1; place < is_listed_.size(); ++place)
      if (is_listed_[place] == 0 && records_[place].is_indexed)
        detail::stage_entity(*core_, Map::index, place, staging::removal);
  }

  /// The error of a key that no map can hold, if this tick has had one.
  result take_refused_key() noexcept { return std::exchange(refused_key_, result(0)); }
  [[nodiscard]] bool has_refused_key() const noexcept { return !refused_key_; }

  /// Call it before the end of a tick, and `forget_removed` after it.
  void list_removed() {
    removed_.clear();
    for (const entity_index place : list_->staged)
      if (list_->entities[place].stage == staging::removal) removed_.push_back(place);
  }

  void forget_removed() {
    for (const entity_index place : removed_) {
      index_.erase(records_[place].key);
      records_[place].is_indexed = false;
      if constexpr (has_copies && !is_plain) {
        for (mapped_type& held : records_[place].copies) release(held);
      }
    }
    if constexpr (has_copies && !is_plain) {
      for (; !shrunk_.empty(); shrunk_.pop_back()) release_spare(shrunk_.back());
    }
  }

 private:
  /// An update goes into the copy that is not the current one, so that a `write` before the tick's end does not see it.
  struct record {
    key_type key = key_type();
    bool is_indexed = false;
    bool is_large = false;  ///< One of its copies may hold much memory.
    std::array<std::conditional_t<has_copies, mapped_type, no_context>, 2> copies{};
  };

  /// `place` is 0 for a new entity. Keys that the map takes for equal may still differ, so the newest is kept.
  entity_index set_key(entity_index place, const key_type& key) {
    const bool is_new = place == 0;
    if (is_new) {
      if (records_.size() <= list_->entities.size()) records_.resize(list_->entities.size() + 1);
      place = detail::add_entity(*core_, Map::index);
    }
    records_[place].key = key;
    if (is_new) index_.set(key, place);
    records_[place].is_indexed = true;
    // A new entity of a whole map may have taken the place of an old one.
    if (place < is_listed_.size()) is_listed_[place] = 1;
    return place;
  }

  /// A copy keeps its memory for the next one, which is a waste once the entity has become small.
  void note_size(entity_index place, std::size_t bytes) {
    constexpr std::size_t large_bytes = 4096;
    if (bytes > large_bytes) records_[place].is_large = true;
    if (!records_[place].is_large || bytes > large_bytes / 4) return;
    shrunk_.push_back(place);
    records_[place].is_large = false;
    detail::stage_entity(*core_, Map::index, place, staging::nothing);
    release_spare(place);
  }

  void release_spare(entity_index place) { release(records_[place].copies[list_->entities[place].copy ^ 1U]); }

  bool make_copy([[maybe_unused]] entity_index place, [[maybe_unused]] const mapped_type& entity,
                 [[maybe_unused]] const limits& bounds, [[maybe_unused]] result& outcome) {
    if constexpr (has_copies) {
      const entity_status& status = list_->entities[place];
      mapped_type& spare = records_[place].copies[status.copy ^ 1U];
      if constexpr (is_plain) {
        std::memcpy(static_cast<void*>(std::addressof(spare)), std::addressof(entity), sizeof spare);
      } else {
        if (status.stage != staging::untouched) detail::stage_entity(*core_, Map::index, place, staging::nothing);
        idle_cursor copier(options_from(bounds));
        if (copier.in.enter() && detail::assign_value<typename Map::entity_codec>(copier.in, spare, entity))
          return true;
        Map::blame(copier.in, records_[place].key);
        if (outcome) outcome = copier.state.failure.finish(signature_of<typename Map::world>());
        return false;
      }
    }
    return true;
  }

  /// Equal bytes are an equal encoding, unless the user's code looks elsewhere.
  [[nodiscard]] bool is_unchanged([[maybe_unused]] entity_index place,
                                  [[maybe_unused]] const mapped_type& entity) const {
    if constexpr (is_plain && has_plain_keys<typename Map::container>() &&
                  !traits_of<typename Map::map_codec>.writer_decides) {
      const entity_status& status = list_->entities[place];
      return status.is_alive && status.stage == staging::untouched && !status.has_failed &&
             std::memcmp(detail::address_of(copy(place)), detail::address_of(entity), sizeof entity) == 0;
    } else {
      return false;
    }
  }

  static void release(mapped_type& held) {
    mapped_type fresh = mapped_type();
    std::swap(held, fresh);
  }

  static constexpr bool is_plain = has_copies && std::is_trivially_copyable_v<mapped_type>;

  history_core* core_;
  entity_list* list_;
  key_index<typename Map::container> index_;
  std::vector<record> records_;          // By entity.
  std::vector<std::uint8_t> is_listed_;  // By entity, while a whole map is pushed.
  std::vector<entity_index> removed_;
  std::vector<entity_index> shrunk_;
  bool has_shared_states_ = true;
  result refused_key_{0};
};

}  // namespace bitflect::detail
