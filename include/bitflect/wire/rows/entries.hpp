// The entries of a struct's list in wire order, and the checked rows that are made of them.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <bitflect/codec/select.hpp>
#include <bitflect/wire/head.hpp>
#include <bitflect/wire/rows/checker.hpp>
#include <bitflect/wire/rows/linker.hpp>

namespace bitflect::detail {

template <class Field>
inline constexpr row_rules row_rules_of = Field::options.apply(collect_row_rules{});

/// The entries of one class's list: a field for each row that has no member, and void for each member.
template <class Part>
struct entries_of : tag<mp::mp_repeat_c<mp::mp_list<void>, Part::field_count>> {};
template <class Part>
  requires(Part::route::has_rows)
struct entries_of<Part> {
  template <class Field>
  using entry = std::conditional_t<lacks_member<Field>::value, Field, void>;
  using type = mp::mp_transform<entry, typename Part::route::entries>;
};

template <class... Parts>
using all_entries = mp::mp_append<typename entries_of<Parts>::type...>;

template <class... Fields>
constexpr bool any_names_parent(mp::mp_list<Fields...> /*fields*/) {
  return ([] {
    if constexpr (std::is_void_v<Fields>)
      return false;
    else
      return row_rules_of<Fields>.names_parent();
  }() || ...);
}

/// Whether the list of a `T` has `parent`.
template <class T>
concept names_parent =
    declared<T> && (detail::any_names_parent(typename members_of<T>::fields{}) ||
                    detail::any_names_parent(mp::mp_rename<typename members_of<T>::parts, all_entries>{}));

/// The same for a `T` or the struct that it holds, in an optional or a container.
template <class T>
constexpr bool holds_parent_names() {
  if constexpr (declared<T>)
    return names_parent<T>;
  else if constexpr (optional_like<T>)
    return holds_parent_names<held_type<T>>();
  else if constexpr (fixed_array<T>)
    return holds_parent_names<typename array_traits<T>::element>();
  else if constexpr (associative<T> && requires { typename T::mapped_type; })
    return holds_parent_names<typename T::mapped_type>();
  else if constexpr (sequence<T>)
    return holds_parent_names<typename T::value_type>();
  else
    return false;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): see `member_table`
template <std::size_t Room>
struct source_array {
  row_source items[Room]{};
  std::size_t count = 0;
  fault mistake{};
};

template <std::size_t Room>
struct row_table {
  row rows[Room]{};
  head_role roles[Room]{};
  std::size_t count = 0;  ///< 0 after a mistake.
  fault mistake{};
};

/// Whether a row's flag goes in the word that a list without one is given. A flag that names its bit does not.
template <std::size_t Count>
constexpr bool needs_a_free_bit(const row_source& source, const row_source (&listed)[Count]) {
  for (const row_source& number : listed)
    if (source.presence == rule::engaged && number.rules.type == row::kind::number &&
        number.rules.role == head_role::selector && same_text(number.rules.first, source.name))
      return false;
  return source.has_flag() && source.presence > rule::missing && !source.common.inline_flag && !shares_flag(source) &&
         !source.rules.has_bit;
}

/// Puts the entries that travel in wire order. A list without a word is given one, as any other struct has, unless it
/// is extensible: each flag then travels with its member.
template <std::size_t N, std::size_t Count>
constexpr auto order_sources(const member_table<N>& table, const row_source (&listed)[Count],
                             const wire_format& format) {
  source_array<Count> result;
  const bool is_extensible = table.extensible && format.has_lengths;
  bool has_word = false;
  for (const row_source& next : listed) has_word = has_word || next.rules.type == row::kind::word;
  std::size_t flags = 0;
  for (std::size_t i = 0; i < Count && !has_word; ++i)
    flags += std::size_t{detail::needs_a_free_bit(listed[i], listed)};
  const auto add_all = [&](bool before_flags) {
    for (std::size_t i = 0; i + 1 < Count; ++i) {
      const row_source& next = listed[i];
      if (next.presence == rule::skipped || next.presence == rule::missing || next.common.before_flags != before_flags)
        continue;
      const bool is_leading = result.count == 0 && next.member == 0;  // As a base with a `NetSerialize` is.
      if (has_word && before_flags && !is_leading) result.mistake = {problem::rows_conflict, next.name};
      result.items[result.count] = next;
      if (is_extensible) result.items[result.count].common.inline_flag = true;
      ++result.count;
    }
  };

  add_all(true);
  if (const std::size_t bits = table.flag_bits != none ? table.flag_bits : format.word_bits_for(flags);
      !has_word && !is_extensible && bits != 0) {
    row_source& word = result.items[result.count++] = row_source();
    word.name = "flags";
    word.rules.type = row::kind::word;
    word.rules.bits = narrow<unsigned>(format.whole_word(bits));
  }
  add_all(false);
  if (has_word && table.flag_bits != none) result.mistake = {problem::rows_conflict};
  return result;
}

template <class Plan, class Entries = mp::mp_rename<typename Plan::parts, all_entries>,
          class Indices = std::make_index_sequence<mp::mp_size<Entries>::value>>
struct row_entries;

template <class Plan, class... Entries, std::size_t... E>
struct row_entries<Plan, mp::mp_list<Entries...>, std::index_sequence<E...>> {
  using entries = mp::mp_list<Entries...>;

  static constexpr std::size_t members_before(std::size_t entry) {
    return (std::size_t{0} + ... + std::size_t{E < entry && std::is_void_v<Entries>});
  }

  template <class Entry, std::size_t Index>
  static constexpr row_source source_of() {
    if constexpr (std::is_void_v<Entry>) {
      constexpr std::size_t member = members_before(Index);
      using field = typename Plan::template field<member>;
      using type = std::remove_cv_t<field_type<field, typename Plan::type>>;
      const member_entry& info = Plan::table.members[member];
      if constexpr (is_skipped<field>)
        return {.presence = rule::skipped};
      else
        return {info.name,
                row_rules_of<field>,
                info.rules,
                info.presence,
                Index,
                member,
                plain_number<type>,
                std::is_same_v<typename value_in<type>::type, bool>,
                holds_parent_names<type>()};
    } else {
      const row::kind type = row_rules_of<Entry>.type;
      return {Entry::name, row_rules_of<Entry>, Entry::options.apply(collect<member_rules>{}),
              type == row::kind::more ? rule::truth : rule::always, Index};
    }
  }

  static constexpr auto sources = [] {
    const row_source listed[]{source_of<Entries, E>()..., row_source{}};
    auto result = detail::order_sources(Plan::table, listed, format_of<typename Plan::dialect>);
    mp::mp_for_each<typename Plan::parts>([&]<class Part>(Part) {
      if (Part::rules.flag_order.count != 0) result.mistake = {problem::rows_conflict};
    });
    return result;
  }();
};
// NOLINTEND(modernize-avoid-c-arrays)

/// In place of a struct's extra options: the struct is in row `Row` of a struct with the plan `Plan`.
template <class Plan, std::size_t Row>
struct inside_row : no_extra_options {
  static constexpr row_sources outer{row_entries<Plan>::sources.items, Row};
};

template <class Plan, class Extra>
inline constexpr auto rows_of = [] {
  constexpr const auto& sources = row_entries<Plan>::sources;
  row_table<std::size(sources.items)> result{.mistake = sources.mistake};
  for (row& next : result.rows) next = row();
  row_sources outer{sources.items, 0};
  if constexpr (requires { Extra::outer; }) outer = Extra::outer;
  row_linker linker({sources.items, sources.count}, outer, format_of<typename Plan::dialect>, result.rows,
                    result.roles);
  row_checker checker(result.rows, sources.count, Plan::is_extensible);
  if (result.mistake.what != problem::none) return result;
  if (linker.link() && checker.check()) result.count = sources.count;
  result.mistake = linker.mistake.what != problem::none ? linker.mistake : checker.mistake;
  return result;
}();

/// The option by which a struct tells the struct in one of its rows where to look for `parent`.
template <class Plan, std::size_t Row>
struct inside_row_option : value_option {};

template <class Plan, std::size_t Row>
struct option_traits<inside_row_option<Plan, Row>> {
  template <class T>
  static constexpr bool fits = names_parent<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, struct_codec<T, Dialect, inside_row<Plan, Row>>>;
};

}  // namespace bitflect::detail
