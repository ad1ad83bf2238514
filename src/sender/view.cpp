// Brings a sender's slots in line with what its client may see of one map.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <utility>

#include "sender.hpp"

namespace bitflect::detail {
namespace {

constexpr std::uint32_t no_slot_yet = ~std::uint32_t{0};

/// A removal that is not acknowledged after so many packets gives its slot up, or a silent client would take ever more.
constexpr std::uint16_t longest_removal = 256;

/// The slots that are kept for entities that may return.
std::size_t most_departed(const sender_map& map) noexcept { return 32 + map.shown / 16; }

/// Its steps come in one order whether an entity is hidden or gone, so that the bytes cannot tell the two apart.
class view_updater {
 public:
  view_updater(sender_core& sender, std::size_t map, write_room& room, snapshot_call& call, const viewer_states* viewer)
      : sender_(&sender),
        index_(map),
        map_(&sender.maps[map]),
        source_(sender.history->maps[map].get()),
        room_(&room),
        call_(&call),
        viewer_(viewer),
        sees_everything_(room.view.how == view_change::kind::everything),
        is_next_tick_(map_->seen + 1 == sender.clock),
        has_states_(map_->seen >= sender.kept_since),
        last_tick_(narrow<std::uint16_t>(greater(map_->seen + long_ago, sender.clock) - long_ago)) {}

  refused_entity update() {
    // After an exception, the next packet must look at everything again.
    had_refused_ = std::exchange(map_->has_refused, true);
    room_->leaving.assign(map_->marks.size(), 0);
    room_->newcomers.clear();
    if (!is_next_tick_ && source_->last_change > map_->seen) find_replaced();
    follow_view();
    follow_states();
    for (std::size_t word = 0; word < room_->leaving.size(); ++word)
      for_each_bit(word, room_->leaving[word], [&](std::uint32_t slot) { hide(slot); });
    if (!room_->newcomers.empty()) show_newcomers();
    free_departed();
    map_->lacks_keys = map_->shown != room_->view.listed;
    map_->has_refused = has_refused_;
    map_->seen = sender_->clock;
    return refused_;
  }

 private:
  [[nodiscard]] bool is_leaving(std::uint32_t slot) const { return (room_->leaving[slot / 64] & bit_of(slot)) != 0; }
  void mark_leaving(std::uint32_t slot) { room_->leaving[slot / 64] |= bit_of(slot); }

  /// After several ticks, an entity's index may have passed to another.
  void find_replaced() {
    for (std::uint32_t slot = 0; slot < map_->entities.size(); ++slot) {
      const entity_status& status = source_->entities[map_->entities[slot]];
      if (map_->entities[slot] != 0 && (!status.is_alive || status.born > map_->seen)) mark_leaving(slot);
    }
  }

  void follow_view() {
    view_change& view = room_->view;
    if (view.how == view_change::kind::everything) list_everything(view);
    if (view.how == view_change::kind::difference && view.left.empty()) {
      for (const sighting& seen : view.entered) add_newcomer(seen);
      return;
    }
    if (room_->weight_of.size() < source_->entities.size()) room_->weight_of.resize(source_->entities.size());
    float* const weight_of = room_->weight_of.data();
    if (view.how == view_change::kind::whole) return follow_whole_view(view, weight_of);
    for (const entity_index entity : view.left) weight_of[entity] = 1;
    for (std::uint32_t slot = 0; slot < map_->entities.size(); ++slot)
      if (weight_of[map_->entities[slot]] != 0) mark_leaving(slot);
    for (const entity_index entity : view.left) weight_of[entity] = 0;
    for (const sighting& seen : view.entered) add_newcomer(seen);
  }

  /// A client that saw everything needs to hear only of the births.
  void list_everything(view_change& view) const {
    const bool saw_all = map_->saw_everything && !had_refused_;
    view.how = view_change::kind::difference;
    if (saw_all && source_->last_birth <= map_->seen) return;
    if (saw_all && is_next_tick_ && viewer_ == nullptr && !map_->has_viewer) {
      for (const entity_index entity : source_->born) view.entered.push_back({entity, 1});
      return;
    }
    view.how = view_change::kind::whole;
    for (entity_index entity = 1; entity < source_->entities.size(); ++entity)
      if (source_->entities[entity].is_alive) view.entered.push_back({entity, 1});
  }

  void follow_whole_view(const view_change& view, float* weight_of) {
    for (const sighting& seen : view.entered) weight_of[seen.entity] = seen.weight;
    std::vector<float>& weights = room_->maps[index_].weights;
    weights.resize(map_->slots.size());
    std::size_t found = 0;
    for (std::uint32_t slot = 0; slot < map_->entities.size(); ++slot) {
      const entity_index entity = map_->entities[slot];
      if (entity == 0 || is_leaving(slot)) continue;
      weights[slot] = std::exchange(weight_of[entity], 0);
      if (weights[slot] == 0)
        mark_leaving(slot);
      else
        ++found;
    }
    if (!view.has_weights) weights.clear();
    if (found == view.entered.size()) return;
    for (const sighting& seen : view.entered)
      if (std::exchange(weight_of[seen.entity], 0) != 0) add_newcomer(seen);
  }

  void add_newcomer(const sighting& seen) {
    if (source_->entities[seen.entity].is_alive)
      room_->newcomers.push_back({0, seen.entity, 0, seen.weight, no_slot_yet});
  }

  void follow_states() {
    if (viewer_ != nullptr || map_->has_viewer) {
      map_->has_viewer = true;
      for (std::uint32_t slot = 0; slot < map_->entities.size(); ++slot)
        if (map_->entities[slot] != 0) follow_state(slot, false);
      map_->has_viewer = viewer_ != nullptr;
    } else if (source_->last_change <= map_->seen) {
      return;
    } else if (!is_next_tick_) {
      for (std::uint32_t slot = 0; slot < map_->entities.size(); ++slot)
        if (source_->entities[map_->entities[slot]].changed > map_->seen) follow_state(slot, false);
    } else {
      follow_last_tick();
    }
  }

  void follow_last_tick() {
    const std::span<const entity_index> entities = map_->entities;
    if (!map_->slot_of.empty() && source_->changed.size() < entities.size() / 4) {
      for (const entity_index entity : source_->changed) {
        const std::uint32_t slot = entity < map_->slot_of.size() ? map_->slot_of[entity] : 0;
        if (entities[slot] == entity) follow_state(slot, true);
      }
      return;
    }
    // Testing 64 slots without a branch is quicker than mispredicting those that have changed.
    const state_id* const changes = source_->changes.data();
    for (std::size_t first = 0; first < entities.size(); first += 64) {
      const auto has_changed = [&](std::size_t slot) { return std::uint64_t{changes[entities[slot]] != 0}; };
      std::uint64_t bits = 0;
      std::size_t end = lesser(first + 64, entities.size());
      for (; end % 4 != 0; --end) bits = 2 * bits + has_changed(end - 1);
      for (; end != first; end -= 4)
        bits = 16 * bits + 4 * (2 * has_changed(end - 1) + has_changed(end - 2)) + 2 * has_changed(end - 3) +
               has_changed(end - 4);
      if (bits != 0) follow_word(first / 64, bits);
    }
  }

  /// For the slots of one word whose entities have changed in the last tick. The usual case is taken for all at once.
  void follow_word(std::size_t word, std::uint64_t changed) {
    slot_marks& marks = map_->marks[word];
    const std::uint64_t pending = marks.pending;
    const entity_index* const entities = map_->entities.data() + 64 * word;
    const state_id* const changes = source_->changes.data();
    sender_slot* const slots = map_->slots.data() + 64 * word;
    const auto since = narrow<std::uint16_t>(sender_->next);
    const std::uint16_t last_tick = last_tick_;
    std::uint64_t usual = has_states_ ? changed & ~marks.frozen & ~room_->leaving[word] : 0;
    for (std::uint64_t rest = usual; rest != 0; rest &= rest - 1) {
      const int index = std::countr_zero(rest);
      const state_id state = changes[entities[index]];
      sender_slot& slot = slots[index];
      if (state == unusual_change || slot.wanted == 0 || slot.has_pinned_wanted) [[unlikely]] {
        usual ^= rest & (0 - rest);
        continue;
      }
      if ((pending >> index & 1U) == 0) rest_until(slot, last_tick);
      slot.wanted = state;
      slot.since = since;
    }
    marks.note_wanted(usual, true);
    for_each_bit(word, changed & ~usual, [&](std::uint32_t slot) { follow_state(slot, true); });
  }

  /// The client has the state that was wanted, which was the newest until `last_tick`.
  static void rest_until(sender_slot& slot, std::uint16_t last_tick) {
    if (slot.confirmed != 0 && !slot.is_pinned) slot.confirmed = slot.wanted;
    const int lead = slot.older_lead + narrow<std::uint16_t>(last_tick - std::exchange(slot.base_tick, last_tick));
    slot.older_lead = narrow<std::uint8_t>(lesser<int>(lead, unknown_lead));
  }

  /// With `is_successor`, a state that is not the wanted one is known to differ from it.
  void follow_state(std::uint32_t slot, bool is_successor) {
    const entity_index entity = map_->entities[slot];
    const entity_status& status = source_->entities[entity];
    if (!status.is_alive) mark_leaving(slot);
    if (is_leaving(slot)) return;
    const state_id state = viewer_ != nullptr ? viewer_state(entity) : status.state;
    const bool has_failed = viewer_ != nullptr ? state == 0 : status.has_failed;
    if (has_failed || (map_->marks[slot / 64].frozen & bit_of(slot)) != 0) [[unlikely]]
      set_frozen(slot, has_failed);
    if (state == 0) return keep_last_state(slot);
    sender_slot& known = map_->slots[slot];
    const bool can_compare = has_wanted(known);
    if (can_compare && state == known.wanted) return;
    if (is_successor || !can_compare || !source_->states.same(state, known.wanted)) return want(slot, state);
    release_wanted(known);
    known.wanted = state;
  }

  /// Whether the history still has the state that the slot wants.
  [[nodiscard]] bool has_wanted(const sender_slot& slot) const {
    return slot.wanted != 0 && (has_states_ || slot.has_pinned_wanted);
  }

  /// Packets in flight may still have a pinned state, so it is kept for as long as one that was just replaced.
  void release_wanted(sender_slot& slot) {
    if (!slot.has_pinned_wanted) [[likely]]
      return;
    sender_->retire_pin(index_, slot.wanted);
    slot.has_pinned_wanted = false;
  }

  state_id viewer_state(entity_index entity) {
    if (!source_->entities[entity].has_old_copy) return viewer_->state_of(viewer_->self, entity);
    call_->skip(source_->failures.at(entity).cause);
    return 0;
  }

  /// The history keeps the last good state that all clients share, but not that of one viewer.
  void keep_last_state(std::uint32_t slot) {
    sender_slot& known = map_->slots[slot];
    if (has_wanted(known)) {
      if (!known.has_pinned_wanted) sender_->pin(index_, known.wanted);
      known.has_pinned_wanted = true;
      return;
    }
    // After a long pause there is nothing left to send, and the client keeps what it has.
    slot_marks& marks = map_->marks[slot / 64];
    if ((marks.in_parts & bit_of(slot)) != 0) sender_->cancel_transfer(index_, slot);
    sender_->drop_baseline(index_, known);
    known.wanted = 0;
    marks.clear_pending(bit_of(slot));
  }

  BITFLECT_DETAIL_NOINLINE void set_frozen(std::uint32_t slot, bool is_frozen) {
    if (!is_frozen)
      map_->frozen_at.erase(slot);
    else if (viewer_ != nullptr)
      map_->frozen_at.try_emplace(slot, sender_->last_time);
    else
      map_->frozen_at[slot] = source_->failures.at(map_->entities[slot]).good_until;
    std::uint64_t& frozen = map_->marks[slot / 64].frozen;
    frozen = is_frozen ? frozen | bit_of(slot) : frozen & ~bit_of(slot);
  }

  void want(std::uint32_t slot, state_id state) {
    slot_marks& marks = map_->marks[slot / 64];
    sender_slot& known = map_->slots[slot];
    const std::uint64_t bit = bit_of(slot);
    release_wanted(known);
    if ((marks.pending & bit) == 0) rest_until(known, last_tick_);
    marks.note_wanted(bit, has_wanted(known));
    known.wanted = state;
    known.since = narrow<std::uint16_t>(sender_->next);
    marks.removing = state == 0 ? marks.removing | bit : marks.removing & ~bit;
  }

  void hide(std::uint32_t slot) {
    const sender_slot& known = map_->slots[slot];
    map_->departed.push_back(
        {has_wanted(known) ? narrow<std::uint32_t>(source_->states.key_hash(known.wanted)) : 0, slot});
    slot_marks& marks = map_->marks[slot / 64];
    if ((marks.in_parts & bit_of(slot)) != 0) sender_->cancel_transfer(index_, slot);
    if ((marks.frozen & bit_of(slot)) != 0) set_frozen(slot, false);
    map_->entities[slot] = 0;
    --map_->shown;
    want(slot, 0);
    if ((marks.held & bit_of(slot)) == 0) sender_->settle(index_, slot);
  }

  /// They get their slots in the order of their keys, since that of their indices depends on hidden entities.
  void show_newcomers() {
    std::vector<newcomer>& newcomers = room_->newcomers;
    for (newcomer& next : newcomers) {
      const entity_status& status = source_->entities[next.entity];
      next.state = viewer_ != nullptr ? viewer_state(next.entity) : status.state;
      // The last good state of an entity that has failed may be one that was hidden from this client.
      if (viewer_ == nullptr && status.has_failed && !sees_everything_) next.state = 0;
      if (next.state != 0)
        next.key_hash = std::rotl(source_->states.key_hash(next.state), 32);
      else if (viewer_ == nullptr)
        call_->skip(source_->failures.at(next.entity).cause);
    }
    drop_refused();
    if (!std::ranges::is_sorted(newcomers, {}, &newcomer::key_hash))
      std::ranges::sort(newcomers, {}, &newcomer::key_hash);
    const map_form& form = sender_->history->world.maps[index_].form;
    if (form.keys_may_collide) refuse_equal_keys();
    for (std::uint64_t i = form.most_entities - map_->shown; i < newcomers.size(); ++i)
      refuse(newcomers[narrow<std::size_t>(i)], errc::over_limit);
    drop_refused();

    make_room_for(newcomers.size());
    std::erase_if(map_->departed, [&](const departure& gone) {
      newcomer* const found = find_newcomer(std::uint64_t{gone.key_hash} << 32U);
      if (found == nullptr || found->key_hash >> 32U != gone.key_hash || found->slot != no_slot_yet) return false;
      found->slot = gone.slot;
      return true;
    });
    for (const newcomer& next : newcomers) show(next, next.slot != no_slot_yet ? next.slot : take_slot());
    index_slots();
  }

  /// The first whose hash is not less.
  newcomer* find_newcomer(std::uint64_t key_hash) const {
    const auto found = std::ranges::lower_bound(room_->newcomers, key_hash, {}, &newcomer::key_hash);
    return found != room_->newcomers.end() ? &*found : nullptr;
  }

  void refuse(newcomer& refused, errc cause) {
    refused.state = 0;
    if (refused_.entity == 0) refused_ = {refused.entity, cause};
  }

  void drop_refused() {
    if (std::erase_if(room_->newcomers, [](const newcomer& next) { return next.state == 0; }) != 0) has_refused_ = true;
  }

  void refuse_equal_keys() {
    for (const sender_slot& slot : map_->slots) {
      if (slot.wanted == 0) continue;
      const std::uint64_t key_hash = std::rotl(source_->states.key_hash(slot.wanted), 32);
      newcomer* const found = find_newcomer(key_hash);
      if (found != nullptr && found->key_hash == key_hash) refuse(*found, errc::invalid_value);
    }
    std::vector<newcomer>& newcomers = room_->newcomers;
    for (std::size_t i = 1; i < newcomers.size(); ++i)
      if (newcomers[i].key_hash == newcomers[i - 1].key_hash) refuse(newcomers[i], errc::invalid_value);
    drop_refused();
  }

  /// A sender is one of many, so its vectors keep little to spare.
  void make_room_for(std::size_t count) {
    const std::size_t needed = map_->slots.size() + count - lesser(count, map_->unused.size());
    if (room_->view.has_weights) room_->maps[index_].weights.resize(needed);
    if (needed <= lesser(map_->slots.capacity(), map_->entities.capacity())) return;
    const std::size_t capacity = greater(needed, map_->slots.size() + map_->slots.size() / 16 + 4);
    map_->marks.reserve(words_for(capacity));
    map_->slots.reserve(capacity);
    map_->entities.reserve(capacity);
  }

  std::uint32_t take_slot() {
    if (!map_->unused.empty()) {
      const std::uint32_t slot = map_->unused.back();
      map_->unused.pop_back();
      return slot;
    }
    map_->entities.emplace_back();
    map_->slots.emplace_back();
    map_->marks.resize(words_for(map_->slots.size()));
    return narrow<std::uint32_t>(map_->slots.size() - 1);
  }

  void show(const newcomer& next, std::uint32_t slot) {
    map_->entities[slot] = next.entity;
    ++map_->shown;
    want(slot, next.state);
    map_->slots[slot].is_returning = true;
    if (room_->view.has_weights) room_->maps[index_].weights[slot] = next.weight;
    if (next.entity < map_->slot_of.size()) map_->slot_of[next.entity] = slot;
    if (viewer_ == nullptr && source_->entities[next.entity].has_failed) set_frozen(slot, true);
  }

  /// With `slot_of`, a tick costs what has changed, where testing each slot would cost what is seen.
  void index_slots() {
    constexpr std::size_t least_slots = 1024;
    const std::size_t entities = source_->entities.size();
    if (map_->slot_of.size() >= entities) return;
    map_->slot_of.clear();
    if (map_->slots.size() < least_slots || entities > 8 * map_->slots.size()) return;
    map_->slot_of.resize(entities + entities / 8);
    for (std::uint32_t slot = 0; slot < map_->entities.size(); ++slot) map_->slot_of[map_->entities[slot]] = slot;
  }

  void free_departed() {
    const std::size_t most = most_departed(*map_);
    std::vector<departure>& departed = map_->departed;
    if (departed.size() <= most) return;
    map_->unused.reserve(map_->unused.size() + departed.size() - most);
    auto next = departed.begin();
    for (; static_cast<std::size_t>(departed.end() - next) > most; ++next) {
      sender_slot& slot = map_->slots[next->slot];
      const bool is_pending = (map_->marks[next->slot / 64].pending & bit_of(next->slot)) != 0;
      if (is_pending && narrow<std::uint16_t>(sender_->next - slot.since) < longest_removal) break;
      sender_->drop_baseline(index_, slot);
      map_->unused.push_back(next->slot);
    }
    departed.erase(departed.begin(), next);
  }

  sender_core* sender_;
  std::size_t index_;
  sender_map* map_;
  const history_map* source_;
  write_room* room_;
  snapshot_call* call_;
  const viewer_states* viewer_;
  bool sees_everything_;
  bool is_next_tick_;
  bool has_states_;  // The history still has the states that the slots want.
  std::uint16_t last_tick_;
  bool had_refused_ = false;
  bool has_refused_ = false;
  refused_entity refused_;
};

}  // namespace

bool snapshot_call::needs_whole_view(std::size_t map) const noexcept {
  const sender_map& known = sender_->maps[map];
  if (known.has_refused) return true;
  return history_->maps[map]->last_birth > known.seen && (known.lacks_keys || known.seen + 1 != sender_->clock);
}

refused_entity snapshot_call::update_view(std::size_t map, const viewer_states* viewer) {
  sender_map& known = sender_->maps[map];
  const history_map& source = *history_->maps[map];
  room_->maps[map].weights.clear();
  const bool is_everything = view->how == view_change::kind::everything;
  const bool is_same_view =
      is_everything ? known.saw_everything && !known.has_refused
                    : view->how == view_change::kind::difference && view->entered.empty() && view->left.empty();
  refused_entity refused;
  // A hidden entity can be what has changed, so the short way may leave out nothing that the long one would do.
  const bool is_idle = source.last_change <= known.seen && known.departed.size() <= most_departed(known);
  if (is_same_view && is_idle && viewer == nullptr && !known.has_viewer) {
    known.seen = sender_->clock;
    known.lacks_keys = !is_everything && known.shown != view->listed;
  } else {
    refused = view_updater(*sender_, map, *room_, *this, viewer).update();
  }
  known.saw_everything = is_everything;
  if (viewer == nullptr && !known.frozen_at.empty())
    skip(source.failures.at(known.entities[known.frozen_at.begin()->first]).cause);
  return refused;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
