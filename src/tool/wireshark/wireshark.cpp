// Writes a dissector: a schema's nodes and steps as a Lua table, and then dissector.lua. Indices count from 1.
#include "wireshark.hpp"

#include <array>
#include <bit>
#include <map>
#include <span>
#include <stdexcept>

#include <bitflect/dialect/unreal/reals.hpp>

#include "lua_steps.hpp"
#include "lua_table.hpp"
#include "schema/sizes.hpp"
#include "schema/values.hpp"
#include "snapshot/header.hpp"
#include "tool/bad_input.hpp"
#include "tool/deltas/model_schema.hpp"
#include "tool/snapshots/snapshot_marks.hpp"

namespace bitflect::tool {
namespace {

using detail::kind;
using detail::node;

constexpr const char* fixed_part =
#include "dissector.lua.inc"
    ;

constexpr const char* enet_part =
#include "enet.lua.inc"
    ;

void set_bounds(lua_table& to, const std::pair<detail::datum, detail::datum>& bounds) {
  to.set("least", lua_whole(bounds.first.bits)).set("most", lua_whole(bounds.second.bits));
}

void describe_whole(const node& type, lua_table& to) {
  auto bounds = bounds_of(type);
  if (type.has_bounds)
    bounds = {std::max(bounds.first, detail::number_of(type.least, type.is_signed)),
              std::min(bounds.second, detail::number_of(type.most, type.is_signed))};
  set_bounds(to, bounds);
  const bool is_offset = type.type == kind::range && !type.full_width;
  to.set("has_zigzag", has_zigzag(type))
      .set("has_sign_bit", type.is_signed && !is_offset)
      .set("marks_low", type.marks_low);
  if (is_offset) to.set("origin", lua_whole(type.lo));
  if (type.type == kind::flags) to.set("mask", lua_whole(type.mask)).set("full_width", type.full_width);
}

void describe_real(const node& type, lua_table& to) {
  to.set("is_real", type.is_scalar() || type.type == kind::scaled)
      .set("is_single", is_single(type))
      .set("in_degrees", type.in_degrees);
  if (type.type == kind::scaled) to.set("factor", type.factor);
  if (type.type == kind::packed_vector) to.set("factor", type.scale);
  if (type.type == kind::fixed_point)
    to.set("factor", double{detail::fixed_point_code{{}, static_cast<std::int32_t>(type.bound), type.bits}.step()});
  if (type.type == kind::quantize) {
    const detail::grid& points = type.points;
    to.set("lo", points.lo).set("hi", points.hi).set("middle", points.origin());
    to.set("codes_below", lua_whole(points.below)).set("last_code", lua_whole(points.last_code()));
    to.set("step_below", points.length(true) / points.steps(true))
        .set("step_above", points.length(false) / points.steps(false));
  }
  if (type.is_scalar() || type.type == kind::scaled) return;
  lua_table names;
  for (std::size_t i = 0; i < type.limit; ++i)
    names.push(lua_name(type.components.empty() ? std::to_string(i) : type.components[i]));
  to.set("components", names);
}

std::string lua_code(const detail::packed_value& code) {
  lua_table to;
  to.set("bits", code.bits)
      .set("bytes", lua_string({reinterpret_cast<const char*>(code.bytes.data()), code.bytes.size()}));
  if (code.head) to.set("head", lua_whole(*code.head));
  return to.text();
}

class node_writer {
 public:
  explicit node_writer(const detail::schema& source) : sizes_(source) {
    for (const node& type : source.nodes) indices_.emplace(&type, indices_.size() + 1);
  }

  [[nodiscard]] std::string reference(const node* type) const {
    return lua_table().set("node", indices_.at(type)).text();
  }

  std::string text_of(const node& type) {
    lua_table to;
    to.set("kind", lua_word(detail::kind_names, type.type)).set("name", lua_name(type.name));
    to.set("bits", type.bits).set("is_signed", type.is_signed).set("first_bits", type.first_bits);
    to.set("component_bits", type.component_bits).set("unit_bits", type.unit_bits);
    to.set("padding_after", type.padding_after);
    to.set("is_text", detail::is_text(type)).set("ignores_reserved", type.ignores_reserved);
    if (type.limit != unbounded) to.set("limit", type.limit);
    for (const auto& [key, part] :
         {std::pair{"value", type.value}, {"key", type.key}, {"count", type.count}, {"selector", type.selector}})
      if (part != nullptr) to.set(key, reference(part));
    if (type.type == kind::enumeration || type.type == kind::enumerator || type.type == kind::flags)
      to.set("enumerators", lua_list(type.enumerators, [](const detail::named_value& next) {
               return lua_table().set("name", lua_name(next.name)).set("value", lua_whole(next.value)).text();
             }));
    if (type.type != kind::boolean && type.is_whole()) describe_whole(type, to);
    if (type.is(detail::family::real, detail::family::vector) || type.type == kind::scaled) describe_real(type, to);
    if (type.is_container()) describe_container(type, to);
    if (type.is_record()) describe_record(type, to);
    describe_other(type, to);
    return to.text();
  }

 private:
  void describe_other(const node& type, lua_table& to) {
    if (type.type == kind::opaque) to.set("is_delta", type.json->find("each_as_delta") != nullptr);
    if (type.fixed_bytes != 0) to.set("fixed_bytes", type.fixed_bytes);
    if (type.type == kind::ending) to.set("ends_at", lua_word(detail::list_end_names, type.ends_at));
    if (type.type == kind::placed && type.value != nullptr)
      to.set("head_bits", std::min<std::uint64_t>(sizes_.of(*type.value, true).most, 64));
    if (type.alternatives.empty()) return;
    to.set("alternatives", lua_list(type.alternatives, [this](const node* held) { return reference(held); }));
    to.set("codes", lua_list(type.codes, lua_whole)).set("direct", lua_whole(type.direct));
  }

  void describe_container(const node& type, lua_table& to) {
    constexpr std::array orders{"ascending", "descending", "encoding", "own"};
    to.set("is_container", true).set("is_bit_run", is_bit_run(type)).set("repeats", type.repeats);
    to.set("is_bytes", is_byte_string(type));
    if (type.key != nullptr && !type.signed_char) to.set("order", lua_word(orders, type.order));
    // The schema has a plain `char` as unsigned.
    if (type.count != nullptr && type.count->type == kind::ending)
      to.set("terminator",
             lua_whole(type.count->terminator & (type.is_text ? detail::low_bits(type.value->bits) : unbounded)));
    for (const auto& [key, code] :
         {std::pair{"aligned_terminator", type.terminator_code[0]}, {"packed_terminator", type.terminator_code[1]}})
      if (code) to.set(key, lua_code(*code));
    to.set("element_bits", lua_list(std::array{false, true}, [&](bool packed) {
             return std::to_string(sizes_.of_element(type, packed).least);
           }));
  }

  void describe_record(const node& type, lua_table& to) {
    to.set("members",
           lua_list(type.members, [this](const detail::member_node& member) { return member_text(member); }));
    lua_table steps;
    for (const detail::step& next : type.steps) {
      lua_table one = lua_step(type, next);
      if (next.has_row() && type.row_of(next).number != nullptr) one.set("number", reference(type.row_of(next).number));
      steps.push(one.text());
    }
    to.set("steps", steps).set("flag_bits", type.flag_bits).set("word_flags", type.word_flags);
    lua_table flags;
    for (std::size_t flag = 0; flag < type.flags.size(); ++flag) {
      lua_table one;
      if (type.flags[flag].owner != detail::none) one.set("owner", type.flags[flag].owner + 1);
      flags.push(one.set("name", lua_name(type.name_of_flag(flag))).text());
    }
    to.set("flags", flags);
    if (type.extensible) to.set("extensible", true).set("length_bits", detail::varint_node().bits);
  }

  std::string member_text(const detail::member_node& member) {
    lua_table to;
    to.set("name", lua_name(member.name))
        .set("owns_flag", member.owns_flag())
        .set("echo", member.echo)
        .set("padding", member.padding);
    to.set("may_be_empty", member.value != nullptr ? sizes_.of(*member.value, true).least == 0 : !member.echo);
    if (member.value != nullptr) to.set("value", reference(member.value));
    if (member.field_range) {
      lua_table field;
      set_bounds(field, *member.field_range);
      to.set("bit_field", field);
    }
    if (member.refuses_default && member.presence == detail::rule::non_empty)
      return to.set("refuses_empty", true).text();
    for (const auto& [key, code] :
         {std::pair{"aligned_default", member.default_code[0]}, {"packed_default", member.default_code[1]}})
      if (member.refuses_default && code) to.set(key, lua_code(*code));
    return to.text();
  }

  detail::size_finder sizes_;
  std::map<const node*, std::size_t> indices_;
};

/// What the dissector needs to recognise a snapshot and to read its header.
lua_table snapshot_facts(const std::shared_ptr<const detail::schema>& source, const dissector_options& options) {
  const snapshot_marks marks(options.model != nullptr ? *options.model
                                                      : *detail::untrained_model(snapshot_layout(source)));
  lua_table facts;
  facts.set("opening_mark", lua_string(marks.opening)).set("version_1_mark", lua_string(marks.version_1));
  facts.set("check_bytes", detail::check_bytes).set("are_all", options.sent_as == "snapshots");
  return facts;
}

void expect_protocol_name(const std::string& name) {
  if (name.empty() || name[0] < 'a' || name[0] > 'z' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    throw bad_input("--name", "Wireshark needs a lower-case letter, and then only such letters, digits and _");
  // Wireshark does not start with a protocol of such a name.
  constexpr std::string_view filter_words =
      " all all_eq all_ne and any any_eq any_ne bitand bitwise_and contains eq false ge gt in inf infinity le lt"
      " matches nan ne not or true xor ";
  if (name.size() < 2) throw bad_input("--name", "Wireshark needs at least two characters");
  if (filter_words.find(' ' + name + ' ') != std::string_view::npos)
    throw bad_input("--name", name + " is a word of Wireshark's filters; choose another name");
}

}  // namespace

bool is_byte_string(const node& type) {
  if ((type.type != kind::list && type.type != kind::array) || type.is_text || type.selector != nullptr) return false;
  const node& element = *type.value;
  return element.type == kind::integer && element.bits == 8 && !element.is_signed && !element.has_bounds;
}

std::string generate_wireshark(const std::shared_ptr<const detail::schema>& source, const dissector_options& options) {
  expect_protocol_name(options.name);
  const detail::wire_format& format = *source->format;
  lua_table head;
  head.set("protocol", lua_string(options.name)).set("title", lua_name(source->title())).set("skip", options.skip);
  if (options.port) head.set("port", *options.port);
  if (options.channel) head.set("channel", *options.channel);
  if (!options.direction.empty()) head.set("direction", lua_string(options.direction));
  head.set("big_endian", format.is_big_endian()).set("highest_first", format.is_highest_first());
  head.set("canonical", format.canonical)
      .set("has_long_varints", accepts_long_varints(format))
      .set("bool_bits", format.bool_bits)
      .set("is_set", source->is_set);
  if (options.sent_as != "messages" && why_no_world(*source).empty())
    head.set("snapshots", snapshot_facts(source, options));

  node_writer writer(*source);
  head.set("messages", lua_list(source->messages, [&](const detail::message_node& message) {
             return lua_table()
                 .set("name", lua_name(message.name))
                 .set("is_packed", message.packed)
                 .set("value", writer.reference(message.value))
                 .text();
           }));
  std::string text =
      "-- A dissector for Wireshark, from `bitflect generate wireshark`. Generate it again instead of changing it.\n"
      "local schema = " +
      head.text() + "\nschema.nodes = {\n";
  for (const node& type : source->nodes) text += "  " + writer.text_of(type) + ",\n";
  text += "}\n\n";
  if (options.is_enet) text += std::string("schema.enet = (function()\n") + enet_part + "end)()\n\n";
  return text + fixed_part;
}

}  // namespace bitflect::tool
