// Prints a packet, and finds where two packets differ.
#include <bitflect/core/hide_macros.inc>

#include <string>
#include <vector>

#include <bitflect/values/runtime.hpp>

#include "../schema/values.hpp"

namespace bitflect::detail {
namespace {

/// Follows two values, which differ, down to the first member that does.
class difference_finder {
 public:
  void find(const node& given, const datum& a, const datum& b) {
    const node& type = given.unchecked();
    if (type.type == kind::optional)
      find_in_present(*type.value, a, b);
    else if (type.type == kind::choice && a.items[0] == b.items[0])
      find(*type.alternatives[narrow<std::size_t>(a.items[0].bits)], a.items[1], b.items[1]);
    else if ((type.is_record() || (type.is_container() && !type.is_text)) && a.items.size() == b.items.size())
      find_in_parts(type, a, b);
  }

  std::vector<path_step> path;

 private:
  void find_in_present(const node& type, const datum& a, const datum& b) {
    if (a.is_null() || b.is_null()) return;
    if (needs_wrapping(type))
      find(type, a.items[0], b.items[0]);
    else
      find(type, a, b);
  }

  void find_in_parts(const node& type, const datum& a, const datum& b) {
    const auto [first, second] = std::ranges::mismatch(a.items, b.items);
    if (first == a.items.end()) return;
    const auto index = static_cast<std::size_t>(first - a.items.begin());
    if (type.is_record()) {
      find_in_member(type.members[index], *first, *second);
    } else if (type.key == nullptr) {
      path.push_back({.index = index});
      find(*type.value, *first, *second);
    } else {
      const datum& key = type.value != nullptr ? first->items[0] : *first;
      path.push_back({.index = index, .is_entry = true, .key = key_text(*type.key, key)});
      if (type.value != nullptr && key == second->items[0]) find(*type.value, first->items[1], second->items[1]);
    }
  }

  void find_in_member(const member_node& member, const datum& a, const datum& b) {
    path.push_back({&member.name});
    if (member.value == nullptr || a.is_null() || b.is_null()) return;
    if (member.has_flag())
      find_in_present(*member.value, a, b);
    else
      find(*member.value, a, b);
  }
};

}  // namespace

std::string json_of_error(const std::string& cause) {
  datum object;
  object.add("error", datum::of(cause));
  return to_json(object);
}

std::string json_of_packet(const schema& source, std::span<const std::byte> packet, const reading_options& options) {
  datum value;
  const failure problem = decode_packet(source, packet, value, keeping::text, nullptr, options);
  return problem ? json_of_error(problem.message()) : to_json(value);
}

std::string path_of_difference(const schema& source, std::span<const std::byte> a, std::span<const std::byte> b,
                               const reading_options& options) {
  datum first;
  datum second;
  if (const failure problem = decode_packet(source, a, first, keeping::tree, nullptr, options)) return problem.path;
  if (const failure problem = decode_packet(source, b, second, keeping::tree, nullptr, options)) return problem.path;
  difference_finder finder{{{&source.messages[0].name}}};
  finder.find(*source.messages[0].value, first, second);
  return path_text(finder.path);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
