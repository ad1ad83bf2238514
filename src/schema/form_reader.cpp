// Decodes by a schema the values that <bitflect/wire.hpp> adds: forms, masks, padding and lists without a count.
#include <bitflect/core/hide_macros.inc>

#include <bit>
#include <string>
#include <vector>

#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/numbers.hpp>
#include <bitflect/wire/padding.hpp>

#include "reader.hpp"

namespace bitflect::detail {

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
  if (type.fixed_bytes != 0) {
    std::uint64_t value_end = 0;
    const auto read_value = [&] {
      const bool ok = read(*type.value, value);
      value_end = in.bit;
      return ok;
    };
    return read_field(in, type.fixed_bytes, type.ignores_reserved, read_value) && show(role::padding, value_end, {});
  }
  if (type.type == kind::padded)
    return read_aligning_bits(type.bits, type.ignores_reserved) && read(*type.value, value) &&
           read_aligning_bits(type.padding_after, type.ignores_reserved);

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
  if (code < type.direct) return show(role::value, start, value = datum::of(code));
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
  const std::uint64_t terminator = type.count->terminator & (type.is_text ? low_bits(type.value->bits) : unbounded);
  list_builder list = new_list();
  std::u32string units;
  for (std::size_t index = 0;; ++index) {
    const std::uint64_t start = in.bit;
    const bool fills_field =
        type.count->ends_at == list_end::zero && in.remaining_bits() < sizes_.of(*type.value, in.is_packed).least;
    datum item;
    in.path.push_back({.index = index});
    if (!fills_field && !unobserved([&] { return read(*type.value, item); })) return false;
    in.path.pop_back();
    if (fills_field || number_in(*type.value, item) == terminator) {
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

bool schema_reader::take_terminator(const node& list) {
  const std::optional<packed_value>& code = list.terminator_code[in.is_packed ? 1 : 0];
  if (!code || code->bits > in.remaining_bits() || !in.has_at(in.bytes, in.bit, *code)) return false;
  in.bit += code->bits;
  return show(role::constant, in.bit - code->bits, number_of(list.count->terminator, list.count->is_signed));
}

bool schema_reader::read_open_list(const node& type, datum& value) {
  const list_end how = type.count->ends_at;
  if (how >= list_end::terminator && !type.ends_at_first_row()) return read_terminated_list(type, value);
  const bool runs_to_end = how == list_end::input;
  list_builder list = new_list();
  bool has_more = true;
  for (std::size_t index = 0; has_more && (!runs_to_end || in.remaining_bits() >= 8); ++index) {
    if (take_terminator(type)) break;
    const std::uint64_t start = in.bit;
    datum item;
    in.rows.has_more = false;
    const auto read_one = [&] {
      if (!read(*type.value, item)) return false;
      in.point_at(start);
      return !runs_to_end || expect_a_byte(in, in.bit - start);
    };
    if (!count_element(type, index, start) || !inside({.index = index}, item, read_one)) return false;
    has_more = how != list_end::last_element || in.rows.has_more;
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
