// Decodes packets, values and containers by a schema.
#include <bitflect/core/hide_macros.inc>

#include "reader.hpp"

#include <string>
#include <utility>

#include <bitflect/codec/initial_heap.hpp>
#include <bitflect/wire/list_ends.hpp>

#include "formatting.hpp"

namespace bitflect::detail {

schema_reader::schema_reader(const schema& source, std::span<const std::byte> input, std::uint64_t end, keeping kept,
                             observer* watcher, const reading_options& options)
    : in(input, end),
      schema_(&source),
      watcher_(watcher),
      options_(options.for_codecs),
      quotes_wide_integers_(options.quotes_wide_integers),
      marks_left_out_(options.marks_left_out),
      kept_(kept),
      sizes_(source) {
  in.take_order_of(source.format);
  in.path.reserve(8);
  restart(input, options.bounds);
  in.end = end;
}

void schema_reader::restart(std::span<const std::byte> input, const limits& bounds) {
  in.bytes = input;
  in.bit = 0;
  in.end = std::uint64_t{8} * input.size();
  in.path.clear();
  if (in.problem) in.problem = {};
  in.max_depth = bounds.max_depth;
  in.memory_used = 0;
  in.limit_in_errors = in.most_memory = memory_limit(bounds, input.size());
  values_left_ = saturating_multiply(4, greater<std::uint64_t>(in.most_memory, memory_limit(limits{}, input.size())));
  text_left_ = saturating_multiply(2, values_left_);
  tree_left_ = most_in_tree_ = (1U << 19U) + 4 * in.end;
}

bool schema_reader::expect_end() {
  if (!read_padding()) return false;
  in.point_at(in.bit);
  return in.expect(in.bit == in.end, errc::trailing_data, "{} bytes are left over after the message",
                   in.remaining_bits() / 8);
}

bool schema_reader::read_packet(datum& value) {
  if (schema_->messages.empty()) return in.refuse(errc::unknown_type, schema_->name);
  if (!schema_->is_set) {
    if (!read_message(schema_->messages[0], in.bit, value)) return false;
    in.path = {{&schema_->name}};
    return expect_end();
  }
  list_builder messages(kept_);
  const node id_type{.type = kind::varint, .bits = 32};
  while (in.bit != in.end) {
    const std::uint64_t start = in.bit;
    datum id;
    if (!read_whole(in, id_type, id) ||
        !in.expect(id.bits < schema_->messages.size(), errc::unknown_type,
                   "message id {} is unknown; the last in the set is {}", id.bits, schema_->messages.size() - 1))
      return false;
    const message_node& message = schema_->messages[narrow<std::size_t>(id.bits)];
    datum item;
    item.add("type", datum::of(message.name));
    datum held;
    if (!read_message(message, start, held)) return false;
    item.add("value", std::move(held));
    messages.add(std::move(item));
  }
  value = messages.finish();
  return true;
}

bool schema_reader::read(const node& type, datum& value) {
  in.point_at(in.bit);
  if (!spend(1) ||
      !in.nested(type, [&] { return type.has_parts() ? read_parts(type, value) : read_leaf(type, value); }))
    return false;
  if (kept_ == keeping::tree || kept_ == keeping::outline || !type.is(family::choice, family::record)) return true;
  if (kept_ == keeping::text) value.text = to_json_lines(value);
  value.type = datum::form::written;
  value.items = std::vector<datum>();
  return true;
}

bool schema_reader::spend(std::uint64_t values, std::uint64_t text) {
  const auto take = [](std::uint64_t& left, std::uint64_t amount) {
    return amount <= std::exchange(left, left - lesser(left, amount));
  };
  return in.expect(take(values_left_, values) && (kept_ != keeping::text || take(text_left_, text)) &&
                       (kept_ != keeping::tree || take(tree_left_, values)),
                   errc::too_large, "the message has too many values that take no bits");
}

bool schema_reader::show(role what, std::uint64_t start, const datum& value) {
  if (watcher_ != nullptr && (in.bit != start || what == role::value))
    watcher_->field(in.path, what, start, in.bit - start, value);
  return true;
}

bool schema_reader::read_message(const message_node& message, std::uint64_t start, datum& value) {
  return inside({&message.name}, value, [&] {
    if (watcher_ != nullptr) show(role::type, start, datum::of(message.name));
    in.is_packed = message.packed;
    in.rows.message_start = in.bit;
    return read(*message.value, value) && read_padding();
  });
}

bool schema_reader::read_padding(literal cause) {
  const std::uint64_t start = in.bit;
  std::uint64_t padding = 0;
  return in.in_bits([&] { return in.read(padding, narrow<unsigned>((0 - start) % 8)); }) &&
         in.expect(padding == 0, errc::stray_bits, cause) && show(role::padding, start, {});
}

bool schema_reader::read_bool(role what, unsigned bits, bool& truth) {
  const std::uint64_t start = in.bit;
  std::uint64_t code = 0;
  if (!in.read_field(code, bits) || !in.expect(code <= 1, errc::invalid_value, "{} is not a bool", code)) return false;
  truth = code != 0;
  return watcher_ == nullptr || show(what, start, datum::of(truth));
}

bool schema_reader::read_leaf(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  bool ok = false;
  if (type.element_form != nullptr) return read_delta_list(type, value);
  if (type.is(family::form)) return read_wrapped(type, value);
  if (type.is_check()) {
    ok = unobserved([&] { return read(*type.value, value); });
    in.point_at(start);
    ok = ok && passes_check(in, type, value);
  } else if (type.type == kind::opaque) {
    ok = read_opaque(type, value);
  } else if (type.is_whole()) {
    ok = read_whole(in, type, value);
    if (ok && quotes_wide_integers_) quote_if_wide(type, value);
  } else {
    ok = type.is_numeric() ? read_real(in, type, value) : read_engine_value(in, type, value, kept_);
  }
  return ok && show(role::value, start, value);
}

bool schema_reader::read_opaque(const node& type, datum& value) {
  if (type.reader == nullptr || options_ == nullptr)
    return in.refuse(errc::unknown_type, "only compiled code can read the codec of " + type.name);
  const result got = type.reader(in.bytes, in.bit, in.end, in.is_packed, options_);
  if (!got) {
    const std::string message = got.error().message();
    in.point_at(got.error().bit_offset);
    return in.refuse(got.error().code, message.substr(0, message.rfind(" (at bit")));
  }
  datum code{datum::form::encoded, got.bits()};
  for (std::uint64_t left = got.bits(), byte = 0; left != 0; left -= lesser<std::uint64_t>(left, 8)) {
    in.in_bits([&] { return in.read(byte, narrow<unsigned>(lesser<std::uint64_t>(left, 8))); });
    code.text += static_cast<char>(byte);
  }
  value = datum::of(type.name + ": " + hex_of(std::as_bytes(std::span(code.text))));
  value.items = {std::move(code)};
  return true;
}

bool schema_reader::read_present(const node& type, datum& value) {
  return read(type, needs_wrapping(type) ? value.push({}) : value);
}

bool schema_reader::read_choice(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  std::uint64_t code = 0;
  datum held;
  if (type.selector != nullptr
          ? !read_code(*type.selector, code) || !find_alternative(in, type, code, code)
          : !in.read_field(code, type.bits) ||
                !in.expect(code < type.alternatives.size(), errc::unknown_type,
                           "type {} is not one of the {} that are listed", code, type.alternatives.size()))
    return false;
  const auto index = narrow<std::size_t>(code);
  const auto read_held = [&] { return read(*type.alternatives[index], held); };
  if (!show(role::type, start, value.add("type", datum::of(code))) ||
      !(type.is_derived ? read_held() : in.in_alternative(index, read_held)))
    return false;
  value.add("value", std::move(held));
  return true;
}

bool schema_reader::read_parts(const node& type, datum& value) {
  if (type.is_record()) return read_record(type, value);
  if (type.is_container()) return read_container(type, value);
  if (type.type == kind::choice) return read_choice(type, value);
  bool is_present = false;
  if (!read_bool(role::flag, 1, is_present)) return false;
  in.point_at(in.bit);
  return !is_present || (in.charge(1, type.memory) && read_present(*type.value, value));
}

bool schema_reader::read_container(const node& type, datum& value) {
  if (type.selector != nullptr) return read_masked(type, value);
  if (type.count == nullptr) return read_elements(type, type.limit, value);
  const std::uint64_t start = in.bit;
  datum count = datum::of(0U);
  if (type.count->type == kind::ending) {
    const size_range size = sizes_.of_element(type, in.is_packed);
    if (type.count->ends_at != list_end::input || size.least != size.most || size.least < 8)
      return read_open_list(type, value);
    count.bits = elements_left(in, size.least);
  } else if (!read_code(*type.count, count.bits)) {
    return false;
  }
  const std::uint64_t count_start = in.error_position();
  if (!in.expect(count.bits <= type.limit, errc::over_limit, "count {} is over the limit of {}", count.bits,
                 type.limit))
    return false;
  show(role::count, start, count);
  const std::uint64_t left = in.remaining_bits();
  if (saturating_multiply(count.bits, sizes_.of_element(type, in.is_packed).least) <= left) {
    const std::uint64_t bytes = saturating_multiply(count.bits, type.memory);
    return in.charge(1, bytes == 0 ? 0 : greater<std::uint64_t>(bytes, least_allocation)) &&
           read_elements(type, count.bits, value);
  }
  // The compiled codec refuses such a count at once. Here the elements that are there are shown first.
  const std::size_t depth = in.path.size();
  if (watcher_ != nullptr) read_elements(type, count.bits, value);
  in.problem = {};
  in.path.resize(depth);
  in.point_at(count_start);
  return in.fail(errc::truncated, "count {} needs more than the {} bits that are left", count.bits, left);
}

bool schema_reader::read_elements(const node& type, std::uint64_t count, datum& value) {
  if (type.is_text) return read_text(type, count, value);
  if (kept_ == keeping::outline && type.key == nullptr && !type.value->has_parts() &&
      !type.value->is(family::user_code, family::form)) {
    const size_range size = sizes_.of(*type.value, in.is_packed || is_bit_run(type));
    if (size.least == size.most && size.most != 0 && size.most <= 64)
      return read_codes(type, count, narrow<unsigned>(size.most), value);
  }
  list_builder list = new_list();
  earlier_entries earlier{count};
  datum& last = earlier.last;
  const auto read_all = [&] {
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t start = in.bit;
      const std::uint64_t memory_before = in.memory_used;
      datum item;
      if (!(type.key != nullptr ? read_entry(type, i, earlier, item)
                                : inside({.index = i}, item, [&] { return read(*type.value, item); })))
        return false;
      if (i != 0) list.add(std::move(last));
      last = std::move(item);
      if (in.bit == start && i >= most_empty_elements && kept_ != keeping::tree)
        return repeat(last, count - 1 - i, in.memory_used - memory_before, list);
    }
    return true;
  };
  if (!(is_bit_run(type) ? read_bit_run(read_all) : read_all())) return false;
  if (count != 0) list.add(std::move(last));
  value = list.finish();
  return true;
}

bool schema_reader::read_codes(const node& type, std::uint64_t count, unsigned bits, datum& value) {
  list_builder list = new_list();
  const auto read_all = [&] {
    for (std::uint64_t i = 0; i < count; ++i) {
      std::uint64_t code = 0;
      if (!in.read(code, bits)) return false;
      list.add_code(code);
    }
    return true;
  };
  if (!(is_bit_run(type) ? read_bit_run(read_all) : read_all())) return false;
  value = list.finish();
  return true;
}

bool schema_reader::repeat(const datum& element, std::uint64_t times, std::uint64_t memory, list_builder& list) {
  if (!in.charge(times, memory) || !spend(times, saturating_multiply(times, to_json_lines(element).size() + 2)))
    return false;
  for (std::uint64_t i = 0; i < times && kept_ != keeping::nothing; ++i) list.add(element);
  return true;
}

bool schema_reader::read_text(const node& type, std::uint64_t count, datum& value) {
  const std::uint64_t start = in.bit;
  std::u32string units;
  for (std::uint64_t unit = 0; units.size() < count; units += narrow<char32_t>(unit))
    if (!in.read(unit, type.value->bits)) return false;
  value = text_value(units, type.value->bits, kept_);
  return show(role::value, start, value);
}

bool schema_reader::read_entry(const node& type, std::size_t index, earlier_entries& earlier, datum& entry) {
  const datum& last = earlier.last;
  const auto key_of = [&](const datum& item) -> const datum& { return type.value != nullptr ? item.items[0] : item; };
  const bool is_ordered = earlier.count > 1 && type.order != key_order::own;
  const bool is_only_unique = earlier.count > 1 && !is_ordered && !type.repeats;
  return inside({.index = index, .is_entry = true}, entry, [&] {
    const std::uint64_t start = in.bit;
    if (!keeping_tree(is_ordered || is_only_unique || is_text(*type.key),
                      [&] { return read(*type.key, type.value != nullptr ? entry.push({}) : entry); }))
      return false;
    in.point_at(start);
    if (index != 0 && is_ordered &&
        (type.repeats ? key_comes_first(*schema_, type, key_of(entry), key_of(last))
                      : !key_comes_first(*schema_, type, key_of(last), key_of(entry))))
      return in.fail(errc::not_canonical, "the key is a duplicate or out of order");
    if (is_only_unique && !earlier.keys.insert(to_json_line(key_of(entry))).second)
      return in.fail(errc::not_canonical, "the key is equal to an earlier one");
    if (type.value == nullptr) return true;
    in.path.back().key = key_text(*type.key, key_of(entry));
    if (!keeping_tree(is_ordered && type.values_in_order, [&] { return read(*type.value, entry.push({})); }))
      return false;
    in.point_at(start);
    return in.expect(index == 0 || !is_ordered || !type.values_in_order ||
                         key_comes_first(*schema_, type, last.items[0], entry.items[0]) ||
                         !value_comes_first(*schema_, type, entry.items[1], last.items[1]),
                     errc::not_canonical, "the values of one key are out of order");
  });
}

bool schema_reader::skip(role what, std::uint64_t bits) {
  if (bits != 0 && !in.need(bits)) return false;
  in.bit += bits;
  return show(what, in.bit - bits, {});
}

std::string path_text(std::span<const path_step> path) {
  constexpr std::size_t steps_at_each_end = 16;
  if (path.size() > 2 * steps_at_each_end)
    return path_text(path.first(steps_at_each_end)) + "..." + path_text(path.last(steps_at_each_end));
  std::string text;
  for (const path_step& next : path) {
    if (next.name != nullptr)
      text += (text.empty() ? "" : ".") + *next.name;
    else
      text += '[' + (!next.key.empty() ? next.key : (next.is_entry ? "#" : "") + std::to_string(next.index)) + ']';
  }
  return text;
}

std::string path_in_error(std::span<const path_step> path) {
  constexpr std::size_t steps_at_each_end = 8;
  // The first step is the message's name.
  if (path.size() <= 1 + 2 * steps_at_each_end) return path_text(path);
  const std::span<const path_step> inner = path.last(steps_at_each_end);
  return path_text(path.first(1 + steps_at_each_end)) + ".(" + std::to_string(path.size() - 1 - 2 * steps_at_each_end) +
         (inner[0].name != nullptr ? " more)." : " more)") + path_text(inner);
}

failure decode_packet(const schema& source, std::span<const std::byte> packet, datum& value, keeping kept,
                      observer* watcher, const reading_options& options) {
  schema_reader walk(source, packet, std::uint64_t{8} * packet.size(), kept, watcher, options);
  walk.read_packet(value = {});
  return walk.in.problem;
}

failure unpack_value(const schema& source, const node& type, const packed_value& code, datum& value) {
  schema_reader walk(source, code.bytes, code.bits, keeping::tree, nullptr, {});
  walk.in.rows.head = code.head.value_or(0);
  walk.read(type, value = {});
  return walk.in.problem;
}

std::uint64_t measure_by_schema(const schema& source, const node& type, std::span<const std::byte> input,
                                std::uint64_t first_bit, std::uint64_t end_bit, bool packed) {
  schema_reader reader(source, input, end_bit, keeping::nothing, nullptr, {});
  reader.in.bit = first_bit;
  reader.in.is_packed = packed;
  datum ignored;
  return reader.read(type, ignored) ? reader.in.bit - first_bit : unbounded;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
