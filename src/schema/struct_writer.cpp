// Encodes structs by a schema, by following their steps.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <bitflect/codec/struct/steps.hpp>
#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/steps/write.hpp>

#include "writer.hpp"

namespace bitflect::detail {

namespace {

/// A number counts as the same in any form, and at the precision of `b`.
bool is_same_json(const datum& a, const datum& b) {
  schema_cursor ignored;
  if (datum number; b.type == datum::form::single || b.type == datum::form::real)
    return real_from(ignored, a, b.type == datum::form::single, number) && number == b;
  if (datum number; b.is_whole()) return whole_from(ignored, {}, a, number) && number == b;
  if (a.type != datum::form::object || b.type != datum::form::object)
    return a.has_parts() ? b.has_parts() && std::ranges::equal(a.items, b.items, is_same_json) : a == b;
  return a.items.size() == b.items.size() && std::ranges::all_of(b.items, [&](const datum& item) {
           return a.find(item.key) != nullptr && is_same_json(*a.find(item.key), item);
         });
}

}  // namespace

bool schema_writer::find_members(const node& type, const datum& value, member_values& given) {
  const bool is_in_order = out.source != origin::user && value.items.size() == type.members.size() &&
                           (out.source == origin::reader || value.type == datum::form::list);
  if (value.type != datum::form::object && !is_in_order) return refuse_form(out, "an object", value);
  for (const datum& item : value.items) {
    const auto found = is_in_order ? type.members.begin() + (&item - value.items.data())
                                   : std::ranges::find(type.members, item.key, &member_node::name);
    if (found == type.members.end())
      return out.refuse(errc::invalid_value, "there is no member called \"" + item.key + '"');
    // A member that is always sent may hold a value that is null.
    if (!item.is_null() || (!found->has_flag() && found->value->type == kind::optional))
      given[static_cast<std::size_t>(found - type.members.begin())] = &item;
  }
  return true;
}

bool schema_writer::write_record(const node& type, const datum& value) {
  member_values given(type.members.size());
  if (!find_members(type, value, given)) return false;
  std::vector<bool> wanted(type.flags.size());
  for (std::size_t i = 0; i < given.size(); ++i)
    if (given[i] != nullptr && !out.inside({&type.members[i].name},
                                           [&] { return raise_flag(type, type.members[i], given, *given[i], wanted); }))
      return false;
  // A user is told of a value that its conditions leave out. One from C++ is dropped, as the compiled writer does.
  if (out.source == origin::cpp_type && !type.has_rows) clear_blocked_flags(type.steps, std::vector(wanted), wanted);
  struct_flags flags(type, out.outer_for(type));
  for (std::size_t flag = 0; flag < wanted.size(); ++flag) flags.set(flag, wanted[flag]);
  for (const step& next : type.steps)
    if (next.has_row() &&
        !out.inside({&type.row_of(next).name}, [&] { return prepare_step(type, next, given, flags); }))
      return false;

  if (!type.extensible) return write_steps(type, given, flags) && out.append(0, type.padding_after);
  packed_value body;
  if (!write_to(body, [&] { return write_steps(type, given, flags); }) ||
      !write_whole(out, varint_node(), datum::of(body.bits)) || !out.in_bits([&] { return out.append(body); }))
    return false;
  out.pad();
  return true;
}

bool schema_writer::raise_flag(const node& type, const member_node& member, const member_values& given,
                               const datum& value, std::vector<bool>& flags) {
  if (!member.has_flag()) return true;
  // A gated member stands in for its gate, if that is not given.
  const std::size_t owner = type.flags[member.flag].owner;
  if (member.presence == rule::gated && (owner == none || given[owner] != nullptr)) return true;
  bool is_set = !is_left_out(member, value);
  if (member.value == nullptr && !bool_from(out, value, is_set)) return false;
  flags[member.flag] = is_set;
  return true;
}

bool schema_writer::is_left_out(const member_node& member, const datum& value) const {
  if (member.value == nullptr || out.source == origin::reader) return false;
  const bool is_dropped = member.refuses_default || out.source == origin::cpp_type;
  if (member.presence == rule::non_empty)
    return is_dropped && (value == datum{datum::form::list} || value == datum{datum::form::text});
  if (member.presence != rule::differs || !member.default_value) return false;
  const datum& payload = needs_wrapping(*member.value) && value.items.size() == 1 ? value.items[0] : value;
  const auto& usual = member.default_code[1];
  if (!usual) return is_same_json(payload, *member.default_value);
  packed_value code;
  return is_dropped && !pack_value(*schema_, *member.value, payload, code, out.source, true, usual->bits) &&
         code == *usual;
}

bool schema_writer::prepare_step(const node& type, const step& next, const member_values& given, struct_flags& flags) {
  if (next.is_payload()) return prepare_member(type, next, given[next.member], flags);
  return !next.has_details() || with_kind_of(next, [&]<step::kind Kind>(constant<Kind>) {
    return prepare_untyped<Kind>(out, out.rows, flags.state(), next, type.details_of(next));
  });
}

bool schema_writer::prepare_member(const node& type, const step& payload, const datum* value, struct_flags& flags) {
  const node* const held = type.members[payload.member].value;
  if (!payload.travels(flags)) {
    if (payload.owns_flag() && out.source == origin::cpp_type) flags.set(payload.flag, false);
    return true;
  }
  if (held != nullptr && value == nullptr) return out.fail(errc::invalid_value, "a value is needed");
  if (!payload.has_details()) return true;
  const datum no_value;
  note_member(type, payload, true, value != nullptr ? *value : no_value, flags);
  const head_places& places = type.details_of(payload).head;
  std::uint64_t head = 0;
  return held == nullptr || places.count == 0 ||
         (find_head(*held, *value, flags.state().head_parts(places, true), head) &&
          place_head(out, flags.state(), places, head));
}

bool schema_writer::write_steps(const node& type, const member_values& given, struct_flags& flags) {
  return std::ranges::all_of(type.steps, [&](const step& next) {
    if (next.is_payload()) return write_member(type, next, given[next.member], flags);
    if (next.has_details())
      return out.inside({&type.row_of(next).name}, [&] { return write_detailed_step(type, next, flags); });
    return !next.conditions.hold(flags) || out.append(flag_code(next, flag_view{flags.state().words}), next.bits);
  });
}

bool schema_writer::write_member(const node& type, const step& payload, const datum* value, struct_flags& flags) {
  const member_node& member = type.members[payload.member];
  const auto write_payload = [&] {
    if (!payload.travels(flags)) {
      const bool is_lost = member.owns_flag() ? flags[member.flag] : value != nullptr && !value->is_null();
      return out.expect(!is_lost || out.source == origin::cpp_type, errc::invalid_value,
                        "it has a value, but the flag that it depends on leaves it out");
    }
    if (member.value == nullptr) return !member.echo || out.append(1, schema_->format->bool_bits);
    if (value == nullptr) return out.fail(errc::invalid_value, "a value is needed");
    if (payload.has_details()) out.rows.head = flags.state().head(type.details_of(payload).head);
    return member.has_flag() ? write_present(*member.value, *value) : write(*member.value, *value);
  };
  return out.append(0, member.padding) &&
         out.inside({&member.name}, [&] { return out.as_parent(type, payload, flags.state().words, write_payload); });
}

bool schema_writer::write_detailed_step(const node& type, const step& next, struct_flags& flags) {
  const step_details& details = type.details_of(next);
  const step_state state = flags.state();
  const node* const number = type.row_of(next).number;
  const bool travels = next.conditions.hold(flags);
  switch (next.type) {
    case step::kind::number:
      return travels ? write(*number, datum::of(state.cell(details, cell_word::value)))
                     : expect_unused(out, state.cell(details, cell_word::value));
    case step::kind::size:
      // Its value is filled in at its end.
      state.cell(details, cell_word::position) = out.position();
      return !travels || out.append(0, narrow<unsigned>(fixed_bits_of(*number)));
    case step::kind::size_end:
      return !travels || fill_in_size(*number, details, state);
    default:
      return with_kind_of(next, [&]<step::kind Kind>(constant<Kind>) {
        return write_untyped<Kind>(out, out.rows, state, next, details, *schema_->format);
      });
  }
}

std::uint64_t schema_writer::fixed_bits_of(const node& number) {
  const size_range size = sizes_.of(number, out.is_packed);
  return size.least == size.most && size.most <= 64 ? size.most : 0;
}

bool schema_writer::fill_in_size(const node& number, const step_details& size, const step_state& state) {
  if (!find_size(out, state, size)) return false;
  const std::uint64_t start = state.cell(size, cell_word::position);
  if (!out.expect(start + fixed_bits_of(number) <= out.position(), errc::invalid_value, "another size has moved it"))
    return false;
  packed_value code;
  std::swap(out.code, code);
  const bool ok = write(number, datum::of(state.cell(size, cell_word::value)));
  std::swap(out.code, code);
  return ok && out.replace(start, fixed_bits_of(number), code);
}

bool schema_writer::write_terminator(const node& element, const datum& terminator) {
  const std::size_t index = first_travelling_step(element.steps);
  if (!out.expect(index < element.steps.size() && !element.extensible && may_be_a_terminator(element.steps[index]),
                  errc::invalid_value, "the first row of an element cannot end the list"))
    return false;
  const step& first = element.steps[index];
  if (first.is_payload()) {
    const node& number = *element.members[first.member].value;
    return number.unchecked().is_whole() ? write(number, terminator)
                                         : refuse_form(out, "a number as the first row", terminator);
  }
  if (first.type == step::kind::number) return write(*element.row_of(first).number, terminator);
  if (!out.expect(terminator.bits <= low_bits(first.bits), errc::out_of_range, "{} does not fit in {} bits",
                  terminator.bits, first.bits))
    return false;
  return first.is_flags() ? out.append(terminator.bits, first.bits)
                          : write_word_parts(out, first, element.details_of(first).word, terminator.bits);
}

std::optional<packed_value> code_of_terminator(const schema& source, const node& list, bool packed) {
  schema_writer writer(source);
  writer.out.source = origin::cpp_type;
  writer.out.is_packed = packed;
  if (!writer.write_terminator(*list.value, number_of(list.count->terminator, list.count->is_signed)))
    return std::nullopt;
  return std::move(writer.out.code);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
