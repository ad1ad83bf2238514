// Checks the forms of deltas against the nodes that they belong to. What passes cannot make a reader misbehave.
#include <bitflect/core/hide_macros.inc>

#include <charconv>
#include <optional>
#include <string>
#include <vector>

#include "json_fields.hpp"
#include "sizes.hpp"

namespace bitflect::detail {
namespace {

bool has_plain_count(const node& type) {
  return type.selector == nullptr &&
         (type.count == nullptr || (type.count->type != kind::ending && type.count->type != kind::placed));
}

/// A form is only as deep as its node, as each part of it needs a part of that.
class form_loader {
 public:
  explicit form_loader(schema& target) : schema_(&target), sizes_(target) {}

  const delta_form* load(const json_fields& parent, const char* key, const node& type) {
    const json_fields from = parent.part(key);
    delta_form& to = schema_->forms.emplace_back();
    to.change = static_cast<change_kind>(from.one_of("change", change_names));
    // Against a baseline, a sequence with each_as_delta is like any other.
    to.type = to.change == change_kind::elements && type.list != nullptr ? type.list : &type;
    to.starts_afresh = from.flag("afresh");
    to.has_user_code = from.flag("user_code");
    to.always_travels = from.flag("always");
    to.checks_order = from.flag("checks_order");
    if (from.ok() && from.require(fits(to.change, *to.type), "change", "the value cannot change in this way"))
      load_parts(from, to);
    return &to;
  }

  void load_struct(const json_fields& from, node& type) {
    const std::vector<json_fields> items = from.list("members");
    if (!from.require(!type.has_tied_rows && items.size() == type.members.size(), "members",
                      "one is needed for each member"))
      return;
    type.delta.is_described = true;
    type.delta.hook_may_write = from.flag("hook_may_write");
    type.delta.is_unchecked = from.flag("unchecked");
    for (std::size_t i = 0; i < items.size(); ++i) {
      member_node& member = type.members[i];
      member.delta = {member.value != nullptr ? load(items[i], "value", *member.value) : nullptr,
                      items[i].flag("unknown"),
                      items[i].flag("assumed"),
                      items[i].flag("harmless"),
                      items[i].flag("resends"),
                      items[i].flag("refuses_change")};
      type.delta.hides_hook = type.delta.hides_hook || items[i].flag("hides_hook");
      if (member.value != nullptr || !member.delta.is_unknown) type.delta.masked.push_back(i);
    }
    for (std::size_t flag = 0; flag < type.flags.size(); ++flag)
      if (const std::size_t owner = type.flags[flag].owner; owner != none && type.members[owner].delta.is_unknown)
        type.delta.unknown_flags.push_back(flag);
  }

 private:
  static bool fits(change_kind change, const node& type) {
    switch (change) {
      case change_kind::whole:
        return true;
      case change_kind::flip:
        return type.type == kind::boolean;
      case change_kind::move:
        return type.unchecked().is_scalar() || type.unchecked().is(kind::unit_vector, kind::quaternion);
      case change_kind::checked:
        return type.is_check();
      case change_kind::optional:
        return type.type == kind::optional;
      case change_kind::choice:
        return type.type == kind::choice && type.selector == nullptr;
      case change_kind::members:
        return type.type == kind::structure && type.json->find("delta") != nullptr;
      case change_kind::elements:
        return type.is_container() && type.key == nullptr && has_plain_count(type);
      default:
        return type.key != nullptr && has_plain_count(type);
    }
  }

  void load_parts(const json_fields& from, delta_form& to) {
    const node& type = *to.type;
    if (to.change == change_kind::move) load_move(from, to);
    if (to.change < change_kind::checked || to.change == change_kind::members) return;
    if (type.key != nullptr) to.key = load(from, "key", *type.key);
    if (type.value != nullptr) to.value = load(from, "value", *type.value);
    if (from.find("proof") != nullptr) to.proof = from.number("proof", 1, 32);
    to.is_linked = from.flag("linked");
    to.weighs = from.flag("weighs");
    const std::vector<json_fields> items = from.list("alternatives");
    if (!from.require(items.size() == type.alternatives.size(), "alternatives", "one is needed for each alternative"))
      return;
    for (std::size_t i = 0; i < items.size(); ++i)
      to.alternatives.push_back(load(items[i], "value", *type.alternatives[i]));
    // A check adds nothing to the bits of a value that travels whole.
    if (to.change == change_kind::checked && to.value->change == change_kind::whole) to.change = change_kind::whole;
  }

  void load_move(const json_fields& from, delta_form& to) {
    to.field_bits = from.number("bits", 3, 64);
    to.field_count = from.number("count", 1, 3);
    if (from.find("head") != nullptr) to.head_bits = from.number("head", 1, 2);
    const size_range size = sizes_.of(*to.type, true);
    const unsigned bits = to.head_bits + to.field_count * to.field_bits;
    from.require(bits <= 64 && size.least == bits && size.most == bits, "bits", "the value has another width");
  }

  schema* schema_;
  size_finder sizes_;
};

}  // namespace

std::optional<std::uint64_t> find_hash(const schema& source, const char* key) {
  const std::string& digits = child(source.document, key).text;
  std::uint64_t hash = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16).ec != std::errc()) return std::nullopt;
  return hash;
}

void load_delta_forms(schema& target, std::string& problem) {
  if (target.format != &native_format) return;
  form_loader forms(target);
  const json_fields root(target.document, "", problem);
  for (node& type : target.nodes) {
    if (type.json->find("delta") == nullptr) continue;
    if (type.type == kind::structure) {
      forms.load_struct(root.part("types").within(*type.json, type.name).part("delta"), type);
    } else if (type.list != nullptr) {
      const json_fields from = root.within(*type.json, "each_as_delta");
      if (from.require(has_plain_count(*type.list), "list", "it needs a count of its own"))
        type.element_form = forms.load(from, "delta", *type.list->value);
    }
  }
  if (target.is_set || root.find("delta") == nullptr) return;
  target.delta = forms.load(root, "delta", *target.messages[0].value);
  const std::optional<std::uint64_t> hash = find_hash(target, "delta_hash");
  if (root.require(hash.has_value(), "delta_hash", "it needs 16 hex digits")) target.delta_hash = *hash;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
