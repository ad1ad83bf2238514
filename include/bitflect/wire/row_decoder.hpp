// Decodes a struct with rows: one fold over its steps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/wire/read_row.hpp>
#include <bitflect/wire/row_member.hpp>

namespace bitflect::detail {

template <class Plan, class Extra>
class row_decoder {
  using object = typename Plan::type;
  using members = row_members<Plan, Extra>;
  static constexpr const auto& table = members::table;
  static constexpr bool is_canonical = format_of<typename Plan::dialect>.canonical;

 public:
  /// `GivenWord` is a row that is not read, and has the bits `word`; or `none`.
  template <std::size_t GivenWord, class In>
  BITFLECT_DETAIL_LAYER static bool decode(In& in, object& to, [[maybe_unused]] std::uint64_t word = 0) {
    std::array<row_state, members::sources.count + 1> known{};
    if constexpr (GivenWord != none) known[GivenWord].value = word;
    const row_scope scope{table.rows, known.data(), in.state().rows.outer};
    if (!read_steps<GivenWord>(in, scope, to, std::make_index_sequence<table.step_count>{}) ||
        !store_missing(in, to, std::make_index_sequence<Plan::member_count>{}))
      return false;
    if constexpr (members::first_of(row::kind::more) != none)
      in.state().rows.has_more = known[members::first_of(row::kind::more)].present != 0;
    return true;
  }

 private:
  template <std::size_t GivenWord, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool read_steps([[maybe_unused]] auto& in, [[maybe_unused]] const row_scope& scope,
                                               [[maybe_unused]] object& to, std::index_sequence<Step...> /*steps*/) {
    return ((read_step<GivenWord, Step>(in, scope, to) || in.blame_member(table.rows[table.steps[Step].row].name)) &&
            ...);
  }

  template <std::size_t GivenWord, std::size_t Step>
  BITFLECT_DETAIL_LAYER static bool read_step(auto& in, const row_scope& scope, [[maybe_unused]] object& to) {
    constexpr row_step next = table.steps[Step];
    if constexpr (next.type == row_step::kind::start_size) {
      scope.states[next.row].start = in.position();
      return true;
    } else if constexpr (next.type == row_step::kind::apply_size) {
      return detail::apply_size(in, scope, next.row);
    } else if constexpr (next.type == row_step::kind::end_size) {
      return detail::end_size(in, scope, next.row);
    } else {
      bool is_allowed = false;
      if (!detail::read_presence(in, scope, next.row, is_canonical, is_allowed)) return false;
      if constexpr (table.rows[next.row].type == row::kind::member)
        return read_member<next.row>(in, scope, to, is_allowed);
      else if constexpr (next.row == GivenWord)
        return detail::expect_no_reserved_bit(in, scope, next.row);
      else
        return scope.states[next.row].present == 0 || read_row<next.row>(in, scope);
    }
  }

  template <std::size_t Row, class In>
  BITFLECT_DETAIL_LAYER static bool read_row([[maybe_unused]] In& in, [[maybe_unused]] const row_scope& scope) {
    constexpr const row& info = table.rows[Row];
    if constexpr (info.type == row::kind::word) {
      return detail::read_word(in, scope, Row, is_canonical);
    } else if constexpr (info.type == row::kind::constant) {
      return detail::read_constant(in, scope, Row, In::mode_type::big_endian);
    } else if constexpr (info.type == row::kind::padding) {
      return detail::read_padding(in, in.state().rows.message_start, info.unit, info.ignores_reserved);
    } else if constexpr (info.type != row::kind::more) {
      std::uint64_t number = 0;
      const bool ok = members::template number_in_row<Row>::decode(in, number);
      scope.states[Row].value = number;
      return ok;
    } else {
      return true;
    }
  }

  template <std::size_t Row>
  BITFLECT_DETAIL_LAYER static bool read_member(auto& in, const row_scope& scope, object& to, bool is_allowed) {
    using member = typename members::template in_row<Row>;
    constexpr const row& info = table.rows[Row];
    const auto present = narrow<std::size_t>(scope.states[Row].present);
    if constexpr (info.has_conditions()) {
      if (!is_allowed || (present == 0 && info.presence == rule::always))
        return special_step<member>::store_default(in, to);
    }
    if constexpr (info.has_head()) {
      in.state().rows.head = scope.head(info);
      in.state().rows.head_start = detail::start_of_bits(in, scope, info.head[0]);
    }
    constexpr bool has_child = members::template has_child<members::sources.items[Row].member>;
    if constexpr (has_child) in.state().rows.outer = scope.states;
    const bool ok = read_noting<member>(in, to, present, scope.states[Row].value);
    if constexpr (has_child) in.state().rows.outer = scope.outer;
    return ok;
  }

  /// Also gives the number that the conditions and selectors of later rows see.
  template <class Member>
  BITFLECT_DETAIL_LAYER static bool read_noting(auto& in, [[maybe_unused]] object& to, std::size_t present,
                                                std::uint64_t& number) {
    if constexpr (Member::info.rules.is_retired) {
      typename Member::type dropped{};
      if (!special_step<Member>::read_retired(in, dropped, present)) return false;
      if (present != 0) number = detail::number_in(dropped);
    } else {
      if (!special_step<Member>::read(in, to, present)) return false;
      if (present != 0) number = detail::number_in(typename Member::field::access{}(std::as_const(to)));
    }
    return true;
  }

  /// A member that this version of the dialect lacks is given its default.
  template <std::size_t... I>
  BITFLECT_DETAIL_LAYER static bool store_missing([[maybe_unused]] auto& in, [[maybe_unused]] object& to,
                                                  std::index_sequence<I...> /*members*/) {
    return ([&] {
      if constexpr (Plan::table.members[I].presence == rule::missing)
        return special_step<typename members::template at<I>>::store_default(in, to);
      else
        return true;
    }() && ...);
  }
};

}  // namespace bitflect::detail
