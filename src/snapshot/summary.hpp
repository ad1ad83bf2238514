// What both ends remember of a packet, so that a later one can say briefly which slots it has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "bit_sets.hpp"
#include "world_layout.hpp"

namespace bitflect::detail {

/// How a slot travels in a packet.
enum class slot_form : std::uint8_t {
  absent,
  change,     ///< Coded against the baseline.
  removal,    ///< The slot is empty. It keeps its last state for an entity that returns.
  fresh,      ///< Coded against nothing.
  returning,  ///< Coded against the last state, however old that is.
  block,      ///< As its bytes, or as the bytes that differ from the baseline's.
  part,       ///< Some of the bytes of a block.
};

struct entity_times {
  std::uint32_t now;      ///< The world's time, or 0.
  std::uint32_t elapsed;  ///< Since the client first had the baseline.
  std::uint32_t gap;      ///< From the state before the baseline to that.
};

/// How an entity is coded in one of the three forms that use the model. `older` is null if it has no trend.
inline coding_task entity_task(const coding_model& model, const map_layout& map, slot_form form, record_ref base,
                               const std::uint32_t* older, const entity_times& times) noexcept {
  coding_task task{&model, map.record, base, older};
  task.facts[question::now] = times.now;
  task.facts[question::elapsed] = times.elapsed;
  task.facts[question::last_step] = form == slot_form::returning ? 1 : 0;
  if (older != nullptr)
    task.facts[question::reach] =
        narrow<std::uint32_t>((256 * std::uint64_t{times.elapsed} + times.gap - 1) / times.gap);
  return task;
}

/// The chance that a bit is set. It is learnt during play, along the chain of baselines, which both ends have.
class learnt_chance {
 public:
  bool code(auto& coder, bool is_set) {
    const std::uint32_t chance = state_ >> count_bits;
    const std::uint32_t count = state_ & low_bits(count_bits);
    is_set = coder.code(is_set, chance << (frequency_bits - chance_bits));
    const std::uint32_t shift = shifts[count];
    const std::uint32_t next = is_set ? chance + ((certain - chance) >> shift) : chance - (chance >> shift);
    state_ = narrow<std::uint16_t>(next << count_bits | (count + (count < shifts.size() - 1 ? 1 : 0)));
    return is_set;
  }

 private:
  static constexpr unsigned chance_bits = 12;
  static constexpr unsigned count_bits = 4;
  static constexpr std::uint32_t certain = 1U << chance_bits;
  /// By the bits that it has seen. The first ones move it furthest.
  static constexpr std::array<std::uint8_t, 16> shifts{1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 5};

  std::uint16_t state_ = (certain / 2) << count_bits;
};

/// A bit for each of 64 slots.
struct slot_past {
  std::uint64_t carried = 0;   ///< The packet has it.
  std::uint64_t earlier = 0;   ///< Its baseline had.
  std::uint64_t earliest = 0;  ///< The baseline of that one had.
  std::uint64_t held = 0;      ///< The last of those packets to have it gave it an entity.
  std::uint64_t active = 0;    ///< It was carried, or the client was told that it may be out of date.
};

/// For a list of slots.
struct list_chances {
  learnt_chance has_any;
  std::array<learnt_chance, 2> is_adjacent;
};

/// For the slots of one map. The index of most is whether the slot is `held`.
struct map_chances {
  learnt_chance has_grown;
  learnt_chance is_dense;
  list_chances surprises;
  list_chances active;
  std::array<learnt_chance, 16> is_carried;  ///< By the first four bits of the slot's past.
  std::array<learnt_chance, 2> is_surprise_carried;
  std::array<learnt_chance, 4> is_change;  ///< Also by whether the baseline has the slot.
  std::array<learnt_chance, 2> is_removal;
  std::array<learnt_chance, 2> is_coded;
  std::array<learnt_chance, 2> is_returning;
  learnt_chance is_part;
  learnt_chance is_all_behind;
  learnt_chance is_untrained;
};

struct map_summary {
  std::uint32_t slots = 0;
  std::uint32_t first_word = 0;  ///< In `packet_summary::past`.
  map_chances chances;
  std::uint8_t quiet_packets = 0;  ///< How many of the chain's last three had no news of this map.
};

struct packet_chances {
  learnt_chance has_new_distance;
  learnt_chance has_time;
  learnt_chance assumes_arrival;
  learnt_chance has_behind;
  std::array<std::array<learnt_chance, 8>, 2> time_length;
};

struct packet_summary {
  std::uint64_t sequence = 0;
  std::uint32_t distance = 0;  ///< From its baseline, or 0 if it has none.
  std::uint32_t moment = 0;    ///< The world's time as one number; or the sequence, if there is no time.
  world_time time;
  std::array<std::int64_t, 2> pace{};  ///< How far the time's numbers have moved in each packet, in 256ths.
  packet_chances chances;
  std::vector<map_summary> maps;
  std::vector<slot_past> past;
};

/// What a packet says of 64 slots.
struct slot_news {
  std::uint64_t carried = 0;
  std::uint64_t unusual = 0;  ///< It is carried, and its form is not `change`.
  std::uint64_t behind = 0;   ///< It is not carried, and the client's state may be out of date.
};

struct map_news {
  /// Empties it.
  void start(std::uint32_t slot_count) {
    slots = slot_count;
    words.assign(words_for(slots), {});
    is_quiet = false;
    if (forms.size() < slots) forms.resize(slots);
  }

  [[nodiscard]] slot_form form_of(std::uint32_t slot) const noexcept {
    if ((words[slot / 64].unusual & bit_of(slot)) != 0) return forms[slot];
    return (words[slot / 64].carried & bit_of(slot)) != 0 ? slot_form::change : slot_form::absent;
  }

  void set_form(std::uint32_t slot, slot_form form) noexcept {
    slot_news& word = words[slot / 64];
    word.carried = (word.carried & ~bit_of(slot)) | (form != slot_form::absent ? bit_of(slot) : 0);
    word.unusual = (word.unusual & ~bit_of(slot)) | (form > slot_form::change ? bit_of(slot) : 0);
    forms[slot] = form;
  }

  std::uint32_t slots = 0;
  bool is_untrained = false;  ///< Its slots are coded by the untrained rules, whatever the model.
  bool is_quiet = false;      ///< It is known that all the words are zero.
  std::vector<slot_news> words;
  std::vector<slot_form> forms;  ///< Only those of the unusual slots are sure to be set.
};

/// All that a packet says before the states of its slots.
struct packet_news {
  std::vector<map_news> maps;
  bool assumes_arrival = false;  ///< A slot is up to date only if all packets since the last acknowledged one arrived.
  bool has_behind = false;
};

}  // namespace bitflect::detail
