// Decodes by a schema what <bitflect/wire.hpp> adds: structs with rows, forms, masks, padding and lists without a
// count.
#include <bitflect/core/hide_macros.inc>

#include <bit>
#include <string>
#include <vector>

#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/numbers.hpp>
#include <bitflect/wire/padding.hpp>
#include <bitflect/wire/read_row.hpp>

#include "reader.hpp"

namespace bitflect::detail {

namespace {

/// The rows whose flag is set in a word.
datum names_in_word(const node& type, const row_scope& scope, std::size_t word) {
  datum names{datum::form::list};
  for (const row& next : type.rows)
    if (next.flag_at == row::flag_kind::in_word && next.flag.row == word && scope.get(next.flag) != 0)
      names.push(datum::of(std::string(next.name)));
  return names;
}

datum value_of_constant(const row& info) {
  if (info.text_size == 0) return datum::of(info.value);
  return text_value(std::u32string(info.text, info.text + info.text_size), 8, keeping::tree);
}

}  // namespace

bool schema_reader::read_rows(const node& type, datum& object) {
  if (!spend(type.rows.size())) return false;
  std::vector<row_state> states(type.rows.size());
  const row_scope scope{type.rows.data(), states.data(), in.outer_for(type)};
  bool has_more = false;
  for (const auto [what, index] : type.row_steps) {
    if (what == row_step::kind::start_size) {
      states[index].start = in.bit;
    } else if (what != row_step::kind::row) {
      in.path.push_back({&type.row_nodes[index].name});
      if (!(what == row_step::kind::apply_size ? apply_size(in, scope, index) : end_size(in, scope, index)))
        return false;
      in.path.pop_back();
    } else if (!(type.rows[index].type == row::kind::member ? read_member_row(type, scope, index, object)
                                                            : read_row(type, scope, index))) {
      return false;
    }
    if (type.rows[index].type == row::kind::more) has_more = states[index].present != 0;
  }
  in.rows.has_more = has_more;
  return true;
}

bool schema_reader::read_row(const node& type, const row_scope& scope, std::size_t index) {
  const row& info = type.rows[index];
  member_state state{};
  const auto read_all = [&] {
    std::uint64_t start = in.bit;
    if (bool is_allowed = false; !read_presence(in, scope, index, schema_->format->canonical, is_allowed)) return false;
    state.is_present = scope.states[index].present != 0;
    show(role::flag, start, datum::of(state.is_present));
    start = in.bit;
    if (!state.is_present || info.type == row::kind::more) return true;
    if (info.type == row::kind::padding) return read_aligning_bits(info.unit, info.ignores_reserved);
    if (info.type == row::kind::constant)
      return read_constant(in, scope, index, in.big_endian) &&
             (watcher_ == nullptr || show(role::constant, start, value_of_constant(info)));
    if (info.type == row::kind::word)
      return read_word(in, scope, index, schema_->format->canonical) &&
             (watcher_ == nullptr || show(role::flags, start, names_in_word(type, scope, index)));
    datum number;
    if (!unobserved([&] { return read(*type.row_nodes[index].number, number); })) return false;
    scope.states[index].value = number.bits;
    return show(info.type == row::kind::size ? role::length : role::count, start, number);
  };
  return inside({&type.row_nodes[index].name, 0, &type}, datum{}, read_all, state);
}

bool schema_reader::read_member_row(const node& type, const row_scope& scope, std::size_t index, datum& object) {
  const row& info = type.rows[index];
  const std::size_t place = type.row_nodes[index].member;
  const member_node& member = type.members[place];
  datum value;
  member_state state{};
  const auto read_all = [&] {
    const std::uint64_t start = in.bit;
    if (bool is_allowed = false; !read_presence(in, scope, index, schema_->format->canonical, is_allowed)) return false;
    state.is_present = scope.states[index].present != 0;
    show(role::flag, start, datum::of(state.is_present));
    if (member.value == nullptr) value = datum::of(state.is_present);
    if (!state.is_present) return true;
    if (info.has_head()) {
      in.rows.head = scope.head(info);
      in.rows.head_start = start_of_bits(in, scope, info.head[0]);
    }
    in.point_at(in.bit);
    if (!in.among({scope.states, index}, [&] { return read_payload(member, value, state.is_default); })) return false;
    scope.states[index].value = member.value != nullptr ? number_in(*member.value, value) : 1;
    return true;
  };
  const bool ok = inside({&member.name, 0, &type, &member}, value, read_all, state);
  object.items[place] = std::move(value);
  return ok;
}

bool schema_reader::read_code(const node& type, std::uint64_t& code) {
  if (type.type == kind::integer) return in.read_field(code, type.bits);
  if (type.type == kind::placed) {
    in.point_at(in.rows.head_start);
    code = in.rows.head;
    return true;
  }
  datum number;
  const bool ok = unobserved([&] { return read(type, number); });
  code = number.bits;
  return ok;
}

bool schema_reader::read_aligning_bits(unsigned unit, bool ignores_reserved) {
  const std::uint64_t start = in.bit;
  return unit == 0 ||
         (detail::read_padding(in, in.rows.message_start, unit, ignores_reserved) && show(role::padding, start, {}));
}

bool schema_reader::read_wrapped(const node& type, datum& value) {
  if (type.type == kind::forms) return read_forms(type, value);
  if (type.type == kind::padded)
    return read_aligning_bits(type.bits, type.ignores_reserved) && read(*type.value, value) &&
           read_aligning_bits(type.extra_bits, type.ignores_reserved);

  const std::uint64_t start = in.bit;
  if (type.type == kind::scaled) {
    if (!unobserved([&] { return read(*type.value, value); })) return false;
    const double number = scaled_value(static_cast<std::int64_t>(value.bits), type.factor);
    value =
        type.is_single ? datum::of(static_cast<float>(lesser(greater(number, -0x1p127), 0x1p127))) : datum::of(number);
    return show(role::value, start, value);
  }

  // The head is read as if it were all the input.
  const auto bits = narrow<unsigned>(lesser<std::uint64_t>(sizes_.of(*type.value, true).most, 64));
  schema_output head;
  head.take_order_of(schema_->format);
  head.append(in.rows.head & low_bits(bits), bits);
  in.point_at(in.rows.head_start);
  if (!in.expect(in.rows.head <= low_bits(bits), errc::stray_bits, "{} does not fit in {} bits", in.rows.head, bits))
    return false;
  const auto bytes = std::exchange(in.bytes, head.code.bytes);
  const std::uint64_t end = std::exchange(in.end, bits);
  in.bit = 0;
  const bool ok = in.in_bits([&] { return unobserved([&] { return read(*type.value, value); }); });
  in.bytes = bytes;
  in.bit = start;
  in.end = end;
  in.problem.bit = in.rows.head_start;
  return ok && show(role::value, start, value);
}

bool schema_reader::read_forms(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  std::uint64_t code = 0;
  std::uint64_t index = 0;
  if (!read_code(*type.selector, code)) return false;
  if (code < type.lo) return show(role::value, start, value = datum::of(code));
  if (!find_alternative(in, type, code, index) || !show(role::type, start, datum::of(code)) ||
      !keeping_tree(type.shortest, [&] { return read(*type.alternatives[narrow<std::size_t>(index)], value); }))
    return false;
  if (!type.shortest) return true;
  in.point_at(start);
  return expect_first_form(in, first_code_for(*schema_, type, value) == code);
}

bool schema_reader::read_masked(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  const auto size = narrow<std::size_t>(type.limit);
  std::uint64_t mask = 0;
  if (!read_code(*type.selector, mask) || !expect_mask_within(in, mask, size) || !spend(size)) return false;
  show(role::flags, start, datum::of(mask));
  list_builder list = new_list();
  for (std::size_t i = 0; i < size; ++i) {
    datum item;
    const member_state state{(mask >> bit_in_mask(i, size, in.highest_first) & 1U) != 0, false};
    const auto read_one = [&] {
      return !state.is_present || (in.charge(1, type.value->memory) && read_present(*type.value->value, item));
    };
    if (!inside({.index = i}, item, read_one, state)) return false;
    list.add(std::move(item));
  }
  value = list.finish();
  return true;
}

bool schema_reader::read_terminated_list(const node& type, datum& value) {
  const std::uint64_t first = in.bit;
  // The schema has a plain `char` as unsigned.
  const std::uint64_t terminator = type.count->lo & (type.is_text ? low_bits(type.value->bits) : unbounded);
  list_builder list = new_list();
  std::u32string units;
  for (std::size_t index = 0;; ++index) {
    const std::uint64_t start = in.bit;
    datum item;
    in.path.push_back({.index = index});
    if (!unobserved([&] { return read(*type.value, item); })) return false;
    in.path.pop_back();
    if (number_in(*type.value, item) == terminator) {
      const std::uint64_t end = std::exchange(in.bit, start);
      value = type.is_text ? text_value(units, type.value->bits, kept_) : list.finish();
      if (type.is_text) show(role::value, first, value);
      in.bit = end;
      return show(role::constant, start, item);
    }
    if (!count_element(type, index, start) || !expect_progress(start, true)) return false;
    if (type.is_text) {
      units += narrow<char32_t>(item.bits);
    } else {
      if (!inside({.index = index}, item, [&] { return show(role::value, start, item); })) return false;
      list.add(std::move(item));
    }
  }
}

bool schema_reader::read_open_list(const node& type, datum& value) {
  if (type.count->ends_at == list_end::terminator) return read_terminated_list(type, value);
  const bool runs_to_end = type.count->ends_at == list_end::input;
  list_builder list = new_list();
  bool has_more = true;
  for (std::size_t index = 0; has_more && (!runs_to_end || in.remaining_bits() >= 8); ++index) {
    const std::uint64_t start = in.bit;
    datum item;
    in.rows.has_more = false;
    const auto read_one = [&] {
      if (!read(*type.value, item)) return false;
      in.point_at(start);
      return !runs_to_end || expect_a_byte(in, in.bit - start);
    };
    if (!count_element(type, index, start) || !inside({.index = index}, item, read_one)) return false;
    has_more = runs_to_end || in.rows.has_more;
    if (!expect_progress(start, has_more)) return false;
    list.add(std::move(item));
  }
  value = list.finish();
  return true;
}

bool schema_reader::count_element(const node& list, std::size_t index, std::uint64_t start) {
  in.point_at(start);
  return in.expect(index < list.limit, errc::over_limit, "count {} is over the limit of {}", index + 1, list.limit) &&
         in.charge(1, list.memory + (index == 0 ? least_allocation : 0));
}

bool schema_reader::expect_progress(std::uint64_t start, bool has_more) {
  return in.expect(in.bit != start || !has_more, errc::too_large, "the list never ends, as its elements take no bits");
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
