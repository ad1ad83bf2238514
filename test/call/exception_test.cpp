// A failing allocator, or user's code that throws, leaks nothing and leaves objects and packets fit for use.
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include <bitflect/protocol.hpp>

#include "support/allocations.hpp"
#include "support/delta.hpp"

namespace {

using namespace support;

/// The user's code allocates, so failing each allocation in turn also makes each of its calls throw.
bool user_code() {
  ::operator delete(::operator new(1));
  return true;
}

struct own_codec {
  static bool encode(auto& out, const std::string& text) { return user_code() && bitflect::encode_value(out, text); }
  static bool decode(auto& in, std::string& text) { return bitflect::decode_value(in, text) && user_code(); }
};

struct own_conversion {
  using type = std::uint8_t;
  static type to_wire(int value) { return user_code() ? static_cast<type>(value) : type{}; }
  static bool from_wire(type wire, int& value) {
    value = wire;
    return user_code();
  }
};

struct item {
  std::string coded;
  int converted = 0;
  int gated = 0;
};
BITFLECT_STRUCT((item, extensible, after_decode([](const item& /*self*/) { return user_code(); })),
                (coded, with<own_codec>, omit_default), (converted, with<own_conversion>),
                (gated, present_if([](const item& /*self*/) { return user_code(); })));

struct world {
  std::vector<item> items;
  std::map<std::string, std::string> names;
  std::unordered_map<int, int> scores;
  std::variant<std::string, std::deque<int>> choice;
  std::shared_ptr<const std::string> shared;
  std::optional<std::string> note;
};

world world_of(int seed) {
  const auto text = [seed](int i) {
    return std::string(20 + static_cast<std::size_t>(seed), static_cast<char>('a' + i));
  };
  world value;
  for (int i = 0; i < seed; ++i) {
    value.items.push_back({text(i), i, i});
    value.names[text(i)] = text(i);
  }
  value.items.push_back({"the last item, which a delta keeps", 9, 9});
  value.scores = {{seed, 1}, {7, seed}};
  value.shared = std::make_shared<std::string>(text(0));
  value.choice = text(0);
  if (seed > 1) value.choice = std::deque{1, 2};
  if (seed > 1) value.note = text(1);
  return value;
}

/// Runs `attempt(make())` with its first allocation failing, then its second, until it succeeds. After each exception,
/// `recovers(state)` must hold and no block may be left.
template <class Make, class Attempt, class Recovers>
void fail_each_allocation(const Make& make, const Attempt& attempt, const Recovers& recovers) {
  auto warm = make();  // The first call builds the types' defaults, which stay.
  REQUIRE(attempt(warm));
  for (std::size_t nth = 1;; ++nth) {
    const std::size_t blocks = live_blocks();
    bool has_thrown = false;
    bool is_good = false;
    {
      auto state = make();
      fail_allocation(nth);
      try {
        is_good = static_cast<bool>(attempt(state));
      } catch (const std::bad_alloc&) {
        has_thrown = true;
        is_good = recovers(state);
      }
      fail_allocation(0);
    }
    const std::size_t leaked = live_blocks() - blocks;
    CAPTURE(nth);
    CHECK(is_good);
    CHECK(leaked == 0);
    if (has_thrown) continue;
    CHECK(nth > 1);
    return;
  }
}

world old_world() { return world_of(1); }

template <class T>
bytes wire_of(const T& value) {
  bytes wire;
  return bitflect::encode(value, wire) ? wire : bytes{};
}

}  // namespace

TEST_CASE("after an exception in a decode or a delta, the object can be encoded and decoded into") {
  const world base = old_world();
  const bytes wire = wire_of(world_of(3));
  const bytes change = delta_of(base, world_of(3));
  const auto recovers = [&](world& value) {
    wire_of(value);  // It reads every member, for a sanitizer to see.
    return bitflect::decode(wire, value) && wire_of(value) == wire;
  };
  fail_each_allocation(old_world, [&](world& value) { return bitflect::decode(wire, value); }, recovers);
  fail_each_allocation(old_world, [&](world& value) { return bitflect::decode_delta(change, base, value); }, recovers);
  fail_each_allocation(old_world, [&](world& value) { return bitflect::decode_delta(change, value, value); }, recovers);
}

TEST_CASE("an exception in decode_atomic leaves an object untouched if moving it cannot throw") {
  // Moving a world itself can throw half way, as moving a std::deque into a variant allocates.
  using worlds = std::vector<world>;
  const bytes wire = wire_of(worlds{world_of(3)});
  fail_each_allocation([] { return worlds{old_world()}; },
                       [&](worlds& list) { return bitflect::decode_atomic(wire, list); },
                       [](const worlds& list) { return wire_of(list) == wire_of(worlds{old_world()}); });

  using move_only = std::vector<std::unique_ptr<std::uint8_t>>;
  const bytes two = from_hex("02 0107 0108");
  fail_each_allocation([] { return move_only(1); }, [&](move_only& list) { return bitflect::decode_atomic(two, list); },
                       [](const move_only& list) { return list.size() == 1 && list[0] == nullptr; });
}

TEST_CASE("an exception leaves a packet's writer and reader where they were") {
  using messages = bitflect::message_set<world>;
  const world base = old_world();
  const world value = world_of(3);
  std::array<std::byte, 1200> buffer{};
  const auto new_writer = [&] { return bitflect::packet_writer(buffer); };
  const auto is_empty = [](const auto& packet) { return packet.size() == 0; };
  fail_each_allocation(new_writer, [&](auto& packet) { return packet.write_delta(base, value); }, is_empty);
  fail_each_allocation(new_writer, [&](auto& packet) { return messages::write(packet, value); }, is_empty);

  const bytes wire = from_hex("00" + hex_of(value));
  fail_each_allocation(
      [&] { return bitflect::packet_reader(wire); },
      [](auto& packet) { return messages::dispatch(packet, [](const world&) { return user_code(); }); },
      [](const auto& packet) { return packet.position() == 0; });
}
