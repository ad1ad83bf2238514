// Walks two schemas side by side, by position, as the wire does.
#include <bitflect/core/hide_macros.inc>

#include "diff.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "../schema/json_fields.hpp"
#include "diff_facts.hpp"
#include "diff_forms.hpp"
#include "diff_one_way.hpp"

namespace bitflect::detail {
namespace {

struct place {
  [[nodiscard]] place then(const std::string& step) const {
    constexpr std::size_t longest = 300;
    const std::string whole = path + step;
    return {whole.size() <= longest ? whole : "..." + whole.substr(whole.size() - longest), is_key, is_packed,
            is_delta};
  }

  std::string path;
  bool is_key = false;  ///< Or any other value whose encoding decides the order of a set or a map.
  bool is_packed = true;
  bool is_delta = false;  ///< In an element of `each_as_delta`.
};

class differ {
 public:
  differ(const schema& old, const schema& now, diff_direction direction)
      : old_(&old), now_(&now), is_one_way_(direction == diff_direction::old_to_new) {}

  schema_diff run() {
    const place root{now_->name};
    if (const std::string change = format_change(*old_, *now_); !change.empty())
      add_breaking(root, change);
    else if (old_->is_set != now_->is_set)
      add_breaking(root, "only one of the two is a message set, which sends an id ahead of each message");
    else
      compare_messages(root);
    // Structs wait in a queue, so that a long chain of types cannot fill the stack.
    for (; !structs_.empty() && breaking_.size() < most_reasons; structs_.pop_front()) {
      const auto& [old, now, at] = structs_.front();
      compare_struct(*old, *now, at);
    }
    if (seen_.size() > most_pairs) add_breaking(root, "there are too many pairs of types to compare them all");

    if (breaking_.empty() && old_->delta != nullptr && now_->delta != nullptr)
      add_form_change(root, form_change(*old_->delta, *now_->delta));
    if (breaking_.empty() && hash_of(*old_) != hash_of(*now_))
      harmless_.push_back(reason(root, "the schema hash differs, so programs that compare hashes refuse each other"));
    schema_diff result{schema_diff::verdict::breaking, breaking_, renames_members_};
    if (breaking_.empty())
      result.result = harmless_.empty() ? schema_diff::verdict::identical : schema_diff::verdict::compatible;
    result.reasons.insert(result.reasons.end(), harmless_.begin(), harmless_.end());
    if (is_cut_) result.reasons.push_back(reason(root, "more differences are left out"));
    return result;
  }

 private:
  static constexpr std::size_t most_reasons = 200;
  static constexpr std::size_t most_pairs = 200000;

  static std::string hash_of(const schema& source) { return child(source.document, "hash").text; }
  static std::string reason(const place& at, const std::string& why) { return printable(at.path + ": " + why); }

  void note(std::vector<std::string>& list, const place& at, const std::string& why) {
    if (list.size() < most_reasons) list.push_back(reason(at, why));
    is_cut_ = is_cut_ || list.size() == most_reasons;
  }
  void add_breaking(const place& at, const std::string& why) { note(breaking_, at, why); }
  void add_harmless(const place& at, const std::string& why) { note(harmless_, at, why); }

  /// `each_as_delta` makes a form a part of the message, and programs with one hash read each other's.
  void add_form_change(const place& at, const std::string& change) {
    if (change.empty()) return;
    if (at.is_delta && hash_of(*old_) != hash_of(*now_))
      add_breaking(at, "each_as_delta sends it in another way: " + change);
    else
      add_harmless(at, "its deltas differ, so both ends of a delta need the same version: " + change);
  }

  /// Whether the new program may accept more here than the old one. A key's order would depend on that, and so
  /// would a change.
  [[nodiscard]] bool may_widen(const place& at) const { return is_one_way_ && !at.is_key && !at.is_delta; }

  /// Pairs two lists by position, and calls `compare(index, place)` for each pair that has not moved.
  template <class Named>
  void pair_up(const std::vector<Named>& old, const std::vector<Named>& now, const place& parent, auto compare) {
    const auto places_of = [](const std::vector<Named>& items) {
      std::map<std::string_view, std::size_t> places;
      for (std::size_t i = 0; i < items.size(); ++i) places.emplace(items[i].name, i);
      return places;
    };
    const auto old_places = places_of(old);
    const auto now_places = places_of(now);
    const auto at = [&](const Named& item) { return parent.then((parent.path.empty() ? "" : ".") + item.name); };
    for (std::size_t i = 0; i < old.size(); ++i) {
      const auto moved = now_places.find(old[i].name);
      if (i < now.size() && old[i].name == now[i].name) {
        compare(i, at(now[i]));
      } else if (moved != now_places.end()) {
        add_breaking(at(old[i]), "it moved from place " + std::to_string(i + 1) + " to " +
                                     std::to_string(moved->second + 1) + ", and the wire has only places, not names");
      } else if (i >= now.size() && is_skipped_by_new(old[i], parent)) {
        add_harmless(at(old[i]), "it was removed from the end of an extensible struct; the new program skips it");
      } else if (i >= now.size() || old_places.contains(now[i].name)) {
        add_breaking(at(old[i]), "it was removed, but old programs still use its place");
      } else {
        renames_members_ = renames_members_ || std::is_same_v<Named, member_node> || std::is_same_v<Named, row_node>;
        add_harmless(at(now[i]), "it was renamed from " + old[i].name + "; names do not travel");
        compare(i, at(now[i]));
      }
    }
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (old_places.contains(now[i].name)) continue;
      if (i >= old.size())
        appended(now[i], at(now[i]));
      else if (now_places.contains(old[i].name))
        add_breaking(at(now[i]), "it was inserted, in the place that " + old[i].name + " had");
    }
  }

  template <class Named>
  [[nodiscard]] bool is_skipped_by_new([[maybe_unused]] const Named& removed, [[maybe_unused]] const place& at) const {
    if constexpr (std::is_same_v<Named, member_node>)
      return may_widen(at) && old_struct_->extensible && !removed.options.before_flags;
    else
      return false;
  }

  void appended(const message_node& /*message*/, const place& at) {
    add_harmless(at, is_one_way_ ? "it was appended to the set, and the other ids stay"
                                 : "it was appended to the set; the other ids stay, but an old program refuses a "
                                   "packet from this message on");
  }

  void appended(const named_value& /*enumerator*/, const place& at) { gained("enumerator", at); }

  void gained(const std::string& what, const place& at) {
    if (is_one_way_)
      add_harmless(at, "the " + what + " is new, and the old program never wrote it");
    else if (is_reserved_)
      add_harmless(
          at, "the " + what +
                  " is new, within the reserved width; an old program refuses a message that holds it, and reads all "
                  "others");
    else
      add_breaking(at, "the " + what + " is new, and an old program refuses it");
  }

  void appended(const member_node& member, const place& at) {
    if (at.is_delta)
      add_breaking(at, "it was appended to an element of each_as_delta, whose changes have a bit for each member");
    else if (!old_struct_->extensible && may_widen(at) && is_absent_in_old(*old_struct_, *new_struct_, member))
      add_harmless(at, "it was appended with a flag that the old program left clear, so it is read as absent");
    else if (!old_struct_->extensible)
      add_breaking(
          at, std::string("it was appended to a struct that is not extensible, so ") +
                  (is_one_way_ ? "the new program looks for it in old messages" : "an old program cannot skip it"));
    else if (member.options.before_flags)
      add_breaking(at, "it was appended with before_flags, so it travels ahead of the old members");
    else if (at.is_key)
      add_breaking(at, "it was appended to a key, so an old program may find keys repeated or out of order");
    else
      add_harmless(at,
                   "it was appended to an extensible struct; old programs skip it, and new ones fill in its default");
  }

  void appended(const row_node& next, const place& at) {
    if (next.member != none && old_struct_->extensible)
      appended(new_struct_->members[next.member], at);
    else if (old_struct_->extensible && !at.is_key)
      add_harmless(at, "it was appended to an extensible struct; old programs skip it");
    else
      add_breaking(at, "it was appended, and an old program cannot skip it");
  }

  void compare_messages(const place& root) {
    const auto compare = [&](std::size_t i, const place& at) {
      if (old_->messages[i].packed != now_->messages[i].packed)
        add_breaking(at, now_->messages[i].packed ? "it changed from byte-aligned to bit-packed"
                                                  : "it changed from bit-packed to byte-aligned");
      renamed_.emplace(old_->messages[i].name, now_->messages[i].name);
      compare_values(*old_->messages[i].value, *now_->messages[i].value, {at.path, false, old_->messages[i].packed});
    };
    if (now_->is_set && old_->name != now_->name && now_->name.find('<') == std::string::npos)
      add_harmless(root, "the set was renamed from " + old_->name + "; names do not travel");
    pair_up(old_->messages, now_->messages, {}, compare);
  }

  /// Returns false if the two differ here, as against in a value that they hold.
  bool compare_values(const node& a, const node& b, const place& at) {
    if (may_widen(at) && a.is_check() && a.type != b.type) {
      add_harmless(at, "a check was removed, so the new program accepts more");
      return compare_values(*a.value, b, at);
    }
    if (const std::string change = encoding_change(a, b); !change.empty()) {
      if (!may_widen(at) || !encoding_change(a, b, widened_facts(a, b, at.is_packed)).empty()) {
        add_breaking(at, change);
        return false;
      }
      add_harmless(at, "the new program accepts more values, and reads the old ones as before");
    }
    if (a.name != b.name && renamed_.emplace(a.name, b.name).second)
      add_harmless(at, "its type was renamed from " + a.name + " to " + b.name + "; names do not travel");
    if (a.type == kind::structure) {
      if (seen_.size() <= most_pairs &&
          seen_.emplace(&a, &b, at.is_key, is_one_way_ && at.is_packed, at.is_delta).second)
        structs_.emplace_back(&a, &b, at);
      return true;
    }
    if (a.type == kind::memcpy) structs_.emplace_back(&a, &b, at);
    if (has_moved_alternative(a, b))
      add_breaking(at, "its alternatives changed places, and the wire has only places, not names");
    is_reserved_ = has_reserved_width(a);
    for (std::size_t i = a.alternatives.size(); i < b.alternatives.size(); ++i)
      gained("alternative", at.then('<' + std::to_string(i) + '>'));
    pair_up_enumerators(a, b, at);
    pair_up_components(a, b, at);
    return compare_parts(a, b, at);
  }

  void pair_up_enumerators(const node& a, const node& b, const place& at) {
    if (is_one_way_ && only_gains_values(a, b)) {
      add_harmless(at, "it has new enumerators, which the old program never wrote");
      return;
    }
    pair_up(a.enumerators, b.enumerators, at, [&](std::size_t i, const place& inner) {
      if (a.enumerators[i].value != b.enumerators[i].value) add_breaking(inner, "the enumerator's value changed");
    });
  }

  void pair_up_components(const node& a, const node& b, const place& at) {
    if (a.components == b.components) return;
    if (std::is_permutation(a.components.begin(), a.components.end(), b.components.begin(), b.components.end()))
      add_breaking(at, "its components changed places");
    else
      add_harmless(at, "its components were renamed; names do not travel");
  }

  bool compare_parts(const node& a, const node& b, const place& at) {
    bool is_same = true;
    const auto compare = [&](const node* old, const node* now, const place& inner) {
      if (old != nullptr && !compare_values(*old, *now, inner)) is_same = false;
    };
    compare(a.count, b.count, at.then(" (count)"));
    compare(a.selector, b.selector, at.then(" (selector)"));
    compare(a.key, b.key, {at.then(" (key)").path, true, at.is_packed, at.is_delta});
    place held = a.is_container() ? at.then("[]") : at;
    held.is_key = held.is_key || (is_one_way_ && a.values_in_order);
    held.is_packed = held.is_packed || a.type == kind::placed;
    compare(a.value, b.value, held);
    const place in_list{at.path, at.is_key, at.is_packed, true};
    compare(a.list, b.list, in_list);
    if (is_same && a.element_form != nullptr && b.element_form != nullptr)
      add_form_change(in_list.then("[]"), form_change(*a.element_form, *b.element_form));
    for (std::size_t i = 0; i < a.alternatives.size(); ++i)
      compare(a.alternatives[i], b.alternatives[i], at.then('<' + std::to_string(i) + '>'));
    return is_same;
  }

  void compare_rows(const node& a, const node& b, const place& at) {
    const bool has_forms = a.delta.is_described && b.delta.is_described;
    pair_up(a.row_nodes, b.row_nodes, at, [&](std::size_t i, const place& inner) {
      const std::size_t breaks = breaking_.size();
      if (const std::string change = row_change(a, b, i); !change.empty()) {
        add_breaking(inner, change);
      } else if (a.row_nodes[i].member != none) {
        const member_node& before = a.members[a.row_nodes[i].member];
        const member_node& after = b.members[b.row_nodes[i].member];
        if (before.echo != after.echo) add_breaking(inner, after.echo ? "echo was added" : "echo was removed");
        compare_payloads(a, before, after, inner);
        if (has_forms && breaking_.size() == breaks) add_form_change(inner, form_change(before, after));
      } else if (a.row_nodes[i].number != nullptr) {
        compare_values(*a.row_nodes[i].number, *b.row_nodes[i].number, inner);
      }
    });
  }

  /// An extensible struct gets rows when a member with a condition is appended. Its earlier members keep their wire,
  /// unless a constant or a check has come among them.
  void expect_only_members(const node& with_rows, std::size_t shared_members, const place& at) {
    for (std::size_t i = 0; i < lesser(shared_members, with_rows.rows.size()); ++i)
      if (with_rows.row_nodes[i].member == none || with_rows.rows[i].has_test(row_test::kind::needs))
        add_breaking(at.then('.' + with_rows.row_nodes[i].name), "only one version has this constant or needs");
  }

  void compare_struct(const node& a, const node& b, const place& at) {
    old_struct_ = &a;
    new_struct_ = &b;
    const bool has_forms = a.delta.is_described && b.delta.is_described;
    if (has_forms) add_form_change(at, form_change(a.delta, b.delta));
    if (a.has_rows && b.has_rows) {
      compare_rows(a, b, {at.path, at.is_key, at.is_packed || a.extensible, at.is_delta});
      return;
    }
    if (a.has_rows || b.has_rows)
      expect_only_members(a.has_rows ? a : b, lesser(a.members.size(), b.members.size()), at);
    const auto width = [&](const node& type) {
      return field_bits(narrow<unsigned>(type.flag_bits), at.is_packed || !may_widen(at));
    };
    if (width(a) != width(b))
      add_breaking(at, "its flag word changed from " + std::to_string(a.flag_bits) + " to " +
                           std::to_string(b.flag_bits) + " bits");
    pair_up(a.members, b.members, {at.path, at.is_key, at.is_packed || a.extensible, at.is_delta},
            [&](std::size_t i, const place& inner) {
              const member_node& before = a.members[i];
              const member_node& after = b.members[i];
              const std::size_t breaks = breaking_.size();
              if (const std::string change = presence_change(a, before, b, after); !change.empty())
                add_breaking(inner, change);
              else
                compare_payloads(a, before, after, inner);
              if (has_forms && breaking_.size() == breaks) add_form_change(inner, form_change(before, after));
            });
  }

  /// For members with the same presence rule.
  void compare_payloads(const node& parent, const member_node& before, const member_node& after, const place& at) {
    // Programs with one hash leave out the same values.
    const bool has_same_hash = !hash_of(*old_).empty() && hash_of(*old_) == hash_of(*now_);
    if (before.predicates != after.predicates)
      add_harmless(at, "its predicates changed; only the writer runs them, and the flag tells any reader");
    if (before.refuses_default != after.refuses_default && !has_same_hash && !after.is_retired &&
        (!is_one_way_ || after.refuses_default))
      add_breaking(at, "only one version refuses a payload that holds the default");
    if (before.value != nullptr && !compare_values(*before.value, *after.value, at)) return;
    if (!holds_bit_field(before, after) || (!is_one_way_ && !after.is_retired && !holds_bit_field(after, before)))
      add_breaking(at, "the width of its bit-field changed, and a program refuses a value that it cannot hold");
    if (after.is_retired || (has_same_hash && is_default_newly_kept(before, after))) return;
    if (const std::string change = default_change(before, after, parent.extensible && !is_one_way_); !change.empty())
      add_breaking(at, change);
  }

  const schema* old_;
  const schema* now_;
  std::deque<std::tuple<const node*, const node*, place>> structs_;
  std::set<std::tuple<const node*, const node*, bool, bool, bool>> seen_;
  std::set<std::pair<std::string, std::string>> renamed_;  // Renamed types, which are reported once.
  std::vector<std::string> breaking_;
  std::vector<std::string> harmless_;
  bool is_one_way_;
  const node* old_struct_ = nullptr;  // The two that are being compared.
  const node* new_struct_ = nullptr;
  bool renames_members_ = false;
  bool is_reserved_ = false;  // Of the value that is being compared.
  bool is_cut_ = false;
};

}  // namespace

schema_diff diff_schemas(const schema& old, const schema& now, diff_direction direction) {
  return differ(old, now, direction).run();
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
