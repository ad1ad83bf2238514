// Encodes by a schema the values that <bitflect/wire.hpp> adds: forms, masks, padding and lists without a count.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <vector>

#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/numbers.hpp>
#include <bitflect/wire/padding.hpp>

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
  if (datum number; type.direct != 0 && whole_from(ignored, {}, value, number) && number.bits < type.direct) {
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
  if (const std::uint64_t start = out.position(); type.fixed_bytes != 0)
    return write(*type.value, value) && fill_field(out, start, type.fixed_bytes);
  if (type.type == kind::padded)
    return (type.bits == 0 || write_padding(out, out.rows.message_start, type.bits)) && write(*type.value, value) &&
           (type.padding_after == 0 || write_padding(out, out.rows.message_start, type.padding_after));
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
  return code < type.direct ||
         (find_alternative(out, type, code, index) && write(*type.alternatives[narrow<std::size_t>(index)], value));
}

bool schema_writer::write_masked(const node& type, const datum& value) {
  if (!write_number(*type.selector, mask_of(type, value, out.highest_first))) return false;
  for (std::size_t i = 0; i < value.items.size(); ++i)
    if (!value.items[i].is_null() &&
        !out.inside({.index = i}, [&] { return write_present(*type.value->value, value.items[i]); }))
      return false;
  return true;
}

bool schema_writer::write_open_list(const node& type, const std::vector<datum>& items) {
  const node& ending = *type.count;
  const datum terminator = type.is_text ? datum::of(ending.terminator & low_bits(type.value->bits))
                                        : number_of(ending.terminator, ending.is_signed);
  if (!expect_last_element(out, ending.ends_at, items.size())) return false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::uint64_t start = out.position();
    out.rows.has_more = i + 1 != items.size();
    const auto write_element = [&] {
      const bool ends_at_number = ending.ends_at >= list_end::terminator && !type.ends_at_first_row();
      if (!expect_no_terminator(out, ends_at_number && number_in(*type.value, items[i]) == terminator.bits) ||
          !write(*type.value, items[i]))
        return false;
      const std::uint64_t bits = out.position() - start;
      if (const std::optional<packed_value>& code = type.terminator_code[out.is_packed ? 1 : 0])
        return expect_no_terminator(out, code->bits <= bits && out.has_at(out.code.bytes, start, *code));
      return ending.ends_at != list_end::input || expect_a_byte(out, bits);
    };
    if (!out.inside({.index = i}, write_element)) return false;
  }
  if (type.ends_at_first_row()) return write_terminator(*type.value, terminator);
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
