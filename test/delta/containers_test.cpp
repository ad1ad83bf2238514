// Deltas of random sequences, sets and maps.
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <boost/container/flat_map.hpp>

#include "support/delta.hpp"

namespace {

using namespace support;
using u8 = std::uint8_t;

auto somewhere(stirrer& random, auto& container, std::size_t places) {
  return std::next(container.begin(), static_cast<std::ptrdiff_t>(random.below(places)));
}

/// Removes some elements, adds some and replaces some.
template <class Container, class Make>
void edit(stirrer& random, Container& container, Make make) {
  for (int round = random.now() ? random.number(1, 12) : 0; round > 0; --round) {
    const std::size_t what = random.below(5);
    if (!container.empty() && (what < 2 || container.size() > 24)) {
      const auto after = container.erase(somewhere(random, container, container.size()));
      if (what == 0) container.insert(after, make());
    } else {
      container.insert(somewhere(random, container, container.size() + 1), make());
    }
  }
}

struct collections {
  std::vector<float> rounded;
  std::list<std::string> names;
  std::deque<int> queue;
  std::vector<bool> switches;
  std::array<u8, 20> slots{};
  std::map<u8, float> ordered;
  std::unordered_map<std::string, u8> hashed;
  std::unordered_multimap<u8, u8> repeated;
  boost::container::flat_map<u8, u8> flat;
  std::multiset<float> marks;
  std::unordered_set<int> ids;
  bool operator==(const collections&) const = default;

  void stir(stirrer& random) {
    const auto small = [&] { return static_cast<u8>(random.below(12)); };
    const auto real = [&] { return static_cast<float>(random.below(1000)) / 101; };
    const auto text = [&] { return std::string(random.below(3) * 9, 'a') + static_cast<char>('a' + small()); };
    const auto entry = [](auto key, auto value) { return [=] { return std::pair{key(), value()}; }; };
    edit(random, rounded, real);
    edit(random, names, text);
    edit(random, queue, [&] { return random.number(0, 1000); });
    edit(random, switches, [&] { return random.coin(); });
    edit(random, ordered, entry(small, real));
    edit(random, hashed, entry(text, small));
    edit(random, repeated, entry(small, small));
    edit(random, flat, entry(small, small));
    edit(random, marks, real);
    edit(random, ids, [&] { return random.number(-20, 20); });
    for (u8& slot : slots) random.move(slot, 0, 255);
    for (auto& item : ordered) random.move(item.second, 0, 9);
  }
};
BITFLECT_STRUCT(collections, (rounded, quantize(0, 10, 0.1)), (names, omit_empty, each(utf8)),
                (queue, max_size(31), range(0, 1000)), switches, slots, (ordered, quantize(0, 10, 0.1)), hashed,
                repeated, flat, (marks, quantize(0, 10, 0.5)), ids);

}  // namespace

TEST_CASE("a delta of containers gives what a full message gives") { delta_check<collections>().pairs(250); }

TEST_CASE("the schema reads and writes deltas of containers") { delta_check<collections>().by_schema(250); }

TEST_CASE("a chain of deltas of containers does not drift") { delta_check<collections>().chain(300); }

TEST_CASE("a damaged delta of containers is refused, or gives a valid value") { delta_check<collections>().damage(20); }
