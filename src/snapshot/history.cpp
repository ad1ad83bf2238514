// Follows each entity from one world to the next, and keeps its states and their codes.
#include <bitflect/core/hide_macros.inc>

#include "history.hpp"

#include <algorithm>
#include <compare>
#include <tuple>

namespace bitflect::detail {
namespace {

using keyed_entity = history_core::keyed_entity;

/// Unsigned integers come in their own order, so the commonest maps need no sorting.
std::strong_ordering compare_keys(const keyed_entity& a, const history_core::listing& of_a, const keyed_entity& b,
                                  const history_core::listing& of_b) {
  const auto order = std::tie(a.map, a.key_size, a.key_end) <=> std::tie(b.map, b.key_size, b.key_end);
  if (std::is_neq(order) || a.key_size <= 8) return order;
  return std::memcmp(&of_a.key_bytes[a.key_at], &of_b.key_bytes[b.key_at], a.key_size - 8) <=> 0;
}

void start_entity(history_core& history, keyed_entity& item) {
  if (history.unused_indices.empty()) {
    history.unused_indices.push_back(narrow<std::uint32_t>(history.recent.size()));
    history.recent.emplace_back();
  }
  item.entity.index = history.unused_indices.back();
  item.entity.id = ++history.last_serial;
  history.unused_indices.pop_back();
  history.recent[item.entity.index].map = item.map;
}

void end_entity(history_core& history, const keyed_entity& item) {
  history.recent[item.entity.index] = {};
  history.unused_indices.push_back(item.entity.index);
}

/// The pool grows by half, so that a steady world soon stops allocating.
entity_state& unused_state(state_pool& pool, const encoded_value& like) {
  if (pool.unused.empty()) {
    const std::size_t more = 1 + lesser(pool.all.size() / 2, (std::size_t{1} << 20U) / (like.message().size() + 1));
    if (pool.unused.capacity() < pool.all.size() + more) pool.unused.reserve(2 * (pool.all.size() + more));
    for (std::size_t i = 0; i < more; ++i) {
      entity_state& made = pool.all.emplace_back();
      made.pool = &pool;
      made.value.assign(like);
      pool.unused.push_back(&made);
    }
  }
  entity_state& state = *pool.unused.back();
  pool.unused.pop_back();
  return state;
}

void put_form(bit_string& out, state_form how, const history_core& history, std::size_t map) {
  const auto ones = static_cast<unsigned>(how);
  out.put(narrow<std::uint32_t>(low_bits(ones) << 1U), ones + 1);
  if (how != state_form::against_baseline && history.records[map] != 0)
    out.put(narrow<std::uint32_t>(map), map_bits(history.records));
}

void put_whole(bit_string& out, const encoded_value& value) {
  put_gamma(out, value.bits);
  for (std::uint64_t done = 0; done < value.bits; done += 8)
    out.put(std::to_integer<std::uint32_t>(value.bytes[narrow<std::size_t>(done / 8)]),
            narrow<unsigned>(lesser<std::uint64_t>(value.bits - done, 8)));
  put_gamma(out, value.codec_bits.size());
  for (const std::uint32_t bits : value.codec_bits) put_gamma(out, bits);
}

std::uint64_t whole_bits(const encoded_value& value) {
  std::uint64_t bits = gamma_bits(value.bits) + value.bits + gamma_bits(value.codec_bits.size());
  for (const std::uint32_t part : value.codec_bits) bits += gamma_bits(part);
  return bits;
}

}  // namespace

void put_gamma(bit_string& out, std::uint64_t number) {
  const unsigned length = bits_for(++number);
  for (unsigned i = 1; i < length; ++i) out.put(0, 1);
  if (length > 32) out.put(narrow<std::uint32_t>(number >> 32U), length - 32);
  out.put(narrow<std::uint32_t>(number), lesser(length, 32U));
}

std::shared_ptr<history_core> make_history(std::shared_ptr<const record_layout> layout,
                                           std::span<const std::size_t> members) {
  auto history = std::make_shared<history_core>();
  history->records = records_of(*layout, members);
  history->layout = std::move(layout);
  for (std::size_t map = 0; map < history->records.size(); ++map) history->pools.emplace_back().map = map;
  history->view.maps.resize(members.size());
  history->recent.emplace_back().map = members.size();
  return history;
}

history_view& view_of(history_core& history) noexcept { return history.view; }

void list_entity(history_core& history, std::size_t map, const void* entry) {
  const std::span<const std::byte> key = history.view.scratch.message();
  const std::span<const std::byte> start = key.first(key.size() - lesser<std::size_t>(key.size(), 8));
  std::vector<std::byte>& bytes = history.next.key_bytes;
  history.next.entities.push_back(
      {{entry}, map, key.size(), load(key.data() + start.size(), key.size() - start.size()), bytes.size()});
  if (!start.empty()) bytes.insert(bytes.end(), start.begin(), start.end());
}

void finish_listing(history_core& history) {
  history_core::listing& next = history.next;
  const auto precedes = [&](const keyed_entity& a, const keyed_entity& b) {
    return std::is_lt(compare_keys(a, next, b, next));
  };
  if (!std::ranges::is_sorted(next.entities, precedes)) std::ranges::sort(next.entities, precedes);

  history.listed.clear();
  const keyed_entity* previous = nullptr;
  std::span<const keyed_entity> olds = history.current.entities;
  for (keyed_entity& item : next.entities) {
    auto order = std::strong_ordering::greater;
    for (; !olds.empty() && std::is_lt(order = compare_keys(olds[0], history.current, item, next));
         olds = olds.subspan(1))
      end_entity(history, olds[0]);
    if (std::is_eq(order)) {
      item.entity.id = olds[0].entity.id;
      item.entity.index = olds[0].entity.index;
      olds = olds.subspan(1);
    } else {
      start_entity(history, item);
    }
    item.entity.repeats_key = previous != nullptr && !precedes(*previous, item);
    history.listed.push_back(item.entity);
    previous = &item;
  }
  for (const keyed_entity& old : olds) end_entity(history, old);

  for (std::size_t map = 0; map < history.view.maps.size(); ++map) {
    const auto found = std::ranges::equal_range(next.entities, map, {}, &keyed_entity::map);
    history.view.maps[map] =
        std::span(history.listed)
            .subspan(static_cast<std::size_t>(found.begin() - next.entities.begin()), found.size());
  }
  std::swap(history.current, next);
  next.entities.clear();
  next.key_bytes.clear();
  history.view.globals.shared = nullptr;
  history.view.is_listed = true;
  history.forget_codes();
}

entity_state* keep_state(history_core& history, const listed_entity& entity) {
  const encoded_value& value = history.view.scratch;
  history_core::recent_states& recent = history.recent[entity.index];
  for (const state_ref& known : recent.states)
    if (known.get() != nullptr && known.get()->value == value) return known.get();

  entity_state& state = unused_state(history.pools[recent.map], value);
  std::shift_right(recent.states.begin(), recent.states.end(), 1);
  recent.states[0] = state_ref(&state);
  state.value.assign(value);
  state.hash = hash_of_bytes(value.message(), 0);
  state.serial = ++history.last_serial;
  state.cache_round = 0;
  return &state;
}

void history_core::forget_codes() {
  codes.clear();
  code_words.clear();
  ++cache_round;
}

state_code history_core::code_for(const coding_model& model, entity_state& state, const entity_state* base,
                                  snapshot_clock clock, const limits& bounds) {
  if (std::exchange(state.cache_round, cache_round) != cache_round) state.first_code = none;
  const std::uint64_t base_serial = base != nullptr ? base->serial : 0;
  std::size_t at = state.first_code;
  for (std::uint64_t tries = 0; at != none && tries < window; ++tries, at = codes[at].next)
    if (codes[at].base_serial == base_serial && codes[at].model_hash == model.hash && codes[at].clock == clock)
      return codes[at].code;

  const std::size_t map = state.pool->map;
  range_encoder out(room.coded);
  const bool is_coded = encode_value_by({&model, records[map], base != nullptr ? &base->value : nullptr, bounds, clock},
                                        state.value, room, out);
  out.finish();
  bits.clear();
  if (is_coded && room.coded.bits <= whole_bits(state.value)) {
    put_form(bits, base != nullptr ? state_form::against_baseline : state_form::from_nothing, *this, map);
    bits.append(room.coded.words.data(), room.coded.bits);
  } else {
    put_form(bits, state_form::whole, *this, map);
    put_whole(bits, state.value);
  }
  codes.push_back({base_serial, model.hash, clock, {code_words.size(), bits.bits}, state.first_code});
  state.first_code = codes.size() - 1;
  code_words.insert(code_words.end(), bits.words.begin(), bits.words.end());
  return codes.back().code;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
