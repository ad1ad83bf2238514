// One member's presence rule, and what can be wrong with its options. It runs at compile time.
#pragma once

#include <cstddef>

#include <bitflect/plan/member_table.hpp>

namespace bitflect::detail {

constexpr rule rule_for(const member_entry& member) {
  const member_rules& rules = member.rules;
  if (rules.skip) return rule::skipped;
  if (rules.always_sent) return rule::always;
  if (is_given(rules.gate)) return rule::gated;
  if (is_given(rules.source)) return rule::predicate;
  if (rules.omit_default) return rule::differs;
  if (rules.omit_empty) return rule::non_empty;
  if (rules.flag || member.type.is_bool) return rule::truth;
  if (member.type.is_optional) return rule::engaged;
  return member.has_predicate() ? rule::predicate : rule::always;
}

/// What is wrong with the options that place a member's flag or depend on others.
constexpr problem placement_problem(const member_entry& member) {
  const member_rules& rules = member.rules;
  if (rules.echo && member.presence != rule::truth) return problem::echo_on_non_bool;
  if ((rules.inline_flag || rules.inverted) && !member.owns_flag()) return problem::inline_without_flag;
  if (rules.before_flags && member.has_flag()) return problem::before_flags_with_flag;
  if (rules.condition_count > rules.conditions.size()) return problem::too_many_conditions;
  return problem::none;
}

/// What is wrong with one member, taken alone.
constexpr problem problem_with(const member_entry& member, bool has_default_object) {
  const member_rules& rules = member.rules;
  const type_facts& type = member.type;
  const std::size_t rule_count = rules.gate_count + std::size_t{rules.omit_default} + std::size_t{rules.omit_empty} +
                                 std::size_t{rules.flag} + std::size_t{is_given(rules.source)};
  if (rules.has_misplaced || (rules.has_given_default && !rules.is_retired)) return problem::misplaced_option;
  if (rules.skip) return rules.option_count > 1 ? problem::skip_with_options : problem::none;
  if (type.is_const) return problem::const_member;
  if (rule_count > 1 || (rules.always_sent && (rule_count != 0 || member.has_predicate()))) return problem::two_rules;
  if (rules.flag && !type.is_integer) return problem::flag_on_non_integer;
  if (type.is_bit_field && !type.is_bool && !rules.flag && !rules.has_width && !rules.is_retired)
    return problem::bare_bit_field;
  if (rules.omit_empty && !type.is_clearable) return problem::omit_empty_on_non_container;
  if (rules.omit_default && !has_default_object) return problem::no_default_object;
  return placement_problem(member);
}

/// Takes a member off the wire.
constexpr void make_missing(member_entry& member) {
  member.presence = rule::missing;
  member.rules = {};
}

}  // namespace bitflect::detail
