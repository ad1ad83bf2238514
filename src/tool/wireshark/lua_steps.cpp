// A struct's steps as Lua tables, for dissector.lua.
#include "lua_steps.hpp"

#include <array>
#include <span>

namespace bitflect::tool {
namespace {

using detail::step;

constexpr std::array step_kind_names{"flags",         "payload",    "word",       "constant", "number", "padding",
                                     "size",          "size_start", "size_bound", "size_end", "test",   "shared_flag",
                                     "selector_flag", "need",       "more_start", "more_end"};

std::string lua_bits(const detail::state_bits& bits) {
  lua_table to;
  if (bits.is_flag)
    to.set("flag", bits.flag() + 1);
  else
    to.set("word", bits.word).set("shift", bits.shift).set("is_outer", bits.is_outer);
  return to.set("width", bits.width).set("is_given", bits.is_given).text();
}

lua_table lua_test(const detail::step_test& test) {
  constexpr std::array names{"any_set", "equals", "has_bits"};
  lua_table to;
  to.set("how", lua_word(names, test.how));
  to.set("operands", lua_list(std::span(test.operands, test.operand_count), lua_bits));
  to.set("values", lua_list(std::span(test.values, test.value_count), lua_whole));
  return to;
}

void add_word(const detail::word_details& word, lua_table& to) {
  to.set("parts", word.part_count).set("continued", lua_whole(word.continued)).set("used", lua_whole(word.used));
  to.set("flag_mask", lua_whole(word.flag_mask)).set("more_mask", lua_whole(word.more_mask));
  to.set("more_flag", word.more_flag + 1).set("is_more_inverted", word.is_more_inverted);
}

void add_details(const step& next, const detail::step_details& details, lua_table& to) {
  if (details.has_cell()) to.set("cell", details.cell);
  if (details.child_cells != detail::no_index) to.set("child_cells", details.child_cells);
  to.set("unit", details.unit).set("ignores_reserved", details.ignores_reserved);
  to.set("head", lua_list(std::span(details.head.parts, details.head.count), lua_bits));
  to.set("may_be_set_if_absent", details.head.may_be_set_if_absent).set("test", lua_test(details.test));
  if (next.type == step::kind::need) to.set("needed", lua_name(details.needed));
  if (next.type == step::kind::word) add_word(details.word, to);
  if (next.type != step::kind::constant) return;
  const detail::constant_details& fixed = details.constant;
  to.set("constant", lua_whole(fixed.value));
  if (fixed.text_size != 0) to.set("bytes", lua_string({reinterpret_cast<const char*>(fixed.text), fixed.text_size}));
}

}  // namespace

lua_table lua_step(const detail::node& parent, const step& next) {
  lua_table to;
  to.set("kind", lua_word(step_kind_names, next.type));
  if (next.member != detail::no_index) to.set("member", next.member + 1);
  if (next.has_flag()) to.set("flag", next.flag + 1);
  if (next.has_row()) to.set("name", lua_name(parent.row_of(next).name));
  lua_table conditions;
  for (std::size_t c = 0; c < next.conditions.size(); ++c)
    conditions.push(
        lua_table().set("flag", next.conditions.flag(c) + 1).set("wanted", next.conditions.wanted(c)).text());
  to.set("conditions", conditions);
  if (!next.is_payload()) {
    to.set("bits", next.bits).set("flag_count", next.flag_count).set("inverted", lua_whole(next.translate(0)));
    to.set("is_reversed", next.is_reversed);
  }
  if (next.has_details()) add_details(next, parent.details_of(next), to);
  return to;
}

}  // namespace bitflect::tool
