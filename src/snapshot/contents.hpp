// A packet's table of contents: its time, and the form of each slot. One piece of code writes and reads it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "header.hpp"
#include "summary.hpp"

namespace bitflect::detail {

/// `Coder` is a `range_encoder`, which takes the `news`, or a `range_decoder`, which fills it. Either fills the
/// summary.
template <class Coder>
class contents_coder {
 public:
  /// `base` has no maps for a packet with no baseline. `list` is scratch memory.
  contents_coder(Coder& coder, const packet_summary& base, packet_summary& summary, packet_news& news,
                 std::vector<std::uint32_t>& list)
      : coder_(&coder), base_(&base), summary_(&summary), news_(&news), list_(&list) {
    summary.chances = base.chances;
  }

  /// For a packet that names its baseline. It usually lies as far from that as that one did from its own.
  void code_distance() {
    const bool is_new = summary_->chances.has_new_distance.code(*coder_, summary_->distance != base_->distance);
    summary_->distance = is_new ? code_gamma(summary_->distance - 1, 1) + 1 : base_->distance;
  }

  /// The time is expected to go on at the baseline's pace.
  void code_time(const world_layout& world) {
    const std::vector<number_field>& fields = world.records->clock.numbers;
    world_time& time = summary_->time;
    time.is_known = !fields.empty() && summary_->chances.has_time.code(*coder_, time.is_known);
    summary_->pace = {};
    for (std::size_t i = 0; time.is_known && i < fields.size(); ++i) {
      const std::uint32_t before = base_->time.numbers[i];
      const std::uint32_t expected = before + narrow<std::uint32_t>((base_->pace[i] * summary_->distance + 128) >> 8U);
      const auto miss = narrow<std::uint32_t>(zigzag(sign_extend(time.numbers[i] - expected, fields[i].width)));
      const std::uint32_t coded = code_by_length(summary_->chances.time_length[i], miss);
      time.numbers[i] = fields[i].extended(expected + narrow<std::uint32_t>(unzigzag(coded)));
      if (base_->time.is_known && summary_->distance != 0)
        summary_->pace[i] = 256 * sign_extend(time.numbers[i] - before, fields[i].width) / summary_->distance;
    }
    summary_->moment = time.is_known ? world.now(time) : narrow<std::uint32_t>(summary_->sequence);
  }

  /// Returns false if the maps have more than `most_slots` together.
  bool code_slot_counts(std::uint64_t most_slots) {
    summary_->maps = base_->maps;
    summary_->maps.resize(news_->maps.size());
    std::size_t words = 0;
    for (std::size_t i = 0; i < summary_->maps.size(); ++i) {
      map_summary& map = summary_->maps[i];
      const std::uint32_t added = news_->maps[i].slots - map.slots;
      std::uint64_t slots = map.slots;
      if (i + 1 == summary_->maps.size())
        slots = 1;
      else if (map.chances.has_grown.code(*coder_, added != 0))
        slots += std::uint64_t{1} + code_gamma(added - 1, 0);
      if (slots > most_slots) return false;
      most_slots -= slots;
      map.slots = narrow<std::uint32_t>(slots);
      map.first_word = narrow<std::uint32_t>(words);
      words += words_for(map.slots);
    }
    copy_past(words);
    return true;
  }

  /// Returns false if a list names a slot that its map lacks. The encoder names at most `most_listed` slots that are
  /// behind in each map, and otherwise says that all may be.
  bool code_slots(const coding_model& model, std::size_t most_listed = 0) {
    news_->assumes_arrival = summary_->chances.assumes_arrival.code(*coder_, news_->assumes_arrival);
    news_->has_behind = summary_->chances.has_behind.code(*coder_, news_->has_behind);
    for (std::size_t i = 0; i < summary_->maps.size(); ++i) {
      start_map(i);
      if (map_->slots == 0) continue;
      if (!code_forms()) return false;
      // Such a map costs no time, however many slots it has.
      const bool is_quiet = map_news_->is_quiet && !news_->has_behind;
      if (is_quiet && has_quiet_past()) continue;
      const bool has_slots = update_past();
      if (has_slots && model.is_trained)
        map_news_->is_untrained = map_->chances.is_untrained.code(*coder_, map_news_->is_untrained);
      map_->quiet_packets =
          narrow<std::uint8_t>(has_slots || news_->has_behind ? 0 : lesser(map_->quiet_packets + 1, 3));
      // The world's other members have the world's time, so the client must always learn whether they are behind.
      if (news_->has_behind && !code_behind(i + 1 == summary_->maps.size() ? 1 : most_listed)) return false;
      for (std::size_t word = 0; word < words_.size(); ++word)
        past_[word].active = words_[word].carried | (news_->has_behind ? past_[word].active : 0);
    }
    return true;
  }

 private:
  static constexpr bool is_decoding = std::is_same_v<Coder, range_decoder>;

  /// Exponential Golomb code with so many `plain_bits`.
  std::uint32_t code_gamma(std::uint32_t number, unsigned plain_bits) {
    const std::uint64_t shifted = std::uint64_t{number} + (1U << plain_bits);
    unsigned length = plain_bits;
    while (length < 31 && coder_->code(shifted >> (length + 1) != 0, frequency_total / 2)) ++length;
    const std::uint32_t low = coder_->code_raw(narrow<std::uint32_t>(shifted & low_bits(length)), length);
    return (1U << length) + low - (1U << plain_bits);
  }

  /// The length in unary, with learnt chances, and then the bits below the highest.
  std::uint32_t code_by_length(std::array<learnt_chance, 8>& chances, std::uint32_t number) {
    unsigned length = 0;
    while (length < 32 && chances[lesser<std::size_t>(length, chances.size() - 1)].code(*coder_, number >> length != 0))
      ++length;
    if (length <= 1) return length;
    return 1U << (length - 1) | coder_->code_raw(narrow<std::uint32_t>(number & low_bits(length - 1)), length - 1);
  }

  /// The summary's `past`, of so many words, starts as the baseline's.
  void copy_past(std::size_t words) {
    if (words == base_->past.size()) {
      summary_->past = base_->past;
      return;
    }
    summary_->past.assign(words, {});
    for (std::size_t i = 0; i < base_->maps.size(); ++i)
      std::copy_n(base_->past.data() + base_->maps[i].first_word, words_for(base_->maps[i].slots),
                  summary_->past.data() + summary_->maps[i].first_word);
  }

  void start_map(std::size_t index) {
    map_ = &summary_->maps[index];
    map_news_ = &news_->maps[index];
    if constexpr (is_decoding) map_news_->start(map_->slots);
    words_ = map_news_->words;
    past_ = summary_->past.data() + map_->first_word;
  }

  /// Whether all the bits of the map's `past` are zero, but those of `held`.
  [[nodiscard]] bool has_quiet_past() const { return map_->quiet_packets == 3; }

  /// A slot that has changed in the last two packets of the chain is expected to change again.
  static std::uint64_t expected(const slot_past& past) { return past.carried & past.earlier & past.held; }

  /// Where few slots are a surprise, only those are named. Otherwise each slot has a symbol.
  bool code_forms() {
    list_->clear();
    if (!is_decoding && !(map_news_->is_quiet && has_quiet_past())) {
      for (std::size_t word = 0; word < words_.size(); ++word)
        add_to_list(word, (words_[word].carried ^ expected(past_[word])) | words_[word].unusual);
    }
    constexpr std::uint32_t always_dense = 8;
    if (map_->slots <= always_dense ||
        map_->chances.is_dense.code(*coder_, 16 * list_->size() + 2 * always_dense >= map_->slots)) {
      for (std::uint32_t slot = 0; slot < map_->slots; ++slot)
        code_form(slot, map_->chances.is_carried[context_of(slot)]);
      return true;
    }
    if (!code_list(map_->chances.surprises)) return false;
    if constexpr (is_decoding) {
      map_news_->is_quiet = list_->empty() && has_quiet_past() && !news_->has_behind;
      if (map_news_->is_quiet) return true;
      for (std::size_t word = 0; word < words_.size(); ++word) words_[word].carried = expected(past_[word]);
    }
    for (const std::uint32_t slot : *list_)
      code_form(slot, map_->chances.is_surprise_carried[expected(past_[slot / 64]) >> slot % 64 & 1U]);
    return true;
  }

  [[nodiscard]] std::size_t context_of(std::uint32_t slot) const {
    const slot_past& past = past_[slot / 64];
    const auto bit = [&](std::uint64_t word) { return narrow<std::size_t>(word >> slot % 64 & 1U); };
    return bit(past.held) | bit(past.carried) << 1U | bit(past.earlier) << 2U | bit(past.earliest) << 3U;
  }

  void code_form(std::uint32_t slot, learnt_chance& is_carried) {
    slot_form form = is_decoding ? slot_form::absent : map_news_->form_of(slot);
    if (is_carried.code(*coder_, form != slot_form::absent)) form = code_carried_form(context_of(slot), form);
    if constexpr (is_decoding) map_news_->set_form(slot, form);
  }

  slot_form code_carried_form(std::size_t context, slot_form form) {
    using enum slot_form;
    map_chances& chances = map_->chances;
    if (chances.is_change[context % 4].code(*coder_, form == change)) return change;
    if (chances.is_removal[context % 2].code(*coder_, form == removal)) return removal;
    if (chances.is_coded[context % 2].code(*coder_, form == fresh || form == returning))
      return chances.is_returning[context % 2].code(*coder_, form == returning) ? returning : fresh;
    return chances.is_part.code(*coder_, form == part) ? part : block;
  }

  /// Returns whether the packet carries any slot.
  bool update_past() {
    std::uint64_t carried = 0;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      slot_past& past = past_[word];
      past = {words_[word].carried, past.carried, past.earlier, past.held | words_[word].carried, past.active};
      for_each_bit(word, words_[word].unusual, [&](std::uint32_t slot) {
        if (map_news_->forms[slot] == slot_form::removal) past.held &= ~bit_of(slot);
      });
      carried |= past.carried;
    }
    return carried != 0;
  }

  /// The slots that are behind are usually those that were active, so only the differences are named.
  bool code_behind(std::size_t most_listed) {
    list_->clear();
    bool is_all = false;
    if constexpr (!is_decoding) is_all = !list_behind(most_listed);
    is_all = map_->chances.is_all_behind.code(*coder_, is_all);
    if (!is_all) {
      if (!code_list(map_->chances.active)) return false;
      for (const std::uint32_t slot : *list_) past_[slot / 64].active ^= bit_of(slot);
    }
    if constexpr (is_decoding) {
      for (std::size_t word = 0; word < words_.size(); ++word)
        words_[word].behind = (is_all ? unbounded : past_[word].active) & ~words_[word].carried;
    }
    return true;
  }

  /// A slot that has fallen behind must be named. One that has caught up can wait for a later packet.
  bool list_behind(std::size_t most_listed) {
    std::size_t needed = 0;
    for (std::size_t word = 0; word < words_.size(); ++word)
      needed += count_of(words_[word].behind & ~past_[word].active);
    if (needed > most_listed) return false;
    std::size_t spare = most_listed - needed;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      std::uint64_t named = words_[word].behind & ~past_[word].active;
      std::uint64_t caught_up = past_[word].active & ~words_[word].behind & ~words_[word].carried;
      for (; caught_up != 0 && spare != 0; caught_up &= caught_up - 1, --spare) named |= caught_up & (0 - caught_up);
      add_to_list(word, named);
    }
    return true;
  }

  void add_to_list(std::size_t word, std::uint64_t bits) {
    for_each_bit(word, bits, [&](std::uint32_t slot) { list_->push_back(slot); });
  }

  /// Rising slots, as a count and the gaps between them.
  bool code_list(list_chances& chances) {
    if (!chances.has_any.code(*coder_, !list_->empty())) return true;
    const std::uint64_t count = std::uint64_t{1} + code_gamma(narrow<std::uint32_t>(list_->size() - 1), 1);
    if (count > map_->slots) return false;
    list_->resize(narrow<std::size_t>(count));
    const unsigned plain_bits = bits_for(map_->slots / count / 2 | 1U) - 1;
    std::uint64_t next = 0;
    bool is_adjacent = false;
    for (std::uint32_t& slot : *list_) {
      is_adjacent = chances.is_adjacent[is_adjacent ? 1 : 0].code(*coder_, slot == next);
      if (!is_adjacent) next += std::uint64_t{1} + code_gamma(narrow<std::uint32_t>(slot - next - 1), plain_bits);
      if (next >= map_->slots) return false;
      slot = narrow<std::uint32_t>(next++);
    }
    return true;
  }

  Coder* coder_;
  const packet_summary* base_;
  packet_summary* summary_;
  packet_news* news_;
  std::vector<std::uint32_t>* list_;

  // These are about the map that is being coded.
  map_summary* map_ = nullptr;
  map_news* map_news_ = nullptr;
  std::span<slot_news> words_;
  slot_past* past_ = nullptr;
};

}  // namespace bitflect::detail
