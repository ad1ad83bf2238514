// Finds the structs whose messages nearly always have the same members.
#include <bitflect/core/hide_macros.inc>

#include "usual_members.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <bitflect/codec/fast/run_cursor.hpp>

#include "../schema/formatting.hpp"
#include "../schema/json_fields.hpp"
#include "../schema/sizes.hpp"
#include "report_text.hpp"

namespace bitflect::detail {
namespace {

/// A pattern that nine messages in ten have is among the first few that are seen.
constexpr std::size_t most_patterns = 256;
constexpr std::uint64_t least_samples = 100;

}  // namespace

usual_members::usual_members(const schema& source) {
  size_finder sizes(source);
  for (const node& type : source.nodes) {
    const bool has_names = !type.members.empty() && type.members[0].name != "0";
    if (type.type != kind::structure || type.extensible || type.has_rows || !has_names ||
        child(*type.json, "usually").bits != 0)
      continue;
    std::vector<bool> matters;
    for (const member_node& member : type.members) {
      const bool is_optional = member.value != nullptr && member.has_flag() && member.conditions.size() == 0;
      const size_range size = is_optional ? sizes.of(*member.value, true) : size_range{};
      matters.push_back(size.most != 0 && size.least == size.most && size.most <= 8 * largest_speculation);
    }
    if (std::ranges::count(matters, true) >= 2) structs_[&type].matters = std::move(matters);
  }
}

void usual_members::note(const path_step& member, std::size_t depth, bool is_present) {
  const auto found = structs_.find(member.parent);
  if (found == structs_.end()) return;
  struct_figures& figures = found->second;
  if (open_.size() <= depth) open_.resize(depth + 1);
  open_struct& current = open_[depth];
  current.pattern.resize(figures.matters.size());
  const auto index = static_cast<std::size_t>(member.member - member.parent->members.data());
  current.pattern[index] = is_present && figures.matters[index];
  if (++current.members_seen != figures.matters.size()) return;
  current.members_seen = 0;
  ++figures.count;
  if (figures.patterns.size() < most_patterns || figures.patterns.contains(current.pattern))
    ++figures.patterns[current.pattern];
}

void usual_members::advise(bandwidth_profile& profile) const {
  for (const auto& [type, figures] : structs_) {
    if (figures.count < least_samples) continue;
    const auto& [pattern, count] =
        *std::ranges::max_element(figures.patterns, {}, [](const auto& next) { return next.second; });
    if (10 * count < 9 * figures.count) continue;
    std::string names;
    for (std::size_t i = 0; i < pattern.size(); ++i)
      if (pattern[i]) append_item(names, json_string(type->members[i].name));
    profile.advice.push_back({type->name,
                              '`' + type->name + "` has the same members in " + percent_text(count, figures.count) +
                                  " of cases: `bitflect::usually(" + names +
                                  ")` makes those faster, and changes no byte",
                              0});
  }
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
