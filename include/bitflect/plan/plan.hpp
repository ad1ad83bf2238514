// The plan of a reflected type: its member table, and the step list that is built from it.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <bitflect/core/flag_array.hpp>
#include <bitflect/plan/defaults.hpp>
#include <bitflect/plan/emptiness.hpp>
#include <bitflect/plan/member_table_builder.hpp>
#include <bitflect/plan/optional.hpp>
#include <bitflect/plan/policy.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect::detail {

template <class Reference, class T = std::remove_reference_t<Reference>>
inline constexpr type_facts facts_of{std::is_same_v<T, bool>, std::is_integral_v<T>,
                                     optional_like<T>,        clearable<T>,
                                     std::is_const_v<T>,      !std::is_reference_v<Reference>};

template <class T, class... Fields, class... Parts>
constexpr auto lay_out(mp::mp_list<Fields...> /*fields*/, mp::mp_list<Parts...> /*parts*/, std::size_t version) {
  member_table<sizeof...(Fields)> result{{member_entry{Fields::name, facts_of<field_reference<Fields, T>>,
                                                       Fields::options.apply(collect<member_rules>{})}...}};
  const std::array<part_facts, sizeof...(Parts)> parts{
      part_facts{Parts::field_count, Parts::inherited_count, Parts::rules}...};
  result.has_rows = (Parts::route::has_rows || ...);
  member_table_builder<sizeof...(Fields), sizeof...(Parts)>(result, parts).build(value_initialisable<T>, version);
  for (std::size_t i = 0; i < sizeof...(Fields); ++i) {
    const member_entry& member = result.members[i];
    if (member.owns_flag() && member.flag != none) result.owners[member.flag] = i;
    result.has_conditions = result.has_conditions || member.has_conditions();
    result.has_skipped = result.has_skipped || !member.is_sent();
    result.has_gates = result.has_gates || member.is_gate;
  }
  return result;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): see `member_table`
template <std::size_t Room>
struct step_array {
  step items[Room + 1]{};
  std::size_t size = 0;
};

template <word_placement Word, std::size_t N>
constexpr auto list_steps(const member_table<N>& table) {
  step_array<most_steps(N, Word)> result;
  if (table.mistake.what != problem::none || table.has_rows) return result;
  member_placement members[N + 1]{};
  std::size_t owners[N + 1]{};
  for (std::size_t i = 0; i < N; ++i) {
    const member_entry& member = table.members[i];
    members[i] = {member.presence, member.flag, member.rules, member.is_leading, member.conditions};
  }
  result.size = step_builder(members, N, owners).build(Word, result.items);
  return result;
}
// NOLINTEND(modernize-avoid-c-arrays)

template <std::size_t I, class Field>
struct numbered_field {};

template <class Indices, class Fields>
struct numbered_fields;
template <std::size_t... I, class... Fields>
struct numbered_fields<std::index_sequence<I...>, mp::mp_list<Fields...>> : numbered_field<I, Fields>... {};

/// Finding a base by its number costs g++ a fraction of what `mp_at_c` does.
template <std::size_t I, class Field>
Field field_numbered(const numbered_field<I, Field>*);

template <class T, class Dialect>
struct plan {
  using type = T;
  using dialect = Dialect;
  using fields = typename members_of<T>::fields;
  using parts = typename members_of<T>::parts;

  static constexpr std::size_t member_count = mp::mp_size<fields>::value;
  using numbered = numbered_fields<std::make_index_sequence<member_count>, fields>;
  template <std::size_t I>
  using field = decltype(detail::field_numbered<I>(static_cast<const numbered*>(nullptr)));
  static constexpr member_table<member_count> table = detail::lay_out<T>(fields{}, parts{}, version_of<Dialect>);

  struct finding {
    static constexpr fault value = table.mistake;
  };

  /// Raises the compile error for a misuse. The walk then leaves the type alone, so that no others follow.
  static constexpr bool is_sound = [] {
    if constexpr (members_of<T>::is_sound())
      return diagnose<T, finding>();
    else
      return false;
  }();

  static constexpr std::size_t word_bits = format_of<Dialect>.whole_word(
      table.flag_bits != none ? table.flag_bits : format_of<Dialect>.word_bits_for(table.word_flags));
  static constexpr bool is_extensible = table.extensible && format_of<Dialect>.has_lengths;
  static constexpr auto steps = detail::list_steps<word_placement{table.word_flags, word_bits, is_extensible,
                                                                  format_of<Dialect>.is_highest_first()}>(table);

  /// Whether a writer has more to work out than the members' own flags. Only a plan with rows has.
  static constexpr bool needs_preparing = false;

  /// What errors call a step. The flag word has no name.
  static constexpr const char* name_of(const step& next) {
    return next.is_word() ? nullptr : table.members[next.member].name;
  }

  using flags = flag_array<table.all_flags>;
};

}  // namespace bitflect::detail
