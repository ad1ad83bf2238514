// The C interface's receiver, beside the C++ one.
#include <map>
#include <set>
#include <string>

#include <doctest/doctest.h>

#include "support/forgery.hpp"
#include "support/wire.hpp"
#include "twins.hpp"
#include "zoo.hpp"

namespace {

using zoo::bytes;
using zoo::world;

const bitflect::model<world>& model() {
  static const auto trained = zoo::trained_model();
  return trained;
}

void check_times(twins::receivers<world>& both) {
  REQUIRE(bitflect_receiver_map(both.plain.get(), "animals") == 0);
  for (std::uint16_t key = 0; key < 40; ++key) {
    const bitflect_value value{key};
    const std::int64_t id = bitflect_receiver_find(both.plain.get(), 0, &value, 1);
    REQUIRE((id >= 0) == both.typed.value().animals.contains(key));
    bitflect_value time{-1};
    bitflect_receiver_time_of(both.plain.get(), 0, static_cast<std::uint32_t>(id), &time);
    const auto expected = both.typed.time_of(&world::animals, key);
    REQUIRE(time.whole == (expected ? std::int64_t{*expected} : -1));
  }
}

TEST_CASE("a C receiver has the world, the events, the times and the errors of a C++ one") {
  for (const auto& [link, loss] :
       {std::pair{bitflect::snapshot_link{}, 20U}, {bitflect::send_once, 10U}, {bitflect::reliable, 0U}}) {
    const bitflect::model<world> used = loss == 10 ? bitflect::model<world>() : model();
    twins::receivers<world> both(used, loss == 10 ? bytes() : used.save());
    REQUIRE(both.json() == bitflect::to_json(world{}));
    int packets = 0;
    zoo::play(used, link, loss, 120, [&](const bytes& packet) {
      REQUIRE(both.read(packet) == "");
      if (++packets % 10 == 0) REQUIRE(both.json() == bitflect::to_json(both.typed.value()));
      check_times(both);
      return both.typed.ack();
    });
    CHECK(both.typed.value().animals.size() > 10);
  }
}

TEST_CASE("a damaged snapshot that passes its check gives one error in both, and changes nothing") {
  const bitflect::model<world> untrained;
  std::vector<bytes> packets;
  bitflect::snapshot_receiver<world> first;
  zoo::play(untrained, {}, 0, 24, [&](const bytes& packet) {
    if (packets.size() < 12) REQUIRE(first.read(packets.emplace_back(packet)));
    return first.ack();
  });
  support::random_bits random{3};
  std::set<std::string> paths;
  for (std::size_t trial = 0; trial < 240; ++trial) {
    twins::receivers<world> both(untrained);
    for (std::size_t i = 0; i < trial % 12; ++i) REQUIRE(both.read(packets[i]) == "");
    const std::string before = both.json();
    bytes damaged = packets[trial % 12];
    damaged[damaged.size() - 1 - random.below(damaged.size() / 2)] = static_cast<std::byte>(random());
    support::mend_check(damaged, untrained, both.typed.ack().check);
    REQUIRE(both.read(damaged) == "");
    if (both.outcome) continue;
    paths.insert(both.outcome.error().path());
    REQUIRE(both.json() == before);
    REQUIRE(both.read(packets[trial % 12]) == "");
  }
  CHECK(paths.size() > 3);
}

TEST_CASE("of a bad entity and a later bad key, both receivers name the key") {
  const bitflect::model<world> untrained;
  twins::receivers<world> both(untrained);
  int packets = 0;
  zoo::play(untrained, {}, 0, 12, [&](const bytes& packet) {
    if (packets++ < 3) REQUIRE(both.read(packet) == "");
    return both.typed.ack();
  });
  bytes forged = support::from_hex("55f2802f808080318080010053000000004105000100af4180");
  support::mend_check(forged, untrained, both.typed.ack().check);
  CHECK(both.read(forged) == "");
  CHECK(both.outcome.error().path() == "world.keepers");
}

struct pond {
  std::uint8_t tick = 0;
  std::map<std::uint8_t, std::vector<std::int16_t>> fish;
};
BITFLECT_STRUCT(pond, (tick, bitflect::snapshot_time), fish);

struct pond_link {
  const bitflect_changes& send() {
    ++state.tick;
    REQUIRE(history.push(state));
    bytes packet(1200);
    packet.resize(sender.write(std::span(packet)).bytes());
    code = bitflect_receiver_read(receiver.get(), packet.data(), packet.size(), &error);
    return *bitflect_receiver_changes(receiver.get());
  }

  /// Each event as its kind, its id and its values.
  std::string events() {
    const bitflect_changes& changes = send();
    std::string text;
    for (const bitflect_event& next : std::span(changes.events, changes.event_count)) {
      text += std::string_view("acrgt")[next.kind] + std::to_string(next.id) + ':';
      for (const bitflect_value& value : std::span(changes.values + next.first_value, next.value_count))
        text += ' ' + std::to_string(value.whole);
      text += "; ";
    }
    return text;
  }

  pond state;
  bitflect::snapshot_history<pond> history;
  bitflect::snapshot_sender<pond> sender{history, bitflect::reliable};
  twins::owned<bitflect_receiver> receiver{
      bitflect_receiver_open(twins::open_schema<pond>().get(), nullptr, 0, nullptr), bitflect_receiver_close};
  bitflect_error error{};
  int code = 0;
};

TEST_CASE("events have flat values, and an id lasts as long as its key") {
  pond_link link;
  link.state.fish = {{5, {-1, 2}}, {9, {}}};
  CHECK(link.events() == "g0: 1 0; a0: 5 2 -1 2; a1: 9 0; ");
  CHECK(link.events() == "t0: 2 0; ");
  link.state.fish = {{7, {}}, {9, {4}}};
  CHECK(link.events() == "t0: 3 0; r0: 5; c1: 9 1 4; a2: 7 0; ");
  link.state.fish[8] = {};
  CHECK(link.events() == "t0: 4 0; a0: 8 0; ");
}

TEST_CASE("a C receiver keeps to its limits") {
  pond_link link;
  link.state.fish[1].resize(10);
  bitflect_receiver_set_limits(link.receiver.get(), 100, 0);
  link.send();
  REQUIRE(link.code == 0);
  link.state.fish[2].resize(10);
  CHECK(link.send().event_count == 0);
  CHECK(link.code == BITFLECT_TOO_LARGE);
  CHECK(std::string(&link.error.message[0]) ==
        "pond.fish[2]: the decoded data is larger than the limit of 100 bytes (at bit 0)");
  const bitflect_value key{2};
  CHECK(bitflect_receiver_find(link.receiver.get(), 0, &key, 1) == -1);
}

struct open_pond {
  std::uint8_t tick = 0;
  std::map<std::uint8_t, std::uint8_t> fish;
};
BITFLECT_STRUCT((open_pond, extensible), tick, fish);

TEST_CASE_TEMPLATE("C++ refuses entities among the world's other members, as C does", World, pond, open_pond) {
  World state;
  const auto read_as_globals = [&] {
    bytes message;
    REQUIRE(bitflect::encode(state, message));
    World to;
    return twins::detail::decode_at<twins::detail::globals_message<World>, twins::detail::ending::with_input>(
        message, 0, to, twins::detail::options_from(bitflect::limits{}));
  };
  CHECK(read_as_globals());
  state.fish[1] = {};
  CHECK(read_as_globals().error().message().find("fish: an entity is not in a slot") != std::string::npos);
}

struct cipher {
  std::uint8_t value = 0;
};

struct coded {
  std::vector<cipher> secrets;
};
BITFLECT_STRUCT(coded, secrets);

}  // namespace

template <>
struct bitflect::codec<cipher> {
  static bool encode(auto& out, const cipher& held) { return out.write(held.value, 8); }
  static bool decode(auto& in, cipher& held) { return bitflect::decode_value(in, held.value); }
};

namespace {

TEST_CASE("what cannot be opened says why") {
  bitflect_error error{};
  const auto message = [&] { return std::string(&error.message[0]); };
  CHECK(twins::open_schema<coded>(&error) == nullptr);
  CHECK(message().starts_with("coded.secrets holds "));

  const std::string json = bitflect::schema_json<pond>();
  CHECK(bitflect_schema_open(json.data(), json.size(), &error) == nullptr);
  CHECK(message().find("generate compact") != std::string::npos);
  bytes file = twins::detail::compact_schema(*twins::detail::schema_of<pond, bitflect::native>());
  file.back() ^= std::byte{1};
  CHECK(bitflect_schema_open(file.data(), file.size(), &error) == nullptr);
  CHECK(message().find("damaged") != std::string::npos);

  CHECK(bitflect_receiver_open(twins::open_schema<zoo::messages>().get(), nullptr, 0, &error) == nullptr);
  CHECK(message().find("message set") != std::string::npos);
  const bytes other = model().save();
  CHECK(bitflect_receiver_open(twins::open_schema<pond>().get(), other.data(), other.size(), &error) == nullptr);
  CHECK(error.code == BITFLECT_OTHER_SCHEMA);
  CHECK(message() == bitflect::model<pond>::load(other).error().message());
  CHECK(bitflect_receiver_open(nullptr, nullptr, 0, nullptr) == nullptr);
}

}  // namespace
