// A struct with rows, as `struct_codec` uses it: its shape, its description, comparisons and copies.
//
// Such a struct has words, constants, sizes or counts at places that the step list cannot express. It has a list of
// its own, so that other structs pay nothing for that. The schema's reader and writer follow the same list with the
// same functions: row_checker.hpp, read_row.hpp and write_row.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/wire/describe_rows.hpp>
#include <bitflect/wire/row_decoder.hpp>
#include <bitflect/wire/row_encoder.hpp>

namespace bitflect::detail {

struct checked_shape {
  shape whole;
  fault mistake;
};

/// A size whose width depends on its value moves the rows after it, so those must be its own, and have no padding.
constexpr bool can_vary(const row& size, std::size_t index, const shape* shapes) {
  for (std::size_t i = size.first; i <= size.last; ++i)
    if (shapes[i].has_padding) return false;
  return size.first == index + 1;
}

/// `shapes` has the shape of each row.
constexpr checked_shape shape_of_rows(const row* rows, const row_step* steps, std::size_t step_count,
                                      const shape* shapes) {
  shape whole = shape::varying(0, 0);
  for (std::size_t s = 0; s < step_count; ++s) {
    const std::size_t i = steps[s].row;
    if (steps[s].type == row_step::kind::end_size && !rows[i].has_conditions()) whole.takes_rest = false;
    if (steps[s].type != row_step::kind::row) continue;
    whole = whole.then(shapes[i]);
    whole.has_size = whole.has_size || rows[i].type == row::kind::size;
    if (whole.misuse != problem::none) return {whole, {whole.misuse, rows[i].name}};
    if (rows[i].type == row::kind::size && shapes[i].min_bits != shapes[i].max_bits && !can_vary(rows[i], i, shapes))
      return {whole, {problem::bad_size, rows[i].name}};
  }
  whole.has_rows = whole.writer_decides = true;
  whole.canonical = whole.exact = false;
  return {whole, {}};
}

template <class Plan, class Extra>
struct row_walk {
  using plan_type = Plan;
  using object = typename Plan::type;
  using members = row_members<Plan, Extra>;
  using encoder = row_encoder<Plan, Extra>;
  using decoder = row_decoder<Plan, Extra>;

  static constexpr const auto& table = members::table;
  static constexpr std::size_t row_count = table.step_count != 0 ? members::sources.count : 0;
  static constexpr std::size_t first_word = members::first_of(row::kind::word);
  static constexpr bool has_more_row = members::first_of(row::kind::more) != none;

  template <bool Packed, class Seen>
  static constexpr checked_shape checked = []<std::size_t... Row>(std::index_sequence<Row...>) {
    const std::array<shape, row_count + 1> shapes{members::template shape_of_row<Row, Packed, Seen>()...};
    return detail::shape_of_rows(table.rows, table.steps, table.step_count, shapes.data());
  }(std::make_index_sequence<row_count>{});

  template <bool Packed, class Seen>
  struct finding {
    static constexpr fault value = table.mistake.what != problem::none ? table.mistake : checked<Packed, Seen>.mistake;
  };

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = checked<Packed, Seen>.whole;
    if (has_more_row) result.misuse = problem::bad_ending;  // The list around it takes this back.
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "struct", "has_rows", true);
    sink.notes("hook", Plan::table.has_hook);
    [&]<std::size_t... Row>(std::index_sequence<Row...>) {
      (detail::describe_row<members, Row>(sink), ...);
    }(std::make_index_sequence<row_count>{});
  }

  BITFLECT_DETAIL_LAYER static bool encode(auto& out, const object& from) {
    return encoder::template encode<none>(out, from);
  }
  BITFLECT_DETAIL_LAYER static bool decode(auto& in, object& to) { return decoder::template decode<none>(in, to); }

  /// Works out which rows of a value are present, and its words. False if it cannot be encoded.
  template <class Cursor>
  static bool find_states(Cursor& cursor, const object& from, typename encoder::states& known) {
    call state = cursor.state().fork();
    counter<packed_mode_of<Cursor>> out(state);
    return encoder::prepare(out, {table.rows, known.data(), state.rows.outer}, from);
  }

  static bool same(auto& cursor, const object& a, const object& b) {
    typename encoder::states first{};
    typename encoder::states second{};
    return find_states(cursor, a, first) && find_states(cursor, b, second) &&
           [&]<std::size_t... Row>(std::index_sequence<Row...>) {
             return ((first[Row].present == second[Row].present &&
                      (first[Row].present == 0 || same_row<Row>(cursor, a, b))) &&
                     ...);
           }(std::make_index_sequence<row_count>{});
  }

  static bool assign(auto& in, object& to, const object& from) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (assign_member<I>(in, to, from) && ...);
    }(std::make_index_sequence<Plan::member_count>{});
  }

  // For `flag_count`, `flag_index` and `flag_word`, which are about the first word.

  static constexpr std::size_t word_bits = first_word != none ? table.rows[first_word].bits : 0;

  static constexpr std::size_t flag_of(std::size_t member) {
    const std::size_t i = members::row_of(member);
    const bool is_there =
        i != none && table.rows[i].flag_at == row::flag_kind::in_word && table.rows[i].flag.row == first_word;
    return is_there ? table.rows[first_word].bit_number(table.rows[i].flag.shift) : none;
  }

  static void find_word(auto& cursor, const object& from, auto& bits) {
    typename encoder::states known{};
    find_states(cursor, from, known);
    for (unsigned shift = 0; shift < word_bits; ++shift)
      bits[table.rows[first_word].bit_number(shift)] = (known[first_word].value >> shift & 1U) != 0;
  }

 private:
  template <std::size_t Row>
  static bool same_row([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& a,
                       [[maybe_unused]] const object& b) {
    if constexpr (table.rows[Row].type == row::kind::member) {
      using member = typename members::template in_row<Row>;
      return member::payload::same(cursor, typename member::field::access{}(a), typename member::field::access{}(b));
    } else {
      return true;
    }
  }

  template <std::size_t I>
  static bool assign_member([[maybe_unused]] auto& in, [[maybe_unused]] object& to,
                            [[maybe_unused]] const object& from) {
    if constexpr (Plan::table.members[I].is_sent())
      return special_step<typename members::template at<I>>::assign(in, to, from);
    else
      return true;
  }
};

}  // namespace bitflect::detail
