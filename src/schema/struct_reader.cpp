// Decodes structs by a schema, by following their steps.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <utility>
#include <vector>

#include <bitflect/codec/struct/steps.hpp>
#include <bitflect/wire/steps/read.hpp>

#include "reader.hpp"

namespace bitflect::detail {

namespace {

std::uint64_t count_values(const datum& value) {
  std::uint64_t count = 1 + value.text.size() / sizeof(datum);
  for (const datum& item : value.items) count += count_values(item);
  return count;
}

/// The names of the flags from `first` up to `end` that are set.
datum names_of_flags(const node& type, const struct_flags& flags, std::size_t first, std::size_t end) {
  datum names{datum::form::list};
  for (std::size_t flag = first; flag < end; ++flag)
    if (flags[flag]) names.push(datum::of(type.name_of_flag(flag)));
  return names;
}

datum value_of_constant(const constant_details& fixed) {
  if (fixed.text_size == 0) return datum::of(fixed.value);
  return text_value(std::u32string(fixed.text, fixed.text + fixed.text_size), 8, keeping::tree);
}

/// Whether a watcher sees the step as a field. The others take no bits.
bool is_a_field(const step& next) {
  return next.is_flags() || (next.type >= step::kind::word && next.type <= step::kind::size);
}

/// For a size, or for a count or a selector that travels apart from its member.
role role_of_number(const node& type, const step& number) {
  if (number.type == step::kind::size) return role::length;
  const auto is_selected = [&](const step& next) {
    if (!next.is_payload() || !next.has_details()) return false;
    const head_places& head = type.details_of(next).head;
    const node* const value = type.members[next.member].value;
    return head.count != 0 && head.parts[0].word == type.details_of(number).cell && value != nullptr &&
           value->unchecked().selector != nullptr;
  };
  return std::ranges::any_of(type.steps, is_selected) ? role::type : role::count;
}

}  // namespace

bool schema_reader::spend_on_copy(const datum& value) { return spend(count_values(value)); }

bool schema_reader::read_record(const node& type, datum& value) {
  for (const member_node& member : type.members)
    if (!spend(1, member.name.size() + 8)) return false;
  value.type = datum::form::object;
  value.items.clear();
  value.items.resize(type.members.size());
  if (!read_members(type, value)) return false;
  for (std::size_t i = 0; kept_ != keeping::nothing && i < type.members.size(); ++i)
    value.items[i].key = type.members[i].name;
  return true;
}

bool schema_reader::read_members(const node& type, datum& value) {
  if (type.has_rows && !spend(type.steps.size() - type.members.size())) return false;
  if (!type.extensible) return read_steps(type, value) && skip(role::padding, type.padding_after);
  const std::uint64_t start = in.bit;
  datum length;
  if (!read_whole(in, varint_node(), length) || !show(role::length, start, length) ||
      !in.expect(length.bits <= in.remaining_bits(), errc::truncated,
                 "the input ends: {} bits are needed and {} are left", length.bits, in.remaining_bits()))
    return false;
  const std::uint64_t outer_end = std::exchange(in.end, in.bit + length.bits);
  const bool ok = in.in_bits([&] { return read_steps(type, value); }) && skip(role::unknown, in.remaining_bits());
  in.end = outer_end;
  return ok && (in.is_packed || read_padding("a padding bit after the body is set"));
}

bool schema_reader::read_steps(const node& type, datum& value) {
  flags_so_far flags(type, in.outer_for(type));
  const step* first = type.steps.data();
  for (const step& next : type.steps) {
    if (type.is_part_of_member(next)) continue;
    if (!(next.is_payload() ? read_member(type, {first, &next + 1}, flags, value) : read_step(type, next, flags)))
      return false;
    first = &next + 1;
  }
  return true;
}

bool schema_reader::read_step(const node& type, const step& next, flags_so_far& flags) {
  if (!next.has_row()) return read_flags(type, next, flags);
  if (type.extensible && in.bit == in.end && next.type == step::kind::constant) return true;
  const auto read_row = [&] {
    return next.is_flags() ? read_flags(type, next, flags) : read_detailed_step(type, next, flags);
  };
  if (is_a_field(next))
    return inside({&type.row_of(next).name, 0, &type}, datum{}, read_row, {next.conditions.hold(flags), false});
  in.path.push_back({&type.row_of(next).name});
  if (!read_row()) return false;
  in.path.pop_back();
  return true;
}

bool schema_reader::read_detailed_step(const node& type, const step& next, struct_flags& flags) {
  const step_details& details = type.details_of(next);
  const step_state state = flags.state();
  const std::uint64_t start = in.bit;
  bool ok = false;
  if (next.type == step::kind::number || next.type == step::kind::size) {
    state.cell(details, cell_word::position) = start;
    datum number = datum::of(0U);
    ok = !next.conditions.hold(flags) || unobserved([&] { return read(*type.row_of(next).number, number); });
    state.cell(details, cell_word::value) = number.bits;
  } else {
    ok = with_kind_of(next, [&]<step::kind Kind>(constant<Kind>) {
      return read_untyped<Kind>(in, in.rows, state, next, details, *schema_->format);
    });
  }
  return ok && (watcher_ == nullptr || !next.conditions.hold(flags) || show_detailed_step(type, next, flags, start));
}

bool schema_reader::show_detailed_step(const node& type, const step& next, struct_flags& flags, std::uint64_t start) {
  const step_details& details = type.details_of(next);
  if (next.type == step::kind::padding) return show(role::padding, start, {});
  if (next.type == step::kind::constant) return show(role::constant, start, value_of_constant(details.constant));
  if (next.type == step::kind::word) {
    datum names = names_of_flags(type, flags, next.flag, next.flag + std::size_t{next.flag_count});
    if (const word_details& word = details.word; word.more_mask != 0 && flags[word.more_flag])
      names.push(datum::of(type.name_of_flag(word.more_flag)));
    return show(role::flags, start, names);
  }
  if (!is_a_field(next)) return true;
  return show(role_of_number(type, next), start, datum::of(flags.state().cell(details, cell_word::value)));
}

bool schema_reader::read_flags(const node& type, const step& next, flags_so_far& flags) {
  if (!next.conditions.hold(flags)) return true;
  if (type.extensible && in.bit == in.end) {
    flags.is_missing[next.flag] = true;
    return true;
  }
  // A long word takes several steps, but errors and observers see it as one field. A declared one is one step.
  const bool may_be_long = next.is_word() && !next.has_row();
  const std::size_t bits_done = may_be_long ? next.flag : 0;
  const std::uint64_t start = in.bit - bits_done;
  const auto bits_left = narrow<unsigned>(may_be_long ? type.flag_bits - bits_done : next.bits);
  std::uint64_t code = 0;
  if (!in.need(field_bits(bits_left, in.is_packed)) || !in.read_field(code, next.bits)) return false;
  in.point_at(start);
  if (!store_flags(in, next, code, type.word_flags, flags.state().words)) return false;
  if (!next.is_word()) return show(role::flag, start, datum::of(code != 0));
  if (watcher_ == nullptr || bits_left != next.bits) return true;
  const std::size_t end = may_be_long ? type.word_flags : next.flag + std::size_t{next.flag_count};
  return show(role::flags, start, names_of_flags(type, flags, next.flag - bits_done, end));
}

bool schema_reader::read_member(const node& type, std::span<const step> steps, flags_so_far& flags, datum& object) {
  const step& payload = steps.back();
  const member_node& member = type.members[payload.member];
  datum& value = object.items[payload.member];
  member_state state{};
  const auto read_all = [&] {
    const bool is_at_end = type.extensible && in.bit == in.end;
    for (const step& next : steps.first(steps.size() - 1))
      if (!read_flags(type, next, flags)) return false;
    const bool is_known = is_known_to_writer(type, payload, flags, is_at_end);
    state.is_present = is_known && payload.travels(flags);
    if (member.value == nullptr) value.set(state.is_present);
    if (marks_left_out_ && (!is_known || !payload.conditions.hold(flags))) value.text = left_out_mark;
    if (!is_known) return store_default(member, value);
    if (payload.has_details() &&
        !pass_on_head(in, in.rows, flags.state(), type.details_of(payload).head, state.is_present))
      return false;
    in.point_at(in.bit);
    if (!state.is_present) return check_absent(type, payload.member, flags, object);
    if (!in.as_parent(type, payload, flags.state().words,
                      [&] { return read_payload(member, value, state.is_default); }))
      return false;
    note_member(type, payload, true, value, flags);
    return true;
  };
  return (member.padding == 0 || skip(role::padding, member.padding)) &&
         inside(
             {&member.name, 0, &type, &member}, value, [&] { return keeping_tree(member.is_copied, read_all); }, state);
}

bool schema_reader::is_known_to_writer(const node& type, const step& payload, const flags_so_far& flags,
                                       bool is_at_end) {
  const member_node& member = type.members[payload.member];
  return (!type.extensible || !member.has_flag() || !flags.is_missing[member.flag]) &&
         (!is_at_end || !payload.travels(flags) || can_be_empty(member));
}

bool schema_reader::check_absent(const node& type, std::size_t index, const struct_flags& flags, const datum& object) {
  const member_node& member = type.members[index];
  return in.expect(!schema_->format->canonical || !member.owns_flag() || !flags[member.flag], errc::not_canonical,
                   "its flag is set although when or unless leaves it out") &&
         check_copy(type, index, flags, object);
}

bool schema_reader::store_default(const member_node& member, datum& value) {
  if (!member.default_value || member.presence == rule::differs || kept_ == keeping::nothing) return true;
  const bool is_written = kept_ == keeping::text && member.default_value->has_parts();
  if (!spend(is_written ? 1 : count_values(*member.default_value), member.default_text.size())) return false;
  const bool wraps = member.has_flag() && member.value != nullptr && needs_wrapping(*member.value);
  datum& stored = wraps ? value.push({}) : value;
  stored = is_written ? datum{datum::form::written, 0, member.default_text} : *member.default_value;
  if (const auto& code = member.default_code[1]; code && quotes_wide_integers_ && member.value != nullptr) {
    schema_reader again(*schema_, code->bytes, code->bits, kept_, nullptr, {.quotes_wide_integers = true});
    if (datum quoted; again.read(*member.value, quoted)) stored = std::move(quoted);
  }
  return true;
}

bool schema_reader::check_copy(const node& type, std::size_t index, const struct_flags& flags, const datum& object) {
  const member_node& member = type.members[index];
  const auto is_copy = [&](std::size_t i) {
    return type.members[i].same_as != none && type.members[i].conditions.hold(flags) && object.items[i].is_null();
  };
  if (!member.checks_copy || !is_copy(index)) return true;
  while (is_copy(index)) index = type.members[index].same_as;
  const member_node& source = type.members[index];
  if (source.value == nullptr) return true;
  const datum* copy = &object.items[index];
  // The flag of an optional is part of its value, and any other flag is not.
  const bool wraps = source.has_flag() && needs_wrapping(*source.value);
  if (copy->is_null() && source.may_be_absent()) {
    const bool is_emptied = source.presence == rule::engaged || source.presence == rule::non_empty;
    if (!source.default_value || (is_emptied && (wraps || source.conditions.hold(flags)))) return true;
    copy = &*source.default_value;
  } else if (wraps && source.presence != rule::engaged) {
    copy = copy->items.data();
  }
  packed_value code;
  const failure problem = pack_value(*schema_, *member.value, *copy, code, origin::cpp_type);
  return !problem || problem.code == errc::unknown_type || in.refuse(problem.code, problem.cause);
}

bool schema_reader::can_be_empty(const member_node& member) {
  if (member.value == nullptr) return !member.echo;
  // A user's codec that declares less than a byte may count on being rounded up.
  if (sizes_.of(*member.value, true).least >= 8) return false;
  const std::size_t depth = in.path.size();
  datum value;
  unobserved([&] { return read(*member.value, value); });
  in.path.resize(depth);
  return std::exchange(in.problem, {}).code != errc::truncated;
}

bool schema_reader::read_payload(const member_node& member, datum& value, bool& is_default) {
  const std::uint64_t start = in.bit;
  const std::uint64_t head = in.rows.head;
  if (bool again = true; member.value == nullptr)
    return (!member.echo || read_bool(role::echo, schema_->format->bool_bits, again)) &&
           in.expect(again, errc::not_canonical, "the echo of a true bool is false");
  if (!in.charge(1, member.memory) ||
      !(member.has_flag() ? read_present(*member.value, value) : read(*member.value, value)))
    return false;
  in.point_at(start);
  if (member.field_range) {
    const datum number = sort_value(*member.value, value);
    if (number < member.field_range->first || member.field_range->second < number)
      return in.fail(errc::out_of_range, "the value does not fit the bit-field");
  }
  const auto& usual = member.default_code[in.is_packed ? 1 : 0];
  is_default = usual && usual->head.value_or(head) == head && in.has_read(start, *usual);
  const bool is_empty = value.type != datum::form::written && value.items.empty() && value.text.empty();
  return in.expect(!member.refuses_default || !(member.presence == rule::non_empty ? is_empty : is_default),
                   errc::not_canonical, "the payload holds a value that the writer leaves out");
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
