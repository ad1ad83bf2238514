// Prints a packet, and finds where two packets differ.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <bitflect/values/runtime.hpp>

#include "../schema/reader.hpp"
#include "../schema/values.hpp"

namespace bitflect::detail {
namespace {

bool are_same(const datum& a, const datum& b) { return folded_list::digest_of(a) == folded_list::digest_of(b); }

/// Follows the outlines of two values, which differ, down to the first member that does. It stops at a block that is
/// not open, and asks for it.
class difference_finder {
 public:
  void find(const node& given, const datum& a, const datum& b) {
    const node& type = given.unchecked();
    if (type.type == kind::optional)
      find_in_present(*type.value, a, b);
    else if (type.type == kind::choice && a.items[0] == b.items[0])
      find(*type.alternatives[narrow<std::size_t>(a.items[0].bits)], a.items[1], b.items[1]);
    else if (type.is_container() && folded_list::is_one(a) && folded_list::is_one(b))
      find_in_blocks(type, a, b);
    else if ((type.is_record() || (type.is_container() && !type.is_text)) && a.items.size() == b.items.size())
      find_in_parts(type, a, b, 0);
  }

  std::vector<path_step> path;
  open_blocks open_in_a;
  open_blocks open_in_b;
  bool has_asked = false;

 private:
  void find_in_present(const node& type, const datum& a, const datum& b) {
    if (a.is_null() || b.is_null()) return;
    if (needs_wrapping(type))
      find(type, a.items[0], b.items[0]);
    else
      find(type, a, b);
  }

  void find_in_blocks(const node& type, const datum& a, const datum& b) {
    if (a.items[folded_list::size_item] != b.items[folded_list::size_item]) return;
    const auto blocks = std::span(a.items).subspan(folded_list::first_block);
    const auto others = std::span(b.items).subspan(folded_list::first_block);
    const auto [first, second] = std::ranges::mismatch(blocks, others, {}, &datum::bits, &datum::bits);
    if (first == blocks.end()) return;
    const auto block = static_cast<std::size_t>(first - blocks.begin());
    if (!first->items.empty()) {
      find_in_parts(type, *first, *second, block * folded_list::block_size);
      return;
    }
    has_asked = open_in_a.emplace(a.items[folded_list::number_item].bits, block).second;
    open_in_b.emplace(b.items[folded_list::number_item].bits, block);
  }

  /// `start` is the index of the first of these items in their list.
  void find_in_parts(const node& type, const datum& a, const datum& b, std::size_t start) {
    const auto [first, second] = std::ranges::mismatch(a.items, b.items, are_same);
    if (first == a.items.end()) return;
    const std::size_t index = start + static_cast<std::size_t>(first - a.items.begin());
    if (type.is_record()) {
      find_in_member(type.members[index], *first, *second);
    } else if (type.key == nullptr) {
      path.push_back({.index = index});
      find(*type.value, *first, *second);
    } else {
      const datum& key = type.value != nullptr ? first->items[0] : *first;
      path.push_back({.index = index, .is_entry = true, .key = key_text(*type.key, key)});
      if (type.value != nullptr && are_same(key, second->items[0]))
        find(*type.value, first->items[1], second->items[1]);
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

failure read_outline(const schema& source, std::span<const std::byte> packet, const open_blocks& open, datum& value,
                     const reading_options& options) {
  schema_reader walk(source, packet, std::uint64_t{8} * packet.size(), keeping::outline, nullptr, options);
  walk.blocks_to_open = open;
  walk.read_packet(value);
  return walk.in.problem;
}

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
  // Whole trees would take 200 times the packets' memory. So each list on the path costs one more reading instead.
  difference_finder finder;
  do {
    datum first;
    datum second;
    if (const failure problem = read_outline(source, a, finder.open_in_a, first, options)) return problem.path;
    if (const failure problem = read_outline(source, b, finder.open_in_b, second, options)) return problem.path;
    finder.path = {{&source.messages[0].name}};
    finder.has_asked = false;
    finder.find(*source.messages[0].value, first, second);
  } while (finder.has_asked);
  return path_text(finder.path);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
