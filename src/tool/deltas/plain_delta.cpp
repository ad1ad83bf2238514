// Counts the bits of a plain delta from a schema, by the rules of docs/wire-format-delta.md.
#include "plain_delta.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "schema/codec.hpp"
#include "schema/leaves.hpp"

namespace bitflect::tool {
namespace {

using detail::bits_for;
using detail::datum;
using detail::kind;
using detail::node;
using positions = std::vector<std::size_t>;

std::uint64_t position_set_bits(const positions& chosen, std::size_t total) {
  const std::uint64_t head = 2 * bits_for(chosen.size() + 1) - 1;
  if (chosen.empty() || chosen.size() == total) return head;
  const unsigned rice = bits_for((total - chosen.size()) / chosen.size() | 2U) - 1;
  std::uint64_t gaps = 1;
  std::size_t next = 0;
  for (const std::size_t position : chosen) gaps += ((position - std::exchange(next, position + 1)) >> rice) + 1 + rice;
  const bool is_run = chosen.back() - chosen.front() + 1 == chosen.size();
  return head + std::min({gaps, std::uint64_t{2} + next, is_run ? 2 + bits_for(total - chosen.size()) : gaps});
}

/// Which elements of two containers belong together.
struct pairing {
  positions removed;
  positions added;
  std::vector<std::pair<std::size_t, std::size_t>> kept;
};

pairing pair_by_key(std::span<const datum> before, std::span<const datum> after, bool is_map) {
  const auto key_of = [&](const datum& entry) { return to_json_line(is_map ? entry.items.at(0) : entry); };
  std::multimap<std::string, std::size_t> places;
  for (std::size_t i = 0; i < before.size(); ++i) places.emplace(key_of(before[i]), i);
  pairing found;
  std::size_t next = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::string key = key_of(after[i]);
    auto place = places.lower_bound(key);
    while (place != places.end() && place->first == key && place->second < next) place = places.erase(place);
    if (place == places.end() || place->first != key) {
      found.added.push_back(i);
      continue;
    }
    for (; next < place->second; ++next) found.removed.push_back(next);
    found.kept.emplace_back(next++, i);
  }
  for (; next < before.size(); ++next) found.removed.push_back(next);
  return found;
}

/// Elements are added or removed before the longest end that has stayed the same.
pairing pair_by_place(std::span<const datum> before, std::span<const datum> after) {
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t start = 0;
  while (start < shorter && before[start] == after[start]) ++start;
  std::size_t end = 0;
  while (start + end < shorter && before[before.size() - 1 - end] == after[after.size() - 1 - end]) ++end;
  pairing found;
  for (std::size_t i = 0; i < shorter - end; ++i) found.kept.emplace_back(i, i);
  for (std::size_t i = shorter - end; i < before.size() - end; ++i) found.removed.push_back(i);
  for (std::size_t i = shorter - end; i < after.size() - end; ++i) found.added.push_back(i);
  for (; end != 0; --end) found.kept.emplace_back(before.size() - end, after.size() - end);
  return found;
}

class delta_counter {
 public:
  explicit delta_counter(const detail::schema& source) : source_(&source) {}

  /// What the last masks and moves of each place were like.
  using history = std::map<std::pair<const member_bits*, const node*>, std::uint64_t>;

  void change(const node& checked, const datum& before, const datum& after, member_bits& to, history& past) {
    const node& type = checked.unchecked();
    if (type.type == kind::structure) return change_struct(type, before, after, to, past);
    if (type.is_container() && (!type.is_text || type.value->bits == 8))
      return change_container(type, before, after, to);
    if (type.type == kind::optional && type.value->type != kind::optional) {
      add(to, before.is_null() ? 0 : 1);
      if (after.is_null()) return;
      return before.is_null() ? void(whole(*type.value, after, to)) : change(*type.value, before, after, to, past);
    }
    if (type.type == kind::choice) add(to, 1);
    if (type.type == kind::choice && before.items.at(0) == after.items.at(0)) {
      history fresh;
      return change(alternative(type, after), before.items.at(1), after.items.at(1), to, fresh);
    }
    if (type.type != kind::boolean && !move(type, before, after, to, past)) whole(type, after, to);
  }

 private:
  static void add(member_bits& to, std::uint64_t bits) { to.plain += static_cast<double>(bits); }

  [[nodiscard]] detail::packed_value packed(const node& type, const datum& value) const {
    detail::packed_value code;
    detail::pack_value(*source_, type, value, code, detail::origin::reader);
    return code;
  }

  [[nodiscard]] const node& alternative(const node& choice, const datum& value) const {
    const detail::packed_value code = packed(choice, value);
    const std::uint64_t index =
        detail::load(code.bytes.data(), std::min<std::size_t>(code.bytes.size(), 8)) & detail::low_bits(choice.bits);
    return *choice.alternatives.at(static_cast<std::size_t>(index));
  }

  /// Returns the bits.
  std::uint64_t whole(const node& type, const datum& value, member_bits& to) {
    const std::uint64_t bits = packed(type, value).bits;
    std::uint64_t inner = 0;
    if (type.type == kind::structure) {
      for (std::size_t i = 0; i < type.members.size(); ++i)
        if (const node* const held = type.members[i].value;
            held != nullptr && held->type != kind::optional && !value.items.at(i).is_null())
          inner += whole(*held, value.items[i], to.inner(i));
    } else if (type.is_container() && type.value != nullptr && !to.members.empty()) {
      for (const datum& item : value.items)
        inner += whole(*type.value, type.type == kind::map ? item.items.at(1) : item, to);
    }
    add(to, bits - std::min(bits, inner));
    return bits;
  }

  /// False for a value that does not travel as a move of its code.
  bool move(const node& type, const datum& before, const datum& after, member_bits& to, history& past) const {
    if (type.type != kind::range && type.type != kind::quantize && type.type != kind::angle &&
        type.type != kind::unit_vector && type.type != kind::quaternion &&
        (type.type != kind::integer || (type.bits >= 8 && std::has_single_bit(type.bits))))
      return false;
    const auto code_of = [&](const datum& value) {
      const detail::packed_value code = packed(type, value);
      return std::pair(detail::load(code.bytes.data(), std::min<std::size_t>(code.bytes.size(), 8)), code.bits);
    };
    auto [from, bits] = code_of(before);
    std::uint64_t next = code_of(after).first;
    unsigned count = type.type == kind::unit_vector ? 2 : 1;
    if (type.type == kind::quaternion) {
      add(to, 1);
      if ((from ^ next) % 4 != 0) return false;
      from /= 4, next /= 4, bits -= 2, count = 3;
    }
    if (bits < 3 || bits > 62) return false;
    const auto width = static_cast<unsigned>(bits / count);
    std::uint64_t& mean = past.try_emplace({&to, &type}, 4 * (width / 3)).first->second;
    const std::uint64_t order = mean / 4;
    std::uint64_t weights = 0;
    for (unsigned i = 0; i < count; ++i, from >>= width, next >>= width) {
      const std::uint64_t distance = detail::zigzag(detail::sign_extend(next - from, width)) - (count == 1 ? 1 : 0);
      const bool leaps = distance >= std::uint64_t{7} << order;
      add(to, leaps ? 3 + width : 2 * bits_for(distance + (std::uint64_t{1} << order)) - order - 1);
      weights += leaps ? order + 4 : bits_for(distance);
    }
    mean = std::min<std::uint64_t>(mean - order + weights / count, 4 * std::min(width - 1, 40U) + 3);
    return true;
  }

  void change_struct(const node& type, const datum& before, const datum& after, member_bits& to, history& past) {
    const std::size_t count = type.members.size();
    std::uint64_t mask = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const datum& old = before.items.at(i);
      const datum& next = after.items.at(i);
      if (old == next) continue;
      mask |= std::uint64_t{1} << i % 64;
      const node* const held = type.members[i].value;
      if (held == nullptr) continue;
      if (type.members[i].owns_flag() && !old.is_null()) add(to.inner(i), 1);
      if (next.is_null() && type.members[i].may_be_absent()) continue;
      if (held->type == kind::optional && type.members[i].may_be_absent())
        add(to.inner(i), packed(*held, next).bits);
      else if (old.is_null() && type.members[i].may_be_absent())
        whole(*held, next, to.inner(i));
      else
        change(*held, old, next, to.inner(i), past);
    }
    std::uint64_t& last = past[{&to, &type}];
    const bool may_repeat = count >= 3 && count < 64 && last % 2 != 0;
    add(to, (may_repeat ? 1 : 0) + (may_repeat && last / 2 == mask ? 0 : count));
    last = 2 * mask + (last / 2 == mask ? 1 : 0);
  }

  void change_container(const node& type, const datum& before, const datum& after, member_bits& to) {
    if (before.type == datum::form::text || after.type == datum::form::text)
      return change_elements(type, detail::units_of(before, 8).items, detail::units_of(after, 8).items, to);
    change_elements(type, before.items, after.items, to);
  }

  void change_elements(const node& type, std::span<const datum> before, std::span<const datum> after, member_bits& to) {
    const bool is_map = type.type == kind::map;
    const pairing found = type.key != nullptr ? pair_by_key(before, after, is_map) : pair_by_place(before, after);
    add(to, type.type != kind::array ? 1 : 0);
    if (!found.removed.empty() || !found.added.empty())
      add(to, position_set_bits(found.removed, before.size()) + position_set_bits(found.added, after.size()));
    for (const std::size_t index : found.added) {
      if (type.key != nullptr) add(to, packed(*type.key, is_map ? after[index].items.at(0) : after[index]).bits);
      if (type.type != kind::set) whole(*type.value, is_map ? after[index].items.at(1) : after[index], to);
    }
    positions changed;
    history past;
    for (std::size_t i = 0; i < found.kept.size() && type.type != kind::set; ++i) {
      const datum& old = before[found.kept[i].first];
      const datum& next = after[found.kept[i].second];
      if (old == next) continue;
      changed.push_back(i);
      change(*type.value, is_map ? old.items.at(1) : old, is_map ? next.items.at(1) : next, to, past);
    }
    add(to, found.kept.size() <= 8 ? found.kept.size() : position_set_bits(changed, found.kept.size()));
  }

  const detail::schema* source_;
};

}  // namespace

void count_plain_delta(const detail::schema& source, const datum& baseline, const datum& value, member_bits& root) {
  root.plain += 1;
  delta_counter::history past;
  if (!(baseline == value)) delta_counter(source).change(*source.messages.at(0).value, baseline, value, root, past);
}

}  // namespace bitflect::tool
