// The check of a delta's baseline, by a schema. delta/baseline_hash.hpp has the compiled one, and the reasons.
#include <bitflect/core/hide_macros.inc>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <bitflect/delta/message.hpp>

#include "delta_state.hpp"
#include "sizes.hpp"

namespace bitflect::detail {
namespace {

/// A form is null inside a conversion of the user's, which travels whole.
class baseline_hasher {
 public:
  explicit baseline_hasher(const schema& source) : schema_(&source), sizes_(source) {}

  std::uint64_t of(const node& type, const delta_form* form, const datum& value) {
    if (form != nullptr && form->has_user_code)
      return form->always_travels || is_in_hook_ ? 0 : of(type, nullptr, value);
    if (type.list != nullptr) return of(*type.list, form, value);
    if (type.is_check()) return of(*type.value, form != nullptr ? form->value : nullptr, value);
    if (is_leaf(type, form)) return of_leaf(type, value);
    const delta_form* const inner = form != nullptr ? form->value : nullptr;
    switch (type.type) {
      case kind::structure:
        return of_struct(type, value);
      case kind::optional:
        if (value.is_null()) return 0;
        return mixed_in(presence_mark, of(*type.value, inner, needs_wrapping(*type.value) ? value.items[0] : value));
      case kind::choice:
        return of_choice(type, form, value);
      case kind::set:
      case kind::map:
        return of_entries(type, form, value);
      default:
        return of_elements(*type.value, inner, type.is_text ? units_of(value, type.value->bits).items : value.items);
    }
  }

 private:
  /// A `std::bitset` has the schema of an array, but travels whole. So does what `sent_whole` holds for.
  static bool is_leaf(const node& type, const delta_form* form) {
    if (type.selector != nullptr || (type.count != nullptr && type.count->type == kind::ending)) return true;
    if (type.type == kind::array || type.type == kind::structure)
      return form != nullptr && form->change == change_kind::whole && !form->has_user_code;
    return !type.is_container() && type.type != kind::optional && type.type != kind::choice;
  }

  std::uint64_t of_leaf(const node& type, const datum& value) {
    packed_value code;
    if (pack_value(*schema_, type, value, code, origin::reader)) return 0;
    if (sizes_.of(type, true).most <= 64) return load(code.bytes.data(), code.bytes.size());
    return mixed_in(code.bits, code.bytes);
  }

  std::uint64_t of_choice(const node& type, const delta_form* form, const datum& value) {
    const auto index = narrow<std::size_t>(value.items[0].bits);
    const bool has_form = form != nullptr && index < form->alternatives.size();
    return mixed_in(mixed_in(presence_mark, index),
                    of(*type.alternatives[index], has_form ? form->alternatives[index] : nullptr, value.items[1]));
  }

  std::uint64_t of_elements(const node& element, const delta_form* form, const std::vector<datum>& items) {
    const size_range size = sizes_.of(element, true);
    const bool is_number = is_leaf(element, form) && (form == nullptr || !form->has_user_code);
    const bool is_in_bytes = is_number && size.least == size.most && fills_whole_bytes(size.most);
    const std::uint64_t bits = is_in_bytes ? size.most : 64;
    std::uint64_t hash = 0;
    std::uint64_t word = 0;
    std::uint64_t count = 0;
    for (const datum& item : items) {
      word |= of(element, form, item) << (count * bits % 64);
      ++count;
      if (count * bits % 64 == 0) hash = mixed_in(hash, std::exchange(word, 0));
    }
    if (count * bits % 64 != 0) hash = mixed_in(hash, word);
    return mixed_in(hash, count);
  }

  std::uint64_t of_entries(const node& type, const delta_form* form, const datum& value) {
    const bool is_map = type.type == kind::map;
    const delta_form plain;
    const delta_form& parts = form != nullptr ? *form : plain;
    std::uint64_t hash = 0;
    for (const datum& entry : value.items) {
      const std::uint64_t key = of(*type.key, parts.key, is_map ? entry.items[0] : entry);
      const std::uint64_t mapped = is_map ? of(*type.value, parts.value, entry.items[1]) : 0;
      hash += mixed_in(mixed_in(presence_mark + (parts.checks_order ? hash : 0), key), mapped);
    }
    return hash;
  }

  std::uint64_t of_struct(const node& type, const datum& object) {
    const bool was_in_hook = std::exchange(is_in_hook_, is_in_hook_ || type.delta.hook_may_write);
    const bool covers_unknown = !is_in_hook_ && !type.delta.is_unchecked;
    const struct_flags flags = flags_in(type, object);
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < type.members.size(); ++i) {
      const member_node& member = type.members[i];
      if (member.is_retired || (member.delta.is_unknown && !covers_unknown)) continue;
      const bool is_copied = member.same_as != none && member.conditions.hold(flags) && !flags[member.flag];
      const std::size_t source = is_copied ? member.same_as : i;
      if (!has_travelled(type.members[source], flags, object.items[source])) continue;
      const std::uint64_t hash =
          member.value != nullptr ? of_present(member, payload_in(type.members[source], object.items[source])) : 1;
      if (!member.delta.is_unknown || hash != of_default(member)) sum += hash_term(hash, i);
    }
    is_in_hook_ = was_in_hook;
    return sum;
  }

  std::uint64_t of_present(const member_node& member, const datum& payload) {
    if (member.value == nullptr) return 1;
    return of(*member.value, member.delta.value, payload) + (member.may_be_absent() ? presence_mark : 0);
  }

  /// The hash of what an absent member gets, or 0 if it is emptied.
  std::uint64_t of_default(const member_node& member) {
    if (!gets_default(member)) return 0;
    return of_present(member, *member.default_value);
  }

  const schema* schema_;
  size_finder sizes_;
  bool is_in_hook_ = false;
};

}  // namespace

std::uint64_t check_of_baseline(const schema& source, const datum& baseline) {
  const std::uint64_t hash = baseline_hasher(source).of(*source.messages[0].value, source.delta, baseline);
  return delta_check(source.delta_hash, hash);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
