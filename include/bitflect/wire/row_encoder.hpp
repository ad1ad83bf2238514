// Encodes a struct with rows: one fold over its steps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/wire/row_member.hpp>
#include <bitflect/wire/write_row.hpp>

namespace bitflect::detail {

/// Finds a size for a writer, which then makes the checks on the same values itself.
template <class Mode>
struct counter_ahead : run_counter<Mode> {
  using run_counter<Mode>::run_counter;
  static constexpr bool is_ahead_of_writer = true;
};

template <class Plan, class Extra>
class row_encoder {
  using object = typename Plan::type;
  using members = row_members<Plan, Extra>;
  static constexpr const auto& table = members::table;
  static constexpr std::size_t row_count = table.step_count != 0 ? members::sources.count : 0;

 public:
  using states = std::array<row_state, row_count + 1>;

  /// `GivenWord` is a row that is not written, or `none`.
  template <std::size_t GivenWord, class Out>
  BITFLECT_DETAIL_LAYER static bool encode(Out& out, const object& from) {
    states known{};
    const row_scope scope{table.rows, known.data(), out.state().rows.outer};
    return prepare(out, scope, from) && write_steps<GivenWord>(out, scope, from, steps_from<0, table.step_count>{});
  }

  /// Decides which rows are present, and fills the words.
  BITFLECT_DETAIL_LAYER static bool prepare(auto& out, const row_scope& scope, const object& from) {
    return prepare_rows(out, scope, from, std::make_index_sequence<row_count>{});
  }

 private:
  template <std::size_t Row>
  static constexpr bool is_member = table.rows[Row].type == row::kind::member;

  template <std::size_t Row>
  BITFLECT_DETAIL_LAYER static decltype(auto) value_of(const object& from) {
    return typename members::template in_row<Row>::field::access{}(from);
  }

  template <std::size_t Row>
  BITFLECT_DETAIL_LAYER static bool is_wanted([[maybe_unused]] auto& out, [[maybe_unused]] const object& from) {
    if constexpr (is_member<Row>)
      return special_step<typename members::template in_row<Row>>::is_present(out, from);
    else
      return table.rows[Row].type != row::kind::more || out.state().rows.has_more;
  }

  template <std::size_t... Row>
  BITFLECT_DETAIL_LAYER static bool prepare_rows([[maybe_unused]] auto& out, [[maybe_unused]] const row_scope& scope,
                                                 [[maybe_unused]] const object& from,
                                                 std::index_sequence<Row...> /*rows*/) {
    [[maybe_unused]] const std::array<bool, row_count> wanted{is_wanted<Row>(out, from)...};
    ((std::bool_constant<detail::has_free_flag(table.rows[Row])>::value
          ? detail::raise_free_flag(scope, Row, wanted[Row])
          : void()),
     ...);
    return ((prepare_row<Row>(out, scope, from, wanted[Row]) || out.blame_member(table.rows[Row].name)) && ...);
  }

  template <std::size_t Row>
  BITFLECT_DETAIL_LAYER static bool prepare_row(auto& out, const row_scope& scope, [[maybe_unused]] const object& from,
                                                bool wanted) {
    if (!detail::decide_presence(out, scope, Row, wanted)) return false;
    if constexpr (is_member<Row>) {
      if (scope.states[Row].present == 0) return true;
      scope.states[Row].value = detail::number_in(value_of<Row>(from));
      if constexpr (table.rows[Row].has_head()) {
        std::uint64_t head = 0;
        if (!detail::find_head<typename members::template in_row<Row>::payload>(
                out, value_of<Row>(from), scope.head_parts(table.rows[Row], false), head) ||
            !detail::place_head(out, scope, Row, head))
          return false;
      }
    }
    return scope.expect_needs(out, Row);
  }

  template <std::size_t GivenWord, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool write_steps([[maybe_unused]] auto& out, [[maybe_unused]] const row_scope& scope,
                                                [[maybe_unused]] const object& from,
                                                std::index_sequence<Step...> /*steps*/) {
    return (write_step<GivenWord, Step>(out, scope, from) && ...);
  }

  template <std::size_t GivenWord, std::size_t Step, class Out>
  BITFLECT_DETAIL_LAYER static bool write_step([[maybe_unused]] Out& out, [[maybe_unused]] const row_scope& scope,
                                               [[maybe_unused]] const object& from) {
    constexpr row_step next = table.steps[Step];
    constexpr const row& info = table.rows[next.row];
    if constexpr (next.type == row_step::kind::start_size) {
      scope.states[next.row].start = out.position();
      return true;
    } else if constexpr (next.type == row_step::kind::end_size && counts_bits<Out>) {
      return scope.states[next.row].present == 0 || count_size<next.row>(out, scope) || out.blame_member(info.name);
    } else if constexpr (next.type != row_step::kind::row || next.row == GivenWord) {
      return true;
    } else {
      if constexpr (info.type == row::kind::size && !counts_bits<Out>) {
        if (scope.states[next.row].present != 0 && !measure_ahead<GivenWord, Step>(out, scope, from)) return false;
      }
      return (detail::write_presence(out, scope, next.row) &&
              (scope.states[next.row].present == 0 || write_row<next.row>(out, scope, from))) ||
             out.blame_member(info.name);
    }
  }

  template <std::size_t Row, class Out>
  BITFLECT_DETAIL_LAYER static bool write_row([[maybe_unused]] Out& out, [[maybe_unused]] const row_scope& scope,
                                              [[maybe_unused]] const object& from) {
    constexpr const row& info = table.rows[Row];
    if constexpr (info.type == row::kind::member) {
      return write_member<Row>(out, scope, from);
    } else if constexpr (info.type == row::kind::word) {
      return detail::write_word(out, scope, Row);
    } else if constexpr (info.type == row::kind::constant) {
      return detail::write_constant(out, info, Out::mode_type::big_endian);
    } else if constexpr (info.type == row::kind::padding) {
      return detail::write_padding(out, out.state().rows.message_start, info.unit);
    } else if constexpr (info.type == row::kind::size && counts_bits<Out>) {
      out.skip(fixed_bits<Row, Out::packed>());
      return true;
    } else if constexpr (info.type != row::kind::more) {
      return members::template number_in_row<Row>::encode(out, scope.states[Row].value);
    } else {
      return true;
    }
  }

  template <std::size_t Row>
  BITFLECT_DETAIL_LAYER static bool write_member(auto& out, [[maybe_unused]] const row_scope& scope,
                                                 const object& from) {
    using payload = typename members::template in_row<Row>::payload;
    if constexpr (table.rows[Row].has_head()) out.state().rows.head = scope.head(table.rows[Row]);
    if constexpr (members::template has_child<members::sources.items[Row].member>) {
      out.state().rows.outer = scope.states;
      const bool ok = payload::encode(out, value_of<Row>(from));
      out.state().rows.outer = scope.outer;
      return ok;
    } else {
      return payload::encode(out, value_of<Row>(from));
    }
  }

  // A counter learns a size when it reaches the end of the size's rows. So it passes over each row once, however deeply
  // sizes are nested. A writer sends a counter ahead.

  /// The width of a size, or 0 if that depends on its value.
  template <std::size_t Row, bool Packed>
  static constexpr std::uint64_t fixed_bits() {
    constexpr shape form = shape_of<typename members::template number_in_row<Row>, Packed>;
    return form.min_bits == form.max_bits ? form.max_bits : 0;
  }

  template <std::size_t Row, class Out>
  BITFLECT_DETAIL_LAYER static bool count_size(Out& out, const row_scope& scope) {
    if (!detail::find_size(out, scope, Row, out.position()) ||
        !members::template number_in_row<Row>::encode(out, scope.states[Row].value))
      return false;
    out.skip(0 - fixed_bits<Row, Out::packed>());  // They were counted at the row itself.
    return true;
  }

  template <std::size_t GivenWord, std::size_t Step, class Out>
  BITFLECT_DETAIL_LAYER static bool measure_ahead(Out& out, const row_scope& scope, const object& from) {
    constexpr std::size_t end = [] {
      std::size_t last = Step;
      while (table.steps[last].type != row_step::kind::end_size || table.steps[last].row != table.steps[Step].row)
        ++last;
      return last + 1;
    }();
    counter_ahead<typename Out::mode_type> ahead(out.state());
    ahead.skip(out.position());
    return write_steps<GivenWord>(ahead, scope, from, steps_from<Step, end - Step>{});
  }
};

}  // namespace bitflect::detail
