// The changes after which a new program still reads all that an old one wrote.
#include <bitflect/core/hide_macros.inc>

#include "diff_one_way.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "../schema/leaves.hpp"

namespace bitflect::detail {
namespace {

bool is_within(const std::pair<datum, datum>& inner, const std::pair<datum, datum>& outer) {
  return !(inner.first < outer.first) && !(outer.second < inner.second);
}

std::pair<datum, datum> enum_bounds(const node& type) {
  return {number_of(type.least, type.is_signed), number_of(type.most, type.is_signed)};
}

bool keeps_codes(const node& old, const node& now, bool is_packed) {
  if (old.type == kind::varint) return now.bits >= old.bits && !(old.is_signed && old.twos_complement);
  // A sign bit would move, and the bits that round a number up to a byte must be zero.
  const bool is_offset = old.type == kind::range && !old.full_width;
  const bool has_index = old.type == kind::choice || old.type == kind::enumeration || old.type == kind::flags;
  const bool is_plain = (old.type == kind::integer || old.type == kind::range) && !old.is_signed;
  return (is_offset || has_index || is_plain) && now.bits >= old.bits &&
         field_bits(old.bits, is_packed) == field_bits(now.bits, is_packed);
}

}  // namespace

fact_names widened_facts(const node& old, const node& now, bool is_packed) {
  fact_names facts;
  if (old.type != now.type) return facts;
  if (now.limit >= old.limit) facts.insert("limit");
  if (now.limit == unbounded) facts.insert("limit_unit");
  if (keeps_codes(old, now, is_packed)) facts.insert("bits");
  if (old.type == kind::range && is_within(bounds_of(old), bounds_of(now))) {
    facts.insert("hi");
    if (old.full_width) facts.insert("lo");
  }
  if (old.type == kind::flags && (old.mask & ~now.mask) == 0) facts.insert("mask");
  if (old.has_bounds && now.has_bounds && is_within(enum_bounds(old), enum_bounds(now))) facts.insert("most");
  return facts;
}

bool only_gains_values(const node& old, const node& now) {
  if ((old.type != kind::enumerator && !old.full_width) || now.enumerators.size() <= old.enumerators.size())
    return false;
  std::set<std::pair<std::string_view, std::uint64_t>> known;
  for (const named_value& next : now.enumerators) known.emplace(next.name, next.value);
  return std::ranges::all_of(old.enumerators,
                             [&](const named_value& next) { return known.contains({next.name, next.value}); });
}

bool is_absent_in_old(const node& old, const node& now, const member_node& appended) {
  if (now.has_rows) return false;
  const auto is_clear = [&](std::size_t flag) {
    const step& sent_by = now.flags[flag].sent_by;
    return flag >= old.word_flags && sent_by.is_word() && (sent_by.translate(0) >> (flag - sent_by.flag) & 1U) == 0;
  };
  if (appended.has_flag() && is_clear(appended.flag)) return true;
  // A flag of the word that is inverted would be read as set, whatever its conditions say.
  if (appended.owns_flag() && now.flags[appended.flag].sent_by.is_word()) return false;
  for (std::size_t c = 0; c < appended.conditions.size(); ++c)
    if (appended.conditions.wanted(c) && is_clear(appended.conditions.flag(c))) return true;
  return false;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
