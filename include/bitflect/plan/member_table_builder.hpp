// Works out a member table from the members' options, or finds what is wrong with them. It runs at compile time.
#pragma once

#include <array>
#include <cstddef>

#include <bitflect/plan/member_table.hpp>
#include <bitflect/plan/presence.hpp>

namespace bitflect::detail {

template <std::size_t N, std::size_t Parts>
class member_table_builder {
 public:
  constexpr member_table_builder(member_table<N>& target, const std::array<part_facts, Parts>& parts)
      : plan_(target), parts_(parts) {}

  /// `version` is the dialect's, or `none` if it has only one.
  constexpr void build(bool has_default_object, std::size_t version) {
    static_cast<void>(assign_rules(has_default_object) && find_duplicates() && leave_out(version) && link_gates() &&
                      link_sources() && note_usual_flags() && !plan_.has_rows && number_flags() && link_conditions() &&
                      order_constrained());
  }

 private:
  constexpr bool refuse(problem what, const char* name) {
    plan_.mistake = {what, name};
    return false;
  }

  /// A retired member always has its default, so it cannot decide whether a live one travels, or stand for its value.
  static constexpr bool outlives(const member_entry& member, const member_entry& named) {
    return named.rules.is_retired && !member.rules.is_retired;
  }

  constexpr bool assign_rules(bool has_default_object) {
    std::size_t next = 0;
    for (std::size_t p = 0; p < Parts; ++p) {
      const part_facts& part = parts_[p];
      if (part.rules.flag_bits != none) plan_.flag_bits = part.rules.flag_bits;
      plan_.bit_packed = plan_.bit_packed || part.rules.bit_packed;
      plan_.extensible = plan_.extensible || part.rules.extensible;
      plan_.has_hook = plan_.has_hook || part.rules.has_hook;
      for (const std::size_t end = next + part.field_count; next < end; ++next) {
        member_entry& member = plan_.members[next];
        member.part = p;
        member.presence = rule_for(member);
        plan_.has_rows = plan_.has_rows || member.rules.needs_rows;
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
    std::array<const member_entry*, 2 * N + 1> table{};
    for (std::size_t i = 0; i < N; ++i) {
      const member_entry& member = plan_.members[i];
      std::size_t at = member.part;
      for (const char* c = member.name; *c != '\0'; ++c) at = at * 131 + static_cast<unsigned char>(*c);
      for (at %= table.size(); table[at] != nullptr; at = (at + 1) % table.size())
        if (table[at]->part == member.part && detail::same_text(table[at]->name, member.name))
          return refuse(problem::duplicate_member, member.name);
      table[at] = &member;
    }
    return true;
  }

  /// A name is looked up in the class that uses it, then in that class's bases.
  [[nodiscard]] constexpr std::size_t find(const member_entry& user, const char* name, bool is_sent = true) const {
    const part_facts& part = parts_[user.part];
    return plan_.find(name, ends_[user.part] - part.field_count - part.inherited_count, ends_[user.part], is_sent);
  }

  constexpr bool leave_out(std::size_t version) {
    bool has_changed = false;
    for (std::size_t i = 0; i < N && version != none; ++i) {
      member_entry& member = plan_.members[i];
      if (version >= member.rules.since && version < member.rules.until) continue;
      make_missing(member);
      has_changed = true;
    }
    while (has_changed) {
      has_changed = false;
      for (std::size_t i = 0; i < N; ++i) {
        if (!needs_missing_flag(plan_.members[i])) continue;
        detail::make_missing(plan_.members[i]);
        has_changed = true;
      }
    }
    return true;
  }

  /// A missing member's flag counts as clear, so this also drops each `unless` that names one.
  constexpr bool needs_missing_flag(member_entry& member) {
    const auto is_missing = [&](const char* name) {
      const std::size_t named = find(member, name);
      return named != none && plan_.members[named].presence == rule::missing;
    };
    member_rules& rules = member.rules;
    for (std::size_t c = rules.condition_count; c-- > 0;) {
      if (!is_missing(rules.conditions[c].name)) continue;
      if (rules.conditions[c].wanted) return true;
      rules.conditions[c] = rules.conditions[--rules.condition_count];
    }
    return is_given(rules.gate) && is_missing(rules.gate);
  }

  /// The reader copies its own value of the source, which must therefore be the writer's.
  constexpr bool link_sources() {
    for (std::size_t i = 0; i < N; ++i) {
      member_entry& member = plan_.members[i];
      if (!is_given(member.rules.source)) continue;
      member.source = find(member, member.rules.source);
      if (member.source == none) return refuse(problem::unknown_name, member.rules.source);
      const member_entry& source = plan_.members[member.source];
      if (outlives(member, source)) return refuse(problem::names_retired, member.name);
      if (member.source >= i || !source.is_plain() || member.type.is_bit_field)
        return refuse(problem::bad_source, member.name);
      if (!is_given(member.rules.memory)) continue;
      member.memory = find(member, member.rules.memory, false);
      if (member.memory == none || !plan_.members[member.memory].type.is_bool ||
          plan_.members[member.memory].type.is_bit_field)
        return refuse(problem::bad_source, member.name);
    }
    return true;
  }

  constexpr bool link_gates() {
    for (std::size_t i = 0; i < N; ++i) {
      member_entry& member = plan_.members[i];
      if (member.presence != rule::gated) continue;
      member.gate = find(member, member.rules.gate);
      if (member.gate == none) return refuse(problem::unknown_name, member.rules.gate);
      member_entry& gate = plan_.members[member.gate];
      if (outlives(member, gate)) return refuse(problem::names_retired, member.name);
      if (gate.presence != rule::truth) return refuse(problem::gate_not_bool, member.name);
      if (gate.rules.inline_flag && member.gate > i) return refuse(problem::flag_not_seen, member.name);
      gate.is_gate = gate.is_named = true;
    }
    return true;
  }

  constexpr member_entry& owner_of(member_entry& member) {
    return member.gate != none ? plan_.members[member.gate] : member;
  }

  /// A class's `usually` is about its own members and those of its bases, and replaces what the bases say.
  constexpr bool note_usual_flags() {
    for (std::size_t p = 0; p < Parts; ++p) {
      const name_list& list = parts_[p].rules.usually;
      if (!list.is_given) continue;
      plan_.has_usual_flags = true;
      const std::size_t first = ends_[p] - parts_[p].field_count - parts_[p].inherited_count;
      for (std::size_t i = first; i < ends_[p]; ++i) plan_.members[i].usual = usual_flag::clear;
      const char* name = list.first;
      for (std::size_t k = 0; k < list.count; ++k, name += length_of(name) + 1) {
        const std::size_t named = plan_.find(name, first, ends_[p]);
        if (named != none && plan_.members[named].presence == rule::missing) continue;
        if (named == none || !plan_.members[named].has_flag()) return refuse(problem::bad_usually, name);
        owner_of(plan_.members[named]).usual = usual_flag::set;
      }
    }
    return true;
  }

  /// A shared flag takes its number from whichever of its members comes first.
  constexpr void number(member_entry& member) {
    member_entry& owner = owner_of(member);
    if (owner.flag == none) owner.flag = plan_.all_flags++;
    member.flag = owner.flag;
  }

  /// Numbers the flags of the word, or the inline ones, that the `flag_order` of class `p` names.
  constexpr bool number_in_order(std::size_t p, bool is_inline) {
    const type_rules& rules = parts_[p].rules;
    const char* name = rules.flag_order.first;
    for (std::size_t k = 0; k < rules.flag_order.count; ++k, name += length_of(name) + 1) {
      const std::size_t named = plan_.find(name, ends_[p] - parts_[p].field_count, ends_[p]);
      if (named != none && plan_.members[named].presence == rule::missing) continue;
      if (named == none || !plan_.members[named].has_flag()) return refuse(problem::bad_flag_order, name);
      member_entry& owner = owner_of(plan_.members[named]);
      if (is_inline ? !owner.rules.inline_flag && !owner.is_leading : owner.rules.inline_flag) continue;
      if (owner.flag != none) return refuse(problem::bad_flag_order, name);
      number(owner);
      owner.is_leading = is_inline;
      owner.rules.inline_flag = false;
    }
    return true;
  }

  constexpr bool number_flags() {
    for (std::size_t p = 0; p < Parts; ++p) {
      if (!number_in_order(p, false)) return false;
      for (std::size_t i = ends_[p] - parts_[p].field_count; i < ends_[p]; ++i)
        if (member_entry& member = plan_.members[i]; member.has_flag() && !owner_of(member).rules.inline_flag)
          number(member);
    }
    plan_.word_flags = plan_.all_flags;
    for (std::size_t p = 0; p < Parts; ++p)
      if (!number_in_order(p, true)) return false;
    for (std::size_t i = 0; i < N; ++i)
      if (plan_.members[i].has_flag()) number(plan_.members[i]);
    return plan_.flag_bits >= plan_.word_flags || refuse(problem::too_few_flag_bits, "");
  }

  constexpr bool link_conditions() {
    for (std::size_t i = 0; i < N; ++i) {
      member_entry& member = plan_.members[i];
      for (std::size_t c = 0; c < member.rules.condition_count; ++c) {
        const condition& test = member.rules.conditions[c];
        std::size_t named = find(member, test.name);
        if (named == none) return refuse(problem::unknown_name, test.name);
        if (!plan_.members[named].has_flag()) return refuse(problem::condition_without_flag, member.name);
        if (plan_.members[named].gate != none) named = plan_.members[named].gate;
        member_entry& owner = plan_.members[named];
        if (outlives(member, owner)) return refuse(problem::names_retired, member.name);
        const bool unseen = member.is_leading ? owner.flag >= member.flag : owner.rules.inline_flag && named >= i;
        if (member.rules.before_flags || unseen) return refuse(problem::flag_not_seen, member.name);
        owner.is_named = true;
        member.conditions.add(owner.flag, test.wanted);
      }
    }
    return true;
  }

  constexpr bool order_constrained() {
    std::array<bool, N + 1> open{};  // By flag: whether `when` may still clear it.
    for (std::size_t i = 0; i < N; ++i)
      if (const member_entry& member = plan_.members[i]; member.owns_flag())
        open[member.flag] = member.has_conditions();
    for (const char* waiting = "any"; is_given(waiting);) {
      const std::size_t before = plan_.constrained_count;
      waiting = "";
      for (std::size_t i = 0; i < N; ++i) {
        const member_entry& member = plan_.members[i];
        if (!member.owns_flag() || !open[member.flag]) continue;
        bool ready = true;
        for (std::size_t c = 0; c < member.rules.condition_count; ++c)
          ready = ready && !open[member.conditions.flag(c)];
        if (ready)
          plan_.constrained[plan_.constrained_count++] = i;
        else
          waiting = member.name;
        open[member.flag] = !ready;
      }
      if (is_given(waiting) && plan_.constrained_count == before) return refuse(problem::circular_conditions, waiting);
    }
    return true;
  }

  member_table<N>& plan_;
  const std::array<part_facts, Parts>& parts_;
  std::array<std::size_t, Parts> ends_{};
};

}  // namespace bitflect::detail
