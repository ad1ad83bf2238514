// The calls for large worlds, entities that are bad or large, and exceptions.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/allocations.hpp"
#include "support/arena.hpp"
#include "support/codes.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct cart {
  float x = 0;
  std::string cargo{};
  bool operator==(const cart&) const = default;
};
BITFLECT_STRUCT(cart, (x, quantize(0, 1000, 0.5)), cargo);

using cart_map = std::map<std::uint16_t, cart>;

struct yard {
  std::uint32_t time = 0;
  cart_map carts{};
  cart_map wrecks{};
  std::map<std::uint8_t, std::int32_t> scores{};
  std::string terrain{};
  bool operator==(const yard&) const = default;
};
BITFLECT_STRUCT(yard, (time, bitflect::snapshot_time), carts, wrecks, (scores, bitflect::for_everyone), terrain);

using keys = std::vector<std::uint16_t>;
using yard_map = bitflect::map_id<yard>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

keys keys_of(const cart_map& map) {
  keys found;
  for (const auto& entry : map) found.push_back(entry.first);
  return found;
}

std::string noise(std::size_t size, std::uint64_t seed) {
  random_bits random{seed};
  std::string text(size, ' ');
  for (char& next : text) next = static_cast<char>(random());
  return text;
}

yard yard_of(std::uint16_t carts, std::size_t cargo_bytes = 0) {
  yard made;
  for (std::uint16_t id = 0; id < carts; ++id) made.carts[id] = {static_cast<float>(id % 1000), noise(cargo_bytes, id)};
  return made;
}

/// Writes down each call, and throws in those that `throws_in` numbers.
struct diary {
  void added(yard_map map, std::uint16_t key, const cart& /*entity*/) { note("+", map, key); }
  void changed(yard_map map, std::uint16_t key, const cart& /*before*/, const cart& /*after*/) { note("~", map, key); }
  void removed(yard_map map, std::uint16_t key, const cart& /*entity*/) { note("-", map, key); }

  void note(const char* event, yard_map map, std::uint16_t key) {
    text += event + std::string(map == &yard::carts ? "cart" : "wreck") + std::to_string(key) + " ";
    if ((throws_in >> calls++ & 1U) != 0) throw std::runtime_error("the listener has failed");
  }

  std::string text;
  unsigned throws_in = 0;
  unsigned calls = 0;
};

TEST_CASE("update and remove count from the next push, which with only_updates reads no map of entities") {
  connection<yard> link;
  const yard& seen = link.receiver.value();
  const yard rest{16, {{99, {}}}, {}, {{1, 5}}, "hills"};
  CHECK(link.history.update(&yard::carts, 1, cart{10}));
  CHECK(link.history.update(&yard::carts, std::size_t{2}, cart{20}));
  CHECK(link.history.update(&yard::wrecks, 1, cart{30}));
  link.send();
  CHECK((seen == yard{}));
  CHECK(link.history.push(rest, bitflect::only_updates));
  link.send();
  const yard first{16, {{1, {10}}, {2, {20}}}, {{1, {30}}}, {{1, 5}}, "hills"};
  CHECK((seen == first));

  link.history.remove(&yard::carts, 1);
  link.history.remove(&yard::carts, 77);
  link.history.update(&yard::carts, 2, cart{21});
  link.history.update(&yard::carts, 2, cart{22});
  link.history.update(&yard::carts, 3, cart{});
  link.history.remove(&yard::carts, 3);
  link.history.remove(&yard::wrecks, 1);
  link.history.update(&yard::wrecks, 1, cart{31});
  link.send();
  CHECK((seen == first));
  link.history.push(rest, bitflect::only_updates);
  link.send();
  CHECK((seen == yard{16, {{2, {22}}}, {{1, {31}}}, {{1, 5}}, "hills"}));

  link.history.update(&yard::carts, 4, cart{});
  link.tick(rest);
  CHECK((seen == rest));
}

TEST_CASE("a key that does not fit the map's keys is not taken for another") {
  connection<yard> link;
  link.tick(yard_of(2));
  CHECK(link.history.update(&yard::carts, 65'537, cart{500}).error().code == errc::out_of_range);
  link.history.remove(&yard::carts, 65'536);
  link.history.push({}, bitflect::only_updates);
  link.send();
  CHECK((link.receiver.value() == yard_of(2)));
  CHECK(!link.receiver.time_of(&yard::carts, 65'536));
  link.send(bitflect::visible(&yard::carts, std::array{65'536, 1, -1}, &yard::wrecks, bitflect::all));
  CHECK(keys_of(link.receiver.value().carts) == keys{1});
}

TEST_CASE("visible takes keys in any order, twice or unknown, and for_everyone is never hidden") {
  connection<yard> link;
  yard world = yard_of(10);
  world.wrecks = world.carts;
  world.scores = {{1, 2}};
  const yard& seen = link.receiver.value();
  link.tick(world, bitflect::visible(&yard::wrecks, keys{}, &yard::carts, keys{7, 3, 500, 7}));
  CHECK(keys_of(seen.carts) == keys{3, 7});
  CHECK((seen.wrecks.empty() && seen.scores == world.scores));

  const auto lists = bitflect::visible(&yard::carts, keys{3, 4, 500}, &yard::wrecks, keys{9});
  link.tick(world, lists);
  CHECK(keys_of(seen.carts) == keys{3, 4});
  world.carts[500];
  world.carts.erase(3);
  link.tick(world, lists);
  CHECK(keys_of(seen.carts) == keys{4, 500});

  keys asked;
  link.send(lists, [&](yard_map map, std::uint16_t key, const cart& /*entity*/) {
    asked.push_back(key);
    return map == &yard::wrecks || key == 4;
  });
  CHECK(asked == keys{4, 500, 9});
  CHECK((keys_of(seen.carts) == keys{4} && keys_of(seen.wrecks) == keys{9} && seen.scores == world.scores));
}

TEST_CASE("visible refuses to name one map twice in place of another of its type") {
  connection<yard> link;
  link.history.push(yard_of(1));
  const bitflect::result sent =
      link.sender.write(bytes(99), bitflect::visible(&yard::carts, keys{}, &yard::carts, keys{}));
  CHECK(summary(sent).find("each map of entities once") != std::string::npos);
}

TEST_CASE("a client that sees most of a large map gets just the few entities that change") {
  connection<yard> link;
  link.room = 60'000;
  link.tick(yard_of(3000));
  yard expected = yard_of(3000);
  random_bits random{3};
  for (int tick = 0; tick < 100; ++tick) {
    const auto gone = static_cast<std::uint16_t>(random.below(4000));
    const auto moved = static_cast<std::uint16_t>(random.below(4000));
    expected.carts.erase(gone);
    link.history.remove(&yard::carts, gone);
    link.history.update(&yard::carts, moved, expected.carts[moved] = {static_cast<float>(tick)});
    link.history.push({}, bitflect::only_updates);
    CHECK(link.send().size() < 40);
  }
  CHECK((link.receiver.value() == expected));
}

TEST_CASE("waiting counts the changes that had no room, so a loop of writes ends with all of them sent") {
  for (const bitflect::snapshot_link kind : all_links) {
    bitflect::snapshot_history<yard> history;
    bitflect::snapshot_sender<yard> sender(history, kind);
    bitflect::snapshot_receiver<yard> receiver;
    const yard world = yard_of(300, 20);
    history.push(world);
    std::array<std::byte, 500> buffer{};
    std::size_t waiting = 1;
    for (int packets = 0; waiting != 0; ++packets) {
      REQUIRE(packets < 30);
      const bitflect::write_result sent = sender.write(buffer);
      require_ok(receiver.read(std::span(buffer).first(sent.bytes())));
      waiting = sent.waiting();
      CHECK(waiting == 300 - receiver.value().carts.size());
    }
    CHECK((receiver.value() == world));
  }
}

TEST_CASE("time_of tells an entity at rest from one that had no room") {
  connection<yard> link;
  yard world = yard_of(6);
  world.time = 16;
  link.tick(world);
  CHECK(!link.receiver.time_of(&yard::carts, 6));
  CHECK(!link.receiver.time_of(&yard::wrecks, 1));
  world.time = 32;
  world.carts[1].cargo = noise(700, 1);
  world.carts[2].cargo = noise(700, 2);
  link.tick(world, [](yard_map, std::uint16_t key, const cart&) { return key == 2 ? 9 : 1; });
  CHECK(link.sent.waiting() == 1);
  CHECK(link.receiver.time_of(&yard::carts, 0) == 32U);
  CHECK(link.receiver.time_of(&yard::carts, 1) == 16U);
  CHECK(link.receiver.time_of(&yard::carts, 2) == 32U);
  world.time = 48;
  link.tick(world);
  for (const auto& entry : world.carts) CHECK(link.receiver.time_of(&yard::carts, entry.first) == 48U);
}

TEST_CASE("an entity that cannot be encoded keeps its last good state and its time, and the others go on") {
  connection<yard> link;
  yard world = yard_of(3);
  world.time = 16;
  link.tick(world);
  world.carts[1] = {not_a_number, "lost"};
  world.carts[8].x = -5;
  const yard& seen = link.receiver.value();
  for (int tick = 0; tick < 300; ++tick) {
    world.time += 16;
    world.carts[2].x += 1;
    check_error(link.history.push(world).error(), errc::out_of_range, "carts[1].x");
    link.send();
    check_error(link.sent.skipped().error(), errc::out_of_range, "carts[");
    REQUIRE((seen.carts == cart_map{{0, {0}}, {1, {1}}, {2, world.carts[2]}}));
    REQUIRE(link.receiver.time_of(&yard::carts, 1) == 16U);
    REQUIRE(link.receiver.time_of(&yard::carts, 0) == world.time);
  }
  bitflect::snapshot_sender<yard> late_sender(link.history);
  bitflect::snapshot_receiver<yard> late_receiver;
  require_ok(late_receiver.read(packet_of(late_sender, 1200)));
  CHECK((late_receiver.value() == seen));
  CHECK(late_receiver.time_of(&yard::carts, 1) == 16U);

  link.send(bitflect::visible(&yard::carts, keys{2}, &yard::wrecks, keys{}));
  CHECK(link.sent.skipped());
  check_error(link.history.update(&yard::wrecks, 4, cart{2000}).error(), errc::out_of_range, "wrecks[4].x");
  world.carts[1].x = world.carts[8].x = 7;
  CHECK(link.history.push(world));
  link.send();
  CHECK((link.sent.skipped() && seen == world));
}

TEST_CASE("an entity beyond the limit of 16 MiB is skipped") {
  connection<yard> link;
  yard world = yard_of(2);
  world.carts[1].cargo.resize((16U << 20U) + 1);
  link.tick(world);
  check_error(link.sent.skipped().error(), errc::too_large, "carts[1]");
  CHECK(keys_of(link.receiver.value().carts) == keys{0});
}

TEST_CASE("a megabyte that changes on every tick arrives again and again, and holds no other entity up") {
  const std::string source = noise(1'000'100, 1);
  for (std::size_t round = 0; round < 2 * all_links.size(); ++round) {
    CAPTURE(round);
    const bool is_entity = round % 2 == 0;
    const bool changes_all = round / 2 % 2 == round % 2;
    const auto large_in = [&](auto& world) -> auto& { return is_entity ? world.carts.at(1).cargo : world.terrain; };
    const auto large_at = [&](std::uint32_t time) {
      std::string text = source.substr(changes_all ? time : 0, 1'000'000);
      text[70'000 * time] ^= 1;
      return text;
    };
    connection<yard> link({}, all_links[round / 2]);
    bad_link<bitflect::snapshot_ack> up{.random = {round}, .least_delay = 2};
    const yard& seen = link.receiver.value();
    yard world = yard_of(2);
    int arrivals = 0;
    std::uint32_t last_time = 0;
    for (world.time = 1; world.time <= 9; ++world.time) {
      large_in(world) = large_at(world.time);
      world.carts[0].x = static_cast<float>(world.time);
      link.history.push(world);
      for (int packets = 0; packets < (changes_all || arrivals == 0 ? 500 : 10); ++packets) {
        const bytes packet = packet_of(link.sender, 1200);
        if (link.is_reliable || up.random.below(20) != 0) require_ok(link.receiver.read(packet));
        up.send(link.receiver.ack());
        for (const bitflect::snapshot_ack& ack : up.arrivals()) link.sender.acknowledge(ack);
      }
      REQUIRE(seen.carts.at(0).x == world.carts[0].x);
      const std::uint32_t time = is_entity ? link.receiver.time_of(&yard::carts, 1).value_or(0) : seen.time;
      if (std::exchange(last_time, time) == time) continue;
      ++arrivals;
      REQUIRE((large_in(seen) == large_at(time)));
    }
    CHECK(arrivals >= (changes_all ? 3 : 7));
  }
}

/// Writes a packet that arrives, but that is not yet acknowledged.
void send_unanswered(connection<yard>& link, const yard& world) {
  link.history.push(world);
  require_ok(link.receiver.read(packet_of(link.sender, link.room)));
}

TEST_CASE("an entity returns intact after it has left while its last parts were not yet acknowledged") {
  connection<yard> link;
  send_unanswered(link, yard_of(1, 40));
  for (int packets = 0; packets < 4; ++packets) send_unanswered(link, {0, {{0, {900, noise(2000, 9)}}}});
  REQUIRE(link.receiver.value().carts.at(0).x == 900);
  link.tick({});
  link.tick(yard_of(1, 40));
  CHECK((link.receiver.value() == yard_of(1, 40)));
}

TEST_CASE("waiting counts a large entity whose parts cannot start until an earlier packet is acknowledged") {
  connection<yard> link;
  link.tick(yard_of(1));
  send_unanswered(link, {});
  const bitflect::snapshot_ack first = link.receiver.ack();
  send_unanswered(link, {});
  link.sender.acknowledge(first);
  link.tick(yard_of(1, 3000));
  CHECK(link.sent.waiting() == 1);
}

TEST_CASE("a hidden entity that changes does not decide when the slots of those that have left are used again") {
  std::array<std::string, 2> packets;
  for (const bool has_change : {false, true}) {
    connection<yard> link;
    link.room = 9000;
    yard world = yard_of(200);
    link.tick(world);
    link.history.push(world);
    const auto nothing = bitflect::visible(&yard::carts, keys{}, &yard::wrecks, keys{});
    link.send(nothing);
    world.carts[3].x += has_change ? 1.0F : 0.0F;
    link.tick(world, nothing);
    packets[has_change] = hex(link.tick(world, bitflect::visible(&yard::carts, keys{10, 20}, &yard::wrecks, keys{})));
  }
  CHECK(packets[0] == packets[1]);
}

TEST_CASE("a client with a small buffer does not change the bytes of one with a large buffer") {
  std::array<std::string, 2> packets;
  for (const bool is_small_first : {false, true}) {
    connection<yard> link;
    bitflect::snapshot_sender<yard> small(link.history, bitflect::reliable);
    yard world = yard_of(1, 600);
    link.tick(world);
    packet_of(small, 1200);
    world.carts[0].cargo.replace(100, 200, noise(200, 5));
    link.history.push(world);
    if (is_small_first) packet_of(small, 100);
    packets[is_small_first] = hex(link.send());
  }
  CHECK(packets[0] == packets[1]);
}

TEST_CASE("one large entity that changes does not make the states of the small ones large") {
  connection<yard> link;
  link.room = 60'000;
  yard world = yard_of(100);
  world.carts[50].cargo = noise(12'000, 1);
  random_bits random{5};
  const std::size_t before = live_bytes();
  for (int tick = 0; tick < 400; ++tick) {
    for (auto& [id, one] : world.carts)
      if (id == 50 || random.below(4) == 0) one.x = static_cast<float>(tick);
    link.tick(world);
  }
  // Both ends together hold a few dozen states of the large one.
  CHECK(live_bytes() - before < 1'500'000);
}

TEST_CASE("a listener tells maps of one type apart, and hears each event once whichever of its calls throw") {
  for (unsigned throws_in = 0; throws_in < 32; ++throws_in) {
    connection<yard> link;
    link.tick({0, {{1, {}}, {2, {}}}, {{1, {}}}});
    link.history.push({0, {{2, {5}}, {3, {}}}, {{4, {}}}, {{1, 1}}});
    diary heard{"", throws_in};
    for (int packets = 0; packets < 6; ++packets) {
      try {
        require_ok(link.receiver.read(packet_of(link.sender, 1200), heard));
      } catch (const std::runtime_error&) {
        link.sender.acknowledge(link.receiver.ack());
      }
    }
    CHECK(heard.text == "-cart1 ~cart2 +cart3 -wreck1 +wreck4 ");
  }
}

TEST_CASE("an interest that throws shows nothing, and the next write is right") {
  connection<yard> link;
  yard world = yard_of(4);
  link.tick(world);
  world.wrecks = world.carts;
  world.carts[1].x = 50;
  link.history.push(world);
  bool may_throw = true;
  const auto interest = [&](yard_map map, std::uint16_t key, const cart& /*entity*/) {
    if (may_throw && map == &yard::wrecks && key == 2) throw std::runtime_error("the interest has failed");
    return key != 3;
  };
  CHECK_THROWS(static_cast<void>(link.sender.write(bytes(1200), interest)));
  may_throw = false;
  link.send(interest);
  world.carts.erase(3);
  world.wrecks.erase(3);
  CHECK((link.receiver.value() == world));
}

/// Each tick has a birth, a death, a small change and a large one.
yard busy_yard(std::uint32_t time) {
  yard made{time, {}, {}, {{static_cast<std::uint8_t>(time), 1}}, noise(20 + time, time)};
  for (std::uint32_t id = time; id < time + 3; ++id)
    made.carts[static_cast<std::uint16_t>(id)] = {static_cast<float>(time), noise(20 * time, id)};
  made.wrecks[1] = {static_cast<float>(time), noise(500, time)};
  return made;
}

/// Whether each entity, and the rest of the world, is that of some tick.
bool is_untorn(const yard& seen) {
  const auto is_real = [&](cart_map yard::* map) {
    return std::ranges::all_of(seen.*map, [&](const auto& entry) {
      return (busy_yard(static_cast<std::uint32_t>(entry.second.x)).*map)[entry.first] == entry.second;
    });
  };
  return is_real(&yard::carts) && is_real(&yard::wrecks) &&
         (seen.time == 0 || seen.terrain == busy_yard(seen.time).terrain);
}

TEST_CASE("whichever allocation fails in a push, a write or a read, no entity is torn and the client catches up") {
  const std::array worlds{busy_yard(1), busy_yard(2), busy_yard(3)};
  for (const bitflect::snapshot_link kind : all_links) {
    bool has_thrown = true;
    for (std::size_t nth = 1; has_thrown; ++nth) {
      INFO(nth, " ", kind.kind);
      connection<yard> link({}, kind);
      std::array<std::byte, 400> buffer{};
      has_thrown = false;
      std::size_t allocations_left = nth;
      const auto attempt = [&](auto call) {
        const std::size_t before = allocations_so_far();
        fail_allocation(has_thrown ? 0 : allocations_left);
        bool is_done = false;
        try {
          call();
          is_done = true;
        } catch (const std::bad_alloc&) {
          has_thrown = true;
        }
        fail_allocation(0);
        allocations_left -= std::min(allocations_left, allocations_so_far() - before);
        return is_done;
      };

      for (std::size_t tick = 0; tick < 12; ++tick) {
        attempt([&] { link.history.push(worlds[std::min<std::size_t>(tick / 2, 2)]); });
        std::size_t size = 0;
        if (!attempt([&] { size = link.sender.write(buffer).bytes(); })) continue;
        const yard before = link.receiver.value();
        bitflect::result got(0);
        const auto read = [&] { got = link.receiver.read(std::span(buffer).first(size)); };
        if (!attempt(read)) {
          REQUIRE((link.receiver.value() == before));
          if (link.is_reliable || nth % 2 == 0) read();
        }
        require_ok(got);
        REQUIRE(is_untorn(link.receiver.value()));
        link.sender.acknowledge(link.receiver.ack());
      }
      for (int packets = 0; packets < 4; ++packets) link.tick(worlds.back());
      REQUIRE((link.receiver.value() == worlds.back()));
    }
  }
}

struct unmarked_yard {
  std::uint32_t time = 0;
  cart_map carts;
  cart_map wrecks;
  std::map<std::uint8_t, std::int32_t> scores;
  std::string terrain;
};
BITFLECT_STRUCT(unmarked_yard, (time, bitflect::snapshot_time), carts, wrecks, scores, terrain);

TEST_CASE("for_everyone changes no byte and no hash") {
  CHECK(bitflect::schema_hash<yard> == bitflect::schema_hash<unmarked_yard>);
  connection<yard> marked;
  bitflect::snapshot_history<unmarked_yard> history;
  bitflect::snapshot_sender<unmarked_yard> sender(history);
  for (std::uint32_t time = 1; time < 4; ++time) {
    const yard world = busy_yard(time);
    history.push({world.time, world.carts, world.wrecks, world.scores, world.terrain});
    CHECK(hex(marked.tick(world)) == hex(packet_of(sender, 1200)));
    sender.acknowledge(marked.receiver.ack());
  }
}

}  // namespace
