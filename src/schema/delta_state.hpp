// What the schema's reader and writer of deltas both work out: histories, flags and codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "values.hpp"

namespace bitflect::detail {

/// What the last masks or moves in one place were like.
class delta_history {
 public:
  delta_history& of_member(const node& type, std::size_t index) {
    members_.resize(type.members.size());
    return members_[index];
  }

  /// Whether a bit first says that the mask is the same again.
  [[nodiscard]] bool is_mask_repeating(std::size_t size) const { return size >= 3 && size < 64 && repeats_; }
  /// A mask has a bit for each member that can have one.
  [[nodiscard]] std::vector<bool> last_mask(std::size_t size) const {
    return mask_.empty() ? std::vector<bool>(size) : mask_;
  }
  void learn_mask(const std::vector<bool>& mask) {
    repeats_ = mask == last_mask(mask.size());
    mask_ = mask;
  }

  /// The order of the code of the next move.
  [[nodiscard]] unsigned order(const delta_form& move) const { return mean(move) / 4; }
  void learn_move(const delta_form& move, unsigned weights) {
    mean_ = lesser(mean(move) - order(move) + weights / greater(move.field_count, 1U),
                   4 * lesser(move.field_bits - 1, 40U) + 3);
    has_moved_ = true;
  }

 private:
  [[nodiscard]] unsigned mean(const delta_form& move) const { return has_moved_ ? mean_ : 4 * (move.field_bits / 3); }

  std::vector<delta_history> members_;
  std::vector<bool> mask_;
  bool repeats_ = false;
  bool has_moved_ = false;
  unsigned mean_ = 0;
};

/// Runs a step if it is a test, and notes the value of a payload that tests need.
inline void follow_step(const node& type, const step& next, const datum& object, struct_flags& flags) {
  if (next.type == step::kind::test) flags.state().run_test(next, type.details_of(next));
  if (next.is_payload()) note_member(type, next, next.travels(flags), object.items[next.member], flags);
}

/// The flags with which a struct travelled.
inline struct_flags flags_in(const node& type, const datum& object) {
  struct_flags flags(type);
  for (std::size_t i = 0; i < type.members.size(); ++i)
    if (const member_node& member = type.members[i]; member.owns_flag())
      flags.set(member.flag, member.value == nullptr ? object.items[i].bits != 0 : !object.items[i].is_null());
  for (const step& next : type.steps) follow_step(type, next, object, flags);
  return flags;
}

inline bool travels_under(const member_node& member, const struct_flags& flags) {
  return member.conditions.hold(flags) && (!member.has_flag() || flags[member.flag]);
}

/// A tree may lack a member that its flags call for, as when an extensible struct has ended before it.
inline bool has_travelled(const member_node& member, const struct_flags& flags, const datum& value) {
  const bool may_be_null = member.value == nullptr || (!member.has_flag() && member.value->type == kind::optional);
  return travels_under(member, flags) && (may_be_null || !value.is_null());
}

/// For a member that has travelled.
template <class Datum>
Datum& payload_in(const member_node& member, Datum& value) {
  return member.has_flag() && needs_wrapping(*member.value) ? value.items[0] : value;
}

/// Whether the member, when it is absent, gets a default that it could also have when present.
inline bool gets_default(const member_node& member) {
  const bool empties =
      member.presence == rule::truth || member.presence == rule::engaged || member.presence == rule::non_empty;
  return member.default_value && (!empties || member.conditions.size() != 0);
}

/// The code of a value that moves, or 0 if it has none.
inline std::uint64_t move_code(const schema& source, const node& type, const datum& value) {
  packed_value code;
  if (pack_value(source, type, value, code, origin::reader)) return 0;
  return load(code.bytes.data(), lesser<std::size_t>(code.bytes.size(), 8));
}

}  // namespace bitflect::detail
