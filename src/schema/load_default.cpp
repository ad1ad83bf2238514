// Reads a member's default, which need not be a value that the member can send.
#include <bitflect/core/hide_macros.inc>

#include <string>
#include <utility>

#include "values.hpp"

namespace bitflect::detail {
namespace {

class default_reader {
 public:
  explicit default_reader(const schema& source) : schema_(&source) {}

  bool read(const node& type, datum& value) {
    std::string key = std::move(value.key);
    packed_value code;
    datum sent;
    const bool can_be_sent =
        !pack_value(*schema_, type, value, code, origin::cpp_type) && !unpack_value(*schema_, type, code, sent);
    if (can_be_sent) value = std::move(sent);
    const bool ok = can_be_sent || cursor.nested(type, [&] { return read_unchecked(type.unchecked(), value); });
    value.key = std::move(key);
    return ok;
  }

  schema_cursor cursor;

 private:
  /// The value must have the form of its type, and no more.
  bool read_unchecked(const node& type, datum& value) {
    if (type.type == kind::opaque && value.type == datum::form::text && !value.items.empty()) return true;
    if (type.type == kind::boolean || type.type == kind::net_token || type.type == kind::opaque)
      return refuse_form(cursor, "a value that the member can send", value);
    if (type.type == kind::flags && value.type == datum::form::list)
      return each(value, [&](datum& flag) { return read_unchecked(type, flag); });
    if (type.is_whole()) return whole_from(cursor, type, datum(value), value);
    if (type.is_scalar() || type.type == kind::scaled) return real_from(cursor, datum(value), is_single(type), value);
    if (type.is_numeric()) return read_vector(type, value);
    if (type.type == kind::optional) return value.is_null() || read_present(*type.value, value);
    if (type.type == kind::choice) {
      const node* const held = alternative_of(cursor, type, value);
      if (held != nullptr && value.items[0].key != "type") std::swap(value.items[0], value.items[1]);
      return held != nullptr && read(*held, value.items[1]);
    }
    if (type.is_record()) return read_members(type, value);
    return type.is_text || !type.has_parts() ? read_text(type, value) : read_elements(type, value);
  }

  bool each(datum& list, auto work) {
    return list.type == datum::form::list ? std::ranges::all_of(list.items, work) : refuse_form(cursor, "a list", list);
  }

  bool expect_size(const datum& value, std::uint64_t size) {
    return cursor.expect(value.has_parts() && value.items.size() == size, errc::invalid_value, "{} parts are needed",
                         size);
  }

  bool read_vector(const node& type, datum& value) {
    if (!expect_size(value, type.limit)) return false;
    value.type = type.components.empty() ? datum::form::list : datum::form::object;
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      if (!real_from(cursor, datum(value.items[i]), type.is_single, value.items[i])) return false;
      if (!type.components.empty()) value.items[i].key = type.components[i];
    }
    return true;
  }

  bool read_text(const node& type, datum& value) {
    if (value.type == datum::form::text) return true;
    if (!each(value, [&](const datum& unit) { return unit.is_whole() || refuse_form(cursor, "a code unit", unit); }))
      return false;
    show_as_text(value, type.is_text ? type.value->bits : type.unit_bits);
    return true;
  }

  bool read_present(const node& type, datum& value) {
    return needs_wrapping(type) ? expect_size(value, 1) && read(type, value.items[0]) : read(type, value);
  }

  bool read_elements(const node& type, datum& value) {
    if (type.count == nullptr && !expect_size(value, type.limit)) return false;
    return each(value, [&](datum& item) {
      if (type.key == nullptr || type.value == nullptr)
        return read(*(type.key != nullptr ? type.key : type.value), item);
      return expect_size(item, 2) && read(*type.key, item.items[0]) && read(*type.value, item.items[1]);
    });
  }

  bool read_members(const node& type, datum& value) {
    if (!expect_size(value, type.members.size())) return false;
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      const member_node& member = type.members[i];
      datum& item = value.items[i];
      if (value.type == datum::form::object && item.key != member.name)
        return cursor.refuse(errc::invalid_value, '"' + member.name + "\" is needed, not \"" + item.key + '"');
      item.key = member.name;
      if (item.is_null() && member.may_be_absent()) continue;
      if (bool truth = false; member.value == nullptr ? !bool_from(cursor, item, truth)
                              : member.has_flag()     ? !read_present(*member.value, item)
                                                      : !read(*member.value, item))
        return false;
    }
    value.type = datum::form::object;
    return true;
  }

  const schema* schema_;
};

}  // namespace

std::string load_default(const schema& source, member_node& member, datum& given) {
  datum value = given.type == datum::form::described ? given.items[0] : given;
  default_reader reader(source);
  if (!reader.read(*member.value, value)) return reader.cursor.problem.cause;
  for (const bool packed : {false, true})
    if (packed_value code; !pack_value(source, *member.value, value, code, origin::cpp_type, packed))
      member.default_code[packed ? 1 : 0] = std::move(code);
  member.default_text = to_json_lines(value);
  member.default_value = value;
  value.key = given.key;
  given = std::move(value);
  return "";
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
