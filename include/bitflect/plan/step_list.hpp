// A struct's wire as a list of steps: the one place that says where its flags and payloads go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/core/bits.hpp>
#include <bitflect/plan/rule.hpp>
#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

/// The number of a member or of a flag in a step.
using step_index = std::uint16_t;
inline constexpr step_index no_index = 0xffff;
/// The most members, and so the most flags, that a step list can number.
inline constexpr std::size_t most_members = 0x7fff;

/// The `when` and `unless` of one member. `flags[n]` gives the value of flag n.
class condition_list {
 public:
  static constexpr std::size_t capacity = 8;

  constexpr void add(std::size_t flag, bool wanted) {
    codes_[size_++] = narrow<step_index>(2 * flag + std::size_t{wanted});
  }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr std::size_t flag(std::size_t i) const { return codes_[i] / 2U; }
  [[nodiscard]] constexpr bool wanted(std::size_t i) const { return codes_[i] % 2U != 0; }

  [[nodiscard]] constexpr bool hold(const auto& flags) const {
    for (std::size_t i = 0; i < size_; ++i)
      if (static_cast<bool>(flags[flag(i)]) != wanted(i)) return false;
    return true;
  }

 private:
  step_index codes_[capacity]{};  // NOLINT(modernize-avoid-c-arrays): indexed without a call at compile time
  std::uint8_t size_ = 0;
};

/// A step travels only if its conditions hold.
struct step {
  enum class kind : std::uint8_t {
    flags,    ///< Up to 64 bits of the flag word, or one flag that travels on its own.
    payload,  ///< A member's value. A bool has such a step too, where it is stored and perhaps echoed.

    // Only the options of <bitflect/wire.hpp> give these. They have `details`.
    word,  ///< A word that holds more than flags, or holds them with gaps.
    constant,
    number,  ///< A count or a selector that travels apart from its member.
    padding,
    size,
    size_start,     ///< The part that a size covers starts here.
    size_bound,     ///< The reader now knows both a size and its start, and ends the input there.
    size_end,       ///< The part that a size covers ends here.
    test,           ///< Sets a flag that does not travel.
    shared_flag,    ///< A member's flag does not travel, and must equal another.
    selector_flag,  ///< A member's flag does not travel, and is set if its selector is not zero.
    need,           ///< Fails if a member is set and a test does not hold.
    more_start,     ///< The writer learns from the list around the struct whether another element follows.
    more_end,       ///< The reader tells that list.
  };

  [[nodiscard]] constexpr bool is_payload() const { return type == kind::payload; }
  [[nodiscard]] constexpr bool is_flags() const { return type == kind::flags; }
  [[nodiscard]] constexpr bool is_word() const { return is_flags() && member == no_index; }
  [[nodiscard]] constexpr bool has_flag() const { return flag != no_index; }
  [[nodiscard]] constexpr bool owns_flag() const { return is_payload() && has_flag() && presence != rule::gated; }
  [[nodiscard]] constexpr bool has_row() const { return row != no_index; }
  [[nodiscard]] constexpr bool has_details() const { return details != no_index; }

  /// Whether a payload is present under these flags.
  [[nodiscard]] constexpr bool travels(const auto& flags) const {
    return presence != rule::missing && conditions.hold(flags) && (!has_flag() || static_cast<bool>(flags[flag]));
  }

  /// Inverts the flags that travel as their opposite, and drops those of later steps. The first flag is the lowest.
  [[nodiscard]] constexpr std::uint64_t translate(std::uint64_t value) const {
    return (value ^ inverted) & low_bits(flag_count);
  }

  /// Moves translated flags to their bits on the wire, and those bits back.
  [[nodiscard]] constexpr std::uint64_t reorder(std::uint64_t value) const {
    return is_reversed ? reversed_bits(value) >> (64U - bits) : value;
  }

  std::uint64_t inverted = 0;    ///< The flags that travel as their opposite.
  step_index member = no_index;  ///< Whose payload it is, or the member for which a single flag travels.
  step_index flag = no_index;    ///< A payload's own flag, or the first of the flags.
  condition_list conditions{};
  kind type = kind::payload;
  rule presence = rule::always;
  std::uint8_t flag_count = 0;
  std::uint8_t bits = 0;          ///< At least `flag_count`. The others are zero.
  bool is_reversed = false;       ///< The first flag is the highest of the bits.
  step_index row = no_index;      ///< The row that it was made from, which gives it its name.
  step_index details = no_index;  ///< Its place in the table of `step_details`; see wire/steps/details.hpp.
};

/// For a writer: clears each flag whose member `when` or `unless` leaves out. `wanted` holds the flags that the members
/// ask for, and `flags` starts as a copy of it. Conditions form no circle, so a few rounds settle them.
constexpr void clear_blocked_flags(std::span<const step> steps, const auto& wanted, auto& flags) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const step& next : steps) {
      if (!next.owns_flag() || next.conditions.size() == 0) continue;
      const bool is_set = wanted[next.flag] && next.conditions.hold(flags);
      has_changed = has_changed || is_set != static_cast<bool>(flags[next.flag]);
      flags[next.flag] = is_set;
    }
  }
}

/// What a member's options say about its place on the wire.
struct
    member_placement {  // NOLINT(clang-analyzer-optin.performance.Padding): it exists only while compiling or loading
  rule presence = rule::always;
  std::size_t flag = none;
  placement_options options{};
  bool is_leading = false;  ///< Its flag travels on its own right after the word.
  condition_list conditions{};
};

/// What a struct's options say.
struct word_placement {
  std::size_t flag_count = 0;  ///< Of the word alone.
  std::size_t bits = 0;
  bool extensible = false;   ///< It has no word. Each flag travels right before the first member that needs it.
  bool is_reversed = false;  ///< The first flag is the highest bit.
};

/// Room for the steps of any struct with so many members.
constexpr std::size_t most_steps(std::size_t member_count, const word_placement& word) {
  return 2 * member_count + word.bits / 64 + 1;
}

/// Lists the steps of a struct, at compile time or from a schema. The members must be sound: each flag has one owner,
/// and the flags are numbered from 0, those of the word first.
class step_builder {
 public:
  /// `owners` has room for a number for each member.
  constexpr step_builder(const member_placement* members, std::size_t member_count, std::size_t* owners)
      : members_(members), member_count_(member_count), owners_(owners) {
    for (std::size_t i = 0; i < member_count; ++i) {
      if (members[i].flag == none || members[i].presence == rule::gated) continue;
      owners[members[i].flag] = i;
      ++flag_count_;
    }
  }

  /// Fills `steps`, which has room for `most_steps`, and returns how many there are. It may be called once.
  constexpr std::size_t build(const word_placement& word, step* steps) {
    next_ = steps;
    add_members(true, word.extensible);
    if (!word.extensible) add_word(word);
    add_members(false, word.extensible);
    return static_cast<std::size_t>(next_ - steps);
  }

 private:
  static constexpr std::size_t placed = ~std::size_t{0};

  constexpr void add_members(bool before_flags, bool extensible) {
    for (std::size_t i = 0; i < member_count_; ++i) {
      const member_placement& member = members_[i];
      if (member.presence == rule::skipped || member.options.before_flags != before_flags) continue;
      if (extensible) {
        // Such a flag travels even if its conditions fail, so that appending a member moves no bit.
        for (std::size_t c = 0; c < member.conditions.size(); ++c) add_flag(member.conditions.flag(c), i, {});
        if (member.flag != none) add_flag(member.flag, i, {});
      } else if (member.options.inline_flag) {
        add_flag(member.flag, i, member.conditions);
      }
      *next_++ = {.member = narrow<step_index>(i),
                  .flag = narrow<step_index>(member.flag),
                  .conditions = member.conditions,
                  .presence = member.presence};
    }
  }

  constexpr void add_word(const word_placement& word) {
    for (std::size_t first = 0; first < word.bits; first += 64) {
      step& piece = *next_++;
      piece = {
          .flag = narrow<step_index>(first),
          .type = step::kind::flags,
          .flag_count = narrow<std::uint8_t>(lesser<std::size_t>(word.flag_count - lesser(first, word.flag_count), 64)),
          .bits = narrow<std::uint8_t>(lesser<std::size_t>(word.bits - first, 64)),
          .is_reversed = word.is_reversed};
      for (std::size_t k = 0; k < piece.flag_count; ++k)
        piece.inverted |= std::uint64_t{members_[owners_[first + k]].options.inverted} << k;
    }
    for (std::size_t flag = word.flag_count; flag < flag_count_; ++flag)
      if (const member_placement& owner = members_[owners_[flag]]; owner.is_leading)
        add_flag(flag, owners_[flag], owner.conditions);
  }

  /// Does nothing for a flag that has its step already.
  constexpr void add_flag(std::size_t flag, std::size_t member, const condition_list& conditions) {
    if (owners_[flag] == placed) return;
    *next_++ = {.inverted = std::uint64_t{members_[owners_[flag]].options.inverted},
                .member = narrow<step_index>(member),
                .flag = narrow<step_index>(flag),
                .conditions = conditions,
                .type = step::kind::flags,
                .flag_count = 1,
                .bits = 1};
    owners_[flag] = placed;
  }

  const member_placement* members_;
  std::size_t member_count_;
  std::size_t* owners_;
  std::size_t flag_count_ = 0;
  step* next_ = nullptr;
};

}  // namespace bitflect::detail
