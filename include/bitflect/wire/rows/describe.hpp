// Describes a struct's rows; see plan/description.hpp.
#pragma once

#include <cstddef>
#include <utility>

#include <bitflect/codec/struct/describe_struct.hpp>
#include <bitflect/wire/rows/row.hpp>

namespace bitflect::detail {

constexpr void describe_bits(auto& sink, const char* key, const row_bits& bits) {
  sink.begin(key);
  sink.facts("row", bits.row, "from", row_bits_names[static_cast<std::size_t>(bits.from)], "parent", bits.is_outer,
             "inverted", bits.is_inverted, "shift", bits.shift, "width", bits.width);
  sink.end();
}

constexpr void describe_test(auto& sink, const row_test& test) {
  sink.begin("conditions");
  sink.facts("use", row_test_names[static_cast<std::size_t>(test.use)], "has_bits", test.is_mask);
  sink.notes("name", test.name);
  for (std::size_t k = 0; k < test.operand_count; ++k) detail::describe_bits(sink, "operands", test.operands[k]);
  for (std::size_t k = 0; k < test.value_count; ++k) {
    sink.begin("values");
    sink.facts("value", test.values[k]);
    sink.end();
  }
  sink.end();
}

/// All that does not depend on a C++ type.
constexpr void describe_place(auto& sink, const row& info) {
  sink.facts("row", row_kind_names[static_cast<std::size_t>(info.type)], "presence",
             rule_names[static_cast<std::size_t>(info.presence)], "ignore_reserved", info.ignores_reserved);
  if (info.flag_at != row::flag_kind::no_flag)
    sink.facts("flag_at", flag_kind_names[static_cast<std::size_t>(info.flag_at)], "inverted", info.flag.is_inverted);
  if (info.flag_at == row::flag_kind::in_word) sink.facts("flag_row", info.flag.row, "flag_shift", info.flag.shift);
  for (std::size_t k = 0; k < info.head_count; ++k) detail::describe_bits(sink, "head", info.head[k]);
  for (std::size_t t = 0; t < info.test_count; ++t) detail::describe_test(sink, info.tests[t]);

  if (info.type == row::kind::word) sink.facts("bits", info.bits, "continued", info.continued);
  if (info.type == row::kind::constant && info.text_size == 0) sink.facts("bits", info.bits, "constant", info.value);
  for (std::size_t k = 0; k < info.text_size; ++k) {
    sink.begin("bytes");
    sink.facts("value", info.text[k]);
    sink.end();
  }
  if (info.type == row::kind::size || info.type == row::kind::padding) sink.facts("unit", info.unit);
  if (info.type == row::kind::size) sink.facts("first", info.first, "last", info.last);
}

template <class Walk, std::size_t Row>
constexpr void describe_row(auto& sink) {
  using plan_type = typename Walk::plan_type;
  constexpr const row& info = plan_type::rows.rows[Row];
  sink.begin("rows");
  if constexpr (info.type == row::kind::member) {
    using member = typename Walk::members::template at<plan_type::sources.items[Row].member>;
    detail::describe_name<typename member::field>(sink);
    detail::describe_place(sink, info);
    sink.facts("echo", member::info.rules.echo);
    sink.notes("snapshot_time", member::info.rules.is_time);
    detail::describe_payload<member, info.has_conditions()>(sink);
  } else {
    sink.notes("name", info.name);
    detail::describe_place(sink, info);
    if constexpr (info.type == row::kind::number || info.type == row::kind::size)
      sink.template part<typename plan_type::template number_in_row<Row>>("value");
  }
  sink.end();
}

/// Hashes are pinned, so a struct is described by its rows and not by the steps that are made of them.
template <class Walk>
constexpr void describe_rows(auto& sink) {
  sink.facts("kind", "struct", "has_rows", true, "extensible", Walk::plan_type::is_extensible);
  sink.notes("hook", Walk::table.has_hook);
  [&]<std::size_t... Row>(std::index_sequence<Row...>) {
    (detail::describe_row<Walk, Row>(sink), ...);
  }(std::make_index_sequence<Walk::plan_type::rows.count>{});
}

}  // namespace bitflect::detail
