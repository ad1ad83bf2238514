// Encodes by a schema what <bitflect/wire.hpp> adds: structs with rows, forms, masks, padding and lists without a
// count.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <vector>

#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/numbers.hpp>
#include <bitflect/wire/padding.hpp>
#include <bitflect/wire/write_row.hpp>

#include "writer.hpp"

namespace bitflect::detail {

namespace {

std::uint64_t mask_of(const node& array, const datum& value, bool highest_first) {
  const auto size = narrow<std::size_t>(array.limit);
  std::uint64_t mask = 0;
  for (std::size_t i = 0; i < lesser(value.items.size(), size); ++i)
    mask |= std::uint64_t{!value.items[i].is_null()} << bit_in_mask(i, size, highest_first);
  return mask;
}

}  // namespace

bool schema_writer::write_rows(const node& type, const std::vector<const datum*>& given) {
  std::vector<row_state> states(type.rows.size());
  const row_scope scope{type.rows.data(), states.data(), out.outer_for(type)};
  if (!prepare_rows(type, scope, given)) return false;
  return std::ranges::all_of(type.row_steps, [&](const row_step& next) {
    if (next.type == row_step::kind::start_size) states[next.row].start = out.position();
    return inside({&type.row_nodes[next.row].name}, [&] {
      if (next.type == row_step::kind::end_size)
        return states[next.row].present == 0 || fill_in_size(type, scope, next.row);
      return next.type != row_step::kind::row ||
             (write_presence(out, scope, next.row) &&
              (states[next.row].present == 0 || write_row(type, scope, next.row, given)));
    });
  });
}

bool schema_writer::prepare_rows(const node& type, const row_scope& scope, const std::vector<const datum*>& given) {
  std::vector<bool> wanted(type.rows.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    bool is_wanted = type.rows[i].type != row::kind::more || out.rows.has_more;
    if (const std::size_t place = type.row_nodes[i].member; place != none && type.members[place].owns_flag()) {
      const member_node& member = type.members[place];
      is_wanted = given[place] != nullptr && !is_left_out(member, *given[place]);
      if (is_wanted && member.value == nullptr &&
          !inside({&member.name}, [&] { return bool_from(out, *given[place], is_wanted); }))
        return false;
    }
    wanted[i] = is_wanted;
    if (has_free_flag(type.rows[i])) raise_free_flag(scope, i, is_wanted);
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::size_t place = type.row_nodes[i].member;
    if (!inside({&type.row_nodes[i].name}, [&] {
          return decide_presence(out, scope, i, wanted[i]) &&
                 (place == none || prepare_member(type.members[place], scope, i, given[place], wanted[i])) &&
                 scope.expect_needs(out, i);
        }))
      return false;
  }
  return true;
}

bool schema_writer::prepare_member(const member_node& member, const row_scope& scope, std::size_t index,
                                   const datum* value, bool is_wanted) {
  // A user is told of a value that its conditions leave out. One from C++ is dropped, as the compiled writer does.
  if (scope.states[index].present == 0)
    return out.expect(value == nullptr || value->is_null() || !is_wanted || out.source == origin::cpp_type,
                      errc::invalid_value, "it has a value, but the flag that it depends on leaves it out");
  if (member.value != nullptr && value == nullptr) return out.fail(errc::invalid_value, "a value is needed");
  scope.states[index].value = member.value != nullptr ? number_in(*member.value, *value) : 1;
  std::uint64_t head = 0;
  return member.value == nullptr || !scope.rows[index].has_head() ||
         (find_head(*member.value, *value, scope.head_parts(scope.rows[index], false), head) &&
          place_head(out, scope, index, head));
}

bool schema_writer::write_row(const node& type, const row_scope& scope, std::size_t index,
                              const std::vector<const datum*>& given) {
  const row& info = type.rows[index];
  const row_node& typed = type.row_nodes[index];
  if (info.type == row::kind::word) return write_word(out, scope, index);
  if (info.type == row::kind::constant) return write_constant(out, info, out.big_endian);
  if (info.type == row::kind::padding) return write_padding(out, out.rows.message_start, info.unit);
  if (info.type == row::kind::number) return write(*typed.number, datum::of(scope.states[index].value));
  if (info.type == row::kind::size) {
    scope.states[index].row_start = out.position();
    return out.append(0, narrow<unsigned>(fixed_bits_of(*typed.number)));
  }
  if (typed.member == none || type.members[typed.member].value == nullptr) return true;
  const member_node& member = type.members[typed.member];
  out.rows.head = scope.head(info);
  return out.among({scope.states, index}, [&] {
    return member.has_flag() ? write_present(*member.value, *given[typed.member])
                             : write(*member.value, *given[typed.member]);
  });
}

std::uint64_t schema_writer::fixed_bits_of(const node& number) {
  const size_range size = sizes_.of(number, out.is_packed);
  return size.least == size.most && size.most <= 64 ? size.most : 0;
}

bool schema_writer::fill_in_size(const node& type, const row_scope& scope, std::size_t index) {
  const node& number = *type.row_nodes[index].number;
  if (!find_size(out, scope, index, out.position())) return false;
  const std::uint64_t start = scope.states[index].row_start;
  if (!out.expect(start + fixed_bits_of(number) <= out.position(), errc::invalid_value, "another size has moved it"))
    return false;
  packed_value code;
  std::swap(out.code, code);
  const bool ok = write(number, datum::of(scope.states[index].value));
  std::swap(out.code, code);
  return ok && out.replace(start, fixed_bits_of(number), code);
}

bool schema_writer::write_number(const node& type, std::uint64_t number) {
  return type.type == kind::placed || type.type == kind::ending || write(type, datum::of(number));
}

bool schema_writer::find_head(const node& type, const datum& value, head_bits given, std::uint64_t& head) {
  if (type.is_check() || type.type == kind::padded) return find_head(*type.value, value, given, head);
  if (!has_placed_head(type))
    return out.fail(errc::invalid_value, "the schema places a head that the value does not have");
  if (type.type == kind::forms) return pick_form(type, value, given, head);
  if (type.type == kind::placed) {
    packed_value code;
    if (!write_to(code, [&] { return write(*type.value, value); })) return false;
    schema_input in(code.bytes, code.bits);
    in.take_order_of(schema_->format);
    return in.read(head, narrow<unsigned>(lesser<std::uint64_t>(code.bits, 64)));
  }
  if (type.type == kind::choice) {
    if (alternative_of(out, type, value) == nullptr) return false;
    head = type.codes[narrow<std::size_t>(child(value, "type").bits)];
    return true;
  }
  if (type.selector == nullptr) {
    head = (type.is_text && value.type == datum::form::text ? units_of(value, type.value->bits).items.size()
                                                            : value.items.size());
    return out.expect(head <= type.limit, errc::over_limit, "count {} is over the limit of {}", head, type.limit);
  }
  head = mask_of(type, value, out.highest_first);
  return true;
}

bool schema_writer::pick_form(const node& type, const datum& value, head_bits given, std::uint64_t& code) {
  schema_cursor ignored;
  if (datum number; type.lo != 0 && whole_from(ignored, {}, value, number) && number.bits < type.lo) {
    code = number.bits;
    return true;
  }
  // Each level of forms within forms multiplies the work.
  if (!out.expect(trials_ < 2, errc::too_deep, "forms are nested too deeply")) return false;
  bool any_agrees = false;
  for (std::size_t i = 0; i < type.codes.size(); ++i) {
    if (!given.agree_with(type.codes[i])) continue;
    code = type.codes[i];
    any_agrees = true;
    schema_writer trial(*schema_);
    trial.out.source = out.source;
    trial.trials_ = trials_ + 1;
    if (trial.write(*type.alternatives[i], value)) break;
  }
  return expect_known_code(out, any_agrees, given.value);
}

bool schema_writer::write_wrapped(const node& type, const datum& value) {
  if (type.type == kind::placed) return true;
  if (type.type == kind::padded)
    return (type.bits == 0 || write_padding(out, out.rows.message_start, type.bits)) && write(*type.value, value) &&
           (type.extra_bits == 0 || write_padding(out, out.rows.message_start, type.extra_bits));
  if (type.type == kind::scaled) {
    datum number;
    std::int64_t code = 0;
    return real_from(out, value, type.is_single, number) && scaled_code(out, number.number(), type.factor, code) &&
           write(*type.value, datum::of(code));
  }
  std::uint64_t code = out.rows.head;
  std::uint64_t index = 0;
  if (type.selector->type != kind::placed && !(pick_form(type, value, {}, code) && write_number(*type.selector, code)))
    return false;
  return code < type.lo ||
         (find_alternative(out, type, code, index) && write(*type.alternatives[narrow<std::size_t>(index)], value));
}

bool schema_writer::write_masked(const node& type, const datum& value) {
  if (!write_number(*type.selector, mask_of(type, value, out.highest_first))) return false;
  for (std::size_t i = 0; i < value.items.size(); ++i)
    if (!value.items[i].is_null() &&
        !inside({.index = i}, [&] { return write_present(*type.value->value, value.items[i]); }))
      return false;
  return true;
}

bool schema_writer::write_open_list(const node& type, const std::vector<datum>& items) {
  const node& ending = *type.count;
  const datum terminator =
      type.is_text ? datum::of(ending.lo & low_bits(type.value->bits)) : number_of(ending.lo, ending.is_signed);
  if (!expect_last_element(out, ending.ends_at, items.size())) return false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::uint64_t start = out.position();
    out.rows.has_more = i + 1 != items.size();
    if (!inside({.index = i}, [&] {
          return expect_no_terminator(out, ending.ends_at == list_end::terminator &&
                                               number_in(*type.value, items[i]) == terminator.bits) &&
                 write(*type.value, items[i]) &&
                 (ending.ends_at != list_end::input || expect_a_byte(out, out.position() - start));
        }))
      return false;
  }
  return ending.ends_at != list_end::terminator || write(*type.value, terminator);
}

std::uint64_t first_code_for(const schema& source, const node& forms, const datum& value) {
  schema_writer trial(source);
  trial.out.source = origin::reader;
  std::uint64_t code = 0;
  trial.pick_form(forms, value, {}, code);
  return code;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
