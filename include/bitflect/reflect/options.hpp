// The options that decide whether a member travels, and those that apply to a whole type.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include <bitflect/reflect/misuse.hpp>

namespace bitflect {
namespace detail {

inline constexpr std::size_t none = ~std::size_t{0};

struct condition {
  const char* name = nullptr;
  bool wanted = true;
};

/// The options that move a member or its flag on the wire. plan/step_list.hpp gives them their meaning.
struct placement_options {
  bool before_flags = false;
  bool inline_flag = false;
  bool inverted = false;
};

/// Everything that a member's options say, but for predicates and encodings.
struct member_rules : placement_options {
  bool flag = false;
  bool always_sent = false;
  bool omit_default = false;
  bool omit_empty = false;
  bool omit_if = false;
  bool present_if = false;
  bool skip = false;
  bool echo = false;
  bool is_time = false;
  bool for_everyone = false;
  bool is_retired = false;
  bool has_given_default = false;
  bool has_width = false;
  bool has_misplaced = false;
  bool needs_rows = false;  ///< It has an option of <bitflect/wire.hpp> that the step list cannot express.
  std::size_t option_count = 0;
  const char* gate = "";
  std::size_t gate_count = 0;
  const char* source = "";  ///< `same_as`
  const char* memory = "";
  std::size_t since = 0;
  std::size_t until = none;
  std::size_t condition_count = 0;
  std::array<condition, 8> conditions{};
};

struct name_list {
  const char* first = nullptr;  ///< Each name follows the terminator of the one before.
  std::size_t count = 0;
  bool is_given = false;
};

struct type_rules {
  std::size_t flag_bits = none;
  std::size_t size = none;
  name_list flag_order{};
  name_list usually{};
  bool bit_packed = false;
  bool inline_flags = false;
  bool extensible = false;
  bool partial = false;
  bool has_hook = false;
  bool has_misplaced = false;
};

template <class Rules, auto Switch>
struct switch_option {
  constexpr void apply(Rules& rules) const { rules.*Switch = true; }
};

template <auto Switch>
using member_switch = switch_option<member_rules, Switch>;

template <class Rules, std::size_t Rules::* Number>
struct number_option {
  constexpr void apply(Rules& rules) const { rules.*Number = value; }
  std::size_t value;
};

template <class F>
struct omit_if_option : member_switch<&member_rules::omit_if> {
  F predicate;
};

template <class F>
struct present_if_option : member_switch<&member_rules::present_if> {
  F predicate;
};

template <class F>
struct after_decode_option : switch_option<type_rules, &type_rules::has_hook> {
  F hook;
};

template <std::size_t Size>
struct gate_option {
  constexpr void apply(member_rules& rules) const {
    rules.gate = name.text;
    ++rules.gate_count;
  }
  member_name<Size> name;
};

template <std::size_t Size>
struct condition_option {
  constexpr void apply(member_rules& rules) const {
    if (rules.condition_count < rules.conditions.size()) rules.conditions[rules.condition_count] = {name.text, wanted};
    ++rules.condition_count;
  }
  member_name<Size> name;
  bool wanted;
};

/// `when` or `unless`. It takes a name, or a condition of <bitflect/wire.hpp>.
template <bool Wanted>
struct condition_maker {
  template <std::size_t N>
  constexpr condition_option<N> operator()(const char (&name)[N]) const {  // NOLINT(modernize-avoid-c-arrays)
    return {name, Wanted};
  }
  template <class Test>
  constexpr auto operator()(const Test& test) const -> decltype(test.as_condition(Wanted)) {
    return test.as_condition(Wanted);
  }
};

template <std::size_t SourceSize, std::size_t MemorySize>
struct same_as_option {
  constexpr void apply(member_rules& rules) const {
    rules.source = source.text;
    rules.memory = memory.text;
  }
  member_name<SourceSize> source;
  member_name<MemorySize> memory;
};

/// An annotation cannot point to a string literal, so the names are copied, each with its terminator.
template <name_list type_rules::* List, std::size_t Count, std::size_t Size>
struct names_option {
  constexpr void apply(type_rules& rules) const { rules.*List = {names.data(), Count, true}; }
  std::array<char, Size + 1> names;
};

template <name_list type_rules::* List>
struct names_maker {
  template <std::size_t... N>
  constexpr auto operator()(const char (&... names)[N]) const {  // NOLINT(modernize-avoid-c-arrays)
    names_option<List, sizeof...(N), (N + ... + 0)> option{};
    std::size_t size = 0;
    for (const char* name : std::initializer_list<const char*>{names...})
      for (std::size_t i = 0; i <= detail::length_of(name); ++i) option.names[size++] = name[i];
    return option;
  }
};

template <class Base>
struct base_option {
  using base_type = Base;
  constexpr void apply(type_rules& /*rules*/) const {}
};

template <class Option>
concept gives_rows = Option::needs_rows;

template <class Rules>
struct collect {
  template <class... Options>
  constexpr Rules operator()(const Options&... options) const {
    Rules rules;
    (add(rules, options), ...);
    if constexpr (requires { rules.option_count; }) rules.option_count = sizeof...(options);
    return rules;
  }

  template <class Option>
  static constexpr void add(Rules& rules, const Option& option) {
    if constexpr (requires { option.apply(rules); })
      option.apply(rules);
    else
      rules.has_misplaced = true;
    if constexpr (gives_rows<Option> && std::is_same_v<Rules, member_rules>) rules.needs_rows = true;
  }
};

}  // namespace detail

// Behind a using-directive, these short names draw no -Wshadow warning from a variable in a user's codec.
namespace option {

// NOLINTBEGIN(modernize-avoid-c-arrays): a name's length comes from its literal

/// An integer that is only true or false: a flag and no payload.
inline constexpr detail::member_switch<&detail::member_rules::flag> flag;
/// A bool or an optional has no flag, and travels as it would in an array.
inline constexpr detail::member_switch<&detail::member_rules::always_sent> always_sent;
/// Left out when its encoding equals the default's.
inline constexpr detail::member_switch<&detail::member_rules::omit_default> omit_default;
/// Left out when it is empty.
inline constexpr detail::member_switch<&detail::member_rules::omit_empty> omit_empty;
/// Never written and never touched.
inline constexpr detail::member_switch<&detail::member_rules::skip> skip;
/// The flag travels at the member's place, not in the word.
inline constexpr detail::member_switch<&detail::member_rules::inline_flag> inline_flag;
/// The member goes ahead of the flag word.
inline constexpr detail::member_switch<&detail::member_rules::before_flags> before_flags;
/// A true bool is sent again as payload.
inline constexpr detail::member_switch<&detail::member_rules::echo> echo;

/// The member is the snapshot's time, from which a trained model predicts how far things have moved.
inline constexpr detail::member_switch<&detail::member_rules::is_time> snapshot_time;

/// The member of a snapshot's world holds no entities: every client gets all of it.
inline constexpr detail::member_switch<&detail::member_rules::for_everyone> for_everyone;

/// The flag is set when the member is left out, and clear when it travels.
inline constexpr detail::member_switch<&detail::member_rules::inverted> inverted_flag;

/// Left out when it equals the earlier member `source`, and then copied from it. `memory` names a skipped bool in
/// which the reader notes that an equal value was sent all the same, so that the writer sends it again.
inline constexpr auto same_as = []<std::size_t N, std::size_t M = 1>(const char (&source)[N],
                                                                     const char (&memory)[M] = "") {
  return detail::same_as_option<N, M>{source, memory};
};

/// Left out when `predicate(member)` is true.
inline constexpr auto omit_if = []<class F>(F predicate) { return detail::omit_if_option<F>{{}, predicate}; };

/// Left out unless `predicate(object)`, or `predicate(object, context)`, is true.
inline constexpr auto present_if = []<class F>(F predicate) { return detail::present_if_option<F>{{}, predicate}; };

/// Present when the named bool is true; the two share one flag.
inline constexpr auto gated_by = []<std::size_t N>(const char (&name)[N]) { return detail::gate_option<N>{name}; };

/// Travels only when the named member's flag is set.
inline constexpr detail::condition_maker<true> when;
/// Travels only when the named member's flag is clear.
inline constexpr detail::condition_maker<false> unless;

/// On the type: the members of `Base` come first.
template <class Base>
inline constexpr detail::base_option<Base> base;

/// On the type: any message that holds it is bit-packed.
inline constexpr detail::switch_option<detail::type_rules, &detail::type_rules::bit_packed> bit_packed;

/// On the type: members may be appended to its list, and old and new programs still read each other's messages.
inline constexpr detail::switch_option<detail::type_rules, &detail::type_rules::extensible> extensible;

/// On the type: every flag of this list is an `inline_flag`.
inline constexpr detail::switch_option<detail::type_rules, &detail::type_rules::inline_flags> inline_flags;

/// On the type: the members and bases that the list leaves out stay local.
inline constexpr detail::switch_option<detail::type_rules, &detail::type_rules::partial> partial;

/// On the type: the width of the flag word.
inline constexpr auto flag_bits = [](std::size_t width) {
  return detail::number_option<detail::type_rules, &detail::type_rules::flag_bits>{width};
};

/// On the type: the flags of the named members come first, in this order. Inline ones travel right after the word.
inline constexpr detail::names_maker<&detail::type_rules::flag_order> flag_order;

/// On the type: the named members are usually present, and its others absent. Such messages are faster, and others a
/// little slower. No byte changes.
inline constexpr detail::names_maker<&detail::type_rules::usually> usually;

/// On the type: a tripwire for a change of its size.
inline constexpr auto expect_sizeof = [](std::size_t size) {
  return detail::number_option<detail::type_rules, &detail::type_rules::size>{size};
};

/// On the type: `hook(object)`, or `hook(object, context)`, runs once it is decoded, and may return false to reject it.
inline constexpr auto after_decode = []<class F>(F hook) { return detail::after_decode_option<F>{{}, hook}; };

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace option

using namespace option;

}  // namespace bitflect
