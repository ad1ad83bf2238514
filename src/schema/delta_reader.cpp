// Decodes deltas by a schema. A property test holds it to the compiled ones.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <bitflect/codec/initial_heap.hpp>
#include <bitflect/delta/edits.hpp>
#include <bitflect/delta/message.hpp>

#include "reader.hpp"

namespace bitflect::detail {
namespace {

/// The cursor for an `edit_reader`, which keeps copies of it that each have a position of their own.
struct position_reader {
  static constexpr bool packed = true;

  bool read(std::uint64_t& value, unsigned bits) {
    const std::uint64_t resume = std::exchange(in->bit, bit);
    const bool ok = in->read(value, bits);
    bit = std::exchange(in->bit, resume);
    return ok;
  }

  template <unsigned Bits>
  bool take(std::uint64_t& value) {
    return read(value, Bits);
  }

  bool skip_bits(unsigned bits) {
    std::uint64_t ignored = 0;
    return read(ignored, bits);
  }

  /// Zeros follow the end of the input.
  [[nodiscard]] std::uint64_t peek() const {
    const auto first = narrow<std::size_t>(bit / 8);
    const std::uint64_t word = load(in->bytes.data() + first, lesser<std::size_t>(in->bytes.size() - first, 8));
    return word >> bit % 8 & low_bits(narrow<unsigned>(lesser<std::uint64_t>(remaining_bits(), 56)));
  }

  [[nodiscard]] std::uint64_t remaining_bits() const { return in->end - bit; }
  bool expect(bool holds, errc code, literal cause, auto... values) const {
    return in->expect(holds, code, cause, values...);
  }

  schema_input* in;
  std::uint64_t bit;
};

/// The size of the check with which a delta starts, or of the fingerprint of version 0.2, which follows 0 and 1.
unsigned bits_of_check(const schema& source, std::uint64_t start) {
  if (start % 8 == check_mark) return check_bits;
  return start % 4 == 2 && child(source.document, "hook_may_write").bits != 0 ? 2 + fingerprint_bits : 0;
}

/// Reads one field of a move, and adds its weight.
bool read_field_move(schema_input& in, const delta_form& form, unsigned order, std::uint64_t& field,
                     unsigned& weights) {
  constexpr unsigned rows = 3;
  unsigned row = 0;
  for (std::uint64_t is_last = 0; row < rows; ++row) {
    if (!in.read(is_last, 1)) return false;
    if (is_last != 0) break;
  }
  if (row == rows) {
    weights += order + 4;
    return in.read(field, form.field_bits);
  }
  std::uint64_t distance = 0;
  if (!in.read(distance, order + row)) return false;
  distance += low_bits(row) << order;
  weights += bits_for(distance);
  const std::int64_t step = unzigzag(distance + (form.field_count == 1 ? 1 : 0));
  field = (field + static_cast<std::uint64_t>(step)) & low_bits(form.field_bits);
  return true;
}

bool expect_in_baseline(schema_input& in, bool fits) {
  return in.expect(fits, errc::invalid_value, "the delta is of another baseline");
}

/// Whether each key comes after the one before, where the schema knows their order.
bool are_keys_in_order(const schema& source, const node& type, const std::vector<datum>& entries) {
  if (type.key == nullptr || type.order == key_order::own) return true;
  const auto is_misplaced = [&](const datum& first, const datum& second) {
    const datum& a = type.value != nullptr ? first.items[0] : first;
    const datum& b = type.value != nullptr ? second.items[0] : second;
    return type.repeats ? key_comes_first(source, type, b, a) : !key_comes_first(source, type, a, b);
  };
  return std::ranges::adjacent_find(entries, is_misplaced) == entries.end();
}

}  // namespace

bool schema_reader::read_delta(datum& value) {
  const auto read_all = [&] {
    if (!skip(role::constant, bits_of_check(*schema_, position_reader{&in, 0}.peek()))) return false;
    bool is_changed = false;
    delta_history past;
    if (!read_bool(role::flag, 1, is_changed)) return false;
    if (is_changed && !read_change(*schema_->delta, value, past)) return false;
    return read_padding() && in.expect(in.bit == in.end, errc::trailing_data,
                                       "{} bytes are left over after the message", in.remaining_bits() / 8);
  };
  return inside({&schema_->messages[0].name}, value, read_all);
}

bool schema_reader::read_delta_list(const node& type, datum& value) {
  const node& list = *type.list;
  const std::uint64_t start = in.bit;
  std::uint64_t count = 0;
  if (!in.expect(in.is_packed, errc::invalid_value, "each_as_delta needs a bit-packed message") ||
      !read_code(*list.count, count) ||
      !in.expect(count <= list.limit, errc::over_limit, "count {} is over the limit of {}", count, list.limit) ||
      !expect_input_for(in, count, lesser<std::uint64_t>(sizes_.of(*list.value, true).least, 1)))
    return false;
  const std::uint64_t bytes = saturating_multiply(count, list.memory);
  if (!in.charge(1, bytes == 0 ? 0 : greater<std::uint64_t>(bytes, least_allocation))) return false;
  show(role::count, start, datum::of(count));
  value.type = datum::form::list;
  ++in.open_delta_lists;
  const bool ok = keeping_tree(true, [&] {
    for (std::size_t i = 0; i < count; ++i) {
      datum item;
      const auto read_item = [&] {
        return i == 0 ? read(*list.value, item) : read_next_element(*type.element_form, value.items.back(), item);
      };
      if (!inside({.index = i}, item, read_item)) return false;
      value.push(std::move(item));
    }
    return true;
  });
  if (--in.open_delta_lists == 0 && watcher_ != nullptr) watcher_->delta_list(in.bit - start);
  return ok;
}

bool schema_reader::read_next_element(const delta_form& form, const datum& previous, datum& value) {
  const std::uint64_t start = in.bit;
  std::uint64_t is_changed = 0;
  std::uint64_t is_whole = 0;
  if (!in.read(is_changed, 1) || (is_changed != 0 && !in.read(is_whole, 1))) return false;
  constexpr std::array names{"the same again", "a change", "whole"};
  show(role::type, start, datum::of(std::string(names[narrow<std::size_t>(is_changed + is_whole)])));
  if (is_whole != 0) return read(*form.type, value);
  if (!spend_on_copy(previous)) return false;
  value = previous;
  delta_history past;
  return is_changed == 0 || read_change(form, value, past);
}

bool schema_reader::read_change(const delta_form& form, datum& value, delta_history& past) {
  if (form.change == change_kind::whole) return read(*form.type, value = {});
  in.point_at(in.bit);
  delta_history fresh;
  delta_history& place = form.starts_afresh ? fresh : past;
  return spend(1) && in.nested(*form.type, [&] {
    switch (form.change) {
      case change_kind::flip:
        value = datum::of(value.bits == 0);
        return true;
      case change_kind::move:
        return read_move(form, value, place);
      case change_kind::checked:
        return read_checked_change(form, value);
      case change_kind::optional:
        return read_optional_change(form, value, place);
      case change_kind::choice:
        return read_choice_change(form, value);
      case change_kind::members:
        return read_struct_change(*form.type, value, place);
      default:
        return read_container_change(form, value);
    }
  });
}

bool schema_reader::read_move(const delta_form& form, datum& value, delta_history& past) {
  const std::uint64_t start = in.bit;
  std::uint64_t is_whole = 0;
  if (form.head_bits != 0 && !in.read(is_whole, 1)) return false;
  if (is_whole != 0) return show(role::flag, start, datum::of(true)) && read(*form.type, value = {});
  const std::uint64_t before = move_code(*schema_, *form.type, value);
  std::uint64_t code = before & low_bits(form.head_bits);
  unsigned weights = 0;
  for (unsigned i = 0; i < form.field_count; ++i) {
    const unsigned shift = form.head_bits + i * form.field_bits;
    std::uint64_t field = before >> shift;
    if (!read_field_move(in, form, past.order(form), field, weights)) return false;
    code |= field << shift;
  }
  past.learn_move(form, weights);
  std::array<std::byte, 8> bytes{};
  store<8>(bytes.data(), code);
  schema_reader of_code(*schema_, bytes, 64, keeping::tree, nullptr, {.quotes_wide_integers = quotes_wide_integers_});
  in.point_at(start);
  return in.expect(of_code.read(*form.type, value = {}), errc::out_of_range,
                   "the change gives code {}, which has no value", code) &&
         show(role::value, start, value);
}

bool schema_reader::read_checked_change(const delta_form& form, datum& value) {
  const std::uint64_t start = in.bit;
  delta_history past;
  if (!read_change(*form.value, value, past)) return false;
  in.point_at(start);
  return passes_check(in, *form.type, value);
}

bool schema_reader::read_optional_change(const delta_form& form, datum& value, delta_history& past) {
  const node& held = *form.type->value;
  if (value.is_null()) return in.charge(1, form.type->memory) && read_present(held, value);
  bool is_present = false;
  if (!read_bool(role::flag, 1, is_present)) return false;
  if (is_present) return read_change(*form.value, needs_wrapping(held) ? value.items[0] : value, past);
  value = {};
  return true;
}

bool schema_reader::read_choice_change(const delta_form& form, datum& value) {
  bool is_other = false;
  if (!read_bool(role::flag, 1, is_other)) return false;
  if (is_other) return read_choice(*form.type, value = {});
  delta_history past;
  datum held = std::move(value.items[1]);
  const bool ok = read_change(*form.alternatives[narrow<std::size_t>(value.items[0].bits)], held, past);
  value.items.pop_back();
  value.add("value", std::move(held));
  return ok;
}

bool schema_reader::read_struct_change(const node& type, datum& value, delta_history& past) {
  if (!spend(type.members.size())) return false;
  const struct_flags before = flags_in(type, value);
  struct_flags flags = before;
  bool has_mask = true;
  for (const std::size_t flag : type.delta.unknown_flags) {
    bool is_set = false;
    if (!read_bool(role::flag, 1, is_set)) return false;
    flags.set(flag, is_set);
  }
  if (!type.delta.unknown_flags.empty() && !read_bool(role::flag, 1, has_mask)) return false;
  std::vector<bool> changed(type.members.size());
  if (has_mask && !read_mask(type, changed, past)) return false;
  for (std::size_t i = 0; i < type.members.size(); ++i)
    if (changed[i] && !read_new_flag(type, type.members[i], flags)) return false;

  auto next = type.steps.begin();
  for (std::size_t i = 0; i < type.members.size(); ++i) {
    // The flag of a test does not travel, since the members that it looks at have been read by then.
    for (; type.has_rows && (!next->is_payload() || next->member != i); ++next) follow_step(type, *next, value, flags);
    const member_node& member = type.members[i];
    datum& item = value.items[i];
    std::string key = std::move(item.key);
    const bool travels = travels_under(member, flags);
    const bool did_travel = has_travelled(member, before, item);
    bool ok = true;
    if (member.value == nullptr) {
      item = datum::of(travels);
    } else if (!travels) {
      item = {};
    } else if (changed[i]) {
      ok = inside({&member.name, 0, &type, &member}, item,
                  [&] { return read_member_change(member, did_travel, item, past.of_member(type, i)); });
    } else {
      ok = expect_in_baseline(in, did_travel);
    }
    item.key = std::move(key);
    if (!ok) return false;
  }
  return true;
}

bool schema_reader::read_mask(const node& type, std::vector<bool>& changed, delta_history& past) {
  const std::vector<std::size_t>& masked = type.delta.masked;
  const std::uint64_t start = in.bit;
  std::uint64_t repeats = 0;
  if (past.is_mask_repeating(masked.size()) && !in.read(repeats, 1)) return false;
  std::vector<bool> mask = past.last_mask(masked.size());
  datum names{datum::form::list};
  for (std::size_t k = 0; k < masked.size(); ++k) {
    std::uint64_t bit = mask[k] ? 1 : 0;
    if (repeats == 0 && !in.read(bit, 1)) return false;
    mask[k] = bit != 0;
    changed[masked[k]] = bit != 0;
    if (bit != 0 && watcher_ != nullptr) names.push(datum::of(type.members[masked[k]].name));
  }
  past.learn_mask(mask);
  return show(role::flags, start, names);
}

bool schema_reader::read_new_flag(const node& type, const member_node& member, struct_flags& flags) {
  if (member.delta.refuses_change)
    return in.refuse(errc::other_schema, member.name + " is retired, so its change cannot be read");
  if (!member.owns_flag() || member.delta.is_unknown) return true;
  bool is_set = !flags[member.flag];
  const auto read_flag = [&] { return read_bool(role::flag, 1, is_set); };
  if (member.value != nullptr && !is_set && !inside({&member.name, 0, &type, &member}, {}, read_flag, {false, false}))
    return false;
  flags.set(member.flag, is_set);
  return true;
}

bool schema_reader::read_member_change(const member_node& member, bool did_travel, datum& value, delta_history& past) {
  bool has_baseline = did_travel;
  if (member.delta.is_unknown && !read_bool(role::flag, 1, has_baseline)) return false;
  if (has_baseline)
    return expect_in_baseline(in, did_travel) && read_change(*member.delta.value, payload_in(member, value), past);
  bool is_default = false;
  return read_payload(member, value = {}, is_default);
}

bool schema_reader::read_container_change(const delta_form& form, datum& value) {
  const node& type = *form.type;
  if (!type.is_text) return read_edits(form, value.items);
  const std::uint64_t start = in.bit;
  value = units_of(value, type.value->bits);
  if (!unobserved([&] { return read_edits(form, value.items); })) return false;
  show_as_text(value, type.value->bits);
  return show(role::value, start, value);
}

bool schema_reader::read_edits(const delta_form& form, std::vector<datum>& items) {
  const node& type = *form.type;
  const std::uint64_t start = in.bit;
  position_reader positions{&in, start};
  edit_reader edits(positions, items.size());
  if (!edits.open(positions, type.count != nullptr, sizes_.of_element(type, true).least)) return false;
  in.bit = positions.bit;
  if (!in.expect(edits.size() <= type.limit, errc::over_limit, "count {} is over the limit of {}", edits.size(),
                 type.limit) ||
      !in.charge(edits.size(), type.memory))
    return false;
  show(role::count, start, {});

  std::vector<datum> olds = std::exchange(items, {});
  delta_history past;
  for (std::size_t index = 0, old = 0; index < edits.size(); ++index) {
    const edit what = edits.next(index, old);
    datum item = what == edit::added ? datum{} : std::move(olds[old]);
    const auto read_item = [&] {
      if (what == edit::added) return read_added(type, item);
      if (form.value == nullptr) return expect_in_baseline(in, false);
      return read_change(*form.value, type.key != nullptr ? item.items[1] : item, past);
    };
    if (what != edit::kept && !inside({.index = index, .is_entry = type.key != nullptr}, item, read_item)) return false;
    items.push_back(std::move(item));
  }
  return in.expect(!edits.is_resized() || are_keys_in_order(*schema_, type, items), errc::not_canonical,
                   "the key is a duplicate or out of order");
}

bool schema_reader::read_added(const node& type, datum& item) {
  if (type.type == kind::map) return read(*type.key, item.push({})) && read(*type.value, item.push({}));
  return read(type.key != nullptr ? *type.key : *type.value, item);
}

failure decode_delta_packet(const schema& source, std::span<const std::byte> packet, datum& value, observer* watcher) {
  schema_reader walk(source, packet, std::uint64_t{8} * packet.size(), keeping::tree, watcher, {});
  walk.read_delta(value);
  return walk.in.problem;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
