// Loads the rows of the structs that follow a protocol's table, and has them turned into steps.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <string>
#include <vector>

#include <bitflect/wire/rows/checker.hpp>
#include <bitflect/wire/rows/lowering.hpp>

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
  test.is_mask = from.flag("has_bits");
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

bool require_no_mistake(const json_fields& from, const fault& mistake) {
  return from.require(mistake.what == problem::none, std::string("rows.") + mistake.member, cause_of(mistake.what));
}

void load_own_rows(const json_fields& from, const wire_format& format, node& to) {
  for (const json_fields& item : short_list(from, "rows", most_rows)) {
    row_node& typed = to.row_nodes[to.rows.size()];
    row& next = to.rows.emplace_back(load_row(item, format, to));
    if (typed.member != none) typed.name = to.members[typed.member].name;
    next.name = typed.name.c_str();
  }
  if (!from.ok()) return;
  row_checker checker(to.rows.data(), to.rows.size(), to.extensible);
  checker.check();
  require_no_mistake(from, checker.mistake);
}

/// Whether a value is, or holds, a struct that names a row of the struct around it.
bool holds_child(const node* type) {
  if (type == nullptr) return false;
  if (type->type == kind::structure) return type->outer_rows != 0;
  return holds_child(type->value) || holds_child(type->list);
}

/// Tells each member and each flag of the steps that have them.
void link_steps(node& to, std::size_t flag_count) {
  to.flags.resize(flag_count);
  for (const step& next : to.steps) {
    if (next.has_details()) to.has_tied_rows = to.has_tied_rows || ties_rows(next, to.details_of(next));
    for (std::size_t k = 0; k < next.flag_count; ++k) to.flags[next.flag + k].sent_by = next;
    if (next.type == step::kind::test || next.type == step::kind::more_start) to.flags[next.flag].sent_by = next;
    if (!next.is_payload()) continue;
    member_node& member = to.members[next.member];
    member.flag = next.has_flag() ? next.flag : none;
    member.conditions = next.conditions;
    if (next.owns_flag()) to.flags[next.flag].owner = next.member;
  }
}

void make_steps(const json_fields& from, node& to) {
  for (std::size_t i = 0; i < to.rows.size(); ++i)
    to.rows[i].has_child = to.row_nodes[i].member != none && holds_child(to.members[to.row_nodes[i].member].value);
  const step_room room = room_for(to.rows);
  std::vector<row_place> places(to.rows.size());
  to.steps.resize(room.steps);
  to.details.resize(room.details);
  const lowered_rows lowered =
      row_lowering(to.rows, {to.extensible}, {places.data(), to.steps.data(), to.details.data()}).lower();
  if (!require_no_mistake(from, lowered.mistake)) return;
  to.steps.resize(lowered.step_count);
  to.details.resize(lowered.detail_count);
  to.details.shrink_to_fit();
  to.state_words = lowered.flags.state_words;
  link_steps(to, lowered.flags.all_flags);
}

}  // namespace

void load_rows(const json_fields& types, schema& to) {
  // A struct's steps depend on whether the structs inside it name its rows, so all rows are loaded first.
  for (node& type : to.nodes)
    if (type.has_rows && types.ok()) load_own_rows(types.within(*type.json, type.name), *to.format, type);
  for (node& type : to.nodes)
    if (type.has_rows && types.ok()) make_steps(types.within(*type.json, type.name), type);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
