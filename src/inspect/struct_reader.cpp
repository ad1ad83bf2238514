// Decodes structs by a schema: their flags, and each member under its presence rule.
#include <utility>
#include <vector>

#include "reader.hpp"

namespace bitflect::detail {

using form = datum::form;

namespace {

std::uint64_t count_values(const datum& value) {
  std::uint64_t count = 1 + value.text.size() / sizeof(datum);
  for (const datum& item : value.items) count += count_values(item);
  return count;
}

}  // namespace

bool schema_reader::read_memcpy(const node& type, datum& value) {
  value.type = form::object;
  for (const member_node& member : type.members) {
    datum held;
    if (!skip(role::padding, member.padding) ||
        !inside({&member.name, 0, &type, &member}, held, [&](visit& /*seen*/) { return read(*member.value, held); }))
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
  const bool ok = inside({&member.name, 0, &type, &member}, value, [&](visit& seen) {
    bool is_known = true;
    if (!read_flags(is_known)) return false;
    seen.is_present = is_known && member.travels(flags);
    if (member.value == nullptr) value = datum::of(seen.is_present);
    return keeping_tree(member.is_copied, [&] {
      if (!is_known) return store_default(member, value);
      return read_payload(member, flags, value, seen.is_default) &&
             (seen.is_present || check_copy(type, index, flags, object));
    });
  });
  value.key = std::move(object.items[index].key);
  object.items[index] = std::move(value);
  return ok;
}

bool schema_reader::store_default(const member_node& member, datum& value) {
  if (!member.default_value || member.presence == rule::differs || kept_ == keeping::nothing) return true;
  const bool is_written = kept_ == keeping::text && member.default_value->has_parts();
  if (!spend(is_written ? 1 : count_values(*member.default_value), member.default_text.size())) return false;
  const bool wraps = member.has_flag() && member.value != nullptr && needs_wrapping(*member.value);
  (wraps ? value.push({}) : value) = is_written ? datum{form::written, 0, member.default_text} : *member.default_value;
  return true;
}

bool schema_reader::check_copy(const node& type, std::size_t index, const std::vector<bool>& flags,
                               const datum& object) {
  const member_node& member = type.members[index];
  const auto is_copy = [&](std::size_t i) {
    return type.members[i].same_as != none && type.members[i].is_allowed(flags) && object.items[i].is_null();
  };
  if (!member.checks_copy || !is_copy(index)) return true;
  while (is_copy(index)) index = type.members[index].same_as;
  const member_node& source = type.members[index];
  if (source.value == nullptr) return true;
  const datum* copy = &object.items[index];
  // The flag of an optional is part of its value, and any other flag is not.
  const bool wraps = source.has_flag() && needs_wrapping(*source.value);
  if (copy->is_null() && (source.has_flag() || !source.conditions.empty())) {
    const bool is_emptied = source.presence == rule::engaged || source.presence == rule::non_empty;
    if (!source.default_value || (is_emptied && (wraps || source.is_allowed(flags)))) return true;
    copy = &*source.default_value;
  } else if (wraps && source.presence != rule::engaged) {
    copy = copy->items.data();
  }
  packed_value code;
  const failure problem = pack_value(*schema_, *member.value, *copy, code, origin::cpp_type);
  return !problem || problem.code == errc::unknown_type || in.refuse(problem.code, problem.cause);
}

bool schema_reader::can_be_empty(const member_node& member) {
  if (member.value == nullptr) return !member.echo;
  // A user's codec that declares less than a byte may count on being rounded up.
  if (sizes_.of(*member.value, *schema_, true).least >= 8) return false;
  const std::size_t depth = in.path.size();
  datum value;
  unseen([&] { return read(*member.value, value); });
  in.path.resize(depth);
  return std::exchange(in.problem, {}).code != errc::truncated;
}

bool schema_reader::read_payload(const member_node& member, const std::vector<bool>& flags, datum& value,
                                 bool& is_default) {
  const std::uint64_t start = in.bit;
  in.point_at(start);
  if (!member.travels(flags))
    return in.expect(
        !schema_->is_native() || !member.has_flag() || member.presence == rule::gated || !flags[member.flag],
        errc::not_canonical, "its flag is set although when or unless leaves it out");
  if (bool again = true; member.value == nullptr)
    return (!member.echo || read_bool(role::echo, schema_->bool_bits, again)) &&
           in.expect(again, errc::not_canonical, "the echo of a true bool is false");
  if (!in.charge(1, member.memory) ||
      !(member.has_flag() ? read_present(*member.value, value) : read(*member.value, value)))
    return false;
  in.point_at(start);
  if (member.field_range) {
    const datum number = sort_value(*member.value, value);
    if (number < member.field_range->first || member.field_range->second < number)
      return in.fail(errc::out_of_range, "the value does not fit the bit-field");
  }
  const auto& usual = member.default_code[in.is_packed ? 1 : 0];
  is_default = usual && in.has_read(start, *usual);
  const bool is_empty = value.type != form::written && value.items.empty() && value.text.empty();
  return in.expect(!member.refuses_default || !(member.presence == rule::non_empty ? is_empty : is_default),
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
                 (start != in.end || !member.travels(flags) || can_be_empty(member));
      return true;
    };
    if (!read_member(type, index, flags, value, read_flags)) return false;
  }
  return true;
}

}  // namespace bitflect::detail
