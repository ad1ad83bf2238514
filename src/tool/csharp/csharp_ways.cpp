// Gives one C# struct to a C++ struct that options reach into in several ways, as with a point under three ranges.
#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "csharp_types.hpp"
#include "schema/leaves.hpp"

namespace bitflect::tool::csharp {
namespace {

bool holds_all_of(const std::string& integer, const node& type) {
  constexpr std::array<std::string_view, 8> names{"sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong"};
  const auto place = static_cast<unsigned>(std::ranges::find(names, integer) - names.begin());
  const auto [least, most] =
      detail::bounds_of({.type = kind::integer, .bits = 8U << place / 2, .is_signed = place % 2 == 0});
  const auto [lo, hi] = detail::bounds_of(type);
  return !(lo < least) && !(most < hi);
}

/// Two C++ structs may share a name. A default that is rounded may differ between the ways of one.
bool may_be_one_member(const member_node& a, const member_node& b) {
  if (a.name != b.name || a.presence != b.presence || a.predicates != b.predicates || a.same_as != b.same_as ||
      (a.value == nullptr) != (b.value == nullptr))
    return false;
  return a.default_value == b.default_value || (a.value != nullptr && !(is_exact(*a.value) && is_exact(*b.value)));
}

}  // namespace

bool type_table::find_common_type(const std::vector<const node*>& nodes, integer_names& names) const {
  const auto all = [&](auto holds) {
    return std::ranges::all_of(nodes, [&](const node* next) { return holds(*next); });
  };
  const node& first = *nodes[0];
  if (all([&](const node& next) { return name_of(next) == name_of(first); })) return true;
  if (!is_native_) return false;
  if (all([](const node& next) { return next.is_integer(); })) {
    // A number that travels at its full width has the C++ type, and any other is an `int` or a `long`.
    for (const char* name : {"sbyte", "byte", "short", "ushort", "uint", "ulong", "int", "long"}) {
      const bool is_used = std::ranges::any_of(nodes, [&](const node* next) { return integer_name(*next) == name; });
      if (!is_used || !all([&](const node& next) { return holds_all_of(name, next); })) continue;
      for (const node* next : nodes) names[next] = name;
      return true;
    }
    return false;
  }
  if (!first.is(kind::optional, kind::array, kind::list) ||
      !all([&](const node& next) { return next.type == first.type && !is_string(next); }))
    return false;
  std::vector<const node*> held;
  held.reserve(nodes.size());
  for (const node* next : nodes) held.push_back(next->value);
  return find_common_type(held, names);
}

bool type_table::join_earlier_way(named_type& type, bool is_message) {
  constexpr std::size_t most_ways = 256;
  const node& source = *type.source;
  // Unity's serializer calls only the first way.
  if (type.is_recursive || (is_message && !is_native_)) return false;
  for (named_type& first : types_) {
    if (&first == &type || first.first_way != nullptr || first.is_open || first.is_recursive || first.is_engine_type ||
        first.source->type != source.type || first.ways.size() == most_ways || (is_message && first.has_message) ||
        identifier(first.source->name) != identifier(source.name) ||
        !std::ranges::equal(first.source->members, source.members, may_be_one_member))
      continue;
    integer_names names;
    bool fits = true;
    for (std::size_t i = 0; fits && i < source.members.size(); ++i) {
      std::vector<const node*> nodes{source.members[i].value};
      for (const node* way : first.ways) nodes.push_back(way->members[i].value);
      fits = nodes[0] == nullptr || find_common_type(nodes, names);
    }
    if (!fits) continue;
    for (const auto& [number, name] : names) integer_names_[number] = name;
    first.ways.push_back(&source);
    first.has_message = first.has_message || is_message;
    type.first_way = &first;
    type.name = first.name;
    type.method = "serializeAs" + std::to_string(first.ways.size());
    return true;
  }
  return false;
}

}  // namespace bitflect::tool::csharp
