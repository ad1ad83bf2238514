// The member table: each member's presence rule, flag and conditions, in the order of the list.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/plan/step_list.hpp>
#include <bitflect/reflect/misuse.hpp>
#include <bitflect/reflect/options.hpp>

namespace bitflect::detail {

/// What the rules need to know of a member's type.
struct type_facts {
  bool is_bool;
  bool is_integer;
  bool is_optional;
  bool is_clearable;
  bool is_const;
  bool is_bit_field;  ///< Or a retired member. There is no reference to either.
};

/// What `usually` says of a member's flag.
enum class usual_flag : std::uint8_t { unknown, clear, set };

struct member_entry {
  // Given.
  const char* name = "";
  type_facts type{};
  member_rules rules{};

  // Worked out.
  std::size_t part = 0;  ///< Which class lists it.
  rule presence = rule::always;
  std::size_t flag = none;
  std::size_t gate = none;    ///< The member whose flag it shares.
  std::size_t source = none;  ///< The members that `same_as` names.
  std::size_t memory = none;
  condition_list conditions{};
  usual_flag usual = usual_flag::unknown;
  bool is_leading = false;  ///< Its flag is an inline one that `flag_order` has moved behind the word.
  bool is_gate = false;
  bool is_named = false;  ///< Another member's payload depends on its flag.

  [[nodiscard]] constexpr bool is_sent() const { return presence != rule::skipped; }
  [[nodiscard]] constexpr bool exists() const { return is_sent() && presence != rule::missing; }
  [[nodiscard]] constexpr bool has_flag() const { return exists() && presence != rule::always; }
  [[nodiscard]] constexpr bool owns_flag() const { return has_flag() && presence != rule::gated; }
  [[nodiscard]] constexpr bool has_payload() const { return exists() && (presence != rule::truth || rules.echo); }
  [[nodiscard]] constexpr bool has_conditions() const { return rules.condition_count != 0; }
  [[nodiscard]] constexpr bool has_predicate() const {
    return rules.omit_if || rules.present_if || is_given(rules.source);
  }
  /// Its own value, and perhaps its default, is all that its step needs.
  [[nodiscard]] constexpr bool is_plain() const {
    return presence != rule::gated && presence != rule::missing && !has_predicate() && !has_conditions() &&
           !rules.echo && !type.is_bit_field && !is_gate;
  }
};

/// One class of a hierarchy.
struct part_facts {
  std::size_t field_count;
  std::size_t inherited_count;
  type_rules rules;
};

template <std::size_t N>
struct member_table {
  // One spare entry keeps the arrays from being empty. They are C arrays because each call to std::array's
  // operator[] costs the compiler more than the work around it.
  //
  // Here and in wire/rows/, an element of such an array must be assigned whole before it is used. Once g++ 12 has
  // changed one element at compile time, the next array with the same initialiser may start as zeros and not as its
  // defaults.
  // NOLINTBEGIN(modernize-avoid-c-arrays)
  member_entry members[N + 1]{};
  std::size_t owners[N + 1]{};       ///< By flag: the member that sets it.
  std::size_t constrained[N + 1]{};  ///< The members whose flag `when` can clear, each after those that it names.
  // NOLINTEND(modernize-avoid-c-arrays)
  std::size_t constrained_count = 0;
  std::size_t word_flags = 0;  ///< Flags below this number are in the word; the others are inline.
  std::size_t all_flags = 0;
  std::size_t flag_bits = none;
  bool bit_packed = false;
  bool extensible = false;
  bool has_conditions = false;
  bool has_gates = false;
  bool has_hook = false;
  bool has_usual_flags = false;
  bool has_skipped = false;
  bool has_rows = false;  ///< Its flags and steps come from its rows; see wire/rows/plan.hpp.
  fault mistake{};

  /// The member that `name` means to a list that covers the members from `first` up to `last`.
  [[nodiscard]] constexpr std::size_t find(const char* name, std::size_t first = 0, std::size_t last = N,
                                           bool is_sent = true) const {
    while (last-- > first)
      if (members[last].is_sent() == is_sent && detail::same_text(members[last].name, name)) return last;
    return none;
  }
};

}  // namespace bitflect::detail
