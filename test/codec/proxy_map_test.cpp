// Maps whose iterators give pairs of references, as those of std::flat_map and EnTT's dense_map do.
#include <array>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <utility>

#include <bitflect/protocol.hpp>
#include <bitflect/snapshot.hpp>
#include <bitflect/values.hpp>

#include "support/delta.hpp"

namespace {

using namespace support;

template <class Base>
struct proxy_iterator {
  using reference = std::pair<const typename Base::value_type::first_type&, decltype((std::declval<Base>()->second))>;
  using value_type = reference;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::input_iterator_tag;
  struct pointer {
    const reference* operator->() const { return &entry; }
    reference entry;
  };

  reference operator*() const { return {at->first, at->second}; }
  pointer operator->() const { return {**this}; }
  proxy_iterator& operator++() {
    ++at;
    return *this;
  }
  bool operator==(const proxy_iterator&) const = default;

  Base at;
};

/// Like `dense_map`, it takes no hint.
template <class Inner>
class proxy_map : private Inner {
 public:
  using iterator = proxy_iterator<typename Inner::iterator>;
  using const_iterator = proxy_iterator<typename Inner::const_iterator>;
  using typename Inner::key_type, typename Inner::mapped_type, typename Inner::value_type;
  using key_compare = std::less<key_type>;
  using hasher = std::hash<key_type>;
  using key_equal = std::equal_to<key_type>;
  using Inner::Inner, Inner::clear, Inner::empty, Inner::size, Inner::operator[];

  static constexpr bool is_ordered = requires { typename Inner::key_compare; };
  [[nodiscard]] key_compare key_comp() const
    requires is_ordered
  {
    return {};
  }
  [[nodiscard]] hasher hash_function() const
    requires(!is_ordered)
  {
    return {};
  }
  [[nodiscard]] key_equal key_eq() const { return {}; }

  iterator begin() { return {Inner::begin()}; }
  iterator end() { return {Inner::end()}; }
  [[nodiscard]] const_iterator begin() const { return {Inner::begin()}; }
  [[nodiscard]] const_iterator end() const { return {Inner::end()}; }
  iterator find(const key_type& key) { return {Inner::find(key)}; }
  iterator erase(iterator entry) { return {Inner::erase(entry.at)}; }
  std::pair<iterator, bool> insert(value_type entry) {
    const auto [at, is_new] = Inner::insert(std::move(entry));
    return {{at}, is_new};
  }
};

template <class Key, class Value>
using flat_map = proxy_map<std::map<Key, Value>>;
template <class Key, class Value>
using dense_map = proxy_map<std::unordered_map<Key, Value>>;

template <template <class...> class Map>
struct World {
  Map<int, std::string> names;
  Map<std::string, int> scores;
  struct Rules {
    Map<int, int> prices{{1, 2}, {3, 0}};
    BITFLECT_CLASS(Rules, (prices, omit_default));
  } rules;
};

/// Changes both worlds alike.
void stir(std::mt19937& generator, auto&... worlds) {
  for (int change = 0; change < 4; ++change) {
    const auto key = static_cast<int>(generator() % 12);
    const auto number = static_cast<int>(generator() % 40);
    const auto apply = [&](auto& world) {
      if (number % 3 != 0)
        world.names[key] = std::string(static_cast<std::size_t>(number), 'x');
      else if (const auto found = world.names.find(key); found != world.names.end())
        world.names.erase(found);
      world.scores[std::to_string(key)] = number;
      world.rules.prices[1] = number % 3;
    };
    (apply(worlds), ...);
  }
}

template <template <class...> class Map, template <class...> class Usual>
void check_like() {
  CHECK(bitflect::schema_hash<World<Map>> == bitflect::schema_hash<World<Usual>>);
  std::mt19937 generator(1);
  World<Map> world;
  World<Usual> usual;
  World<Map> by_message;
  World<Map> by_delta;
  bitflect::snapshot_history<World<Map>> history;
  bitflect::snapshot_sender<World<Map>> sender(history);
  bitflect::snapshot_receiver<World<Map>> receiver;
  for (int tick = 0; tick < 50; ++tick) {
    const World<Map> baseline = world;
    const World<Usual> usual_baseline = usual;
    stir(generator, world, usual);
    const std::string expected = hex_of(usual);
    CHECK(hex_of(world) == expected);
    require_ok(bitflect::decode(from_hex(expected), by_message));
    CHECK(hex_of(by_message) == expected);

    const bytes change = delta_of(baseline, world);
    CHECK(change == delta_of(usual_baseline, usual));
    require_ok(checked_delta(baseline, world));
    require_ok(bitflect::decode_delta(change, by_delta, by_delta));
    CHECK(hex_of(by_delta) == expected);

    std::array<std::byte, 1200> packet{};
    history.push(world);
    const auto sent = sender.write(packet);
    require_ok(receiver.read(std::span(packet).first(sent.bytes())));
    sender.acknowledge(receiver.ack());
    CHECK(hex_of(receiver.value()) == expected);
  }
  CHECK(bitflect::to_json(world) == bitflect::to_json(usual));
  CHECK(decode_error<Map<std::uint8_t, std::uint8_t>>("0205010401").code == bitflect::errc::not_canonical);
}

TEST_CASE("an ordered one travels as a std::map does, in messages, deltas and snapshots") {
  check_like<flat_map, std::map>();
}

TEST_CASE("a hashed one travels as a std::unordered_map does") { check_like<dense_map, std::unordered_map>(); }

}  // namespace
