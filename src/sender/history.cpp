// Takes the changes of a tick, and frees the states that no sender needs.
#include <bitflect/core/hide_macros.inc>

#include "history.hpp"

#include <algorithm>
#include <utility>

namespace bitflect::detail {
namespace {

/// A variant that no viewer has had for so many ticks is retired.
constexpr std::uint32_t variant_life = 8;

template <class T>
void reserve_more(std::vector<T>& items, std::size_t count) {
  if (count > items.capacity()) items.reserve(count + count / 2);
}

/// Does all that can throw.
void make_room_for_tick(history_core& history, std::size_t index) {
  history_map& map = *history.maps[index];
  const std::size_t staged = map.staged.size();
  map.retired.reserve(map.retired.size() + staged + map.variants.size());
  reserve_more(map.unused, map.unused.size() + staged);
  reserve_more(map.changed, staged);
  reserve_more(map.born, staged);
  map.changes.resize(map.entities.size());
  if (index == history.world.globals() || history.world.maps[index].form.depends_on_viewer)
    map.variants_of.resize(map.entities.size());

  std::size_t made = 0;
  for (const auto& room : history.rooms) made += std::exchange(room->maps[index].codes_made, 0);
  // One sender alone gains nothing from a cache.
  map.codes.start_tick(history.sender_count > 1 ? greater(made, lesser<std::size_t>(staged, 4096)) : 0);
}

class tick_committer {
 public:
  tick_committer(history_core& history, history_map& map) : history_(&history), map_(&map) {}

  void commit_all() noexcept {
    for (const entity_index entity : map_->changed) map_->changes[entity] = 0;
    map_->changed.clear();
    map_->born.clear();
    retire_variants();
    constexpr std::size_t ahead = 8;
    const std::span<const entity_index> staged = map_->staged;
    for (std::size_t i = 0; i < staged.size(); ++i) {
      if (i + ahead < staged.size() && map_->entities[staged[i + ahead]].state != 0)
        map_->states.prefetch_state(map_->entities[staged[i + ahead]].state);
      commit(staged[i]);
    }
    map_->staged.clear();
    if (!map_->changed.empty()) map_->last_change = history_->tick;
    if (!map_->born.empty()) map_->last_birth = history_->tick;
  }

 private:
  void retire(state_id state) noexcept {
    if (state != 0) map_->retired.push() = {state, narrow<std::uint32_t>(history_->tick - 1)};
  }

  /// An entity that has a new copy loses all its variants.
  void retire_variants() noexcept {
    const auto tick = narrow<std::uint32_t>(history_->tick);
    std::erase_if(map_->with_variants, [&](entity_index entity) {
      const bool is_replaced = map_->entities[entity].stage > staging::nothing;
      if (!is_replaced && tick % variant_life != 0) return false;
      std::atomic<state_variant*>& first = map_->variants_of[entity].first;
      state_variant* kept = nullptr;
      for (state_variant* next = first.load(std::memory_order_relaxed); next != nullptr;) {
        state_variant& variant = *std::exchange(next, next->next);
        const bool is_kept = !is_replaced && tick - variant.last_use.load(std::memory_order_relaxed) <= variant_life;
        if (!is_kept) retire(variant.state);
        variant.next = std::exchange(is_kept ? kept : map_->unused_variants, &variant);
      }
      first.store(kept, std::memory_order_relaxed);
      return kept == nullptr;
    });
  }

  void commit(entity_index entity) noexcept {
    entity_status& status = map_->entities[entity];
    const staging stage = std::exchange(status.stage, staging::untouched);
    if (stage == staging::nothing) return;
    if (stage == staging::removal) {
      retire(status.state);
      map_->failures.erase(entity);
      map_->unused.push_back(entity);
      status = {};
      note_change(entity);
      return;
    }
    const bool has_failed = stage != staging::update;
    const bool is_born = !status.is_alive || (status.state == 0 && status.staged_state != 0);
    const bool is_changed = take_staged_state(status) || is_born || has_failed != status.has_failed;
    if (has_failed && !status.has_failed) map_->failures.find(entity)->second.good_until = history_->time;
    if (!has_failed && !map_->failures.empty()) map_->failures.erase(entity);
    if (stage != staging::no_copy) status.copy ^= 1U;
    if (!status.is_alive) status.born = history_->tick;
    status.is_alive = true;
    status.has_failed = has_failed;
    status.has_old_copy = stage == staging::no_copy;
    if (is_born) map_->born.push_back(entity);
    if (is_changed) note_change(entity);
  }

  /// Returns whether it differs from the last one.
  bool take_staged_state(entity_status& status) noexcept {
    const state_id state = std::exchange(status.staged_state, 0);
    if (state == 0) return false;
    if (status.state != 0 && map_->states.same(state, status.state)) {
      map_->states.release(state);
      return false;
    }
    retire(std::exchange(status.state, state));
    return true;
  }

  void note_change(entity_index entity) noexcept {
    entity_status& status = map_->entities[entity];
    status.changed = history_->tick;
    map_->changed.push_back(entity);
    map_->changes[entity] = status.state != 0 && !status.has_failed ? status.state : unusual_change;
  }

  history_core* history_;
  history_map* map_;
};

void free_old_states(history_core& history) noexcept {
  std::uint64_t oldest = history.tick;
  for (const std::uint64_t needed : history.oldest_needed) oldest = lesser(oldest, needed);
  const std::uint64_t retention = lesser(history.tick - oldest, longest_retention);
  for (const auto& map : history.maps) {
    ring<retired_state>& retired = map->retired;
    while (!retired.empty() && narrow<std::uint32_t>(history.tick - retired.front().last_tick) > retention) {
      constexpr std::size_t ahead = 16;
      if (retired.size() > ahead) prefetch(map->states.head(retired[ahead].state), 0);
      map->drop_user(retired.front().state);
      retired.pop();
    }
  }
}

void leave_out_time(history_core& history, state_id globals) noexcept {
  const state_pool& states = history.maps.back()->states;
  if (globals != 0 && states.is_record(globals)) history.world.set_time(states.numbers(globals), {});
}

}  // namespace

history_core::history_core(std::shared_ptr<const record_layout> layout, std::span<const map_form> forms)
    : world(std::move(layout), forms) {
  for (std::size_t map = 0; map < world.maps.size(); ++map) {
    maps.push_back(std::make_unique<history_map>(world, map));
    maps.back()->codes.start_tick(0);
  }
  maps.back()->entities.resize(globals_entity + 1);
  add_room();
}

write_room& history_core::add_room() {
  auto room = std::make_unique<write_room>();
  room->maps.resize(maps.size());
  room->news.maps.resize(maps.size());
  room->coder.prepare(*world.records);
  room->is_clean = true;
  return *rooms.emplace_back(std::move(room));
}

state_id history_core::add_state(std::size_t map, const encoded_value& value, record_store& scratch) {
  maps[map]->states.prefetch_unused();
  const state_id state = maps[map]->states.add(value, scratch);
  if (state != 0) maps[map]->users_of(state) = 1;
  return state;
}

std::shared_ptr<history_core> make_history(std::shared_ptr<const record_layout> layout,
                                           std::span<const map_form> maps) {
  return std::make_shared<history_core>(std::move(layout), maps);
}

entity_list& entities_of(history_core& history, std::size_t map) noexcept { return *history.maps[map]; }

entity_index add_entity(history_core& history, std::size_t map) {
  history_map& to = *history.maps[map];
  if (to.unused.empty()) {
    to.entities.emplace_back();
    return narrow<entity_index>(to.entities.size() - 1);
  }
  const entity_index entity = to.unused.back();
  to.unused.pop_back();
  return entity;
}

void stage_state(history_core& history, std::size_t map, entity_index entity, staging stage, state_id state) {
  history_map& to = *history.maps[map];
  entity_status& status = to.entities[entity];
  if (status.staged_state != 0) to.states.release(status.staged_state);
  status.staged_state = state;
  if (status.stage == staging::untouched) to.staged.push_back(entity);
  status.stage = stage;
}

void stage_entity(history_core& history, std::size_t map, entity_index entity, staging stage,
                  const encoded_value* value) {
  stage_state(history, map, entity, stage, value != nullptr ? history.add_state(map, *value, history.store) : 0);
}

void stage_failure(history_core& history, std::size_t map, entity_index entity, staging stage, const error& cause) {
  history.maps[map]->failures[entity].cause = cause;
  stage_state(history, map, entity, stage, 0);
}

void end_tick_at(history_core& history, const world_time& time) {
  for (std::size_t map = 0; map < history.maps.size(); ++map) make_room_for_tick(history, map);
  if (time.is_known) leave_out_time(history, history.maps.back()->entities[globals_entity].staged_state);
  ++history.tick;
  for (const auto& map : history.maps) tick_committer(history, *map).commit_all();
  history.time = time;
  for (const auto& room : history.rooms) {
    room->cached_codes.clear();
    room->cache_use = history.rooms.size() == 1 ? cache_access::alone : cache_access::shared;
    if (history.sender_count <= 1) room->cache_use = cache_access::never;
  }
  free_old_states(history);
}

void end_tick(history_core& history, const encoded_value* time) {
  const record_layout& layout = *history.world.records;
  world_time numbers;
  if (time != nullptr && !layout.clock.numbers.empty()) {
    const std::uint32_t offset = split_value(layout, layout.clock, *time, history.store);
    numbers.is_known = offset != 0;
    if (offset != 0) std::copy_n(&history.store.words[offset], layout.clock.numbers.size(), numbers.numbers.begin());
  }
  end_tick_at(history, numbers);
}

const error* first_failure(const history_core& history) noexcept {
  for (const auto& map : history.maps)
    for (const auto& [entity, failure] : map->failures)
      if (map->entities[entity].has_failed) return &failure.cause;
  return nullptr;
}

state_id snapshot_call::find_variant(std::size_t map, entity_index entity, std::span<const std::byte> answers) {
  // Where each viewer has an encoding of its own, a longer search would cost more than it saves.
  constexpr std::size_t longest_search = 64;
  const auto tick = narrow<std::uint32_t>(history_->tick);
  state_variant* variant = history_->maps[map]->variants_of[entity].first.load(std::memory_order_acquire);
  for (std::size_t i = 0; variant != nullptr && i < longest_search; ++i, variant = variant->next) {
    const std::span<const std::byte> known = std::as_bytes(std::span(variant->answers));
    if (known.size() != answers.size()) continue;
    if (known.size() == 8 ? load<8>(known.data()) != load<8>(answers.data()) : !std::ranges::equal(known, answers))
      continue;
    if (variant->last_use.load(std::memory_order_relaxed) != tick)
      variant->last_use.store(tick, std::memory_order_relaxed);
    return variant->state;
  }
  return 0;
}

state_id snapshot_call::add_variant(std::size_t map, entity_index entity, std::span<const std::byte> answers) {
  history_map& to = *history_->maps[map];
  const spin_guard guard(history_->is_locked);
  if (to.unused_variants == nullptr) to.unused_variants = &to.variants.emplace_back();
  reserve_more(to.with_variants, to.with_variants.size() + 1);
  state_variant& variant = *to.unused_variants;
  if (variant.answers.capacity() > 4 * answers.size() + 256) std::string().swap(variant.answers);
  variant.answers.assign(reinterpret_cast<const char*>(answers.data()), answers.size());
  variant.state = history_->add_state(map, *encoding, room_->coder.store);
  if (map == history_->world.globals() && history_->time.is_known) leave_out_time(*history_, variant.state);
  variant.last_use.store(narrow<std::uint32_t>(history_->tick), std::memory_order_relaxed);

  std::atomic<state_variant*>& first = to.variants_of[entity].first;
  to.unused_variants = std::exchange(variant.next, first.load(std::memory_order_relaxed));
  if (variant.next == nullptr) to.with_variants.push_back(entity);
  first.store(&variant, std::memory_order_release);
  return variant.state;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
