// Checks a schema's JSON and builds its nodes. What passes cannot make the reader or the writer misbehave.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "../json_fields.hpp"
#include "../loader.hpp"
#include "../placement.hpp"
#include "load_leaf.hpp"

namespace bitflect::detail {
namespace {

constexpr std::size_t deepest_node = 64;
constexpr std::size_t most_flag_bits = 1 << 16;

void load_format(const json_fields& root, schema& to) {
  std::vector<const char*> names;
  names.reserve(built_in_formats.size() + 1);
  for (const wire_format* format : built_in_formats) names.push_back(format->name.data());
  names.push_back("declared");
  if (const std::size_t index = root.one_of("dialect", names); index < built_in_formats.size()) {
    to.format = built_in_formats[index];
    return;
  }
  const datum& name = child(root.object(), "dialect_name");
  root.require(name.type == datum::form::text, "dialect_name", "a string is needed");
  to.declared_format = {.name = name.text,
                        .byte_order = root.flag("big_endian") ? std::endian::big : std::endian::little,
                        .bit_order = root.flag("highest_first") ? bit_order::highest_first : bit_order::lowest_first,
                        .alignment = static_cast<alignment>(root.one_of("alignment", alignment_names)),
                        .counts = static_cast<count_form>(root.one_of("counts", count_form_names)),
                        .bool_bits = root.number("bool_bits", 1, 64),
                        .word_unit = root.number("word_unit", 1, 64),
                        .canonical = root.flag("canonical"),
                        .shrinks_enums = root.flag("shrinks_enums"),
                        .has_lengths = root.flag("has_lengths")};
  to.format = &to.declared_format;
}

class loader {
 public:
  loader(schema& target, std::vector<opaque_reader> readers, row_loader for_rows)
      : schema_(&target), readers_(std::move(readers)), load_rows_(for_rows) {}

  /// The members whose description has a default.
  std::vector<pending_default> take_defaults() { return std::move(defaults_); }

  void load(const json_fields& root) {
    const datum* const format = root.find("format");
    if (!root.require(format != nullptr && format->text == schema_format, "", "it is not a bitflect schema")) return;
    const std::uint64_t version = root.whole("version");
    root.require(version == schema_version, "version",
                 std::to_string(version) + " is not known to this version of bitflect, which reads " +
                     std::to_string(schema_version));
    load_format(root, *schema_);
    schema_->name = root.text("name");

    const json_fields types = root.part("types");
    for (const datum& type : types.object().items) {
      types.require(!structs_.contains(type.key), type.key, "it is there twice");
      structs_[type.key] = &schema_->nodes.emplace_back(node{.type = kind::structure, .json = &type, .name = type.key});
    }
    for (const datum& type : types.object().items)
      if (root.ok()) load_struct(types.within(type, type.key), *structs_[type.key]);
    types.require(!has_rows_ || load_rows_ != nullptr, "", "an outline cannot have rows");
    if (has_rows_ && load_rows_ != nullptr && root.ok()) load_rows_(types, *schema_);

    schema_->is_set = root.find("messages") != nullptr;
    for (const json_fields& message : schema_->is_set ? root.list("messages") : std::vector{root})
      schema_->messages.push_back({message.text("name"), message.flag("bit_packed"), part(message, "value", 0)});
    root.require(!schema_->messages.empty(), "messages", "there is none");
    make_names_unique(schema_->messages);
  }

 private:
  template <class Named>
  static void make_names_unique(std::vector<Named>& items) {
    std::map<std::string, int> counts;
    for (Named& item : items)
      for (const std::string plain = item.name; counts[item.name]++ != 0;)
        item.name = plain + '#' + std::to_string(counts[plain]);
  }

  const node* part(const json_fields& parent, const char* key, std::size_t depth) {
    const node* const found = any_part(parent, key, depth);
    parent.require(found->type != kind::ending && (found->type != kind::placed || found->value != nullptr), key,
                   "it is only for a count or a selector");
    return found;
  }

  /// A count, a selector or a size.
  const node* number_part(const json_fields& parent, const char* key, std::size_t depth, bool may_be_placed = true) {
    const node* const found = any_part(parent, key, depth);
    const bool is_placed = (found->type == kind::placed && found->value == nullptr) ||
                           (found->type == kind::ending && key == std::string_view("count"));
    const bool is_number = parent.ok() && found->type != kind::placed && found->unchecked().is_whole() &&
                           !found->unchecked().is(kind::boolean, kind::tag_index, kind::net_guid) && !found->is_signed;
    parent.require(is_number || (is_placed && may_be_placed), key, "an unsigned integer or varint is needed");
    return found;
  }

  const node* any_part(const json_fields& parent, const char* key, std::size_t depth) {
    const json_fields from = parent.part(key);
    if (from.find("type") != nullptr) {
      const auto found = structs_.find(from.text("type"));
      if (from.require(found != structs_.end(), "type", "no type has this name")) return found->second;
    }
    node& to = schema_->nodes.emplace_back();
    to.json = &from.object();
    if (!from.ok() || !from.require(depth < deepest_node, "", "it is nested too deeply")) return &to;
    to.type = static_cast<kind>(from.one_of("kind", std::span(kind_names).first(kind_names.size() - 1)));
    for (const auto& [name, member] : {std::pair{"signed", &node::is_signed},
                                       {"single", &node::is_single},
                                       {"clamp", &node::clamps},
                                       {"full_width", &node::full_width},
                                       {"marks_low", &node::marks_low},
                                       {"degrees", &node::in_degrees},
                                       {"text", &node::is_text},
                                       {"repeats", &node::repeats},
                                       {"values_in_order", &node::values_in_order},
                                       {"keeps_order", &node::keeps_order},
                                       {"derived", &node::is_derived},
                                       {"twos_complement", &node::twos_complement},
                                       {"shortest", &node::shortest},
                                       {"ignore_reserved", &node::ignores_reserved}})
      to.*member = from.flag(name);
    if (from.find("limit") != nullptr) to.limit = from.number<std::uint64_t>("limit", 0, unbounded);
    to.memory = from.whole_or("memory", 0);
    load_leaf(from, to);
    load_parts(from, to, depth + 1);
    return &to;
  }

  void load_parts(const json_fields& from, node& to, std::size_t depth) {
    if (to.is_check() || to.type == kind::optional || to.type == kind::map || to.type == kind::scaled ||
        to.type == kind::padded || (to.type == kind::placed && from.find("value") != nullptr))
      to.value = part(from, "value", depth);
    if (to.type == kind::array || to.type == kind::list) to.value = part(from, "element", depth);
    if (to.type == kind::list || to.type == kind::set || to.type == kind::map) {
      to.count = number_part(from, "count", depth);
      from.require(to.count->type != kind::ending || to.type == kind::list, "count", "only a list can do without one");
    }
    if (to.type == kind::set || to.type == kind::map) {
      to.key = part(from, "key", depth);
      to.order = static_cast<key_order>(from.one_of(from.find("sorted") != nullptr ? "sorted" : "order",
                                                    std::array{"ascending", "descending", "encoding", "own"}));
      to.signed_char = from.flag("signed_char");
    }
    if (to.type == kind::array) to.limit = from.number<std::uint64_t>("size", 0, low_bits(32));
    if (to.type == kind::enumerator) load_enumerators(from, to);
    load_choice(from, to, depth);
    if (to.type == kind::scaled)
      from.require(from.ok() && to.value->unchecked().is_whole(), "value", "a whole number is needed");
    if (to.type == kind::memcpy) load_memcpy(from, to, depth);
    if (to.type == kind::opaque && from.flag("each_as_delta")) {
      to.list = part(from, "list", depth);
      from.require(to.list->type == kind::list && !to.list->is_text, "list", "a list is needed");
    }
    if (to.type == kind::opaque && !readers_.empty() && from.find("reader") != nullptr)
      to.reader = readers_[from.number("reader", 0, readers_.size() - 1)];
    // Text is shown as such only where its units are plain.
    to.is_text = to.is_text && to.type == kind::list && to.value->type == kind::integer && !to.value->is_signed &&
                 (to.value->bits == 8 || to.value->bits == 16 || to.value->bits == 32);
  }

  /// The selector and the alternatives of a node that has any.
  void load_choice(const json_fields& from, node& to, std::size_t depth) {
    if (to.type == kind::forms ||
        ((to.type == kind::choice || to.type == kind::array) && from.find("selector") != nullptr))
      to.selector = number_part(from, "selector", depth);
    if (to.type == kind::choice || to.type == kind::forms) load_alternatives(from, to, depth);
    if (to.type == kind::array && to.selector != nullptr)
      from.require(to.limit - 1 < 64 && to.value->type == kind::optional, "selector", "a mask needs 1 to 64 optionals");
  }

  void load_alternatives(const json_fields& from, node& to, std::size_t depth) {
    for (const json_fields& item : from.list("alternatives")) {
      to.alternatives.push_back(part(item, "value", depth));
      if (to.selector != nullptr) to.codes.push_back(item.whole("code"));
    }
    if (!from.require(!to.alternatives.empty(), "alternatives", "there is none")) return;
    if (to.selector == nullptr) to.bits = load_index_width(from, to.alternatives.size());
    if (to.type == kind::forms) from.require(to.alternatives.size() <= 64, "alternatives", "there are too many");
  }

  void load_memcpy(const json_fields& from, node& to, std::size_t depth) {
    to.name = from.text("name");
    to.padding_after = from.number("padding", 0, 64);
    for (const json_fields& item : from.list("members")) {
      member_node& member = to.members.emplace_back();
      member.name = item.text("name");
      member.padding = item.number("padding", 0, 64);
      member.value = part(item, "value", depth);
    }
    make_names_unique(to.members);
    build_steps(from, to, false);
  }

  member_node load_member(const json_fields& from, std::size_t index) {
    member_node to;
    to.name = from.text("name");
    to.presence = load_presence(from);
    to.echo = from.flag("echo");
    to.is_time = from.flag("snapshot_time");
    to.is_retired = from.flag("retired");
    to.refuses_default = from.flag("refuses_default");
    if (from.find("same_as") != nullptr && from.require(index != 0, "same_as", "there is no earlier member"))
      to.same_as = from.number("same_as", 0, index - 1);
    for (const json_fields& test : from.list("predicates"))
      to.predicates.push_back(test.find("omit_if") != nullptr ? test.text("omit_if") : "");
    to.memory = from.whole_or("memory", 0);
    if (from.find("most") != nullptr)
      to.field_range = {datum::of(static_cast<std::int64_t>(from.whole_or("least", 0))), datum::of(from.whole("most"))};
    if (to.presence != rule::truth) to.value = part(from, "value", 0);
    return to;
  }

  void load_struct(const json_fields& from, node& to) {
    to.has_rows = from.flag("has_rows");
    has_rows_ = has_rows_ || to.has_rows;
    to.extensible = from.flag("extensible");
    if (!to.extensible && !to.has_rows) to.flag_bits = from.number("flag_bits", 0, most_flag_bits);
    const std::vector<json_fields> items = to.has_rows ? load_row_nodes(from, to) : from.list("members");
    for (const json_fields& item : items) {
      to.members.push_back(load_member(item, to.members.size()));
      if (!to.has_rows) load_placement(item, items.size(), to.members.back());
    }
    if (!from.ok()) return;
    make_names_unique(to.members);
    link_copies(items, to);
    for (std::size_t i = 0; i < items.size(); ++i)
      if (items[i].find("default") != nullptr) defaults_.push_back({items[i], &to.members[i]});
    if (!to.has_rows) build_steps(from, to, schema_->format->is_highest_first());
  }

  /// Returns the rows that are members.
  std::vector<json_fields> load_row_nodes(const json_fields& from, node& to) {
    std::vector<json_fields> members;
    for (const json_fields& item : from.list("rows")) {
      const auto type = static_cast<row::kind>(item.one_of("row", row_kind_names));
      row_node& next = to.row_nodes.emplace_back(row_node{item.text("name")});
      if (type == row::kind::number || type == row::kind::size) next.number = number_part(item, "value", 0, false);
      if (type != row::kind::member) continue;
      next.member = members.size();
      members.push_back(item);
    }
    return members;
  }

  static void link_copies(const std::vector<json_fields>& items, node& to) {
    for (std::size_t i = items.size(); i-- > 0;) {
      member_node& member = to.members[i];
      if (member.same_as == none || member.value == nullptr) continue;
      member_node& source = to.members[member.same_as];
      const datum* own = items[i].find("value");
      if (source.presence == rule::engaged) own = own->find("value");
      member.checks_copy = source.value != nullptr && own != nullptr && *own != *items[member.same_as].find("value");
      source.is_copied = source.is_copied || member.checks_copy || member.is_copied;
    }
  }

  schema* schema_;
  std::vector<opaque_reader> readers_;
  std::map<std::string, node*> structs_;
  row_loader load_rows_;
  bool has_rows_ = false;
  std::vector<pending_default> defaults_;
};

}  // namespace

loaded_nodes load_nodes(description source, row_loader for_rows, std::string& problem) {
  auto result = std::make_shared<schema>();
  result->document = std::move(source.document);
  problem.clear();
  loader nodes(*result, std::move(source.readers), for_rows);
  nodes.load({result->document, "", problem});
  return {std::move(result), nodes.take_defaults()};
}

std::shared_ptr<const schema> empty_schema(const std::string& problem) {
  auto empty = std::make_shared<schema>();
  empty->document.add("error", datum::of(problem));
  empty->name = problem;
  return empty;
}

std::shared_ptr<const schema> compile_outline(description source) {
  std::string problem;
  loaded_nodes loaded = load_nodes(std::move(source), nullptr, problem);
  if (!problem.empty()) return empty_schema(problem);
  return std::move(loaded.source);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
