// Simulated networks.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <vector>

#include <bitflect/snapshot.hpp>

#include "random_bits.hpp"

namespace support {

/// Loses, repeats and reorders what it carries.
template <class Item>
struct bad_link {
  void send(const Item& item) {
    for (std::size_t copies = random.below(100) < loss ? 0 : 1 + random.below(8) / 7; copies != 0; --copies)
      on_the_way.emplace(now + least_delay + random.below(most_delay + 1), item);
  }

  std::vector<Item> arrivals() {
    std::vector<Item> arrived;
    for (auto at = on_the_way.begin(); at != on_the_way.end() && at->first <= now; at = on_the_way.erase(at))
      arrived.push_back(at->second);
    ++now;
    return arrived;
  }

  random_bits random;
  std::size_t loss = 0;        ///< In percent.
  std::size_t most_delay = 0;  ///< Beyond the least.
  std::size_t least_delay = 0;
  std::size_t now = 0;
  std::multimap<std::size_t, Item> on_the_way{};
};

/// The three kinds of link.
inline constexpr std::array<bitflect::snapshot_link, 3> all_links{{{}, bitflect::send_once, bitflect::reliable}};

}  // namespace support
