// Turns a list's entries into rows: looks up the names in their options, and gives each flag its bit. It runs at
// compile time.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/plan/format.hpp>
#include <bitflect/plan/member_table.hpp>
#include <bitflect/wire/rows/rules.hpp>

namespace bitflect::detail {

/// An entry of a list, in wire order.
struct row_source {
  [[nodiscard]] constexpr bool has_flag() const { return presence != rule::always; }

  const char* name = "";
  row_rules rules{};
  member_rules common{};  ///< What the options of bitflect.hpp say.
  rule presence = rule::always;
  std::size_t entry = none;   ///< Its place in the list, or `none` for the flag word that a list without one is given.
  std::size_t member = none;  ///< Its place in the member table.
  bool is_number = false;
  bool is_bool = false;
  bool has_child = false;
};

constexpr bool shares_flag(const row_source& from) {
  for (std::size_t t = 0; t < from.rules.test_count; ++t)
    if (from.rules.tests[t].use == row_test::kind::present_with) return true;
  return from.presence == rule::gated;
}

struct row_sources {
  /// The nearest row of this name before `user`, or else the first after it.
  [[nodiscard]] constexpr std::size_t find(const char* name, std::size_t user) const {
    for (std::size_t i = lesser(user, count); i-- > 0;)
      if (same_text(items[i].name, name)) return i;
    for (std::size_t i = user; i < count; ++i)
      if (same_text(items[i].name, name)) return i;
    return none;
  }

  const row_source* items;
  std::size_t count;
};

class row_linker {
 public:
  /// `outer` has the rows that come before this struct in the one around it. `roles` gets the role of each row's head.
  constexpr row_linker(row_sources sources, row_sources outer, const wire_format& format, row* rows, head_role* roles)
      : sources_(sources), outer_(outer), format_(&format), rows_(rows), roles_(roles) {}

  constexpr bool link() {
    for (std::size_t i = 0; i < sources_.count; ++i)
      if (!start_row(i) || !link_head(i) || !link_flag(i)) return false;
    for (std::size_t i = 0; i < sources_.count; ++i)
      if (!link_tests(i) || !link_size(i)) return false;
    return true;
  }

  fault mistake{};

 private:
  using kind = row::kind;
  using flag_kind = row::flag_kind;

  constexpr bool require(bool holds, problem otherwise, const char* name) {
    if (!holds) mistake = {otherwise, name};
    return holds;
  }

  [[nodiscard]] constexpr const row_source& source(std::size_t i) const { return sources_.items[i]; }

  /// Whether each option of the row is one that its kind takes.
  static constexpr bool has_fitting_options(const row_source& from, kind type) {
    const row_rules& rules = from.rules;
    const bool has_codec = type == kind::member || type == kind::number || type == kind::size;
    const bool is_member = from.member != none;
    return !rules.is_misused && is_member == (type == kind::member) && (rules.continued == 0 || type == kind::word) &&
           (rules.unit == 0 || type == kind::size) && (rules.other_value_options == 0 || has_codec) &&
           (rules.given_bits == 0 || has_codec || type == kind::constant) &&
           (rules.alignment == 0 || is_member || type == kind::padding) &&
           (rules.head_count == 0 || is_member ||
            (type == kind::constant && rules.head_count == 1 && rules.role == head_role::value)) &&
           (!rules.has_bit || from.has_flag() || type == kind::constant) &&
           (is_member ||
            !(from.common.has_misplaced || from.common.skip || from.common.omit_default || from.common.omit_empty ||
              from.common.omit_if || from.common.present_if || from.common.echo || is_given(from.common.gate)));
  }

  constexpr bool start_row(std::size_t i) {
    const row_source& from = source(i);
    const row_rules& rules = from.rules;
    row& to = rows_[i];
    to.name = from.name;
    to.type = rules.type == kind::member && from.member == none ? kind::padding : rules.type;
    to.presence = from.presence;
    to.has_child = from.has_child;
    to.ignores_reserved = rules.ignores_reserved && to.type != kind::member;
    to.unit = greater(to.type == kind::padding ? rules.alignment : rules.unit, 1U);
    if (!require(has_fitting_options(from, to.type), problem::bad_row, to.name)) return false;

    if (to.type == kind::word) {
      to.bits = rules.bits;
      to.highest_first = format_->is_highest_first();
      if (!require(to.bits - 1 < 64 && rules.continued <= low_bits(to.bits), problem::bad_word, to.name)) return false;
      for (unsigned number = 0; number < to.bits; ++number)
        to.continued |= (rules.continued >> number & 1U) << to.bit_number(number);
      word_ = i;
      next_bit_ = 0;
    }
    if (to.type == kind::constant) return start_constant(rules, to);
    if (to.type != kind::number) return true;
    const std::size_t member = sources_.find(rules.first, i);
    if (!require(member != none, problem::unknown_name, rules.first) ||
        !require(member > i && source(member).member != none && source(member).rules.head_count == 0 &&
                     roles_[member] == head_role::no_head && rules.other_value_options + rules.given_bits != 0,
                 problem::bad_row, to.name))
      return false;
    roles_[member] = rules.role;
    rows_[member].head[rows_[member].head_count++] = {.row = narrow<step_index>(i), .width = 64};
    return true;
  }

  constexpr bool start_constant(const row_rules& rules, row& to) {
    to.text_size = narrow<std::uint8_t>(rules.text_size);
    for (std::size_t k = 0; k < rules.text_size; ++k) to.text[k] = rules.text[k];
    if (rules.text_size != 0) return true;
    const unsigned in_word = rules.head_count != 0 ? rules.head[0]->width : unsigned{rules.has_bit};
    const unsigned bits = in_word != 0 ? in_word : (rules.given_bits != 0 ? rules.given_bits : rules.bits);
    if (!require(bits != 0, problem::constant_without_width, to.name)) return false;
    to.bits = in_word != 0 ? 0 : bits;
    to.value = rules.value.negative ? rules.value.bits & low_bits(bits) : rules.value.bits;
    return require(
        rules.value.is_whole && bits <= 64 && (!rules.value.negative || ~rules.value.bits <= low_bits(bits - 1)),
        problem::bad_constant, to.name);
  }

  constexpr bool place(std::size_t i, const named_bits& bits, row_bits& to) {
    const std::size_t word = is_given(bits.name.text) ? sources_.find(bits.name.text, i) : word_;
    return place(i, word, bits.first, bits.width, to);
  }

  /// Bits of a word, by the protocol's numbers.
  constexpr bool place(std::size_t i, std::size_t word, unsigned first, unsigned width, row_bits& to) {
    if (!require(word < i && rows_[word].type == kind::word, problem::no_word, source(i).name) ||
        !require(first < 64 && width <= 64 && first + width <= rows_[word].bits, problem::bit_outside_word,
                 source(i).name))
      return false;
    const unsigned shift = lesser(rows_[word].bit_number(first), rows_[word].bit_number(first + width - 1));
    to = {.row = narrow<step_index>(word), .shift = narrow<std::uint8_t>(shift), .width = narrow<std::uint8_t>(width)};
    if (word == word_) next_bit_ = first + width;
    return true;
  }

  constexpr bool link_head(std::size_t i) {
    const row_rules& rules = source(i).rules;
    row& to = rows_[i];
    if (to.type == kind::constant && rules.has_bit) return place(i, *rules.flag, to.head[to.head_count++]);
    if (rules.head_count != 0) roles_[i] = rules.role;
    for (std::size_t k = 0; k < rules.head_count; ++k) {
      const named_bits& part = *rules.head[k];
      const unsigned room = 64 - lesser(to.head_bits(), 63U);
      if (part.width != 0 ? !place(i, part, to.head[k])
                          : !find_operand(i, part.name.text, part.name.is_outer, true, to.head[k]))
        return false;
      if (part.width == 0) to.head[k].width = narrow<std::uint8_t>(lesser<unsigned>(to.head[k].width, room));
      ++to.head_count;
    }
    return true;
  }

  constexpr bool link_flag(std::size_t i) {
    const row_source& from = source(i);
    row& to = rows_[i];
    const bool has_bit = from.rules.has_bit;
    if (shares_flag(from)) {
      to.flag_at = flag_kind::shared;
      const bool can_share = from.presence == rule::always || from.presence == rule::engaged ||
                             from.presence == rule::truth || from.presence == rule::gated;
      if (!require(can_share && !has_bit && !from.common.inverted && !from.common.omit_if && !from.common.present_if,
                   problem::bad_row, to.name))
        return false;
      // A shared flag takes its number from whichever of its members comes first.
      const std::size_t gate = from.presence == rule::gated ? sources_.find(from.common.gate, i) : none;
      return gate == none || gate < i || source(gate).rules.has_bit || link_flag(gate);
    }
    if (!from.has_flag() || to.flag_at != flag_kind::no_flag) return true;

    const bool has_own_selector =
        roles_[i] == head_role::selector && from.presence == rule::engaged && !to.has_given_head();
    if (!has_bit && from.common.inline_flag) {
      to.flag_at = flag_kind::inlined;
    } else if (!has_bit && has_own_selector) {
      to.flag_at = flag_kind::selector;
      return require(!from.common.inverted, problem::bad_row, to.name);
    } else {
      to.flag_at = flag_kind::in_word;
      while (word_ != none && next_bit_ < 64 && (source(word_).rules.continued >> next_bit_ & 1U) != 0) ++next_bit_;
      if (!(has_bit ? place(i, *from.rules.flag, to.flag) : place(i, word_, next_bit_, 1, to.flag))) return false;
    }
    to.flag.is_inverted = from.common.inverted;
    return true;
  }

  /// The flag or, with `wants_value`, the value of the member that row `i` names.
  constexpr bool find_operand(std::size_t i, const char* name, bool is_outer, bool wants_value, row_bits& to) {
    const row_sources& all = is_outer ? outer_ : sources_;
    const std::size_t found = all.find(name, is_outer ? none : i);
    if (!require(found != none, is_outer ? problem::no_parent : problem::unknown_name, name)) return false;
    const row_source& named = all.items[found];
    if (!require(!is_outer || named.member != none, problem::no_parent, name)) return false;
    // A retired member always has its default, so it cannot decide whether or how a live one travels.
    if (!require(!named.common.is_retired || source(i).common.is_retired, problem::names_retired, source(i).name))
      return false;
    to = {.row = narrow<step_index>(found), .from = row_bits::kind::presence, .is_outer = is_outer, .width = 1};
    if (wants_value && named.presence != rule::truth) {
      to.from = row_bits::kind::value;
      to.width = named.is_bool ? 1 : 64;
      if (!require(named.is_number && !named.rules.hides_number, problem::not_a_number, source(i).name)) return false;
    } else if (!require(named.has_flag() || shares_flag(named), problem::condition_without_flag, source(i).name)) {
      return false;
    }
    if (is_outer || found < i) return true;
    // The flag of a later member is already in its word, if no condition can clear it.
    const bool is_free =
        to.from == row_bits::kind::presence && rows_[found].flag_at == flag_kind::in_word && !has_conditions(named);
    to = rows_[found].flag;
    return require(is_free && found != i, problem::named_too_late, source(i).name);
  }

  static constexpr bool has_conditions(const row_source& from) {
    for (std::size_t t = 0; t < from.rules.test_count; ++t)
      if (from.rules.tests[t].use != row_test::kind::needs) return true;
    return false;
  }

  constexpr bool link_tests(std::size_t i) {
    const row_source& from = source(i);
    for (std::size_t t = 0; t < from.rules.test_count; ++t)
      if (!add_test(i, from.rules.tests[t])) return false;
    if (from.presence != rule::gated) return true;
    return require(rows_[i].test_count < row::most_tests, problem::too_many_conditions, from.name) &&
           add_test(i, {row_test::kind::present_with, from.common.gate});
  }

  constexpr bool add_test(std::size_t i, const listed_test& listed) {
    row_test& to = rows_[i].tests[rows_[i].test_count++] = row_test();
    to.use = listed.use;
    if (is_given(listed.name)) {
      to.name = listed.name;
      to.operand_count = 1;
      return find_operand(i, listed.name, false, false, to.operands[0]);
    }
    const named_test& from = *listed.test;
    to.name = from.names[0].text;
    to.is_mask = from.is_mask;
    to.value_count = narrow<std::uint8_t>(from.value_count);
    to.operand_count = narrow<std::uint8_t>(from.name_count);
    for (std::size_t k = 0; k < from.value_count; ++k) to.values[k] = from.values[k];
    for (std::size_t k = 0; k < from.name_count; ++k)
      if (!find_operand(i, from.names[k].text, from.names[k].is_outer, from.value_count != 0, to.operands[k]))
        return false;
    return true;
  }

  constexpr bool link_size(std::size_t i) {
    const row_rules& rules = source(i).rules;
    if (rules.type != kind::size) return true;
    std::size_t first = rules.covers == row_rules::extent::rest ? i + 1 : 0;
    std::size_t last = sources_.count - 1;
    if (rules.covers == row_rules::extent::named) {
      first = sources_.find(rules.first, i);
      last = sources_.find(rules.last, i);
      if (!require(first != none, problem::unknown_name, rules.first) ||
          !require(last != none, problem::unknown_name, rules.last))
        return false;
    }
    rows_[i].first = narrow<step_index>(first);
    rows_[i].last = narrow<step_index>(last);
    return require(rules.other_value_options + rules.given_bits != 0, problem::bad_size, source(i).name);
  }

  row_sources sources_;
  row_sources outer_;
  const wire_format* format_;
  row* rows_;
  head_role* roles_;
  std::size_t word_ = none;  ///< The last word so far.
  unsigned next_bit_ = 0;
};

}  // namespace bitflect::detail
