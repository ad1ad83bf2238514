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
#include "support/forgery.hpp"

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

/// A world at rest whose runners take about 30 bytes each.
arena crowd_of(std::size_t count) { return arena_game(5, count).world; }

TEST_CASE("a small buffer works after large packets in which many entities changed in a pattern") {
  connection<arena> link;
  link.room = 100'000;
  arena world;
  for (std::uint16_t tick = 0; tick < 12; ++tick) {
    for (std::uint16_t id = 0; id < 700; ++id) {
      const int step = 0b1110100 >> (id + tick) % 7 & 1;
      world.runners[id].velocity[0] += step;
      world.scores[std::to_string(id)] += step;
    }
    link.tick(world);
  }
  link.room = 48;
  world.runners[5].health = 1;
  link.tick(world);
  CHECK((link.receiver.value() == world));
}

/// The two ends of a link whose packets and acknowledgements can be late or lost.
struct distant {
  explicit distant(bitflect::snapshot_link link) : sender(history, link) {}

  /// Returns the packet's size.
  std::size_t send() {
    const bytes packet = packet_of(sender, 1200);
    down.send(packet);
    for (const bytes& next : down.arrivals()) static_cast<void>(receiver.read(next));
    if (++packets % ack_interval == 0) up.send(receiver.ack());
    for (const bitflect::snapshot_ack& ack : up.arrivals()) sender.acknowledge(ack);
    return packet.size();
  }

  std::size_t bytes_in(std::size_t count) {
    std::size_t sum = 0;
    for (; count != 0; --count) sum += send();
    return sum;
  }

  bitflect::snapshot_history<arena> history;
  bitflect::snapshot_sender<arena> sender;
  bitflect::snapshot_receiver<arena> receiver;
  bad_link<bytes> down{{1}};
  bad_link<bitflect::snapshot_ack> up{{2}};
  std::size_t ack_interval = 1;
  std::size_t packets = 0;
};

constexpr std::array<bitflect::snapshot_link, 2> lossy_links{{{}, bitflect::send_once}};

TEST_CASE("a world at rest arrives and then costs little, however late or rare the acknowledgements are") {
  struct link_kind {
    std::size_t round_trip, ack_interval, loss, packets_a_tick;
  };
  for (const bitflect::snapshot_link link : lossy_links) {
    for (const link_kind& kind : {link_kind{126, 1, 0, 1}, link_kind{500, 1, 0, 1}, link_kind{500, 7, 20, 3},
                                  link_kind{0, 100, 10, 1}, link_kind{40, 300, 0, 10}}) {
      INFO(kind.round_trip, " ", kind.ack_interval, " ", link.kind);
      distant ends(link);
      ends.down.least_delay = ends.up.least_delay = kind.round_trip / 2;
      ends.down.loss = ends.up.loss = kind.loss;
      ends.ack_interval = kind.ack_interval;
      arena world = crowd_of(200);
      world.runners[7].name.assign(5000, 'x');
      ends.history.push(world);
      while (ends.packets < 3000) {
        ends.history.push(world, bitflect::only_updates);
        ends.bytes_in(kind.packets_a_tick);
      }
      CHECK((ends.receiver.value() == world));
      CHECK(ends.bytes_in(100) < 100 * 20);
    }
  }
}

TEST_CASE("after an outage of any length, only what has changed is sent") {
  for (const bitflect::snapshot_link link : lossy_links) {
    for (const int outage : {70, 130, 1000, 9000, 70'000}) {
      INFO(outage, " ", link.kind);
      distant ends(link);
      arena world = crowd_of(1000);
      ends.history.push(world);
      ends.bytes_in(60);
      REQUIRE((ends.receiver.value() == world));
      world.runners[900].health = 1;
      world.runners.erase(5);
      ends.history.push(world);
      ends.down.loss = ends.up.loss = 100;
      for (int tick = 0; tick < outage; ++tick) {
        ends.history.push(world, bitflect::only_updates);
        ends.send();
      }
      ends.down.loss = ends.up.loss = 0;
      CHECK(ends.bytes_in(10) < 500);
      CHECK((ends.receiver.value() == world));
    }
  }
}

TEST_CASE("send_once sends a change once, and again when it hears that the packet was lost") {
  distant ends(bitflect::send_once);
  ends.up.least_delay = 5;
  arena world = crowd_of(3);
  ends.history.push(world);
  ends.bytes_in(20);
  for (const std::size_t loss : {0U, 100U}) {
    world.runners[1].name.assign(100, static_cast<char>('a' + loss / 100));
    ends.history.push(world);
    ends.down.loss = loss;
    CHECK(ends.send() > 50);
    ends.down.loss = 0;
    CHECK(ends.bytes_in(5) <= 5 * idle_bytes);
    CHECK((ends.receiver.value() == world) == (loss == 0));
    CHECK((ends.bytes_in(10) > 100) == (loss != 0));
    CHECK((ends.receiver.value() == world));
  }
}

TEST_CASE("a reliable stream needs no acknowledgements, plays as a file, and refuses a gap by name") {
  arena_game game(4, 30);
  bitflect::snapshot_history<arena> history;
  bitflect::snapshot_sender<arena> sender(history, arena_model(), bitflect::reliable);
  std::vector<bytes> file;
  std::vector<arena> worlds;
  for (int tick = 0; tick < 200; ++tick) {
    game.step();
    history.push(worlds.emplace_back(game.world));
    file.push_back(packet_of(sender, 1200));
  }
  CHECK(5 * file.back().size() < file.front().size());

  bitflect::snapshot_receiver<arena> player(arena_model());
  CHECK(summary(player.read(file[1])).find("gap") != std::string::npos);
  for (std::size_t tick = 0; tick + 1 < file.size(); ++tick) {
    const bitflect::result early = player.read(file[tick + 1]);
    REQUIRE(early.error().code == errc::invalid_value);
    REQUIRE(summary(early).find("gap") != std::string::npos);
    require_ok(player.read(file[tick]));
    REQUIRE(player.read(file[tick]).error().code == errc::out_of_date);
    REQUIRE((player.value() == worlds[tick]));
    REQUIRE(!sender.acknowledge(player.ack()));
  }
}

TEST_CASE("a late packet of an earlier connection neither freezes a new receiver nor leaves its entities behind") {
  for (const bitflect::snapshot_link link : lossy_links) {
    for (std::size_t arrival = 0; arrival < 8; ++arrival) {
      distant ends(link);
      ends.up.least_delay = 3;
      ends.history.push(crowd_of(20));
      // One that opens its stream, one with a baseline, and one from after a long silence.
      std::vector<bytes> stragglers{packet_of(ends.sender, 1200)};
      ends.bytes_in(20);
      stragglers.push_back(packet_of(ends.sender, 1200));
      for (int packets = 0; packets < 200; ++packets) packet_of(ends.sender, 1200);
      stragglers.push_back(packet_of(ends.sender, 1200));

      for (const bytes& straggler : stragglers) {
        INFO(arrival, " ", hex(straggler).substr(0, 24));
        arena world = crowd_of(5);
        world.runners.erase(0);
        ends.history.push(world);
        ends.sender = bitflect::snapshot_sender<arena>(ends.history, link);
        ends.receiver = {};
        ends.bytes_in(arrival);
        static_cast<void>(ends.receiver.read(straggler));
        ends.bytes_in(10);
        CHECK((ends.receiver.value() == world));
      }
    }
  }
}

TEST_CASE("a receiver recovers from a straggler of another history, whose connection has the same number") {
  for (const int age : {0, 3, 50, 1000}) {
    CAPTURE(age);
    distant old({});
    old.history.push(crowd_of(20));
    for (int packets = 0; packets < age; ++packets) packet_of(old.sender, 1200);
    distant ends({});
    const arena world = arena_game(6, 5).world;
    ends.history.push(world);
    require_ok(ends.receiver.read(packet_of(old.sender, 1200)));
    ends.bytes_in(300);
    CHECK((ends.receiver.value() == world));
  }
}

TEST_CASE("a client recovers when another receiver has answered its sender's restart") {
  distant ends({});
  ends.history.push(crowd_of(3));
  ends.send();
  bitflect::snapshot_receiver<arena> eavesdropper;
  for (int packets = 0; !eavesdropper.read(packet_of(ends.sender, 1200)); ++packets) {
    REQUIRE(packets < 100);
    ends.sender.acknowledge({1, 0, 0});
  }
  REQUIRE(ends.sender.acknowledge(eavesdropper.ack()));
  ends.history.push(crowd_of(4));
  ends.bytes_in(300);
  CHECK((ends.receiver.value() == crowd_of(4)));
}

TEST_CASE("no damaged packet that passes the check freezes a receiver or stays in its world") {
  random_bits random{8};
  int accepted = 0;
  for (std::size_t round = 0; round < 300; ++round) {
    CAPTURE(round);
    arena_game game(round, 4);
    distant ends(lossy_links[round % 2]);
    for (std::size_t ticks = random.below(4); ticks != 0; --ticks) {
      game.step();
      ends.history.push(game.world);
      ends.send();
    }
    game.step();
    ends.history.push(game.world);
    bytes packet = packet_of(ends.sender, 1200);
    const std::size_t bit = 16 + random.below(std::min<std::size_t>(8 * packet.size() - 16, 100));
    packet[bit / 8] ^= std::byte{1} << bit % 8;
    mend_check(packet, bitflect::model<arena>(), ends.packets != 0 ? ends.receiver.ack().check : 0);
    accepted += ends.receiver.read(packet) ? 1 : 0;
    ends.bytes_in(300);
    CHECK((ends.receiver.value() == game.world));
  }
  CHECK(accepted > 30);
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
