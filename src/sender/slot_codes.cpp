// Codes slots, or finds their codes in the history's cache.
#include <bitflect/core/hide_macros.inc>

#include "slot_codes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace bitflect::detail {
namespace {

/// Stands for a block that is known not to fit, which spares copying it.
constexpr std::array<std::uint32_t, state_code::head_words> oversized{~0U,
                                                                      static_cast<std::uint32_t>(slot_form::block)};

/// For a longer code of a state with parts, a block is tried too. It wins where a long string or list changes little.
constexpr std::uint32_t longest_sure_code = 512;

state_code shorter_of(state_code a, state_code b) noexcept { return b.bits() < a.bits() ? b : a; }

std::size_t stored_words(std::uint64_t bits) noexcept {
  return state_code::head_words + narrow<std::size_t>((bits + 31) / 32);
}

BITFLECT_DETAIL_INLINE code_key key_of(const sender_slot& slot, kept_ticks kept, std::uint32_t moment) noexcept {
  if (!slot.has_baseline(kept)) [[unlikely]]
    return fresh_key(slot.wanted);
  const std::uint32_t elapsed = moment - slot.moment;
  if (slot.is_returning) [[unlikely]]
    return {slot.wanted, slot.confirmed, 0, elapsed, 0, slot_form::returning};
  const std::uint32_t gap = has_trend(elapsed, slot.gap.value()) ? slot.gap.value() : 0;
  const state_id older = gap != 0 && kept.has(slot.base_tick, slot.older_lead) ? slot.older : 0;
  return {slot.wanted, slot.confirmed, older, elapsed, gap, slot_form::change};
}

}  // namespace

slot_coder::slot_coder(sender_core& sender, write_room& room, std::uint32_t moment, std::uint64_t room_bits) noexcept
    : sender_(&sender),
      room_(&room),
      moment_(moment),
      now_(sender.history->time.is_known ? moment : 0),
      room_bits_(room_bits),
      has_baseline_(sender.has_baseline()),
      is_cached_(room.cache_use != cache_access::never && sender.examples == nullptr) {}

/// Returns their count. Removals and entities that have failed get their codes at once.
BITFLECT_DETAIL_INLINE std::size_t slot_coder::list_requests(std::size_t map, std::span<const std::uint32_t> slots,
                                                             request* requests) {
  const sender_map& known = sender_->maps[map];
  const sender_slot* const known_slots = known.slots.data();
  const code_cache::view cache = sender_->history->maps[map]->codes.view_for(model_index(map));
  const kept_ticks kept = sender_->kept();
  const bool has_baseline = has_baseline_;
  const bool has_frozen = !known.frozen_at.empty();
  const std::uint32_t moment = moment_;
  request* next = requests;
  for (const std::uint32_t slot : slots) {
    const code_key key = has_baseline ? key_of(known_slots[slot], kept, moment) : fresh_key(known_slots[slot].wanted);
    if (key.state == 0) [[unlikely]] {
      room_->maps[map].codes[slot] = {slot_form::removal, 0, 0};
    } else if (has_frozen && (known.marks[slot / 64].frozen & bit_of(slot)) != 0) [[unlikely]] {
      room_->maps[map].codes[slot] = code_block(map, slot, key.base, &known.frozen_at.at(slot));
    } else {
      code_cache::entry* const home = cache.home_of(key);
      prefetch(home, 0);
      *next++ = {key, slot, home};
    }
  }
  return static_cast<std::size_t>(next - requests);
}

void slot_coder::code(std::size_t map, std::span<const std::uint32_t> slots) {
  std::array<request, most_at_once> requests;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const std::size_t count = list_requests(map, slots, requests.data());
  const history_map& source = *sender_->history->maps[map];
  const code_cache::view cache = source.codes.view_for(model_index(map));
  state_code* const codes = room_->maps[map].codes.data();
  const bool is_cached = is_cached_ && model_index(map) < code_cache::most_models;
  std::size_t missing = 0;
  for (const request& next : std::span(requests).first(count)) {
    const state_code found = is_cached ? cache.find(next.home, next.key) : state_code();
    codes[next.slot] = found;
    if (!found.exists()) requests[missing++] = next;
  }
  if (missing == 0) return;

  room_->maps[map].codes_made += missing;
  make_codes(map, std::span(requests).first(missing));
  const bool is_alone = room_->cache_use == cache_access::alone;
  for (const request& next : std::span(requests).first(is_cached ? missing : 0)) {
    const state_code made = codes[next.slot];
    // Where a code is too long for this packet, a sender with more room might have found a shorter one.
    if (made.bits() <= room_bits_) cache.add(next.home, next.key, keep_for_tick(made), is_alone);
  }
}

BITFLECT_DETAIL_INLINE state_code slot_coder::keep_for_tick(state_code code) {
  if (code.is_short()) return code;
  std::uint32_t* const words = room_->cached_codes.add(stored_words(code.bits()));
  std::copy_n(code.stored(), stored_words(code.bits()), words);
  return state_code(words);
}

void slot_coder::make_codes(std::size_t map, std::span<const request> requests) {
  if (sender_->history->maps[map]->states.is_flat())
    code_records(map, requests);
  else
    code_records_or_bytes(map, requests);
  const state_code* const codes = room_->maps[map].codes.data();
  for (const request& next : requests)
    if (!codes[next.slot].is_short()) try_other_forms(map, next);
}

/// A large state is kept as bytes, so it travels as a block and is no baseline for a record.
void slot_coder::code_records_or_bytes(std::size_t map, std::span<const request> requests) {
  const state_pool& states = sender_->history->maps[map]->states;
  for (const request& next : requests) {
    for (const state_id state : {next.key.state, next.key.base, next.key.older})
      if (state != 0) states.prefetch_state(state);
  }
  std::array<request, most_at_once> records;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  for (request next : requests) {
    if (!states.is_record(next.key.state)) {
      room_->maps[map].codes[next.slot] = code_block(map, next.slot, next.key.base, nullptr);
      continue;
    }
    if (next.key.base != 0 && !states.is_record(next.key.base)) next.key = fresh_key(next.key.state);
    if (next.key.older != 0 && !states.is_record(next.key.older)) next.key.older = 0;
    records[count++] = next;
  }
  code_records(map, std::span(records).first(count));
}

/// For a slot whose code is long.
void slot_coder::try_other_forms(std::size_t map, const request& next) {
  state_code& code = room_->maps[map].codes[next.slot];
  if (const state_code first = code; first.form() == slot_form::returning) {
    // The key may now be that of quite another entity.
    const request fresh{fresh_key(next.key.state), next.slot, nullptr};
    code_records(map, {&fresh, 1});
    code = shorter_of(first, code);
  }
  const bool is_flat = sender_->history->maps[map]->states.is_flat();
  if (!is_flat && code.form() != slot_form::block && code.bits() > longest_sure_code)
    code = shorter_of(code, code_block(map, next.slot, next.key.base, nullptr));
}

/// All the states of the requests are records.
void slot_coder::code_records(std::size_t map, std::span<const request> requests) {
  const history_core& history = *sender_->history;
  const state_pool& states = history.maps[map]->states;
  const map_layout& layout = history.world.maps[map];
  const record_ref nothing = zeros_of(*history.world.records);
  state_code* const codes = room_->maps[map].codes.data();
  const coding_model& tables = snapshot_tables(*sender_->model, room_->news.maps[map].is_untrained);
  entity_batch& batch = room_->batch;
  while (!requests.empty()) {
    const std::span<const request> some = requests.first(batch.start(*layout.type, requests.size()));
    requests = requests.subspan(some.size());
    for (const request& next : some) {
      const code_key& key = next.key;
      entity_batch::entity& entity = batch.add();
      entity.value = states.fetch_record(key.state);
      entity.task =
          entity_task(tables, layout, key.form, key.base != 0 ? states.fetch_record(key.base) : nothing,
                      key.older != 0 ? states.fetch_record(key.older).numbers : nullptr, {now_, key.elapsed, key.gap});
      if (key.gap != 0) entity.out.code(key.older != 0, trend_chance);
      if (sender_->examples != nullptr) sender_->examples->add(entity.task, entity.value);
    }
    if (sender_->examples != nullptr) {
      for (const request& next : some) codes[next.slot] = {next.key.form, 0, 0};
      continue;
    }
    batch.encode(room_->coder);
    for (std::size_t i = 0; i < some.size(); ++i) codes[some[i].slot] = code_of(batch.stream(i), some[i].key.form);
  }
}

BITFLECT_DETAIL_INLINE state_code slot_coder::code_of(const bit_string& stream, slot_form form) {
  if (stream.bits <= state_code::most_short_bits) {
    const std::uint64_t first_bits = std::uint64_t{stream.words[0]} << 32U | stream.words[1];
    return {form, first_bits >> (64 - stream.bits), narrow<unsigned>(stream.bits)};
  }
  std::uint32_t* const words = room_->codes.add(stored_words(stream.bits));
  words[0] = narrow<std::uint32_t>(stream.bits);
  words[1] = static_cast<std::uint32_t>(form);
  std::copy_n(stream.words.data(), stored_words(stream.bits) - state_code::head_words, words + state_code::head_words);
  return state_code(words);
}

void slot_coder::compare_models() {
  for (std::size_t map = 0; map < sender_->maps.size(); ++map) {
    std::uint8_t& packets_left = sender_->maps[map].packets_to_sample;
    if (packets_left != 0)
      --packets_left;
    else if (!room_->news.maps[map].is_quiet)
      compare_models(map);
  }
}

/// Codes a few of the packet's slots with the tables that it does not use.
void slot_coder::compare_models(std::size_t map) {
  constexpr std::size_t most_samples = 4;
  sender_map& known = sender_->maps[map];
  map_news& news = room_->news.maps[map];
  state_code* const codes = room_->maps[map].codes.data();
  std::array<request, most_samples> samples{};
  std::array<state_code, most_samples> sent;
  std::size_t count = 0;
  const std::size_t chosen = room_->chosen_count;
  // A prime step reaches every chosen slot, and in another order in each packet.
  for (std::size_t i = 0; i < lesser<std::size_t>(chosen, 256) && count < most_samples; ++i) {
    const slot_place place = room_->chosen[narrow<std::size_t>((sender_->next + i) * 2654435761U % chosen)];
    if (place.map != map) continue;
    const sender_slot& slot = known.slots[place.slot];
    const slot_form form = codes[place.slot].form();
    if (form != slot_form::change && form != slot_form::fresh) continue;
    sent[count] = codes[place.slot];
    samples[count++] = {form == slot_form::fresh ? fresh_key(slot.wanted) : key_of(slot, sender_->kept(), moment_),
                        place.slot, nullptr};
  }
  if (count == 0) return;

  news.is_untrained = !news.is_untrained;
  code_records_or_bytes(map, std::span(samples).first(count));
  news.is_untrained = !news.is_untrained;
  std::int64_t saved = 0;
  for (std::size_t i = 0; i < count; ++i)
    saved += std::int64_t{std::exchange(codes[samples[i].slot], sent[i]).bits()} - sent[i].bits();
  const std::int64_t gain =
      known.model_gain * 7 / 8 + std::clamp<std::int64_t>(news.is_untrained ? -saved : saved, -512, 512);
  known.model_gain = narrow<std::int16_t>(gain);
  // The clearer the case, the less often it is tried again.
  known.packets_to_sample = narrow<std::uint8_t>(lesser<std::int64_t>(std::abs(gain) / 12, 15));
}

void slot_coder::make_block(std::size_t map, std::uint32_t slot, state_id base, const world_time* time,
                            state_block& to) {
  const state_pool& states = sender_->history->maps[map]->states;
  const encoding_ref state = states.encoding(sender_->maps[map].slots[slot].wanted, room_->encoding);
  const encoding_ref before = base != 0 ? states.encoding(base, room_->base_encoding) : encoding_ref{};
  write_block(state, base != 0 ? &before : nullptr, time, to);
}

/// Its size in gamma code, and its bytes.
state_code slot_coder::code_block(std::size_t map, std::uint32_t slot, state_id base, const world_time* time) {
  state_block& block = room_->block;
  make_block(map, slot, base, time, block);
  const std::uint64_t bits = gamma_bits(block.size()) + std::uint64_t{8} * block.size();
  if (bits > room_bits_) return state_code(oversized.data());
  const std::size_t count = stored_words(bits);
  // The sink may write 8 bytes more.
  std::uint32_t* const words = room_->codes.add(count + 2);
  words[0] = narrow<std::uint32_t>(bits);
  words[1] = static_cast<std::uint32_t>(slot_form::block);
  auto* const bytes = reinterpret_cast<std::byte*>(words + state_code::head_words);
  bit_sink out(bytes);
  out.put_gamma(block.size());
  out.put_bytes(block.head);
  out.put_bytes(block.tail);
  for (std::size_t i = state_code::head_words; i < count; ++i)
    words[i] = byte_swapped(narrow<std::uint32_t>(load<4>(address_of(words[i]))));
  return state_code(words);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
