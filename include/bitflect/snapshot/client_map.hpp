// The changes of one packet to one map of a client's world: made, and then either kept and announced, or undone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/snapshot/key_index.hpp>
#include <bitflect/snapshot/listener.hpp>
#include <bitflect/snapshot/receiver_runtime.hpp>
#include <bitflect/snapshot/world.hpp>

namespace bitflect::detail {

/// Gives `value` what `backup` has copied from it. A swap cannot throw, but would lose what the copy lacks.
template <class Codec, class T>
void restore_value(T& value, T& backup) {
  if constexpr (any_codec<is_left_out_of_copies, Codec>() && !any_codec<cannot_be_copied, Codec>()) {
    idle_cursor copier(options_from(limits{.max_depth = none}));
    detail::copy_value<Codec>(copier.in, value, backup);
  } else {
    std::swap(value, backup);
  }
}

template <class Map>
class client_map {
 public:
  using container = typename Map::container;
  using key_type = typename Map::key_type;
  using mapped_type = typename Map::mapped_type;

  explicit client_map(container& map) : map_(std::addressof(map)), index_(map) { map.clear(); }

  /// `no_slot` if no entity has the key.
  [[nodiscard]] std::uint32_t slot_of(const key_type& key) const { return index_.find(key) - 1; }

  /// Call `undo` or `keep` after it, whatever it returns or throws.
  template <class Context>
  result make(const receiver_core& core, std::span<slot_update> updates, std::size_t& memory_left,
              call_options<Context> options) {
    result outcome(0);
    start(updates);
    if (updates.empty()) return outcome;
    // An entity that holds no memory of its own keeps the quickest path.
    options.shared_bytes = Map::template entry_shape<Map::is_packed>().memory != 0 ? &memory_left : nullptr;
    for (slot_update& update : updates)
      if (!plan(update, options, outcome)) return outcome;
    for (const arrival& next : arrivals())
      if (next.former != no_slot && slots_[next.former].is_leaving) slots_[next.former].is_claimed = true;
    while (departed_ < departures_.size()) depart(departures_[departed_]);

    idle_cursor cursor(options);
    const std::size_t entry_cost = Map::map_codec::entry_cost(cursor.in);
    for (arrival& next : arrivals()) {
      const std::size_t before = memory_left;
      if (!arrive(core, next, cursor, outcome)) return outcome;
      if (entry_cost > memory_left)
        return detail::entity_error<Map>(key_of(next), errc::too_large,
                                         "the decoded data is larger than the limit of {} bytes",
                                         options.limits.max_decoded_bytes);
      memory_left -= entry_cost;
      next.update->memory = before - memory_left;
    }
    return outcome;
  }

  void undo() {
    for (; arrived_ != 0; --arrived_) undo_arrival(arrivals_[arrived_ - 1]);
    for (; departed_ != 0; --departed_) undo_departure(departures_[departed_ - 1]);
    for (const departure& gone : departures_) slots_[gone.slot].is_leaving = slots_[gone.slot].is_claimed = false;
    forget_events();
  }

  void keep() {
    for (const departure& gone : departures_) {
      if (gone.is_taken_out) index_.erase(gone.key);
      slots_[gone.slot].is_leaving = slots_[gone.slot].is_claimed = false;
    }
    arrived_ = departed_ = 0;
  }

  /// It counts an event as told before it calls the listener, and goes on from there after an exception.
  template <class Listener>
  void tell(const typename Map::world& world, Listener& listener) {
    const auto id = Map::id_in(world);
    while (told_ < departures_.size()) {
      const departure& gone = departures_[told_++];
      if (gone.is_taken_out) detail::tell_removed(listener, id, gone.key, entity_of(gone));
    }
    while (told_ < departures_.size() + arrival_count_) {
      const arrival& next = arrivals_[told_++ - departures_.size()];
      if (next.is_added)
        detail::tell_added(listener, id, key_of(next), std::as_const(entity_in(next.slot)));
      else if (next.is_news)
        detail::tell_changed(listener, id, key_of(next), next.before, std::as_const(entity_in(next.slot)));
    }
  }

  void forget_events() {
    // A backup keeps its memory for the next one, unless that is much.
    if constexpr (!std::is_trivially_destructible_v<mapped_type>) {
      if (std::exchange(has_large_backup_, false)) arrivals_.clear();
    }
    departures_.clear();
    arrival_count_ = told_ = 0;
  }

 private:
  /// Their entities never move, and can be taken out and put back without allocating.
  static constexpr bool has_nodes = mp::mp_similar<container, std::map<int, int>>::value ||
                                    mp::mp_similar<container, std::unordered_map<int, int>>::value;
  static constexpr bool has_backups = !any_codec<cannot_be_copied, typename Map::entity_codec>();
  static constexpr std::size_t large_entity_bytes = 4096;

  template <class Container>
  using node_of = typename Container::node_type;

  struct held_slot {
    key_type key = key_type();
    mapped_type* entity = nullptr;  ///< Null if it has none. Without `has_nodes` it may have moved.
    bool is_leaving = false;
    bool is_claimed = false;  ///< Its key arrives in the same packet, so its entity stays in the world.
    bool is_large = false;
  };

  struct departure {
    std::uint32_t slot;
    key_type key = key_type();
    mapped_type* entity = nullptr;
    bool is_taken_out = false;
    mp::mp_eval_if_c<!has_nodes, mapped_type, node_of, container> held{};
  };

  struct arrival {
    slot_update* update = nullptr;
    std::uint32_t slot = 0;
    std::uint32_t former = no_slot;  ///< The slot that had its key.
    key_type key = key_type();       ///< Only if it is new to the slot.
    mapped_type before = mapped_type();
    mapped_type* taken = nullptr;  ///< The entity of the slot that it takes over.
    bool has_new_key = false;
    bool is_indexed = false;
    bool is_added = false;
    bool has_backup = false;
    bool is_news = true;
  };

  struct key_reader {
    template <bool Packed, class Seen>
    static constexpr shape shape_in() {
      return shape_of<typename Map::key_codec, Packed>;
    }

    /// It passes over the entity.
    static bool decode(auto& in, key_type& key) {
      if (!Map::key_codec::decode(in, key)) return in.blame_member(Map::member::name);
      in.pass_units(detail::narrow<std::size_t>(in.remaining_bits() / (Map::is_packed ? 1 : 8)));
      return true;
    }
  };

  struct key_message : message_of<key_type, key_reader, native, Map::is_packed, typename Map::world> {
    static constexpr bool tries_inline = false;
    static constexpr path reporting_path = path::compiled;
  };

  struct entry_reader {
    struct entry {
      key_type* key;
      mapped_type* entity;
    };

    template <bool Packed, class Seen>
    static constexpr shape shape_in() {
      return Map::template entry_shape<Packed>();
    }

    BITFLECT_DETAIL_LAYER static bool decode(auto& in, const entry& to) {
      if (!in.enter() || !Map::key_codec::decode(in, *to.key)) return in.blame_member(Map::member::name);
      return Map::entity_codec::decode(in, *to.entity) || Map::blame(in, *to.key);
    }
  };

  using entry_message =
      message_of<typename entry_reader::entry, entry_reader, native, Map::is_packed, typename Map::world>;

  std::span<arrival> arrivals() { return std::span(arrivals_).first(arrival_count_); }
  [[nodiscard]] const key_type& key_of(const arrival& next) const { return slots_[next.slot].key; }

  mapped_type& entity_in(std::uint32_t slot) const {
    // A slot has no entity if a later one of the same packet has taken its key.
    if (has_nodes && slots_[slot].entity != nullptr) [[likely]]
      return *slots_[slot].entity;
    return Map::map_codec::value_at(map_->find(slots_[slot].key));
  }

  static const mapped_type& entity_of(const departure& gone) {
    if constexpr (has_nodes)
      return gone.held.mapped();
    else
      return gone.held;
  }

  void start(std::span<const slot_update> updates) {
    forget_events();
    if (!updates.empty() && updates.back().slot >= slots_.size()) slots_.resize(std::size_t{updates.back().slot} + 1);
  }

  template <class Context>
  bool plan(slot_update& update, call_options<Context> options, result& outcome) {
    held_slot& slot = slots_[update.slot];
    const bool is_removal = update.message.data() == nullptr;
    if (slot.entity != nullptr && (is_removal || update.has_new_key)) {
      departures_.push_back({update.slot});
      slot.is_leaving = true;
    }
    if (is_removal) return true;
    if (arrival_count_ == arrivals_.size()) arrivals_.emplace_back();
    arrival& next = arrivals_[arrival_count_++];
    next.update = &update;
    next.slot = update.slot;
    next.former = no_slot;
    next.taken = nullptr;
    next.has_new_key = update.has_new_key;
    next.is_indexed = next.is_added = next.has_backup = false;
    next.is_news = true;
    if (!next.has_new_key) {
      detail::prefetch(slot.entity, 0);
      return true;
    }
    options.shared_bytes = nullptr;
    if constexpr (!traits_of<typename Map::key_codec>.no_skipped_members) next.key = key_type();
    if (const result read = detail::decode_at<key_message, ending::with_input>(update.message, 0, next.key, options);
        !read) {
      outcome = read;
      return false;
    }
    next.former = slot_of(next.key);
    return true;
  }

  void depart(departure& gone) {
    held_slot& slot = slots_[gone.slot];
    if (!slot.is_claimed) {
      const auto entry = map_->find(slot.key);
      if constexpr (has_nodes) {
        gone.held = map_->extract(entry);
      } else {
        std::swap(gone.held, Map::map_codec::value_at(entry));
        map_->erase(entry);
      }
      gone.is_taken_out = true;
    }
    std::swap(gone.key, slot.key);
    gone.entity = std::exchange(slot.entity, nullptr);
    ++departed_;
  }

  void undo_departure(departure& gone) {
    held_slot& slot = slots_[gone.slot];
    std::swap(gone.key, slot.key);
    slot.entity = gone.entity;
    if (!gone.is_taken_out) return;
    if constexpr (has_nodes) {
      map_->insert(std::move(gone.held));
    } else {
      key_type key = slot.key;
      std::swap(gone.held, Map::map_codec::value_at(detail::add_entry(*map_, map_->end(), key)));
    }
  }

  /// An entity is decoded over its own object, so that its local members stay its own.
  template <class Context>
  bool arrive(const receiver_core& core, arrival& next, idle_cursor<Context>& cursor, result& outcome) {
    ++arrived_;
    const auto fail = [&] {
      Map::blame(cursor.in, next.is_indexed || !next.has_new_key ? key_of(next) : next.key);
      outcome = cursor.state.failure.finish(signature_of<typename Map::world>());
      return false;
    };
    if (!next.has_new_key && slots_[next.slot].entity == nullptr) [[unlikely]] {
      // An earlier slot of this packet has taken its key.
      next.key = key_of(next);
      next.has_new_key = true;
    }
    if (next.has_new_key && !take_key(core, next, cursor.in)) return fail();
    mapped_type& entity = entity_in(next.slot);
    if (!next.is_added && !back_up(next, entity, cursor.in)) return fail();

    typename entry_reader::entry to{std::addressof(scratch_key_), std::addressof(entity)};
    const call_options<Context> options{cursor.state.options};
    const result read = detail::decode_at<entry_message, ending::with_input>(next.update->message, 0, to, options);
    if (!read) outcome = read;
    return static_cast<bool>(read);
  }

  bool back_up(arrival& next, mapped_type& entity, [[maybe_unused]] auto& copier) {
    if constexpr (!std::is_trivially_destructible_v<mapped_type>) {
      const bool was_large =
          std::exchange(slots_[next.slot].is_large, next.update->message.size() > large_entity_bytes);
      has_large_backup_ = has_large_backup_ || was_large || next.has_new_key;
    }
    if constexpr (has_backups) {
      if (!detail::copy_value<typename Map::entity_codec>(copier, next.before, entity)) return false;
    } else {
      next.before = mapped_type();
      std::swap(next.before, entity);
    }
    next.has_backup = true;
    return true;
  }

  bool take_key(const receiver_core& core, arrival& next, auto& in) {
    next.former = slot_of(next.key);
    if (!collision_budget(1).pay_for(in, *map_, next.key)) return false;
    auto entry = map_->find(next.key);
    if (entry == map_->end()) {
      const std::size_t size = map_->size() + 1;
      if (!Map::map_codec::count::expect_within(in, size) ||
          !detail::expect_size_taken(in, detail::can_have_size(*map_, size), size))
        return false;
      key_type key = next.key;
      entry = detail::add_entry(*map_, map_->end(), key);
      // A key such as a NaN is not equal to itself.
      if (entry == map_->end() || map_->size() != size ||
          (!has_plain_keys<container>() && map_->find(next.key) != entry)) {
        if (entry != map_->end()) map_->erase(entry);
        return in.fail(errc::invalid_value, "the map cannot hold the key");
      }
      next.is_added = true;
    } else {
      next.is_news = !detail::repeats_state(core, Map::index, next.slot, next.former);
      held_slot& former = slots_[next.former];
      if (former.entity != nullptr && map_->find(former.key) == entry) {
        next.taken = std::exchange(former.entity, nullptr);
        next.update->takes_over = next.former;
      }
    }
    index_.set(next.key, next.slot + 1);
    held_slot& slot = slots_[next.slot];
    std::swap(slot.key, next.key);
    slot.entity = std::addressof(Map::map_codec::value_at(entry));
    slot.is_large = next.update->message.size() > large_entity_bytes;
    next.is_indexed = true;
    return true;
  }

  void undo_arrival(arrival& last) {
    if (last.has_backup) detail::restore_value<typename Map::entity_codec>(entity_in(last.slot), last.before);
    if (last.is_indexed) {
      std::swap(slots_[last.slot].key, last.key);
      slots_[last.slot].entity = nullptr;
      if (last.former != no_slot)
        index_.set(last.key, last.former + 1);
      else
        index_.erase(last.key);
    }
    if (last.taken != nullptr) slots_[last.former].entity = last.taken;
    if (last.is_added) map_->erase(map_->find(last.key));
  }

  container* map_;
  key_index<container> index_;  // One more than the slot.
  std::vector<held_slot> slots_;
  key_type scratch_key_ = key_type();

  std::vector<departure> departures_;
  std::vector<arrival> arrivals_;
  std::size_t arrival_count_ = 0;
  std::size_t departed_ = 0;
  std::size_t arrived_ = 0;
  std::size_t told_ = 0;  // The departures come first.
  bool has_large_backup_ = false;
};

}  // namespace bitflect::detail
