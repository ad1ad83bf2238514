// Works out a layout from the members' options, or finds what is wrong with them. It runs at compile time.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

#include <bitflect/plan/layout.hpp>

namespace bitflect::detail {

constexpr rule rule_for(const slot& member) {
  const member_rules& rules = member.rules;
  if (rules.skip) return rule::skipped;
  if (rules.gate != nullptr) return rule::gated;
  if (rules.omit_default) return rule::differs;
  if (rules.omit_empty) return rule::non_empty;
  if (rules.flag || member.type.is_bool) return rule::truth;
  if (member.type.is_optional) return rule::engaged;
  return member.has_predicate() ? rule::predicate : rule::always;
}

/// What is wrong with one member, taken alone.
constexpr problem problem_with(const slot& member, bool has_default_object) {
  const member_rules& rules = member.rules;
  const type_facts& type = member.type;
  const std::size_t rule_count =
      rules.gate_count + std::size_t{rules.omit_default} + std::size_t{rules.omit_empty} + std::size_t{rules.flag};
  if (rules.has_misplaced) return problem::misplaced_option;
  if (rules.skip) return rules.option_count > 1 ? problem::skip_with_options : problem::none;
  if (type.is_const) return problem::const_member;
  if (rule_count > 1) return problem::two_rules;
  if (rules.flag && !type.is_integer) return problem::flag_on_non_integer;
  if (type.is_bit_field && !type.is_bool && !rules.flag && !rules.has_width) return problem::bare_bit_field;
  if (rules.omit_empty && !type.is_clearable) return problem::omit_empty_on_non_container;
  if (rules.omit_default && !has_default_object) return problem::no_default_object;
  if (rules.echo && member.presence != rule::truth) return problem::echo_on_non_bool;
  if (rules.inline_flag && !member.owns_flag()) return problem::inline_without_flag;
  if (rules.before_flags && member.has_flag()) return problem::before_flags_with_flag;
  if (rules.condition_count > rules.conditions.size()) return problem::too_many_conditions;
  return problem::none;
}

template <std::size_t N, std::size_t Parts>
class layout_builder {
 public:
  constexpr layout_builder(layout<N>& target, const std::array<part_facts, Parts>& parts)
      : plan_(target), parts_(parts) {}

  constexpr void build(bool has_default_object) {
    static_cast<void>(assign_rules(has_default_object) && find_duplicates() && link_gates() && number_flags() &&
                      link_conditions() && order_constrained());
    if (plan_.mistake.what == problem::none) order_steps();
  }

 private:
  constexpr bool refuse(problem what, const char* name) {
    plan_.mistake = {what, name};
    return false;
  }

  constexpr bool assign_rules(bool has_default_object) {
    std::size_t next = 0;
    for (std::size_t p = 0; p < Parts; ++p) {
      const part_facts& part = parts_[p];
      if (part.rules.flag_bits != none) plan_.flag_bits = part.rules.flag_bits;
      plan_.bit_packed = plan_.bit_packed || part.rules.bit_packed;
      plan_.has_hook = plan_.has_hook || part.rules.has_hook;
      for (const std::size_t end = next + part.field_count; next < end; ++next) {
        slot& member = plan_.members[next];
        member.part = p;
        member.presence = rule_for(member);
        if (const problem what = problem_with(member, has_default_object); what != problem::none)
          return refuse(what, member.name);
        if (part.rules.inline_flags && member.owns_flag()) member.rules.inline_flag = true;
      }
      ends_[p] = next;
    }
    return true;
  }

  /// Through a hash table, as comparing all pairs of a wide struct would take the compiler a noticeable time.
  constexpr bool find_duplicates() {
    std::array<const slot*, 2 * N + 1> table{};
    for (std::size_t i = 0; i < N; ++i) {
      const slot& member = plan_.members[i];
      std::size_t at = member.part;
      for (const char* c = member.name; *c != '\0'; ++c) at = at * 131 + static_cast<unsigned char>(*c);
      for (at %= table.size(); table[at] != nullptr; at = (at + 1) % table.size())
        if (table[at]->part == member.part && same_text(table[at]->name, member.name))
          return refuse(problem::duplicate_member, member.name);
      table[at] = &member;
    }
    return true;
  }

  /// A name is looked up in the class that uses it, then in that class's bases.
  [[nodiscard]] constexpr std::size_t find(const slot& user, const char* name) const {
    const part_facts& part = parts_[user.part];
    return plan_.find(name, ends_[user.part] - part.field_count - part.inherited_count, ends_[user.part]);
  }

  constexpr bool link_gates() {
    for (std::size_t i = 0; i < N; ++i) {
      slot& member = plan_.members[i];
      if (member.presence != rule::gated) continue;
      member.gate = find(member, member.rules.gate);
      if (member.gate == none) return refuse(problem::unknown_name, member.rules.gate);
      slot& gate = plan_.members[member.gate];
      if (gate.presence != rule::truth) return refuse(problem::gate_not_bool, member.name);
      if (gate.rules.inline_flag && member.gate > i) return refuse(problem::flag_not_seen, member.name);
      gate.is_gate = gate.is_named = true;
    }
    return true;
  }

  /// A shared flag takes its number from whichever of its members is listed first.
  constexpr bool number_flags() {
    for (const bool is_inline : {false, true}) {
      plan_.word_flags = plan_.all_flags;
      for (std::size_t i = 0; i < N; ++i) {
        slot& member = plan_.members[i];
        slot& owner = member.gate != none ? plan_.members[member.gate] : member;
        if (!member.has_flag() || owner.rules.inline_flag != is_inline) continue;
        if (owner.flag == none) owner.flag = plan_.all_flags++;
        member.flag = owner.flag;
      }
    }
    return plan_.flag_bits >= plan_.word_flags || refuse(problem::too_few_flag_bits, "");
  }

  constexpr bool link_conditions() {
    for (std::size_t i = 0; i < N; ++i) {
      slot& member = plan_.members[i];
      for (std::size_t c = 0; c < member.rules.condition_count; ++c) {
        condition& test = member.rules.conditions[c];
        std::size_t named = find(member, test.name);
        if (named == none) return refuse(problem::unknown_name, test.name);
        if (!plan_.members[named].has_flag()) return refuse(problem::condition_without_flag, member.name);
        if (plan_.members[named].gate != none) named = plan_.members[named].gate;
        slot& owner = plan_.members[named];
        const bool unseen = owner.rules.inline_flag && named >= i;
        if (member.rules.before_flags || unseen) return refuse(problem::flag_not_seen, member.name);
        owner.is_named = true;
        test.flag = owner.flag;
      }
    }
    return true;
  }

  constexpr bool order_constrained() {
    std::array<bool, N + 1> open{};  // By flag: whether `when` may still clear it.
    for (std::size_t i = 0; i < N; ++i)
      if (const slot& member = plan_.members[i]; member.owns_flag()) open[member.flag] = member.has_conditions();
    for (const char* waiting = ""; waiting != nullptr;) {
      const std::size_t before = plan_.constrained_count;
      waiting = nullptr;
      for (std::size_t i = 0; i < N; ++i) {
        const slot& member = plan_.members[i];
        if (!member.owns_flag() || !open[member.flag]) continue;
        bool ready = true;
        for (std::size_t c = 0; c < member.rules.condition_count; ++c)
          ready = ready && !open[member.rules.conditions[c].flag];
        if (ready)
          plan_.constrained[plan_.constrained_count++] = i;
        else
          waiting = member.name;
        open[member.flag] = !ready;
      }
      if (waiting != nullptr && plan_.constrained_count == before) return refuse(problem::circular_conditions, waiting);
    }
    return true;
  }

  constexpr void order_steps() {
    for (const bool early : {true, false}) {
      for (std::size_t i = 0; i < N; ++i)
        if (plan_.members[i].is_sent() && plan_.members[i].rules.before_flags == early)
          plan_.steps[plan_.step_count++] = i;
      if (early) plan_.steps[plan_.step_count++] = word_step;
    }
  }

  layout<N>& plan_;
  const std::array<part_facts, Parts>& parts_;
  std::array<std::size_t, Parts> ends_{};
};

}  // namespace bitflect::detail
