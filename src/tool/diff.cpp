// Walks two schemas side by side, by position, as the wire does.
#include "diff.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "diff_facts.hpp"
#include "schema/json_fields.hpp"

namespace bitflect::tool {
namespace {

using detail::kind;
using detail::member_node;
using detail::node;

struct place {
  [[nodiscard]] place then(const std::string& step) const {
    constexpr std::size_t longest = 300;
    const std::string whole = path + step;
    return {whole.size() <= longest ? whole : "..." + whole.substr(whole.size() - longest), is_key};
  }

  std::string path;
  bool is_key = false;
};

class differ {
 public:
  differ(const detail::schema& old, const detail::schema& now) : old_(&old), now_(&now) {}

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

    if (breaking_.empty() && hash_of(*old_) != hash_of(*now_))
      harmless_.push_back(reason(root, "the schema hash differs, so programs that compare hashes refuse each other"));
    schema_diff result{schema_diff::verdict::breaking, breaking_};
    if (breaking_.empty())
      result.result = harmless_.empty() ? schema_diff::verdict::identical : schema_diff::verdict::compatible;
    result.reasons.insert(result.reasons.end(), harmless_.begin(), harmless_.end());
    if (is_cut_) result.reasons.push_back(reason(root, "more differences are left out"));
    return result;
  }

 private:
  static constexpr std::size_t most_reasons = 200;
  static constexpr std::size_t most_pairs = 200000;

  static std::string hash_of(const detail::schema& source) { return child(source.document, "hash").text; }
  static std::string reason(const place& at, const std::string& why) { return detail::printable(at.path + ": " + why); }

  void note(std::vector<std::string>& list, const place& at, const std::string& why) {
    if (list.size() < most_reasons) list.push_back(reason(at, why));
    is_cut_ = is_cut_ || list.size() == most_reasons;
  }
  void add_breaking(const place& at, const std::string& why) { note(breaking_, at, why); }
  void add_harmless(const place& at, const std::string& why) { note(harmless_, at, why); }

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
      } else if (i >= now.size() || old_places.contains(now[i].name)) {
        add_breaking(at(old[i]), "it was removed, but old programs still use its place");
      } else {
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

  void appended(const detail::message_node& /*message*/, const place& at) {
    add_harmless(
        at, "it was appended to the set; the other ids stay, but an old program refuses a packet from this message on");
  }

  void appended(const detail::named_value& /*enumerator*/, const place& at) { gained("enumerator", at); }

  void gained(const std::string& what, const place& at) {
    if (is_reserved_)
      add_harmless(
          at, "the " + what +
                  " is new, within the reserved width; an old program refuses a message that holds it, and reads all "
                  "others");
    else
      add_breaking(at, "the " + what + " is new, and an old program refuses it");
  }

  void appended(const member_node& member, const place& at) {
    if (!can_grow_)
      add_breaking(at, "it was appended to a struct that is not extensible, so an old program cannot skip it");
    else if (member.options.before_flags)
      add_breaking(at, "it was appended with before_flags, so it travels ahead of the old members");
    else if (at.is_key)
      add_breaking(at, "it was appended to a key, so an old program may find keys repeated or out of order");
    else
      add_harmless(at,
                   "it was appended to an extensible struct; old programs skip it, and new ones fill in its default");
  }

  void appended(const detail::row_node& /*row*/, const place& at) {
    add_breaking(at, "it was appended, and an old program cannot skip it");
  }

  void compare_messages(const place& root) {
    const auto compare = [&](std::size_t i, const place& at) {
      if (old_->messages[i].packed != now_->messages[i].packed)
        add_breaking(at, now_->messages[i].packed ? "it changed from byte-aligned to bit-packed"
                                                  : "it changed from bit-packed to byte-aligned");
      renamed_.emplace(old_->messages[i].name, now_->messages[i].name);
      compare_values(*old_->messages[i].value, *now_->messages[i].value, at);
    };
    if (now_->is_set && old_->name != now_->name && now_->name.find('<') == std::string::npos)
      add_harmless(root, "the set was renamed from " + old_->name + "; names do not travel");
    pair_up(old_->messages, now_->messages, {}, compare);
  }

  /// Returns false if the two differ here, as against in a value that they hold.
  bool compare_values(const node& a, const node& b, const place& at) {
    if (const std::string change = encoding_change(a, b); !change.empty()) {
      add_breaking(at, change);
      return false;
    }
    if (a.name != b.name && renamed_.emplace(a.name, b.name).second)
      add_harmless(at, "its type was renamed from " + a.name + " to " + b.name + "; names do not travel");
    if (a.type == kind::structure) {
      if (seen_.size() <= most_pairs && seen_.emplace(&a, &b, at.is_key).second) structs_.emplace_back(&a, &b, at);
      return true;
    }
    if (a.type == kind::memcpy) structs_.emplace_back(&a, &b, at);
    if (has_moved_alternative(a, b))
      add_breaking(at, "its alternatives changed places, and the wire has only places, not names");
    is_reserved_ = has_reserved_width(a);
    for (std::size_t i = a.alternatives.size(); i < b.alternatives.size(); ++i)
      gained("alternative", at.then('<' + std::to_string(i) + '>'));
    pair_up(a.enumerators, b.enumerators, at, [&](std::size_t i, const place& inner) {
      if (a.enumerators[i].value != b.enumerators[i].value) add_breaking(inner, "the enumerator's value changed");
    });
    pair_up_components(a, b, at);
    return compare_parts(a, b, at);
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
    compare(a.key, b.key, {at.then(" (key)").path, true});
    compare(a.value, b.value, a.is_container() ? at.then("[]") : at);
    for (std::size_t i = 0; i < a.alternatives.size(); ++i)
      compare(a.alternatives[i], b.alternatives[i], at.then('<' + std::to_string(i) + '>'));
    return is_same;
  }

  void compare_rows(const node& a, const node& b, const place& at) {
    pair_up(a.row_nodes, b.row_nodes, at, [&](std::size_t i, const place& inner) {
      if (const std::string change = row_change(a, b, i); !change.empty())
        add_breaking(inner, change);
      else if (a.row_nodes[i].member != detail::none)
        compare_payloads(a, a.members[a.row_nodes[i].member], b.members[b.row_nodes[i].member], inner);
      else if (a.row_nodes[i].number != nullptr)
        compare_values(*a.row_nodes[i].number, *b.row_nodes[i].number, inner);
    });
  }

  void compare_struct(const node& a, const node& b, const place& at) {
    if (a.has_rows) {
      compare_rows(a, b, at);
      return;
    }
    if (a.flag_bits != b.flag_bits)
      add_breaking(at, "its flag word changed from " + std::to_string(a.flag_bits) + " to " +
                           std::to_string(b.flag_bits) + " bits");
    can_grow_ = a.extensible;
    pair_up(a.members, b.members, at, [&](std::size_t i, const place& inner) {
      const member_node& before = a.members[i];
      const member_node& after = b.members[i];
      if (const std::string change = presence_change(a, before, b, after); !change.empty())
        add_breaking(inner, change);
      else
        compare_payloads(a, before, after, inner);
    });
  }

  /// For members with the same presence rule.
  void compare_payloads(const node& parent, const member_node& before, const member_node& after, const place& at) {
    if (before.predicates != after.predicates)
      add_harmless(at, "its predicates changed; only the writer runs them, and the flag tells any reader");
    if (before.value != nullptr && !compare_values(*before.value, *after.value, at)) return;
    if (!hash_of(*old_).empty() && hash_of(*old_) == hash_of(*now_) && is_default_newly_kept(before, after)) return;
    if (const std::string change = default_change(parent, before, after); !change.empty()) add_breaking(at, change);
  }

  const detail::schema* old_;
  const detail::schema* now_;
  std::deque<std::tuple<const node*, const node*, place>> structs_;
  std::set<std::tuple<const node*, const node*, bool>> seen_;
  std::set<std::pair<std::string, std::string>> renamed_;  // Renamed types, which are reported once.
  std::vector<std::string> breaking_;
  std::vector<std::string> harmless_;
  bool can_grow_ = false;     // Of the struct that is being compared.
  bool is_reserved_ = false;  // Of the value that is being compared.
  bool is_cut_ = false;
};

}  // namespace

schema_diff diff_schemas(const detail::schema& old, const detail::schema& now) { return differ(old, now).run(); }

}  // namespace bitflect::tool
