// Decodes packets, values and containers by a schema.
#include "reader.hpp"

#include <string>
#include <utility>

#include "text.hpp"

namespace bitflect::detail {

using form = datum::form;

bool schema_reader::read_packet(datum& value) {
  if (schema_->messages.empty()) return in.refuse(errc::unknown_type, schema_->name);
  if (!schema_->is_set) {
    if (!read_message(schema_->messages[0], in.bit, value)) return false;
    in.point_at(in.bit);
    in.path = {{&schema_->name}};
    return in.expect(in.bit == in.end, errc::trailing_data, "{} bytes are left over after the message",
                     in.remaining_bits() / 8);
  }
  for (value = {form::list}; in.bit != in.end;) {
    const std::uint64_t start = in.bit;
    datum id;
    if (!read_whole(in, {.type = kind::varint, .bits = 32}, id) ||
        !in.expect(id.bits < schema_->messages.size(), errc::unknown_type,
                   "message id {} is unknown; the last in the set is {}", id.bits, schema_->messages.size() - 1))
      return false;
    const message_node& message = schema_->messages[narrow<std::size_t>(id.bits)];
    datum& item = value.push({});
    item.add("type", datum::of(message.name));
    datum held;
    if (!read_message(message, start, held)) return false;
    item.add("value", std::move(held));
  }
  return true;
}

bool schema_reader::read(const node& type, datum& value) {
  in.point_at(in.bit);
  return in.expect(values_left_-- != 0, errc::too_large, "the message has too many values that take no bits") &&
         in.nested(type, [&] { return type.type >= kind::optional ? read_parts(type, value) : read_one(type, value); });
}

bool schema_reader::show(role what, std::uint64_t start, const datum& value) {
  if (watcher_ != nullptr && (in.bit != start || what == role::value))
    watcher_->field(in.path, what, start, in.bit - start, value);
  return true;
}

bool schema_reader::read_element(std::size_t index, const node& type, datum& value) {
  return inside({.index = index}, value, [&](bool& /*is_present*/) { return read(type, value); });
}

bool schema_reader::read_message(const message_node& message, std::uint64_t start, datum& value) {
  return inside({&message.name}, value, [&](bool& /*is_present*/) {
    show(role::type, start, datum::of(message.name));
    in.is_packed = message.packed;
    return read(*message.value, value) && read_padding();
  });
}

bool schema_reader::read_padding() {
  const std::uint64_t start = in.bit;
  std::uint64_t padding = 0;
  return in.in_bits([&] { return in.read(padding, narrow<unsigned>((0 - start) % 8)); }) &&
         in.expect(padding == 0, errc::stray_bits, "a padding bit is set") && show(role::padding, start, {});
}

bool schema_reader::read_bool(role what, unsigned bits, bool& truth) {
  const std::uint64_t start = in.bit;
  datum value;
  if (!read_whole(in, {.bits = bits}, value)) return false;
  truth = value.bits != 0;
  return show(what, start, value);
}

bool schema_reader::read_one(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  bool ok = false;
  if (type.is_check()) {
    ok = unseen([&] { return read(*type.value, value); });
    in.point_at(start);
    ok = ok && passes_check(in, type, value);
  } else if (type.type == kind::opaque) {
    ok = read_opaque(type, value);
  } else if (type.type <= kind::net_guid) {
    ok = read_whole(in, type, value);
  } else {
    ok = type.type <= kind::net_quat ? read_real(in, type, value) : read_engine_value(in, type, value);
  }
  return ok && show(role::value, start, value);
}

bool schema_reader::read_opaque(const node& type, datum& value) {
  if (type.reader == nullptr)
    return in.refuse(errc::unknown_type, "only compiled code can read the codec of " + type.name);
  const result got = type.reader(in.bytes, in.bit, in.end, in.is_packed, options_);
  if (!got) {
    const std::string message = got.error().message();
    in.point_at(got.error().bit_offset);
    return in.refuse(got.error().code, message.substr(0, message.rfind(" (at bit")));
  }
  std::string digits;
  for (std::uint64_t left = got.bits(), byte = 0; left != 0; left -= lesser<std::uint64_t>(left, 8)) {
    in.in_bits([&] { return in.read(byte, narrow<unsigned>(lesser<std::uint64_t>(left, 8))); });
    digits += hex_digits(byte, 2);
  }
  value = datum::of(type.name + ": " + digits);
  return true;
}

bool schema_reader::read_present(const node& type, datum& value) {
  return read(type, needs_wrapping(type) ? value.push({}) : value);
}

bool schema_reader::read_choice(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  std::uint64_t code = 0;
  datum held;
  if (!in.read_field(code, type.bits) ||
      !in.expect(code < type.alternatives.size(), errc::unknown_type, "type {} is not one of the {} that are listed",
                 code, type.alternatives.size()) ||
      !show(role::type, start, value.add("type", datum::of(code))) ||
      !read(*type.alternatives[narrow<std::size_t>(code)], held))
    return false;
  value.add("value", std::move(held));
  return true;
}

bool schema_reader::read_parts(const node& type, datum& value) {
  switch (type.type) {
    case kind::optional: {
      bool is_present = false;
      return read_bool(role::flag, 1, is_present) && (!is_present || read_present(*type.value, value));
    }
    case kind::choice:
      return read_choice(type, value);
    case kind::memcpy:
      return read_memcpy(type, value);
    case kind::structure:
      value = {form::object};
      for (const member_node& member : type.members) value.add(member.name, {});
      return type.extensible ? read_extensible(type, value) : read_struct(type, value);
    default:
      return read_container(type, value);
  }
}

bool schema_reader::read_container(const node& type, datum& value) {
  if (type.count == nullptr) return read_elements(type, type.limit, value);
  const std::uint64_t start = in.bit;
  datum count = datum::of(0U);
  if (!(type.count->type == kind::integer ? in.read_field(count.bits, type.count->bits)
                                          : read_whole(in, *type.count, count)) ||
      !in.expect(count.bits <= type.limit, errc::over_limit, "count {} is over the limit of {}", count.bits,
                 type.limit))
    return false;
  show(role::count, start, count);
  const std::uint64_t left = in.remaining_bits();
  const std::size_t depth = in.path.size();
  if (read_elements(type, count.bits, value)) return true;
  // The compiled codec refuses such a count at once. Here the elements that are there have been shown first.
  if (saturating_multiply(count.bits, sizes_.of_element(type, *schema_, in.is_packed).least) <= left) return false;
  in.problem = {};
  in.path.resize(depth);
  in.point_at(start);
  return in.fail(errc::truncated, "count {} needs more than the {} bits that are left", count.bits, left);
}

bool schema_reader::read_elements(const node& type, std::uint64_t count, datum& value) {
  const std::uint64_t start = in.bit;
  value.type = form::list;
  const auto read_all = [&] {
    for (std::uint64_t i = 0; i < count; ++i)
      if (!(type.key != nullptr ? read_entry(type, value)
                                : read_element(narrow<std::size_t>(i), *type.value, value.push({}))))
        return false;
    return true;
  };
  if (!type.is_text) return is_bit_run(type) ? read_bit_run(read_all) : read_all();
  if (!unseen(read_all)) return false;
  show_as_text(value, type.value->bits);
  return show(role::value, start, value);
}

bool schema_reader::read_entry(const node& type, datum& entries) {
  const std::size_t index = entries.items.size();
  datum& entry = entries.push({});
  const auto key_of = [&](const datum& item) -> const datum& { return type.value != nullptr ? item.items[0] : item; };
  return inside({.index = index}, entry, [&](bool& /*is_present*/) {
    const std::uint64_t start = in.bit;
    if (!read(*type.key, type.value != nullptr ? entry.push({}) : entry)) return false;
    in.point_at(start);
    if (index != 0 && type.order != key_order::own) {
      const datum& before = key_of(entries.items[index - 1]);
      if (type.repeats ? key_comes_first(*schema_, type, key_of(entry), before)
                       : !key_comes_first(*schema_, type, before, key_of(entry)))
        return in.fail(errc::not_canonical, "the key is a duplicate or out of order");
    }
    if (type.value == nullptr) return true;
    if (!read(*type.value, entry.push({}))) return false;
    in.point_at(start);
    const datum& last = entries.items[index != 0 ? index - 1 : 0];
    return in.expect(index == 0 || last.items[0] != entry.items[0] ||
                         !value_comes_first(*schema_, type, entry.items[1], last.items[1]),
                     errc::not_canonical, "the values of one key are out of order");
  });
}

bool schema_reader::skip(role what, std::uint64_t bits) {
  if (!in.need(bits)) return false;
  in.bit += bits;
  return show(what, in.bit - bits, {});
}

std::string path_text(std::span<const step> path) {
  std::string text;
  for (const step& next : path)
    text += next.name == nullptr ? '[' + std::to_string(next.index) + ']' : (text.empty() ? "" : ".") + *next.name;
  return text;
}

failure decode_packet(const schema& source, std::span<const std::byte> packet, datum& value, observer* watcher,
                      const void* options) {
  schema_reader walk(source, packet, std::uint64_t{8} * packet.size(), watcher, options);
  walk.read_packet(value = {});
  return walk.in.problem;
}

failure unpack_value(const schema& source, const node& type, const packed_value& code, datum& value) {
  schema_reader walk(source, code.bytes, code.bits, nullptr, nullptr);
  walk.read(type, value = {});
  return walk.in.problem;
}

}  // namespace bitflect::detail
