// What changed in one node or one member.
#include <bitflect/core/hide_macros.inc>

#include "diff_facts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "../schema/leaves.hpp"
#include "../schema/placement.hpp"
#include "../schema/row_text.hpp"
#include "report_text.hpp"

namespace bitflect::detail {
namespace {

/// Whether its width follows from how many alternatives, enumerators or flags it has.
bool has_index(const node& type) {
  return type.type == kind::choice || type.type == kind::enumeration || (type.type == kind::flags && !type.full_width);
}

/// Any key counts but those that are known not to, so that a new one errs towards "breaking".
bool is_wire_fact(const node& type, const datum& fact) {
  constexpr std::array<std::string_view, 11> notes{"name",   "clamp",  "single", "text",        "hashed",     "derived",
                                                   "reader", "memory", "sorted", "signed_char", "keeps_order"};
  if (fact.type == datum::form::list || fact.type == datum::form::object) return false;
  if (fact.key == "bits" && has_index(type)) return false;
  if (fact.key == "mask") return type.full_width;
  if (fact.key == "least" || fact.key == "most") return false;
  if (fact.key == "signed") return type.type != kind::range;
  if (fact.key == "limit_unit") return type.limit != unbounded;
  return std::find(notes.begin(), notes.end(), fact.key) == notes.end();
}

bool is_unset(const datum& fact) { return fact.is_null() || (fact.type == datum::form::boolean && fact.bits == 0); }

bool is_same_fact(const datum& a, const datum& b) {
  if (a.is_number() && b.is_number()) return !(a < b) && !(b < a);
  return a == b || (is_unset(a) && is_unset(b));
}

std::string shown(const datum& value) {
  constexpr std::size_t longest = 80;
  const std::string text = value.is_null() ? "none" : to_json_line(value);
  return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

std::string from_to(const std::string& what, const std::string& old, const std::string& now) {
  return "its " + what + " changed from " + old + " to " + now;
}

/// What changed in the values that two nodes of one kind have room for.
std::string width_change(const node& old, const node& now, const fact_names& ignored) {
  if (has_index(old) && has_index(now) && old.bits != now.bits && !ignored.contains("bits")) {
    const bool has_grown =
        now.alternatives.size() + now.enumerators.size() > old.alternatives.size() + old.enumerators.size();
    return from_to("width", std::to_string(old.bits), counted(now.bits, "bit")) +
           (has_grown ? " as it gained an alternative" : "") +
           ", so each side may misread it and what follows without an error; bitflect::reserve_bits in both versions "
           "keeps a width fixed";
  }
  if (has_index(old) && old.type == kind::flags && (now.mask & low_bits(bits_for(old.mask))) != old.mask)
    return "a flag was removed, or added below another, which moves the flags above it";
  if (old.has_bounds && now.has_bounds && (old.least != now.least || old.most != now.most) && !ignored.contains("most"))
    return "the values that its enum can hold changed, and each side refuses those that it cannot";
  return "";
}

/// Compares by position, as members may have been renamed or appended.
bool is_same_value(const datum& a, const datum& b) {
  if (a.type != b.type || a.bits != b.bits || a.text != b.text ||
      (a.type == datum::form::list && a.items.size() != b.items.size()))
    return false;
  for (std::size_t i = 0; i < std::min(a.items.size(), b.items.size()); ++i)
    if (!is_same_value(a.items[i], b.items[i])) return false;
  return true;
}

/// Flags go by the members that own them, as appending to an extensible struct can change their numbers. The flag of a
/// test is `none`, unless the test only says that a member is present.
std::size_t owner_of(const node& parent, std::size_t flag) {
  const step& set_by = parent.flags[flag].sent_by;
  if (parent.flags[flag].owner != none || set_by.type != step::kind::test) return parent.flags[flag].owner;
  const step_test& test = parent.details_of(set_by).test;
  const bool is_one_flag = test.value_count == 0 && test.operand_count == 1 && test.operands[0].is_flag;
  return is_one_flag ? parent.flags[test.operands[0].flag()].owner : none;
}

auto presence_of(const node& parent, const member_node& member) {
  std::set<std::pair<std::size_t, bool>> conditions;
  for (std::size_t c = 0; c < member.conditions.size(); ++c)
    conditions.emplace(owner_of(parent, member.conditions.flag(c)), member.conditions.wanted(c));
  // Where its own flag travels, and the bit that says that the flag is clear.
  std::tuple<bool, bool, std::uint64_t> own_flag;
  if (member.owns_flag()) {
    const step& flags = parent.flags[member.flag].sent_by;
    own_flag = {flags.is_word(), parent.is_part_of_member(flags),
                flags.is_flags() ? flags.translate(0) >> (member.flag - flags.flag) & 1U : 0};
  }
  return std::tuple(member.presence, member.has_flag() ? owner_of(parent, member.flag) : none, conditions,
                    member.same_as, own_flag);
}

/// The first key of two nodes of one kind that differs, in words; empty if there is none.
std::string fact_change(const node& old, const node& now, const fact_names& ignored) {
  for (const datum* json : {old.json, now.json}) {
    for (const datum& fact : json->items) {
      if (!is_wire_fact(old, fact) || ignored.contains(fact.key)) continue;
      const datum& before = child(*old.json, fact.key);
      const datum& after = child(*now.json, fact.key);
      if (is_same_fact(before, after)) continue;
      const bool shows = encoding_text(old) != encoding_text(now) && old.enumerators.empty();
      return shows ? from_to("encoding", encoding_text(old), encoding_text(now))
                   : from_to('"' + fact.key + '"', shown(before), shown(after));
    }
  }
  return "";
}

}  // namespace

bool has_moved_alternative(const node& old, const node& now) {
  std::set<std::string_view> names;
  for (const node* alternative : now.alternatives) names.insert(alternative->name);
  for (std::size_t i = 0; i < std::min(old.alternatives.size(), now.alternatives.size()); ++i)
    if (const std::string& name = old.alternatives[i]->name;
        !name.empty() && name != now.alternatives[i]->name && names.contains(name))
      return true;
  return false;
}

bool is_default_newly_kept(const member_node& old, const member_node& now) {
  if (now.value == nullptr || !now.default_value) return false;
  if (old.default_value) return now.value->clamps && old.default_code[1] && !now.default_code[1];
  return !now.default_code[1] || (now.presence != rule::engaged && now.presence != rule::non_empty);
}

bool has_reserved_width(const node& type) {
  if (type.type == kind::flags) return !type.full_width && std::cmp_less(std::popcount(type.mask), type.bits);
  if (type.type == kind::choice && type.selector != nullptr) return true;
  return has_index(type) && type.json->find("bits") != nullptr;
}

std::string encoding_change(const node& old, const node& now, const fact_names& ignored) {
  const auto whole = [&] { return from_to("encoding", encoding_text(old), encoding_text(now)); };
  if (old.type != now.type || old.extensible != now.extensible) return whole();
  if (old.has_rows != now.has_rows && !old.extensible)
    return "only one version lays it out in rows, with words or constants of its own";
  if ((old.selector == nullptr) != (now.selector == nullptr) || (old.value == nullptr) != (now.value == nullptr) ||
      (old.list == nullptr) != (now.list == nullptr))
    return whole();
  if (old.codes.size() > now.codes.size() || !std::equal(old.codes.begin(), old.codes.end(), now.codes.begin()))
    return "the codes of its alternatives changed";
  if (std::string change = width_change(old, now, ignored); !change.empty()) return change;
  if (old.alternatives.size() > now.alternatives.size()) return whole();
  if (old.type == kind::structure) return "";
  if (old.type == kind::opaque && old.name != now.name) return whole() + ", and a schema cannot see inside either";
  return fact_change(old, now, ignored);
}

std::string format_change(const schema& old, const schema& now) {
  if (is_built_in(*old.format) || is_built_in(*now.format))
    return *old.format == *now.format
               ? ""
               : "the dialect changed from " + std::string(old.format->name) + " to " + std::string(now.format->name);
  for (const std::string key : {"big_endian", "highest_first", "alignment", "counts", "bool_bits", "word_unit",
                                "canonical", "shrinks_enums", "has_lengths"})
    if (const datum &before = child(old.document, key), &after = child(now.document, key); !is_same_fact(before, after))
      return from_to("format's \"" + key + '"', shown(before), shown(after));
  return "";
}

std::string row_change(const node& old, const node& now, std::size_t index) {
  // Names do not travel, and the bits that a word has in use follow from the other rows.
  const auto wire_of = [index](const node& type) {
    row info = type.rows[index];
    info.name = nullptr;
    info.used = 0;
    info.has_child = false;
    for (row_test& test : info.tests) test.name = nullptr;
    return info;
  };
  if (wire_of(old) == wire_of(now)) {
    const std::size_t before = old.row_nodes[index].member;
    const std::size_t after = now.row_nodes[index].member;
    return before != none && old.members[before].same_as != now.members[after].same_as ? "its same_as changed" : "";
  }
  if (const std::string before = row_presence_text(old, index), after = row_presence_text(now, index); before != after)
    return from_to("presence rule", before, after);
  if (const std::string before = row_place_text(old, index), after = row_place_text(now, index); before != after)
    return from_to("place", before.empty() ? "its own" : before, after.empty() ? "its own" : after);
  return "a row that it depends on has moved";
}

std::string presence_change(const node& old_parent, const member_node& old, const node& now_parent,
                            const member_node& now) {
  if (presence_of(old_parent, old) != presence_of(now_parent, now)) {
    const std::string before = any_presence_text(old_parent, old);
    const std::string after = any_presence_text(now_parent, now);
    return before != after ? from_to("presence rule", before, after) : "a flag that it uses has moved";
  }
  if (old.owns_flag() && old.flag != now.flag && !old_parent.is_part_of_member(old_parent.flags[old.flag].sent_by))
    return from_to("flag", "bit " + std::to_string(old.flag), "bit " + std::to_string(now.flag));
  const auto added_or_removed = [](const std::string& option, bool is_on) {
    return option + (is_on ? " was added" : " was removed");
  };
  if (old.options.before_flags != now.options.before_flags)
    return added_or_removed("before_flags", now.options.before_flags);
  if (old.echo != now.echo) return added_or_removed("echo", now.echo);
  if (old.padding != now.padding) return "the padding ahead of it changed";
  return "";
}

bool holds_bit_field(const member_node& writer, const member_node& reader) {
  if (!reader.field_range || writer.value == nullptr || !writer.value->unchecked().is_whole()) return true;
  auto [least, most] = bounds_of(writer.value->unchecked());
  if (writer.field_range) {
    least = std::max(least, writer.field_range->first);
    most = std::min(most, writer.field_range->second);
  }
  return !(least < reader.field_range->first) && !(reader.field_range->second < most);
}

std::string default_change(const member_node& old, const member_node& now, bool may_be_unknown) {
  const bool is_stored = old.presence == rule::differs || old.presence == rule::gated ||
                         (old.presence == rule::predicate && old.same_as == none);
  if (!is_stored && old.conditions.size() == 0 && !may_be_unknown) return "";
  const datum unset = old.value == nullptr ? datum::of(false) : datum{};
  const datum& before = old.default_value ? *old.default_value : unset;
  const datum& after = now.default_value ? *now.default_value : unset;
  if (is_same_value(before, after)) return "";
  // A renamed enumerator, or a double that became a float, has other JSON and the same bits.
  if (old.default_code[1] && old.default_code[1] == now.default_code[1]) return "";
  return from_to("default", shown(before), shown(after)) + ", so the two sides disagree when it is absent";
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
