// Types that users bring: containers of other libraries, unusual layouts, and options that act on each other.
#pragma once

#include <algorithm>
#include <chrono>
#include <list>
#include <memory_resource>

#include "../../support/containers.hpp"
#include "types.hpp"

namespace support {

template <class T, std::size_t Capacity>
bool operator==(const capped_list<T, Capacity>& a, const capped_list<T, Capacity>& b) {
  return std::ranges::equal(a, b);
}

}  // namespace support

namespace fuzz {

/// Any other `pmr` resource refuses to allocate, so a container that leaves its own is a finding.
inline std::pmr::memory_resource* own_resource() {
  [[maybe_unused]] static const auto* const before = std::pmr::set_default_resource(std::pmr::null_memory_resource());
  return std::pmr::new_delete_resource();
}

/// Compares what it points to.
template <class T>
struct shared {
  std::shared_ptr<T> held;
  bool operator==(const shared& other) const { return held && other.held ? *held == *other.held : held == other.held; }
};

enum stance { standing, crouching, prone };  // NOLINT(performance-enum-size): it can hold only 0 to 3

/// The hash and the equality of a table for which keys of one length are equal, though they may differ.
struct by_length {
  std::size_t operator()(const std::string& key) const { return key.size() / 2; }
  bool operator()(const std::string& a, const std::string& b) const { return a.size() == b.size(); }
};

// clang-format off

/// Containers that do not do as they are asked, or that have an order or an allocator of their own.
struct foreign {
  support::capped_list<std::uint8_t, 4> digits;
  support::capped_list<std::string, 2> words;
  support::matrix cells;
  support::insertion_map<std::uint8_t, std::uint8_t> order;
  std::pmr::vector<std::pmr::string> lines{own_resource()};
  std::pmr::unordered_map<std::int8_t, std::pmr::string> names{own_resource()};
  std::list<std::uint16_t> queue;
  std::unordered_map<std::string, stance, by_length, by_length> poses;
  bool operator==(const foreign&) const = default;
};
BITFLECT_STRUCT(foreign,
    digits, (words, omit_default), (cells, varint), order, lines, (names, omit_empty), queue,
    (poses, omit_empty, varint));

/// A key that is ordered by its encoding, which is not one word.
struct badge {
  std::uint8_t id = 0;
  std::optional<std::uint8_t> rank;
  bool operator==(const badge&) const = default;
};

struct by_id {
  std::size_t operator()(const auto& key) const { return key.id % 4U; }
};

/// It holds itself in a table whose order is that of the encodings.
struct node {
  std::uint8_t leaf = 0;
  std::unordered_multimap<std::uint8_t, shared<node>> children;
  std::unordered_set<badge, by_id> badges;
  bool operator==(const node&) const = default;
};
BITFLECT_STRUCT(node, (leaf, omit_default), children, (badges, omit_empty));

#pragma pack(push, 1)
struct unaligned {
  std::uint8_t kind = 0;
  std::uint32_t id = 7;
  std::uint16_t cells[2] = {};
  bool operator==(const unaligned&) const = default;
};
#pragma pack(pop)
BITFLECT_STRUCT(unaligned, kind, (id, omit_default), cells);

using moment = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<std::int32_t>>;

/// Options in pairs. The defaults of `heat` and `glow` are beyond their ranges.
struct paired {
  stance pose = standing;
  unaligned header;
  int heat = 50;
  float glow = -1;
  std::uint8_t level = 0;
  std::uint8_t shown = 0;
  float speed = 0;
  float top_speed = 0;
  char letter = 0;
  moment seen;
  std::variant<std::uint8_t, vec3> choice;
  colour team = colour::red;
  bool operator==(const paired&) const = default;
};
BITFLECT_STRUCT(paired,
    pose, header, (heat, range(0, 10), clamp, omit_default), (glow, quantize(0, 8, 0.25), clamp, omit_default),
    level, (shown, bitflect::same_as("level"), range(0, 9)),
    (speed, half), (top_speed, bitflect::same_as("speed"), quantize(-64, 64, 0.5)),
    (letter, varint), (seen, varint), (choice, bitflect::reserve_bits(3)), (team, bitflect::reserve_bits(4)));

// clang-format on

}  // namespace fuzz
