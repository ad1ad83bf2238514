// The options that give a member its place on the wire: loading them, making steps of them, and showing them.
#include <bitflect/core/hide_macros.inc>

#include "../placement.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "../formatting.hpp"

namespace bitflect::detail {
namespace {

/// Finds the owner of each flag, and checks that the flags are numbered from 0, those of the word first.
void link_flags(const json_fields& from, node& to) {
  for (std::size_t i = 0; i < to.members.size(); ++i) {
    const member_node& member = to.members[i];
    if (!member.owns_flag()) continue;
    to.flags.resize(std::max(to.flags.size(), member.flag + 1));
    from.require(std::exchange(to.flags[member.flag].owner, i) == none, "members",
                 "two have flag " + std::to_string(member.flag));
    if (!member.options.inline_flag && !member.is_leading) to.word_flags = std::max(to.word_flags, member.flag + 1);
  }
  bool is_sound = std::ranges::all_of(to.flags, [](const flag_node& flag) { return flag.owner != none; });
  bool is_word_first = true;
  for (const member_node& member : to.members) {
    is_sound = is_sound && (!member.has_flag() || member.flag < to.flags.size());
    for (std::size_t c = 0; c < member.conditions.size(); ++c)
      is_sound = is_sound && member.conditions.flag(c) < to.flags.size();
    if (member.options.inline_flag || member.is_leading) is_word_first = is_word_first && member.flag >= to.word_flags;
  }
  from.require(is_sound, "members", "a flag belongs to none of them");
  from.require(to.extensible || to.word_flags <= to.flag_bits, "flag_bits", "it is too small for the flags");
  from.require(to.extensible || is_word_first, "members", "an inline flag has a number within the flag word");
}

/// Appends a flag to `flag_order`, after those that its conditions name. A circle of conditions reaches the limit.
bool order_flag(node& to, std::size_t flag, std::vector<bool>& is_ordered, std::size_t depth_left = 1000) {
  if (is_ordered[flag]) return true;
  const condition_list& conditions = to.members[to.flags[flag].owner].conditions;
  for (std::size_t c = 0; c < conditions.size(); ++c)
    if (depth_left == 0 || !order_flag(to, conditions.flag(c), is_ordered, depth_left - 1)) return false;
  is_ordered[flag] = true;
  to.flag_order.push_back(flag);
  return true;
}

}  // namespace

rule load_presence(const json_fields& from) {
  const auto presence = static_cast<rule>(from.one_of("presence", rule_names));
  from.require(presence != rule::skipped && presence != rule::missing, "presence", "such a member is not described");
  return presence;
}

void load_placement(const json_fields& from, std::size_t count, member_placement& to) {
  to.options = {from.flag("before_flags"), from.flag("inline"), from.flag("inverted")};
  to.is_leading = from.flag("leading");
  if (to.presence != rule::always) to.flag = from.number("flag", 0, count - 1);
  from.require((to.flag != none && to.presence != rule::gated) || !(to.options.inline_flag || to.is_leading), "",
               "a member without a flag cannot place one");
  from.require(to.flag == none || !to.options.before_flags, "before_flags", "a member with a flag cannot have it");
  for (const json_fields& test : from.list("conditions"))
    if (from.require(to.conditions.size() < condition_list::capacity, "conditions", "there are too many"))
      to.conditions.add(test.number("flag", 0, count - 1), !test.flag("unless"));
}

void build_steps(const json_fields& from, node& to, bool highest_first) {
  if (from.require(to.members.size() <= most_members, "members", "there are too many")) link_flags(from, to);
  std::vector<bool> is_ordered(to.flags.size());
  for (std::size_t flag = 0; flag < to.flags.size() && from.ok(); ++flag)
    from.require(order_flag(to, flag, is_ordered), "members", "their conditions form a circle");
  if (!from.ok()) return;

  const std::vector<member_placement> members(to.members.begin(), to.members.end());
  const word_placement word{to.word_flags, to.flag_bits, to.extensible, highest_first};
  to.state_words = to.flags.size() / 64 + 1;
  std::vector<std::size_t> owners(members.size());
  to.steps.resize(most_steps(members.size(), word));
  to.steps.resize(step_builder(members.data(), members.size(), owners.data()).build(word, to.steps.data()));
  for (const step& next : to.steps)
    for (std::size_t k = 0; k < next.flag_count; ++k) to.flags[next.flag + k].sent_by = next;
}

std::string presence_text(const node& parent, const member_node& member) {
  const auto owner = [&](std::size_t flag) { return parent.name_of_flag(flag); };
  std::string text;
  if (member.presence == rule::gated)
    text = "gated_by " + owner(member.flag);
  else if (member.presence != rule::predicate && (member.has_flag() || !member.may_be_absent()))
    text = rule_names[static_cast<std::size_t>(member.presence)];
  if (member.same_as != none) append_item(text, "same_as " + parent.members[member.same_as].name);
  for (const std::string& predicate : member.predicates)
    append_item(text, predicate.empty() ? "predicate" : "omit_if " + predicate);
  for (std::size_t c = 0; c < member.conditions.size(); ++c)
    append_item(text, (member.conditions.wanted(c) ? "when " : "unless ") + owner(member.conditions.flag(c)));
  if (member.options.inline_flag || member.is_leading) append_item(text, "inline");
  if (member.options.inverted) append_item(text, "inverted");
  return text;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
