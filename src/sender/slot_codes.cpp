// Codes slots, or finds their codes in the history's cache.
#include <bitflect/core/hide_macros.inc>

#include "slot_codes.hpp"

#include <array>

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

}  // namespace

slot_coder::slot_coder(sender_core& sender, write_room& room, std::uint32_t moment, std::uint64_t room_bits) noexcept
    : sender_(&sender),
      room_(&room),
      moment_(moment),
      now_(sender.history->time.is_known ? moment : 0),
      room_bits_(room_bits),
      has_baseline_(sender.has_baseline()),
      is_cached_(sender.history->has_many_senders && sender.model_index < code_cache::most_models &&
                 sender.examples == nullptr) {}

inline code_key slot_coder::key_of(const sender_slot& slot) const noexcept {
  if (!has_baseline_ || !sender_->has_baseline(slot)) return {slot.wanted};
  const std::uint32_t elapsed = moment_ - slot.moment;
  if (slot.is_returning) return {slot.wanted, slot.confirmed, 0, elapsed, 0, slot_form::returning};
  if (!has_trend(elapsed, slot.gap)) return {slot.wanted, slot.confirmed, 0, elapsed, 0, slot_form::change};
  const state_id older = sender_->is_kept(slot.base_tick, slot.older_lead) ? slot.older : 0;
  return {slot.wanted, slot.confirmed, older, elapsed, slot.gap, slot_form::change};
}

void slot_coder::code(std::size_t map, std::span<const std::uint32_t> slots) {
  const sender_map& known = sender_->maps[map];
  history_map& source = *sender_->history->maps[map];
  state_code* const codes = room_->maps[map].codes.data();
  struct request {
    code_key key;
    code_cache::entry* home;
    std::uint32_t slot;
  };
  std::array<request, most_at_once> requests;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  for (const std::uint32_t slot : slots) {
    const code_key key = key_of(known.slots[slot]);
    if (key.state == 0) {
      codes[slot] = {slot_form::removal, 0, 0};
    } else if ((known.marks[slot / 64].frozen & bit_of(slot)) != 0) [[unlikely]] {
      codes[slot] = code_block(map, slot, key.base, &known.frozen_at.at(slot));
    } else {
      requests[count] = {key, source.codes.home_of(key), slot};
      prefetch(requests[count++].home, 0);
    }
  }

  std::size_t missing = 0;
  for (const request& next : std::span(requests).first(count)) {
    const state_code found = is_cached_ ? source.codes.find(next.home, next.key, sender_->model_index) : state_code();
    codes[next.slot] = found;
    if (found.exists()) continue;
    requests[missing++] = next;
    for (const state_id state : {next.key.state, next.key.base, next.key.older})
      if (state != 0) source.states.prefetch_state(state);
  }

  room_->maps[map].codes_made += missing;
  for (const request& next : std::span(requests).first(missing)) {
    const state_code made = make_code(map, next.slot, next.key);
    codes[next.slot] = made;
    if (!is_cached_ || (!made.is_short() && made.stored() == oversized.data())) continue;
    if (code_cache::entry* const place = source.codes.claim(next.home); place != nullptr)
      source.codes.fill(*place, next.key, sender_->model_index, keep_for_tick(made));
  }
}

state_code slot_coder::keep_for_tick(state_code code) {
  if (code.is_short()) return code;
  std::uint32_t* const words = room_->cached_codes.add(stored_words(code.bits()));
  std::copy_n(code.stored(), stored_words(code.bits()), words);
  return state_code(words);
}

state_code slot_coder::make_code(std::size_t map, std::uint32_t slot, const code_key& key) {
  const state_pool& states = sender_->history->maps[map]->states;
  if (!states.is_record(key.state)) return code_block(map, slot, key.base, nullptr);
  const bool is_against_record = key.base != 0 && states.is_record(key.base);
  state_code best = code_record(map, is_against_record ? key : code_key{key.state});
  if (sender_->examples != nullptr) return best;
  // The key may now be that of quite another entity.
  if (best.form() == slot_form::returning) best = shorter_of(best, code_record(map, {key.state}));
  if (!states.is_flat() && best.bits() > longest_sure_code)
    best = shorter_of(best, code_block(map, slot, key.base, nullptr));
  return best;
}

state_code slot_coder::code_record(std::size_t map, const code_key& key) {
  const history_core& history = *sender_->history;
  const state_pool& states = history.maps[map]->states;
  const record_ref base = key.base != 0 ? states.record(key.base) : zeros_of(*history.world.records);
  const bool has_older = key.older != 0 && states.is_record(key.older);
  const coding_task task = entity_task(*sender_->tables, history.world.maps[map], key.form, base,
                                       has_older ? states.numbers(key.older) : nullptr, {now_, key.elapsed, key.gap});
  if (sender_->examples != nullptr) {
    sender_->examples->add(task, states.record(key.state));
    return {key.form, 0, 0};
  }

  bit_string& coded = room_->coder.coded;
  range_encoder out(coded);
  if (key.gap != 0) out.code(has_older, trend_chance);
  encode_record(task, states.record(key.state), room_->coder, out);
  out.finish();
  if (coded.bits <= state_code::most_short_bits) {
    const std::uint64_t first_bits = std::uint64_t{coded.words[0]} << 32U | coded.words[1];
    return {key.form, first_bits >> (64 - coded.bits), narrow<unsigned>(coded.bits)};
  }
  std::uint32_t* const words = room_->codes.add(stored_words(coded.bits));
  words[0] = narrow<std::uint32_t>(coded.bits);
  words[1] = static_cast<std::uint32_t>(key.form);
  std::copy_n(coded.words.data(), stored_words(coded.bits) - state_code::head_words, words + state_code::head_words);
  return state_code(words);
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
