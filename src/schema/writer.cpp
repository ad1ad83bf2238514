// Encodes packets, values, containers and structs by a schema.
#include <bitflect/core/hide_macros.inc>

#include "writer.hpp"

#include <algorithm>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "delta_writer.hpp"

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

bool schema_writer::write_packet(const datum& value) {
  if (!schema_->is_set) return write_message(schema_->messages[0], value);
  if (value.type == datum::form::object) return write_listed(value);
  if (value.type != datum::form::list) return refuse_form(out, "a list of messages", value);
  for (std::size_t i = 0; i < value.items.size(); ++i)
    if (!inside({.index = i}, [&] { return write_listed(value.items[i]); })) return false;
  return true;
}

bool schema_writer::write(const node& type, const datum& value) {
  if (value.type == datum::form::encoded) return write_code(type, code_of(value));
  return out.nested(type, [&] {
    if (type.type <= kind::net_guid) return write_whole(out, type, value);
    if (type.type <= kind::net_quat) return write_real(out, type, value);
    if (type.is_check()) return write_checked(type, value);
    if (type.type > kind::opaque && type.type < kind::optional) return write_wrapped(type, value);
    if (type.element_form != nullptr) return write_delta_list(type, value);
    // Where a program has run the codec, the value holds its bits; see `default_finder`.
    if (type.type == kind::opaque && value.type == datum::form::text && !value.items.empty())
      return out.append(code_of(out.is_packed ? value.items.front() : value.items.back()));
    if (type.type == kind::opaque)
      return out.refuse(errc::unknown_type, "only compiled code can write the codec of " + type.name);
    return type.type < kind::optional ? write_engine_value(out, type, value) : write_parts(type, value);
  });
}

bool schema_writer::write_message(const message_node& message, const datum& value) {
  out.is_packed = message.packed;
  out.rows.message_start = out.position();
  if (!inside({&message.name}, [&] { return write(*message.value, value); })) return false;
  out.is_packed = false;
  out.pad();
  return true;
}

bool schema_writer::write_listed(const datum& item) {
  if (!expect_typed_value(out, item)) return false;
  const datum& type = child(item, "type");
  const auto& all = schema_->messages;
  const auto found = std::ranges::find_if(all, [&](const message_node& next) { return datum::of(next.name) == type; });
  if (found == all.end()) return refuse_form(out, "the name of a message of the set", type);
  return write_whole(out, varint_node(), datum::of(found - all.begin())) && write_message(*found, child(item, "value"));
}

bool schema_writer::read_back(const node& type, const packed_value& code, datum& value) {
  const failure problem = unpack_value(*schema_, type, code, value);
  return !problem || out.refuse(problem.code, problem.cause);
}

bool schema_writer::write_code(const node& type, const packed_value& code) {
  if (out.is_packed) return out.append(code);
  datum value;
  const origin before = std::exchange(out.source, origin::reader);
  const bool ok = read_back(type, code, value) && write(type, value);
  out.source = before;
  return ok;
}

bool schema_writer::write_checked(const node& type, const datum& value) {
  datum checked = value;
  if (type.type == kind::enumerator && !whole_from(out, type, value, checked)) return false;
  if (type.type == kind::finite && !real_from(out, value, false, checked)) return false;
  if (type.type == kind::utf8 && checked.type == datum::form::list) show_as_text(checked, 8);
  const datum plain = type.type == kind::enumerator ? checked : value;
  return passes_check(out, type, checked) && write(*type.value, plain);
}

bool schema_writer::write_present(const node& type, const datum& value) {
  if (!needs_wrapping(type)) return write(type, value);
  if (value.type != datum::form::list || value.items.size() != 1)
    return refuse_form(out, "null, or a list of one value that may be null,", value);
  return write(type, value.items[0]);
}

bool schema_writer::write_parts(const node& type, const datum& value) {
  if (type.is_record()) return write_record(type, value);
  if (type.is_text) return write_container(type, units_of(value, type.value->bits));
  if (type.is_container()) return write_container(type, value);
  if (type.type == kind::optional)
    return out.append(value.is_null() ? 0 : 1, 1) && (value.is_null() || write_present(*type.value, value));
  const node* const held = alternative_of(out, type, value);
  if (held == nullptr) return false;
  const auto index = narrow<std::size_t>(child(value, "type").bits);
  return (type.selector != nullptr ? write_number(*type.selector, type.codes[index]) : out.append(index, type.bits)) &&
         write(*held, child(value, "value"));
}

bool schema_writer::write_container(const node& type, const datum& value) {
  const std::vector<datum>& items = value.items;
  if (value.type != datum::form::list) return refuse_form(out, type.is_text ? "a string" : "a list", value);
  if (type.count == nullptr ? !out.expect(items.size() == type.limit, errc::invalid_value,
                                          "{} elements are needed, not {}", type.limit, items.size())
                            : !out.expect(items.size() <= type.limit, errc::over_limit,
                                          "count {} is over the limit of {}", items.size(), type.limit) ||
                                  !write_number(*type.count, items.size()))
    return false;
  if (type.key != nullptr) return write_entries(type, items);
  if (type.selector != nullptr) return write_masked(type, value);
  if (type.count != nullptr && type.count->type == kind::ending) return write_open_list(type, items);
  const auto write_all = [&] {
    for (std::size_t i = 0; i < items.size(); ++i)
      if (!inside({.index = i}, [&] { return write(*type.value, items[i]); })) return false;
    return true;
  };
  if (!(is_bit_run(type) ? out.in_bits(write_all) : write_all())) return false;
  out.pad();
  return true;
}

bool schema_writer::write_delta_list(const node& type, const datum& value) {
  const std::vector<datum>& items = value.items;
  if (value.type != datum::form::list) return refuse_form(out, "a list", value);
  if (!out.expect(out.is_packed, errc::invalid_value, "each_as_delta needs a bit-packed message") ||
      !out.expect(items.size() <= type.list->limit, errc::over_limit, "count {} is over the limit of {}", items.size(),
                  type.list->limit) ||
      !write_number(*type.list->count, items.size()))
    return false;
  ++out.open_delta_lists;
  std::optional<datum> previous;
  bool ok = true;
  for (std::size_t i = 0; ok && i < items.size(); ++i)
    ok = inside({.index = i}, [&] { return write_delta_element(*type.element_form, items[i], previous); });
  --out.open_delta_lists;
  return ok;
}

bool schema_writer::write_delta_element(const delta_form& form, const datum& given, std::optional<datum>& previous) {
  // An element may be longer whole than the room that it needs.
  const std::uint64_t most_bits = std::exchange(out.most_bits, unbounded);
  packed_value whole;
  datum next;
  const bool is_good = write_to(whole, [&] { return write(*form.type, given); });
  out.most_bits = most_bits;
  if (!is_good) return false;
  if (out.source == origin::reader)
    next = given;
  else if (!read_back(*form.type, whole, next))
    return false;
  const std::optional<datum> baseline = std::exchange(previous, std::move(next));
  if (!baseline) return out.append(whole);

  delta_writer trial(*schema_, out.open_delta_lists);
  if (trial.is_unchanged(form, *baseline, *previous)) return out.append(0, 1);
  const bool takes_change = out.open_delta_lists <= most_delta_list_trials &&
                            trial.write_change(form, *baseline, *previous) && trial.out().code.bits < whole.bits;
  return out.append(takes_change ? 1 : 3, 2) && out.append(takes_change ? trial.out().code : whole);
}

bool schema_writer::prepare(const node& type, entry& next) {
  if (!write_to(next.key_code, [&] { return write(*type.key, *next.key); })) return false;
  if (type.order != key_order::encoding) {
    if (!read_back(*type.key, next.key_code, next.key_as_read) ||
        !out.expect(!is_nan(next.key_as_read.number()), errc::invalid_value,
                    "NaN has no place in the order of the keys"))
      return false;
    out.path.back().key = next.place.key = key_text(*type.key, next.key_as_read);
  }
  return !type.values_in_order || type.value == nullptr ||
         write_to(next.value_code, [&] { return write(*type.value, *next.value); });
}

bool schema_writer::take_entry(const node& type, const datum& item, entry& next) {
  if (type.value == nullptr) return true;
  if (item.type != datum::form::list || item.items.size() != 2)
    return refuse_form(out, "a list of a key and a value", item);
  next.key = &item.items.front();
  next.value = &item.items.back();
  return true;
}

bool schema_writer::write_entry(const node& type, const entry& next, bool is_prepared) {
  if (!(is_prepared ? write_code(*type.key, next.key_code) : write(*type.key, *next.key))) return false;
  if (type.value == nullptr) return true;
  if (!is_prepared) out.path.back().key = key_text(*type.key, *next.key);
  return is_prepared && type.values_in_order ? write_code(*type.value, next.value_code)
                                             : write(*type.value, *next.value);
}

bool schema_writer::write_entries(const node& type, const std::vector<datum>& items) {
  const bool sorts = type.order != key_order::own && out.source != origin::reader;
  // A list's sort is stable, and safe although keys of a bad schema may have no order.
  std::list<entry> entries;
  for (const datum& item : items) {
    entry& next = entries.emplace_back(entry{{.index = entries.size(), .is_entry = true}, &item, nullptr});
    if (!inside(next.place, [&] { return take_entry(type, item, next) && (!sorts || prepare(type, next)); }))
      return false;
  }
  const auto precedes = [&](const entry& a, const entry& b) {
    if (a.key_code == b.key_code) return type.repeats && a.value_code < b.value_code;
    return type.order == key_order::encoding ? a.key_code < b.key_code
                                             : key_comes_first(*schema_, type, a.key_as_read, b.key_as_read);
  };
  if (sorts) entries.sort(precedes);
  const entry* last = nullptr;
  for (const entry& next : entries) {
    const bool is_new_key = last == nullptr || type.repeats || !sorts || precedes(*last, next);
    if (!inside(next.place, [&] {
          return out.expect(is_new_key, errc::invalid_value, "the key is there twice") &&
                 write_entry(type, next, sorts);
        }))
      return false;
    last = &next;
  }
  return true;
}

bool schema_writer::write_record(const node& type, const datum& value) {
  const bool is_in_order = out.source != origin::user && value.items.size() == type.members.size() &&
                           (out.source == origin::reader || value.type == datum::form::list);
  if (value.type != datum::form::object && !is_in_order) return refuse_form(out, "an object", value);
  std::vector<const datum*> given(type.members.size());
  for (const datum& item : value.items) {
    const auto found = is_in_order ? type.members.begin() + (&item - value.items.data())
                                   : std::ranges::find(type.members, item.key, &member_node::name);
    if (found == type.members.end())
      return out.refuse(errc::invalid_value, "there is no member called \"" + item.key + '"');
    // A member that is always sent may hold a value that is null.
    if (!item.is_null() || (!found->has_flag() && found->value->type == kind::optional))
      given[static_cast<std::size_t>(found - type.members.begin())] = &item;
  }
  if (type.has_rows) return write_rows(type, given);
  std::vector<bool> flags(type.flags.size());
  for (std::size_t i = 0; i < given.size(); ++i)
    if (given[i] != nullptr &&
        !inside({&type.members[i].name}, [&] { return raise_flag(type, type.members[i], given, *given[i], flags); }))
      return false;
  // A user is told of a value that its conditions leave out. One from C++ is dropped, as the compiled writer does.
  if (out.source == origin::cpp_type) clear_blocked_flags(type.steps, std::vector(flags), flags);
  const auto write_steps = [&] {
    return std::ranges::all_of(type.steps, [&](const step& next) {
      return next.is_payload() ? write_member(next, type.members[next.member], given[next.member], flags)
                               : write_flags(next, flags);
    });
  };
  if (!type.extensible) return write_steps() && out.append(0, type.extra_bits);
  packed_value body;
  return write_to(body, write_steps) && write_whole(out, varint_node(), datum::of(body.bits)) && out.append(body);
}

bool schema_writer::raise_flag(const node& type, const member_node& member, const std::vector<const datum*>& given,
                               const datum& value, std::vector<bool>& flags) {
  if (!member.has_flag() || (member.presence == rule::gated && given[type.flags[member.flag].owner] != nullptr))
    return true;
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

bool schema_writer::write_member(const step& payload, const member_node& member, const datum* value,
                                 const std::vector<bool>& flags) {
  return out.append(0, member.padding) && inside({&member.name}, [&] {
           if (!payload.travels(flags)) {
             const bool is_lost = member.owns_flag() ? flags[member.flag] : value != nullptr && !value->is_null();
             return out.expect(!is_lost || out.source == origin::cpp_type, errc::invalid_value,
                               "it has a value, but the flag that it depends on leaves it out");
           }
           if (member.value == nullptr) return !member.echo || out.append(1, schema_->format->bool_bits);
           if (value == nullptr) return out.fail(errc::invalid_value, "a value is needed");
           return member.has_flag() ? write_present(*member.value, *value) : write(*member.value, *value);
         });
}

bool schema_writer::write_flags(const step& next, const std::vector<bool>& flags) {
  std::uint64_t set = 0;
  for (std::size_t k = 0; k < next.flag_count; ++k) set |= std::uint64_t{flags[next.flag + k]} << k;
  return !next.conditions.hold(flags) || out.append(next.translate(set), next.bits);
}

failure encode_packet(const schema& source, const datum& value, std::vector<std::byte>& packet) {
  schema_writer walk(source);
  if (walk.write_packet(value)) packet = std::move(walk.out.code.bytes);
  return walk.out.problem;
}

packed_value code_of(const datum& encoded) {
  const auto bytes = std::as_bytes(std::span(encoded.text));
  return {{bytes.begin(), bytes.end()}, encoded.bits};
}

failure pack_value(const schema& source, const node& type, const datum& value, packed_value& code, origin from,
                   bool packed, std::uint64_t most_bits) {
  schema_writer walk(source);
  walk.out.source = from;
  walk.out.is_packed = packed;
  walk.out.most_bits = most_bits;
  const bool has_head = has_placed_head(type);
  if (!has_head || walk.find_head(type, value, {}, walk.out.rows.head)) {
    if (has_head) walk.out.code.head = walk.out.rows.head;
    walk.write(type, value);
  }
  code = std::move(walk.out.code);
  return walk.out.problem;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
