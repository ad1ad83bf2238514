// Encodes packets, values and containers by a schema.
#include <bitflect/core/hide_macros.inc>

#include "writer.hpp"

#include <algorithm>
#include <list>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "delta_writer.hpp"

namespace bitflect::detail {

bool schema_writer::write_packet(const datum& value) {
  if (!schema_->is_set) return write_message(schema_->messages[0], value);
  if (value.type == datum::form::object) return write_listed(value);
  if (value.type != datum::form::list) return refuse_form(out, "a list of messages", value);
  for (std::size_t i = 0; i < value.items.size(); ++i)
    if (!out.inside({.index = i}, [&] { return write_listed(value.items[i]); })) return false;
  return true;
}

bool schema_writer::write(const node& type, const datum& value) {
  if (value.type == datum::form::encoded) return write_code(type, code_of(value));
  return out.nested(type, [&] {
    if (type.is_whole()) return write_whole(out, type, value);
    if (type.is_numeric()) return write_real(out, type, value);
    if (type.is_check()) return write_checked(type, value);
    if (type.is(family::form)) return write_wrapped(type, value);
    if (type.element_form != nullptr) return write_delta_list(type, value);
    // Where a program has run the codec, the value holds its bits; see `default_finder`.
    if (type.type == kind::opaque && value.type == datum::form::text && !value.items.empty())
      return out.append(code_of(out.is_packed ? value.items.front() : value.items.back()));
    if (type.type == kind::opaque)
      return out.refuse(errc::unknown_type, "only compiled code can write the codec of " + type.name);
    return !type.has_parts() ? write_engine_value(out, type, value) : write_parts(type, value);
  });
}

bool schema_writer::write_message(const message_node& message, const datum& value) {
  out.is_packed = message.packed;
  out.rows.message_start = out.position();
  if (!out.inside({&message.name}, [&] { return write(*message.value, value); })) return false;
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
      if (!out.inside({.index = i}, [&] { return write(*type.value, items[i]); })) return false;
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
    ok = out.inside({.index = i}, [&] { return write_delta_element(*type.element_form, items[i], previous); });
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
    if (!out.inside(next.place, [&] { return take_entry(type, item, next) && (!sorts || prepare(type, next)); }))
      return false;
  }
  const auto precedes = [&](const entry& a, const entry& b) {
    if (a.key_code == b.key_code) return type.repeats && a.value_code < b.value_code;
    return type.order == key_order::encoding ? a.key_code < b.key_code
                                             : key_comes_first(*schema_, type, a.key_as_read, b.key_as_read);
  };
  if (sorts) entries.sort(precedes);
  const entry* last = nullptr;
  std::set<std::string> unsorted_keys;
  for (const entry& next : entries) {
    bool is_new_key = last == nullptr || type.repeats || !sorts || precedes(*last, next);
    if (out.is_for_sending && !sorts && !type.repeats) is_new_key = unsorted_keys.insert(to_json(*next.key)).second;
    if (!out.inside(next.place, [&] {
          return out.expect(is_new_key, errc::invalid_value, "the key is there twice") &&
                 write_entry(type, next, sorts);
        }))
      return false;
    last = &next;
  }
  return true;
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
