// Snapshots over links that lose, repeat, reorder and damage packets.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <bitflect/protocol.hpp>

#include "support/allocations.hpp"
#include "support/arena.hpp"
#include "support/codes.hpp"

namespace {

using namespace support;
using bitflect::errc;

/// Builds a world from a listener's calls alone.
struct mirror {
  auto& map_of(std::uint16_t /*key*/) { return world.runners; }
  auto& map_of(const std::string& /*key*/) { return world.scores; }

  void added(const auto& key, const auto& entity) { REQUIRE(map_of(key).emplace(key, entity).second); }
  void changed(const auto& key, const auto& before, const auto& after) {
    REQUIRE((map_of(key).at(key) == before && before != after));
    map_of(key)[key] = after;
  }
  void removed(const auto& key, const auto& entity) {
    REQUIRE((map_of(key).at(key) == entity));
    map_of(key).erase(key);
  }

  arena world;
};

struct session {
  session(std::uint64_t seed, const bitflect::model<arena>& model)
      : game(seed, 24), sender(history, model), receiver(model), down{{seed + 1}}, up{{seed + 2}} {}

  [[nodiscard]] bool is_visible(std::uint16_t id) const {
    return hiding == 0 || (id + game.world.time / 16 / hiding) % 3 != 0;
  }

  void tick() {
    for (const auto& [id, one] : game.world.runners) states[id].push_back(one);
    history.push(game.world);
    down.send(packet_of(sender, room,
                        bitflect::overloaded{[&](std::uint16_t id, const runner&) {
                                               return is_visible(id) ? 1.0F + static_cast<float>(id % 4) : 0.0F;
                                             },
                                             [](const std::string&, std::int32_t) { return 1e-3F; }}));
    for (const bytes& packet : down.arrivals()) read(packet);
    up.send(receiver.ack());
    for (const bitflect::snapshot_ack& ack : up.arrivals()) sender.acknowledge(ack);
  }

  void read(const bytes& packet) {
    const std::uint32_t time = receiver.value().time;
    const bitflect::result got = receiver.read(packet, heard);
    REQUIRE_MESSAGE((got || got.error().code == errc::out_of_date || is_forged), summary(got));
    REQUIRE(receiver.value().time >= time);
    heard.world.time = receiver.value().time;
    REQUIRE((heard.world == receiver.value()));
    // Each entity is in a state that the server had, and in none before the last that the client had.
    for (const auto& [id, one] : receiver.value().runners) {
      std::vector<runner>& past = states[id];
      past.erase(past.begin(), std::ranges::find(past, one));
      REQUIRE(!past.empty());
    }
  }

  void play(int ticks) {
    for (; ticks != 0; --ticks) game.step(), tick();
  }

  void check_equal_at_rest(int ticks) {
    for (; ticks != 0; --ticks) tick();
    arena expected = game.world;
    std::erase_if(expected.runners, [&](const auto& entry) { return !is_visible(entry.first); });
    CHECK((receiver.value() == expected));
  }

  arena_game game;
  bitflect::snapshot_history<arena> history;
  bitflect::snapshot_sender<arena> sender;
  bitflect::snapshot_receiver<arena> receiver;
  bad_link<bytes> down;
  bad_link<bitflect::snapshot_ack> up;
  mirror heard;
  std::map<std::uint16_t, std::vector<runner>> states;
  std::size_t room = 1200;
  std::uint32_t hiding = 0;  ///< Other entities are hidden after each so many ticks.
  bool is_forged = false;
};

TEST_CASE("over a bad link the client has only real states, hears of each change, and is equal at rest") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    session match(seed, seed % 2 == 0 ? arena_model() : bitflect::model<arena>());
    match.room = std::array<std::size_t, 3>{80, 200, 1200}[seed % 3];
    match.down.loss = match.up.loss = 15 * (seed % 4);
    match.down.most_delay = match.up.most_delay = seed;
    match.hiding = static_cast<std::uint32_t>(seed % 5 * 2);
    match.play(150);
    match.check_equal_at_rest(300);
  }
}

TEST_CASE("a client recovers from a long silence in either direction") {
  for (const bool is_deaf : {false, true}) {
    for (const int ticks : {62, 63, 64, 65, 126, 127, 128, 129, 600}) {
      CAPTURE(ticks);
      session match(7, arena_model());
      match.hiding = 5;
      match.room = 150;
      match.play(10);
      (is_deaf ? match.down.loss : match.up.loss) = 100;
      match.play(ticks);
      match.down.loss = match.up.loss = 0;
      match.check_equal_at_rest(40);
      CHECK(packet_of(match.sender, 150, [&](const auto& key, const auto&) {
              return match.heard.map_of(key).count(key);
            }).size() <= idle_bytes);
    }
  }
}

TEST_CASE("an acknowledgement that is damaged, or that claims a packet that the client lacks, does no harm") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    session match(seed, {});
    match.is_forged = true;
    match.down.loss = 30;
    match.down.most_delay = seed;
    bitflect::snapshot_receiver<arena> eavesdropper;
    for (int tick = 0; tick < 120; ++tick) {
      match.play(1);
      bitflect::snapshot_ack ack = match.receiver.ack();
      ack.missed ^= std::uint64_t{1} << match.game.random.below(8);
      CHECK(!match.sender.acknowledge(ack));
      CHECK(!match.sender.acknowledge({static_cast<std::uint16_t>(tick + 1), 0, 0}));
      for (const auto& [time, packet] : match.down.on_the_way) static_cast<void>(eavesdropper.read(packet));
      if (eavesdropper.read(packet_of(match.sender, 1200, [](const auto&, const auto&) { return 1; })) && tick % 9 == 0)
        match.sender.acknowledge(eavesdropper.ack());
    }
    match.check_equal_at_rest(150);
  }
}

TEST_CASE("sequence numbers wrap") {
  connection<arena> link;
  arena world;
  std::size_t largest = 0;
  for (std::uint32_t tick = 0; tick < 66'000; ++tick) {
    if (tick % 1000 == 0) world.runners[1].health = static_cast<std::uint8_t>(tick / 1000);
    const std::size_t size = link.tick(world).size();
    if (tick % 1000 != 0) largest = std::max(largest, size);
  }
  CHECK((link.receiver.value() == world));
  CHECK(largest <= idle_bytes);
}

TEST_CASE("a packet that is damaged, cut, extended or repeated leaves the world as it was") {
  connection<arena> link(arena_model());
  arena_game game(3, 10);
  const bytes first = link.tick(game.world);
  const arena before = game.world;
  game.step();
  link.history.push(game.world);
  const bytes packet = packet_of(link.sender, 1200);
  for (std::size_t bit = 0; bit < 8 * packet.size(); ++bit) {
    bytes damaged = packet;
    damaged[bit / 8] ^= std::byte{1} << bit % 8;
    REQUIRE(!link.receiver.read(damaged));
    damaged = packet;
    damaged.resize(bit / 8 + (bit % 2) * (packet.size() + 1));
    REQUIRE(!link.receiver.read(damaged));
  }
  CHECK(link.receiver.read(first).error().code == errc::out_of_date);
  CHECK((link.receiver.value() == before));
  CHECK(link.receiver.read(packet));
  CHECK((link.receiver.value() == game.world));
}

struct other_arena {
  std::map<std::uint32_t, runner> runners;
};

TEST_CASE("a packet of another schema or another model is refused by name") {
  const bytes packet = connection<arena>().tick({});
  for (const bitflect::result& got : {bitflect::snapshot_receiver<other_arena>().read(packet),
                                      bitflect::snapshot_receiver<arena>(arena_model()).read(packet)}) {
    CHECK(got.error().code == errc::other_schema);
    CHECK(got.error().message().find("another schema or another model") != std::string::npos);
  }
}

TEST_CASE("a late joiner catches up over several full packets") {
  const arena_game game(5, 500);
  connection<arena> link;
  link.room = 400;
  std::size_t packets = 0;
  for (; link.receiver.value().runners.size() < 500; ++packets) {
    const std::size_t size = link.tick(game.world).size();
    CHECK((size > 360 || link.receiver.value().runners.size() == 500));
  }
  CHECK(packets < 45);
  CHECK((link.receiver.value() == game.world));
}

TEST_CASE("a buffer with no room for a header is an error, and loses nothing") {
  connection<arena> link;
  arena world;
  world.runners[3].name = "small";
  world.runners[9].name.assign(300, 'x');
  link.history.push(world);
  std::array<std::byte, 5> buffer{};
  const bitflect::result sent = link.sender.write(buffer);
  CHECK(sent.error().code == errc::buffer_too_small);
  CHECK(summary(sent).find("the buffer of 5 bytes") != std::string::npos);
  link.tick(world);
  CHECK((link.receiver.value() == world));
}

TEST_CASE("a steady tick allocates nothing at either end") {
  arena_game game(2, 60);
  connection<arena> link(arena_model());
  std::array<std::byte, 4000> buffer{};
  std::array<bitflect::snapshot_ack, 4> delayed{};
  std::size_t tick = 0;
  bool ok = true;
  const auto play = [&] {
    for (const std::size_t end = tick + 150; tick < end; ++tick) {
      game.move(3);
      link.history.push(game.world);
      ok = link.receiver.read(std::span(buffer).first(link.sender.write(buffer).bytes())) && ok;
      link.sender.acknowledge(std::exchange(delayed[tick % delayed.size()], link.receiver.ack()));
    }
  };
  play();
  play();
  CHECK(allocations_in(play) == 0);
  CHECK(ok);
}

TEST_CASE("a client that stays silent while entities come and go takes no more and more memory") {
  arena_game game(2, 20);
  connection<arena> link;
  const auto play = [&] {
    for (int tick = 0; tick < 400; ++tick) {
      game.world.runners.erase(game.world.runners.begin());
      game.spawn();
      link.history.push(game.world);
      packet_of(link.sender, 1200);
    }
  };
  play();
  const std::size_t blocks = live_blocks();
  play();
  CHECK(live_blocks() <= blocks + 20);
}

TEST_CASE("the limit on memory holds for the whole world, over any number of packets") {
  connection<arena> link;
  arena world;
  bitflect::result got(0);
  for (std::uint16_t id = 0; got && id < 200; ++id) {
    world.runners[id].name.assign(500, 'x');
    link.history.push(world);
    got = link.receiver.read(packet_of(link.sender, 1200), bitflect::limits{.max_decoded_bytes = 20'000});
    link.sender.acknowledge(link.receiver.ack());
  }
  check_error(got.error(), errc::too_large, "runners[");
  CHECK(link.receiver.value().runners.size() > 25);
  CHECK(link.receiver.value().runners.size() < 40);
}

}  // namespace
