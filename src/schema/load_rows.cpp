// Loads the rows of a struct that follows a protocol's table.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <string>
#include <vector>

#include <bitflect/wire/row_checker.hpp>

#include "loader.hpp"
#include "placement.hpp"

namespace bitflect::detail {
namespace {

constexpr std::size_t most_rows = 1024;

/// The objects of a list that has room for `capacity`.
std::vector<json_fields> short_list(const json_fields& from, const char* key, std::size_t capacity) {
  std::vector<json_fields> items = from.list(key);
  if (!from.require(items.size() <= capacity, key, "there are too many")) items.clear();
  return items;
}

row_bits load_bits(const json_fields& from, node& to) {
  const row_bits bits{from.number<step_index>("row", 0, most_rows - 1),
                      static_cast<row_bits::kind>(from.one_of("from", row_bits_names)),
                      from.flag("parent"),
                      from.flag("inverted"),
                      from.number<std::uint8_t>("shift", 0, 63),
                      from.number<std::uint8_t>("width", 1, 64)};
  if (bits.is_outer) to.outer_rows = std::max(to.outer_rows, bits.row + std::size_t{1});
  return bits;
}

row_test load_test(const json_fields& from, node& to) {
  row_test test{.use = static_cast<row_test::kind>(from.one_of("use", row_test_names))};
  test.name = child(from.object(), "name").text.c_str();
  for (const json_fields& item : short_list(from, "operands", row_test::capacity))
    test.operands[test.operand_count++] = load_bits(item, to);
  for (const json_fields& item : short_list(from, "values", row_test::capacity))
    test.values[test.value_count++] = item.whole("value");
  return test;
}

void load_flag(const json_fields& from, row& to) {
  if (from.find("flag_at") != nullptr)
    to.flag_at = static_cast<row::flag_kind>(from.one_of("flag_at", flag_kind_names));
  to.flag.is_inverted = from.flag("inverted");
  if (to.flag_at == row::flag_kind::in_word) {
    to.flag.row = from.number<step_index>("flag_row", 0, most_rows - 1);
    to.flag.shift = from.number<std::uint8_t>("flag_shift", 0, 63);
    to.flag.width = 1;
  }
  const bool has_flag = to.flag_at != row::flag_kind::no_flag;
  from.require(to.flag_at == row::flag_kind::shared || has_flag == (to.presence != rule::always), "flag_at",
               "it does not suit the presence rule");
}

row load_row(const json_fields& from, const wire_format& format, node& parent) {
  row to{.type = static_cast<row::kind>(from.one_of("row", row_kind_names)), .presence = load_presence(from)};
  load_flag(from, to);
  for (const json_fields& item : short_list(from, "head", row::most_head_parts))
    to.head[to.head_count++] = load_bits(item, parent);
  for (const json_fields& item : short_list(from, "conditions", row::most_tests))
    to.tests[to.test_count++] = load_test(item, parent);
  for (const json_fields& item : short_list(from, "bytes", row::most_text))
    to.text[to.text_size++] = item.number<std::uint8_t>("value", 0, 255);
  to.ignores_reserved = from.flag("ignore_reserved");
  const bool is_number = to.type == row::kind::constant && to.text_size == 0;
  if (to.type == row::kind::word || is_number) to.bits = from.number("bits", 0, 64);
  if (is_number) to.value = from.whole("constant");
  if (to.type == row::kind::word) {
    to.continued = from.whole("continued");
    to.highest_first = format.is_highest_first();
  }
  if (to.type == row::kind::size || to.type == row::kind::padding) to.unit = from.number("unit", 1, 1024);
  if (to.type == row::kind::size) {
    to.first = from.number<step_index>("first", 0, most_rows - 1);
    to.last = from.number<step_index>("last", 0, most_rows - 1);
  }
  from.require(
      to.type == row::kind::member || !to.has_head() || (is_number && to.head_count == 1 && !to.has_given_head()),
      "head", "such a row cannot have it");
  return to;
}

const char* cause_of(problem what) {
  if (what == problem::bit_taken) return "it uses a bit that another row has";
  if (what == problem::bit_outside_word) return "it has a bit outside its word";
  if (what == problem::named_too_late) return "it depends on a row that does not come before it";
  return "no C++ type can have it";
}

}  // namespace

void load_rows(const json_fields& from, const wire_format& format, node& to) {
  for (const json_fields& item : short_list(from, "rows", most_rows)) {
    row_node& typed = to.row_nodes[to.rows.size()];
    row& next = to.rows.emplace_back(load_row(item, format, to));
    if (typed.member != none) {
      to.members[typed.member].has_row_conditions = next.has_conditions();
      typed.name = to.members[typed.member].name;
    }
    next.name = typed.name.c_str();
  }
  if (!from.ok()) return;
  row_checker checker(to.rows.data(), to.rows.size());
  to.row_steps.resize(most_row_steps(to.rows.size()));
  to.row_steps.resize(checker.check(to.row_steps.data()));
  from.require(checker.mistake.what == problem::none, std::string("rows.") + checker.mistake.member,
               cause_of(checker.mistake.what));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
