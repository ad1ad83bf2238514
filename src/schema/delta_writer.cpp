// Encodes deltas by a schema.
#include <bitflect/core/hide_macros.inc>

#include "delta_writer.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include <bitflect/delta/message.hpp>

namespace bitflect::detail {
namespace {

/// The cursor for an `edit_list`, which copies it.
struct position_writer {
  bool append(std::uint64_t value, unsigned bits) const { return out->append(value, bits); }
  template <unsigned Bits>
  bool put(std::uint64_t value) const {
    return append(value, Bits);
  }

  schema_output* out;
};

const datum& key_in(const node& container, const datum& entry) {
  return container.value != nullptr ? entry.items[0] : entry;
}

const datum& held_in(const node& optional, const datum& value) {
  return needs_wrapping(*optional.value) ? value.items[0] : value;
}

/// The reader takes a member with a predicate for absent if it has the value of an absent one.
bool looks_absent(const member_node& member, const datum& value, const datum& object) {
  if (member.presence != rule::predicate || member.delta.is_assumed) return false;
  if (member.same_as != none) return value == object.items[member.same_as];
  if (member.default_value) return value == *member.default_value;
  return value == datum{datum::form::text} || value == datum{datum::form::list};
}

bool shows_flag(const member_node& member) { return member.owns_flag() && !member.delta.is_unknown; }

std::set<std::string> keys_in(const node& container, const std::vector<datum>& entries) {
  std::set<std::string> keys;
  for (const datum& entry : entries) keys.insert(to_json_line(key_in(container, entry)));
  return keys;
}

}  // namespace

delta_writer::delta_writer(const schema& source, unsigned open_delta_lists) : schema_(&source), whole_(source) {
  out().source = origin::reader;
  out().open_delta_lists = open_delta_lists;
}

bool delta_writer::write_delta(const datum& base, const datum& value) {
  has_check_ = true;
  const bool is_changed = !is_unchanged(*schema_->delta, base, value);
  return out().append(check_of_baseline(*schema_, base), check_bits) && write_bit(is_changed) &&
         (!is_changed || write_change(*schema_->delta, base, value));
}

bool delta_writer::is_unchanged(const delta_form& form, const datum& base, const datum& value) {
  switch (form.change) {
    case change_kind::whole:
    case change_kind::flip:
      if (form.always_travels) return finds_shifts_;
      return base == value && (!form.has_user_code || open_hooks_ == 0 || finds_shifts_);
    case change_kind::move:
      return base == value || move_code(*schema_, *form.type, base) == move_code(*schema_, *form.type, value);
    case change_kind::checked:
      return is_unchanged(*form.value, base, value);
    case change_kind::optional:
      if (base.is_null() || value.is_null()) return base.is_null() == value.is_null();
      return is_unchanged(*form.value, held_in(*form.type, base), held_in(*form.type, value));
    case change_kind::choice:
      return base.items[0] == value.items[0] &&
             is_unchanged(*form.alternatives[narrow<std::size_t>(base.items[0].bits)], base.items[1], value.items[1]);
    case change_kind::members:
      return within(*form.type, [&] { return is_struct_unchanged(*form.type, base, value); });
    default:
      return is_container_unchanged(form, base, value);
  }
}

bool delta_writer::is_alike(const delta_form& form, const datum& base, const datum& value) {
  const bool before = std::exchange(finds_shifts_, true);
  const bool is_same = is_unchanged(form, base, value);
  finds_shifts_ = before;
  return is_same;
}

bool delta_writer::is_struct_unchanged(const node& type, const datum& base, const datum& value) {
  const bool guesses = !type.delta.unknown_flags.empty() && !finds_shifts_;
  if (guesses && is_doubted(type)) return false;
  const struct_flags before = flags_in(type, base);
  const struct_flags flags = flags_in(type, value);
  for (std::size_t i = 0; i < type.members.size(); ++i) {
    const member_node& member = type.members[i];
    if (finds_shifts_ && member.delta.is_unknown) continue;
    const bool travels = has_travelled(member, flags, value.items[i]);
    if (travels != has_travelled(member, before, base.items[i])) return false;
    if (!travels) continue;
    if (passes_for_absent(member, base.items[i]) || !is_member_unchanged(member, base.items[i], value.items[i]))
      return false;
  }
  return !guesses || is_guessed_well(type, base, flags);
}

bool delta_writer::is_member_unchanged(const member_node& member, const datum& base, const datum& value) {
  return member.value == nullptr ||
         is_unchanged(*member.delta.value, payload_in(member, base), payload_in(member, value));
}

bool delta_writer::passes_for_absent(const member_node& member, const datum& base) const {
  return has_check_ && member.delta.is_unknown && member.value != nullptr && gets_default(member) &&
         payload_in(member, base) == *member.default_value;
}

bool delta_writer::is_guessed_well(const node& type, const datum& base, const struct_flags& flags) const {
  for (std::size_t i = 0; i < type.members.size(); ++i) {
    const member_node& member = type.members[i];
    if (member.delta.resends) return false;
    if (!member.has_flag() || !member.conditions.hold(flags)) continue;
    const bool looks_present =
        !member.predicates.empty() || (member.delta.is_assumed && !member.delta.is_guess_harmless);
    if (flags[member.flag] ? looks_absent(member, base.items[i], base) : looks_present) return false;
  }
  return true;
}

bool delta_writer::is_container_unchanged(const delta_form& form, const datum& base, const datum& value) {
  if (form.type->is_text) return base == value;
  return std::ranges::equal(base.items, value.items, [&](const datum& old, const datum& next) {
    if (form.key == nullptr) return is_unchanged(*form.value, old, next);
    return is_key_unchanged(form, old, next) && is_mapped_unchanged(form, old, next);
  });
}

bool delta_writer::is_key_unchanged(const delta_form& form, const datum& base, const datum& entry) {
  return is_unchanged(*form.key, key_in(*form.type, base), key_in(*form.type, entry));
}

bool delta_writer::is_mapped_unchanged(const delta_form& form, const datum& base, const datum& entry) {
  return form.value == nullptr || is_unchanged(*form.value, base.items[1], entry.items[1]);
}

bool delta_writer::write_change(const delta_form& form, const datum& base, const datum& value) {
  delta_history past;
  return write_change(form, base, value, past);
}

std::uint64_t delta_writer::weigh(const delta_form& form, const datum& base, const datum& value) const {
  delta_writer trial(*schema_, whole_.out.open_delta_lists);
  trial.may_weigh_ = false;
  trial.write_change(form, base, value);
  return trial.out().position();
}

bool delta_writer::write_change(const delta_form& form, const datum& base, const datum& value, delta_history& past) {
  const node& type = *form.type;
  delta_history fresh;
  delta_history& place = form.starts_afresh ? fresh : past;
  switch (form.change) {
    case change_kind::whole:
      return whole_.write(type, value);
    case change_kind::flip:
      return true;
    case change_kind::move:
      return write_move(form, base, value, place);
    case change_kind::checked:
      return write_change(*form.value, base, value);
    case change_kind::optional:
      return write_optional(form, base, value, place);
    case change_kind::choice:
      if (base.items[0] != value.items[0]) return write_bit(true) && whole_.write(type, value);
      return write_bit(false) &&
             write_change(*form.alternatives[narrow<std::size_t>(base.items[0].bits)], base.items[1], value.items[1]);
    case change_kind::members:
      return within(type, [&] { return write_struct(type, base, value, place); });
    default:
      if (!type.is_text) return write_edits(form, base.items, value.items);
      return write_edits(form, units_of(base, type.value->bits).items, units_of(value, type.value->bits).items);
  }
}

bool delta_writer::write_move(const delta_form& form, const datum& base, const datum& value, delta_history& past) {
  const std::uint64_t from = move_code(*schema_, *form.type, base);
  const std::uint64_t to = move_code(*schema_, *form.type, value);
  if (form.head_bits != 0) {
    if (((from ^ to) & low_bits(form.head_bits)) != 0) return write_bit(true) && whole_.write(*form.type, value);
    if (!write_bit(false)) return false;
  }
  const unsigned order = past.order(form);
  unsigned weights = 0;
  for (unsigned i = 0; i < form.field_count; ++i) {
    const unsigned shift = form.head_bits + i * form.field_bits;
    const std::uint64_t field = to >> shift & low_bits(form.field_bits);
    const std::uint64_t distance =
        zigzag(sign_extend(field - (from >> shift), form.field_bits)) - (form.field_count == 1 ? 1 : 0);
    if (distance >= std::uint64_t{7} << order) {
      weights += order + 4;
      if (!out().append(0, 3) || !out().append(field, form.field_bits)) return false;
      continue;
    }
    const unsigned row = bits_for((distance >> order) + 1) - 1;
    weights += bits_for(distance);
    if (!out().append(std::uint64_t{1} << row, row + 1) ||
        !out().append(distance - (low_bits(row) << order), order + row))
      return false;
  }
  past.learn_move(form, weights);
  return true;
}

bool delta_writer::write_optional(const delta_form& form, const datum& base, const datum& value, delta_history& past) {
  const node& type = *form.type;
  if (value.is_null()) return write_bit(false);
  if (base.is_null()) return whole_.write(*type.value, held_in(type, value));
  return write_bit(true) && write_change(*form.value, held_in(type, base), held_in(type, value), past);
}

bool delta_writer::write_struct(const node& type, const datum& base, const datum& value, delta_history& past) {
  const struct_flags before = flags_in(type, base);
  const struct_flags flags = flags_in(type, value);
  const auto has_baseline = [&](std::size_t i) {
    const member_node& member = type.members[i];
    return has_travelled(member, before, base.items[i]) && (!member.delta.is_unknown || !is_doubted(type)) &&
           !passes_for_absent(member, base.items[i]);
  };
  std::vector<bool> mask;
  std::vector<std::size_t> changed;
  for (const std::size_t i : type.delta.masked) {
    const member_node& member = type.members[i];
    const bool has_new_flag = shows_flag(member) && before[member.flag] != flags[member.flag];
    const bool has_payload = member.value != nullptr && travels_under(member, flags);
    if (has_payload && !has_travelled(member, flags, value.items[i]))
      return out().refuse(errc::invalid_value, member.name + " needs a value");
    mask.push_back(has_new_flag ||
                   (has_payload && !(has_baseline(i) && is_member_unchanged(member, base.items[i], value.items[i]))));
    if (mask.back()) changed.push_back(i);
  }
  for (const std::size_t flag : type.delta.unknown_flags) write_bit(flags[flag]);
  if (!type.delta.unknown_flags.empty()) {
    if (changed.empty()) return write_bit(false);
    write_bit(true);
  }
  if (!write_mask(mask, past)) return false;
  for (const std::size_t i : changed) {
    const member_node& member = type.members[i];
    if (shows_flag(member) && member.value != nullptr && before[member.flag]) write_bit(flags[member.flag]);
  }
  return std::ranges::all_of(changed, [&](std::size_t i) {
    const member_node& member = type.members[i];
    return member.value == nullptr || !travels_under(member, flags) ||
           write_member(member, has_baseline(i) ? &base.items[i] : nullptr, value.items[i], past.of_member(type, i));
  });
}

bool delta_writer::write_member(const member_node& member, const datum* base, const datum& value, delta_history& past) {
  if (member.delta.is_unknown && !write_bit(base != nullptr)) return false;
  const datum& payload = payload_in(member, value);
  if (base == nullptr) return whole_.write(*member.value, payload);
  return write_change(*member.delta.value, payload_in(member, *base), payload, past);
}

bool delta_writer::write_mask(const std::vector<bool>& mask, delta_history& past) {
  if (past.is_mask_repeating(mask.size())) {
    if (mask == past.last_mask(mask.size())) return write_bit(true);
    write_bit(false);
  }
  past.learn_mask(mask);
  return std::all_of(mask.begin(), mask.end(), [&](bool bit) { return write_bit(bit); });
}

bool delta_writer::write_edits(const delta_form& form, const std::vector<datum>& olds,
                               const std::vector<datum>& items) {
  const node& type = *form.type;
  edit_list edits(olds.size(), items.size());
  if (form.key != nullptr)
    pair_entries(form, olds, items, edits);
  else
    pair_elements(*this, form, olds, items, edits);
  while (edits.old_left() != 0) edits.remove();
  while (edits.new_left() != 0) edits.add();

  delta_history past;
  const bool is_map = type.type == kind::map;
  const auto write_changed = [&](const datum* old, const datum* next, std::size_t /*index*/) {
    return write_change(*form.value, is_map ? old->items[1] : *old, is_map ? next->items[1] : *next, past);
  };
  const auto write_added = [&](const datum* next, std::size_t /*index*/) {
    if (type.key != nullptr && !whole_.write(*type.key, key_in(type, *next))) return false;
    return type.value == nullptr || whole_.write(*type.value, is_map ? next->items[1] : *next);
  };
  position_writer positions{&out()};
  return edits.encode_positions(positions, type.count != nullptr) &&
         edits.encode_elements(olds.data(), items.data(), write_changed, write_added);
}

void delta_writer::pair_entries(const delta_form& form, const std::vector<datum>& olds, const std::vector<datum>& items,
                                edit_list& edits) {
  const node& type = *form.type;
  // A container that is ordered by something that travels in every delta is replaced whole.
  const auto is_steady = [&](const datum& entry) {
    return is_key_unchanged(form, entry, entry) && (!type.values_in_order || is_mapped_unchanged(form, entry, entry));
  };
  if (!std::ranges::all_of(olds, is_steady) || !std::ranges::all_of(items, is_steady)) return;

  const bool has_own_order = type.order == key_order::own;
  const std::set<std::string> old_keys = has_own_order ? keys_in(type, olds) : std::set<std::string>();
  const std::set<std::string> new_keys = has_own_order ? keys_in(type, items) : std::set<std::string>();
  const auto is_passed = [&](const datum& old, const datum& next) {
    if (!has_own_order) return key_comes_first(*schema_, type, old, next);
    return !new_keys.contains(to_json_line(old)) || old_keys.contains(to_json_line(next));
  };
  auto old = olds.begin();
  for (const datum& entry : items) {
    const auto is_paired = [&] { return old != olds.end() && is_key_unchanged(form, *old, entry); };
    for (; old != olds.end() && !is_paired() && is_passed(key_in(type, *old), key_in(type, entry)); ++old)
      edits.remove();
    if (is_paired())
      edits.keep(!is_mapped_unchanged(form, *old++, entry));
    else
      edits.add();
  }
}

failure pack_delta(const schema& source, const datum& baseline, const datum& value, packed_value& code) {
  delta_writer writer(source);
  writer.write_delta(baseline, value);
  code = std::move(writer.out().code);
  return writer.out().problem;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
