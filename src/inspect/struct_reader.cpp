// Decodes structs by a schema: their flags, and each member under its presence rule.
#include <utility>
#include <vector>

#include "reader.hpp"

namespace bitflect::detail {

using form = datum::form;

bool schema_reader::read_memcpy(const node& type, datum& value) {
  value.type = form::object;
  for (const member_node& member : type.members) {
    datum held;
    if (!skip(role::padding, member.padding) ||
        !inside({&member.name, 0, &type, &member}, held,
                [&](bool& /*is_present*/) { return read(*member.value, held); }))
      return false;
    value.add(member.name, std::move(held));
  }
  return skip(role::padding, type.extra_bits);
}

bool schema_reader::read_flag(const node& type, std::size_t flag, std::vector<bool>& flags) {
  bool bit = false;
  if (!read_bool(role::flag, 1, bit)) return false;
  flags[flag] = bit != type.members[type.owners[flag]].inverted;
  return true;
}

bool schema_reader::read_word(const node& type, std::vector<bool>& flags) {
  const std::uint64_t start = in.bit;
  const std::size_t size = in.is_packed ? type.flag_bits : 8 * bytes_for(type.flag_bits);
  datum names{form::list};
  if (!in.need(size)) return false;
  for (std::size_t flag = 0; flag < size; ++flag) {
    std::uint64_t bit = 0;
    in.in_bits([&] { return in.read(bit, 1); });
    in.point_at(start);
    if (flag >= type.word_flags) {
      if (bit != 0)
        return in.fail(errc::stray_bits, "flag {} is set, but the type has {} flags", flag, type.word_flags);
    } else if (const member_node& owner = type.members[type.owners[flag]]; (bit != 0) != owner.inverted) {
      flags[flag] = true;
      if (watcher_ != nullptr) names.push(datum::of(owner.name));
    }
  }
  show(role::flags, start, names);
  for (std::size_t flag = type.word_flags; flag < flags.size(); ++flag)
    if (const member_node& owner = type.members[type.owners[flag]];
        owner.is_leading && owner.is_allowed(flags) && !read_flag(type, flag, flags))
      return false;
  return true;
}

bool schema_reader::read_member(const node& type, std::size_t index, const std::vector<bool>& flags, datum& object,
                                auto read_flags) {
  const member_node& member = type.members[index];
  datum value;
  const bool ok = inside({&member.name, 0, &type, &member}, value, [&](bool& is_present) {
    bool is_known = true;
    if (!read_flags(is_known)) return false;
    is_present = is_known && member.travels(flags);
    if (!is_known && member.default_value && member.presence != rule::differs) {
      const bool wraps = member.has_flag() && member.value != nullptr && needs_wrapping(*member.value);
      (wraps ? value.push({}) : value) = *member.default_value;
    } else if (member.value == nullptr) {
      value = datum::of(is_present);
    }
    return !is_known || read_payload(member, flags, value);
  });
  value.key = member.name;
  object.items[index] = std::move(value);
  return ok;
}

bool schema_reader::read_payload(const member_node& member, const std::vector<bool>& flags, datum& value) {
  const std::uint64_t start = in.bit;
  in.point_at(start);
  if (!member.travels(flags))
    return in.expect(
        !schema_->is_native() || !member.has_flag() || member.presence == rule::gated || !flags[member.flag],
        errc::not_canonical, "its flag is set although when or unless leaves it out");
  if (bool again = true; member.value == nullptr)
    return (!member.echo || read_bool(role::echo, schema_->bool_bits, again)) &&
           in.expect(again, errc::not_canonical, "the echo of a true bool is false");
  if (!(member.has_flag() ? read_present(*member.value, value) : read(*member.value, value))) return false;
  in.point_at(start);
  const datum& payload = member.has_flag() && needs_wrapping(*member.value) ? value.items[0] : value;
  return in.expect(
      !member.refuses_default || (member.presence == rule::non_empty ? !payload.items.empty() || !payload.text.empty()
                                                                     : payload != member.default_value),
      errc::not_canonical, "the payload holds a value that the writer leaves out");
}

bool schema_reader::read_struct(const node& type, datum& value) {
  std::vector<bool> flags(type.owners.size());
  for (const std::size_t index : type.steps) {
    const auto read_inline = [&](bool& /*is_known*/) {
      const member_node& member = type.members[index];
      return !member.is_inline || !member.is_allowed(flags) || read_flag(type, member.flag, flags);
    };
    if (!(index == word_step ? read_word(type, flags) : read_member(type, index, flags, value, read_inline)))
      return false;
  }
  return true;
}

bool schema_reader::read_extensible(const node& type, datum& value) {
  const std::uint64_t start = in.bit;
  datum length;
  if (!read_whole(in, varint_node(), length) || !show(role::length, start, length) ||
      !in.expect(length.bits <= in.remaining_bits(), errc::truncated,
                 "the input ends: {} bits are needed and {} are left", length.bits, in.remaining_bits()))
    return false;
  const std::uint64_t outer_end = std::exchange(in.end, in.bit + length.bits);
  const bool ok = in.in_bits([&] { return read_body(type, value); }) && skip(role::unknown, in.remaining_bits());
  in.end = outer_end;
  return ok && (in.is_packed || read_padding());
}

bool schema_reader::read_body(const node& type, datum& value) {
  std::vector<bool> flags(type.owners.size());
  std::vector<bool> is_placed(flags.size());
  std::vector<bool> is_read(flags.size());
  for (const std::size_t index : type.steps) {
    if (index == word_step) continue;
    const member_node& member = type.members[index];
    const auto read_flags = [&](bool& is_known) {
      const std::uint64_t start = in.bit;
      each_new_flag(member, is_placed, [&](std::size_t flag) {
        is_read[flag] = in.bit != in.end;
        return !is_read[flag] || read_flag(type, flag, flags);
      });
      is_known = (!member.has_flag() || is_read[member.flag]) &&
                 (start != in.end || !member.travels(flags) || sizes_.of_payload(member, *schema_, true).most == 0);
      return true;
    };
    if (!read_member(type, index, flags, value, read_flags)) return false;
  }
  return true;
}

}  // namespace bitflect::detail
