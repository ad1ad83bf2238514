// Orders the slots by their urgency, and takes them until the packet is full.
#include <bitflect/core/hide_macros.inc>

#include "choose.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace bitflect::detail {
namespace {

constexpr auto due_removals = [](const slot_marks& marks) { return marks.removing & (marks.due | marks.repeats); };
constexpr auto due_states = [](const slot_marks& marks) { return marks.due & ~marks.removing & ~marks.in_parts; };
constexpr auto repeated_states = [](const slot_marks& marks) {
  return marks.repeats & ~marks.due & ~marks.removing & ~marks.in_parts;
};
constexpr auto all_to_send = [](const slot_marks& marks) { return (marks.due | marks.repeats) & ~marks.in_parts; };

/// About what a slot adds to the table of contents at most.
constexpr std::uint64_t entry_bits = 16;

/// Eight times the logarithm of a positive number, and a constant more.
std::uint32_t rough_log(float number) noexcept { return std::bit_cast<std::uint32_t>(number) >> 20U; }

/// The logarithm of the weight times the wait. It doubles for each 16 packets, so that even a tiny weight gets its
/// turn.
std::uint32_t urgency_of(float weight, std::uint16_t wait) noexcept {
  return rough_log(weight) + rough_log(static_cast<float>(wait + 1)) + wait / 2U;
}

}  // namespace

void slot_chooser::choose(std::uint64_t contents_bits) {
  const std::uint64_t budget = room_bits_ - lesser(contents_bits, room_bits_ / 2);
  // While everything fits, the order does not matter.
  const bool may_all_fit = !sender_->was_full && sender_->transfers.empty();
  if (may_all_fit) {
    clear(budget);
    take_all();
  }
  if (may_all_fit && !is_full_) return;

  // Transfers get half of every other packet, so that neither they nor an entity that needs a whole packet starves.
  const bool is_shared =
      sender_->next % 2 == 0 && std::ranges::any_of(sender_->transfers, &transfer::has_cells_to_send);
  clear(is_shared ? budget / 2 : budget);
  may_start_transfers_ = !is_shared;
  take_by_urgency();
  budget_ = budget;
  take_parts();
}

void slot_chooser::clear(std::uint64_t budget) {
  std::size_t all_slots = 0;
  for (std::size_t map = 0; map < sender_->maps.size(); ++map) {
    const auto slots = narrow<std::uint32_t>(sender_->maps[map].slots.size());
    room_->news.maps[map].start(slots);
    room_->news.maps[map].is_untrained = sender_->maps[map].is_untrained();
    if (room_->maps[map].codes.size() < slots) room_->maps[map].codes.resize(slots);
    all_slots += slots;
  }
  if (room_->chosen.size() < all_slots) room_->chosen.resize(all_slots);
  room_->chosen_count = 0;
  room_->parts.clear();
  room_->codes.clear();
  room_->awaiting_acks = 0;
  budget_ = budget;
  used_bits_ = 0;
  entity_count_ = 0;
  is_full_ = false;
}

void slot_chooser::take_all() {
  for (std::uint32_t map = 0; map < sender_->maps.size(); ++map) {
    const std::vector<slot_marks>& marks = sender_->maps[map].marks;
    std::uint64_t any = 0;
    for (const slot_marks& word : marks) any |= word.pending | word.frozen;
    room_->news.maps[map].is_quiet = any == 0;
    if (any == 0) continue;
    for (std::size_t word = 0; word < marks.size() && !is_full_; ++word) offer_all(map, word, all_to_send(marks[word]));
  }
  take_offered();
}

void slot_chooser::take_by_urgency() {
  is_in_order_ = true;
  // The codes after the last one that fits are made in vain.
  batch_size_ = 16;
  take_globals();
  slot_place first;
  take_in_turn(first, due_removals);
  if (std::ranges::all_of(room_->maps, [](const map_room& map) { return map.weights.empty(); })) {
    take_in_turn(sender_->next_due, due_states);
    take_in_turn(sender_->next_repeat, repeated_states);
  } else {
    take_by_weight(due_states);
    take_by_weight(repeated_states);
  }
}

/// They go first. If they take most of a packet, they leave every other one to the entities.
void slot_chooser::take_globals() {
  const auto map = narrow<std::uint32_t>(sender_->maps.size() - 1);
  if (all_to_send(sender_->maps[map].marks[0]) == 0) return;
  offer_all(map, 0, 1);
  take_offered();
  const auto has_work = [](const sender_map& known) {
    return std::ranges::any_of(known.marks, [](const slot_marks& marks) { return all_to_send(marks) != 0; });
  };
  const bool gives_way = used_bits_ > budget_ / 2 && sender_->next % 2 == 0 &&
                         std::any_of(sender_->maps.begin(), sender_->maps.end() - 1, has_work);
  if (gives_way) clear(budget_);
  is_full_ = false;
}

/// Among slots of equal weight, going round from where the last full packet stopped takes those that have waited
/// longest.
void slot_chooser::take_in_turn(slot_place& start, auto bits_of) {
  const auto map_count = narrow<std::uint32_t>(sender_->maps.size() - 1);
  if (is_full_ || map_count == 0) return;
  for (std::uint32_t turn = 0; turn <= map_count && !is_full_; ++turn) {
    const std::uint32_t map = (start.map + turn) % map_count;
    const std::vector<slot_marks>& marks = sender_->maps[map].marks;
    const std::size_t start_word = start.slot / 64;
    const std::uint64_t before_start = bit_of(start.slot) - 1;
    const std::size_t end = turn == map_count ? lesser(start_word + 1, marks.size()) : marks.size();
    for (std::size_t word = turn == 0 ? start_word : 0; word < end && !is_full_; ++word) {
      std::uint64_t bits = bits_of(marks[word]);
      if (map == start.map && word == start_word) bits &= turn == 0 ? ~before_start : before_start;
      offer_all(map, word, bits);
    }
  }
  take_offered();
  if (is_full_) start = misfit_;
}

/// A counting sort is enough, as urgencies within a tenth of each other may go in any order.
void slot_chooser::take_by_weight(auto bits_of) {
  if (is_full_) return;
  std::vector<ranked_slot>& ranking = room_->ranking;
  ranking.clear();
  std::uint32_t highest = 0;
  for (std::uint32_t map = 0; map + 1 < sender_->maps.size(); ++map) {
    sender_map& known = sender_->maps[map];
    known.waits.resize(known.slots.size());
    const std::vector<float>& weights = room_->maps[map].weights;
    for (std::size_t word = 0; word < known.marks.size(); ++word) {
      for_each_bit(word, bits_of(known.marks[word]), [&](std::uint32_t slot) {
        const std::uint16_t wait = known.waits[slot];
        known.waits[slot] = lesser<std::uint16_t>(wait + 1, long_ago);
        ranking.push_back({{map, slot}, urgency_of(weights.empty() ? 1 : weights[slot], wait)});
        highest = greater(highest, ranking.back().urgency);
      });
    }
  }
  constexpr std::uint32_t ranks = 256;
  std::array<std::uint32_t, ranks + 1> starts{};
  for (ranked_slot& next : ranking) {
    next.urgency = lesser(highest - next.urgency, ranks - 1);
    ++starts[next.urgency + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  room_->ranked.resize(ranking.size());
  for (const ranked_slot& next : ranking) room_->ranked[starts[next.urgency]++] = next.place;
  for (auto next = room_->ranked.begin(); next != room_->ranked.end() && !is_full_; ++next)
    offer_all(next->map, next->slot / 64, bit_of(next->slot));
  take_offered();
}

inline void slot_chooser::offer_all(std::uint32_t map, std::size_t word, std::uint64_t slots) {
  while (slots != 0) {
    if (map != offered_map_ || offered_count_ == batch_size_) take_offered();
    offered_map_ = map;
    std::size_t count = offered_count_;
    for (const std::size_t most = batch_size_; slots != 0 && count != most; slots &= slots - 1)
      offered_[count++] = narrow<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(std::countr_zero(slots));
    offered_count_ = count;
  }
}

void slot_chooser::take_offered() {
  const std::span<const std::uint32_t> slots(offered_.data(), std::exchange(offered_count_, 0));
  if (slots.empty() || is_full_) return;
  const std::uint32_t map = offered_map_;
  coder_->code(map, slots);
  const state_code* const codes = room_->maps[map].codes.data();
  for (std::size_t taken = take_fitting(slots); taken < slots.size(); taken += take_fitting(slots.subspan(taken))) {
    const std::uint32_t slot = slots[taken++];
    if (!take_misfit({map, slot}, codes[slot].bits())) return;
  }
}

/// Returns how many of the offered slots it has taken, which ends at the first that does not fit.
inline std::size_t slot_chooser::take_fitting(std::span<const std::uint32_t> slots) {
  const std::uint32_t map = offered_map_;
  const state_code* const codes = room_->maps[map].codes.data();
  map_news& news = room_->news.maps[map];
  slot_news* const words = news.words.data();
  slot_place* const chosen = room_->chosen.data() + room_->chosen_count;
  std::uint64_t bits_left = budget_ - used_bits_;
  std::size_t removals = 0;
  std::size_t count = 0;
  for (; count < slots.size(); ++count) {
    const std::uint32_t slot = slots[count];
    const state_code code = codes[slot];
    if (code.bits() > bits_left) [[unlikely]]
      break;
    bits_left -= code.bits();
    chosen[count] = {map, slot};
    if (code.form() == slot_form::change) [[likely]] {
      words[slot / 64].carried |= bit_of(slot);
      continue;
    }
    news.set_form(slot, code.form());
    removals += code.form() == slot_form::removal ? 1U : 0U;
  }
  used_bits_ = budget_ - bits_left;
  room_->chosen_count += count;
  entity_count_ += map + 1 != sender_->maps.size() ? count - removals : 0;
  return count;
}

/// A state that does not fit although it is the first travels in parts. Returns false if the packet is just full.
bool slot_chooser::take_misfit(slot_place place, std::uint32_t bits) {
  const bool is_first = may_start_transfers_ && entity_count_ == 0 && used_bits_ <= budget_ / 2;
  if (is_in_order_ && (bits + entry_bits > room_bits_ || is_first)) {
    start_transfer(place);
    return true;
  }
  is_full_ = true;
  misfit_ = place;
  return false;
}

bool slot_chooser::is_in_flight(slot_place place) const {
  for (std::size_t i = 0; i < sender_->in_flight.size(); ++i) {
    const packet_summary& sent = sender_->in_flight[i].summary;
    const map_summary& map = sent.maps[place.map];
    if (place.slot < map.slots && (sent.past[map.first_word + place.slot / 64].carried & bit_of(place.slot)) != 0)
      return true;
  }
  return false;
}

/// A transfer builds on the client's newest state, so a slot with a baseline waits until no other state is on its way.
void slot_chooser::start_transfer(slot_place place) {
  sender_map& map = sender_->maps[place.map];
  sender_slot& slot = map.slots[place.slot];
  const bool has_baseline = sender_->has_baseline(slot);
  slot_marks& marks = map.marks[place.slot / 64];
  if (has_baseline && is_in_flight(place)) {
    room_->awaiting_acks += (marks.due & bit_of(place.slot)) != 0 ? 1U : 0U;
    return;
  }
  const history_core& history = *sender_->history;
  const world_time& time = (marks.frozen & bit_of(place.slot)) != 0 ? map.frozen_at.at(place.slot) : history.time;
  state_block block;
  coder_->make_block(place.map, place.slot, has_baseline ? slot.confirmed : 0, &time, block);
  if (history.maps[place.map]->states.is_record(slot.wanted)) {
    // Its bytes were joined into scratch memory.
    block.head.insert(block.head.end(), block.tail.begin(), block.tail.end());
    block.tail = {};
  }
  transfer& started = sender_->transfers.emplace_back(place, slot.wanted, std::move(block), sender_->next,
                                                      sender_->link == link_kind::repeating);
  started.moment = time.is_known ? history.world.now(time) : narrow<std::uint32_t>(sender_->next);
  sender_->pin(place.map, slot.wanted);
  marks.successors &= ~bit_of(place.slot);
  marks.in_parts |= bit_of(place.slot);
  marks.due &= ~bit_of(place.slot);
}

/// Cells that were never sent go first. The oldest transfer and the shortest take turns, so that neither starves.
void slot_chooser::take_parts() {
  std::vector<transfer>& transfers = sender_->transfers;
  const bool prefers_short = sender_->next % 4 < 2;
  const auto rank_of = [&](const transfer& running) {
    const bool is_chosen = room_->news.maps[running.place.map].form_of(running.place.slot) != slot_form::absent;
    if (is_chosen || !running.has_cells_to_send()) return unbounded;
    if (running.unsent() == 0) return unbounded / 2 + running.last_sent;
    return prefers_short ? std::uint64_t{running.unsent()} : 0;
  };
  while (!transfers.empty()) {
    const auto next = std::ranges::min_element(transfers, {}, rank_of);
    if (rank_of(*next) == unbounded) return;
    planned_part part{next->place, static_cast<std::size_t>(next - transfers.begin()), 0, 0};
    next->plan(sender_->next, budget_ - lesser(budget_, used_bits_), part);
    if (part.count == 0) {
      is_full_ = true;
      return;
    }
    room_->parts.push_back(part);
    room_->news.maps[part.place.map].set_form(part.place.slot, slot_form::part);
    used_bits_ += next->bits_of(sender_->next, part);
  }
}

bool slot_chooser::give_up(std::uint64_t bits) {
  if (room_->parts.empty() && room_->chosen_count == 0) return false;
  is_full_ = true;
  const std::uint64_t goal = used_bits_ - lesser(used_bits_, bits);
  if (!room_->parts.empty()) {
    planned_part& part = room_->parts.back();
    transfer& running = sender_->transfers[part.transfer];
    used_bits_ -= running.bits_of(sender_->next, part);
    running.plan(sender_->next, goal - lesser(goal, used_bits_), part);
    if (part.count != 0) {
      used_bits_ += running.bits_of(sender_->next, part);
      return true;
    }
    room_->news.maps[part.place.map].set_form(part.place.slot, slot_form::absent);
    room_->parts.pop_back();
    return true;
  }
  // Each slot that goes also shortens the table of contents, by half a bit at the very least on average.
  for (std::uint64_t dropped = 0; room_->chosen_count != 0 && (dropped == 0 || used_bits_ > goal + dropped / 2);
       ++dropped) {
    const slot_place last = room_->chosen[--room_->chosen_count];
    room_->news.maps[last.map].set_form(last.slot, slot_form::absent);
    used_bits_ -= room_->maps[last.map].codes[last.slot].bits();
    note_left_out(last);
  }
  return true;
}

void slot_chooser::note_left_out(slot_place place) {
  const slot_marks& marks = sender_->maps[place.map].marks[place.slot / 64];
  const bool is_globals = place.map + 1 == sender_->maps.size();
  if ((marks.removing & bit_of(place.slot)) != 0) return;
  if (!is_globals) {
    --entity_count_;
    ((marks.due & bit_of(place.slot)) != 0 ? sender_->next_due : sender_->next_repeat) = place;
  }
  const bool was_first = is_globals || (entity_count_ == 0 && used_bits_ <= room_bits_ / 2);
  if (was_first && may_start_transfers_) start_transfer(place);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
