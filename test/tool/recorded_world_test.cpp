// What the tool makes of a recorded world is held to what the typed sender and trainer do with the same ticks.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>
#include <bitflect/snapshot.hpp>

#include "schema/codec.hpp"
#include "support/wire.hpp"
#include "tool/deltas/model_schema.hpp"
#include "tool/deltas/recording_trainer.hpp"
#include "tool/snapshots/option_trial.hpp"
#include "tool/snapshots/sender_profiler.hpp"

namespace {

using namespace support;
namespace detail = bitflect::detail;
namespace tool = bitflect::tool;

struct point {
  float x = 0, y = 0;
};
BITFLECT_STRUCT(point, x, y);

struct attitude {
  float x = 0, y = 0, z = 0, w = 0;
};
BITFLECT_STRUCT(attitude, x, y, z, w);

struct glider {
  point place;
  attitude turn;
  point home;  // It has the type of `place`, and must not change with it.
  bool is_towed = false;
};
BITFLECT_STRUCT(glider, place, turn, home, is_towed);

// The gliders that follow each piece of advice.
struct glider_on_grid {
  point place;
  attitude turn;
  point home;
  bool is_towed = false;
};
BITFLECT_STRUCT(glider_on_grid, (place, quantize(10, 90, 0.01)), turn, home, is_towed);

struct glider_with_quaternion {
  point place;
  attitude turn;
  point home;
  bool is_towed = false;
};
BITFLECT_STRUCT(glider_with_quaternion, place, (turn, quaternion(10)), home, is_towed);

template <class Glider>
struct sky {
  float time = 0;
  std::map<std::uint16_t, Glider> gliders;
};
BITFLECT_STRUCT(sky<glider>, (time, bitflect::snapshot_time), gliders);
BITFLECT_STRUCT(sky<glider_on_grid>, (time, bitflect::snapshot_time), gliders);
BITFLECT_STRUCT(sky<glider_with_quaternion>, (time, bitflect::snapshot_time), gliders);

constexpr int ticks = 60;

/// The gliders circle between 10 and 90, and one after another is replaced.
template <class Glider = glider>
sky<Glider> sky_at(int tick) {
  sky<Glider> world{static_cast<float>(tick) / 30, {}};
  for (int id = tick / 20; id < tick / 20 + 5; ++id) {
    const float angle = static_cast<float>(tick) / 17 + static_cast<float>(id);
    const float sine = std::sin(angle);
    const float cosine = std::cos(angle);
    world.gliders[static_cast<std::uint16_t>(id)] = {
        {50 + 39.5F * cosine, 50 + 39.5F * sine}, {0.6F * sine, 0, 0.8F * sine, cosine}, {1000, 1000}, id == 2};
  }
  return world;
}

template <class World>
bytes message_of(const World& world) {
  bytes message;
  require_ok(bitflect::encode(world, message));
  return message;
}

/// The bytes of all the packets of a typed sender, whose acknowledgements are `link.back` packets old.
template <class Glider>
std::uint64_t typed_bytes(tool::simulated_link link, const bitflect::model<sky<Glider>>& model = {}) {
  bitflect::snapshot_history<sky<Glider>> history;
  bitflect::snapshot_sender<sky<Glider>> sender(history, model, {link.kind});
  bitflect::snapshot_receiver<sky<Glider>> receiver(model);
  std::deque<bitflect::snapshot_ack> acks;
  std::uint64_t total = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    history.push(sky_at<Glider>(tick));
    if (acks.size() == link.back) {
      sender.acknowledge(acks.front());
      acks.pop_front();
    }
    bytes packet(4000);
    packet.resize(sender.write(packet).bytes());
    require_ok(receiver.read(packet));
    acks.push_back(receiver.ack());
    total += packet.size();
  }
  return total;
}

template <class World>
bitflect::bandwidth_profile sender_profile(World (*world_at)(int), tool::simulated_link link = {},
                                           const bytes& model_file = {}) {
  const auto source = detail::schema_of<World, bitflect::native>();
  const auto layout = tool::snapshot_layout(source);
  tool::sender_profiler sender(layout, model_file.empty() ? nullptr : tool::read_model(layout, model_file), link);
  detail::profile_totals whole(source);
  for (int tick = 0; tick < ticks; ++tick) {
    const bytes message = message_of(world_at(tick));
    REQUIRE(whole.add(message));
    sender.add(message, std::nullopt);
  }
  return sender.report({whole.report()}).profile;
}

/// The advice for a member of the world, or one with no text.
bitflect::bandwidth_profile::suggestion advice_for(const bitflect::bandwidth_profile& profile,
                                                   const std::string& path) {
  const auto found = std::ranges::find(profile.advice, profile.rows[0].path + '.' + path,
                                       &bitflect::bandwidth_profile::suggestion::path);
  return found != profile.advice.end() ? *found : bitflect::bandwidth_profile::suggestion{};
}

TEST_CASE("the profile of a recorded world has just the bytes that a sender sends") {
  using detail::link_kind;
  for (const tool::simulated_link link : {tool::simulated_link{link_kind::repeating, 1},
                                          {link_kind::repeating, 4},
                                          {link_kind::send_once, 4},
                                          {link_kind::reliable, 1}}) {
    const bitflect::bandwidth_profile profile = sender_profile(sky_at<glider>, link);
    INFO(profile.text());
    CHECK(profile.packets == ticks);
    CHECK(profile.bytes == typed_bytes<glider>(link));
    CHECK(profile.rows[0].bits == 8 * profile.bytes);
  }
}

TEST_CASE("the advice saves just what it says when it is followed") {
  const tool::simulated_link link{.back = 3};
  const bitflect::bandwidth_profile profile = sender_profile(sky_at<glider>, link);
  INFO(profile.text());
  const auto saved_with = [&](std::uint64_t bytes_then) {
    return doctest::Approx(static_cast<double>(profile.bytes - bytes_then) / ticks);
  };

  const auto place = advice_for(profile, "gliders.place");
  CHECK(place.text.find("`quantize(10, 90, 0.01)`") != std::string::npos);
  CHECK(place.text.ends_with("measured on 60 packets with no model"));
  CHECK(place.saved_bytes == saved_with(typed_bytes<glider_on_grid>(link)));

  const auto turn = advice_for(profile, "gliders.turn");
  CHECK(turn.text.find("`quaternion(10)`") != std::string::npos);
  CHECK(turn.saved_bytes == saved_with(typed_bytes<glider_with_quaternion>(link)));

  REQUIRE(profile.advice.size() == 2);
  CHECK(profile.advice[0].saved_bytes >= profile.advice[1].saved_bytes);
}

struct probe {
  std::optional<std::optional<double>> depth;
  std::vector<float> echoes;
  std::array<float, 4> colour{};
  float reach = 0;
  float tiny = 0;
};
BITFLECT_STRUCT(probe, depth, echoes, colour, reach, tiny);

struct lake {
  std::map<std::uint8_t, probe> probes;
  std::map<std::uint8_t, point> buoys;
};
BITFLECT_STRUCT(lake, probes, buoys);

lake lake_at(int tick) {
  const float wave = std::sin(static_cast<float>(tick * tick));
  lake world{{}, {{1, {20 * wave, 3}}}};
  probe& only = world.probes[1];
  if (tick % 7 != 0) only.depth.emplace();
  if (tick % 7 > 1) only.depth = 100.0 + 30.0 * wave / 7;
  only.echoes.assign(2, 5 * wave);
  only.colour = {wave, wave / 3, 0.5F, 1};
  only.reach = tick == 30 ? std::numeric_limits<float>::infinity() : 9 * wave;
  only.tiny = 0.002F + wave / 1000;
  return world;
}

TEST_CASE("the advice suits the values that a member had") {
  const bitflect::bandwidth_profile profile = sender_profile(lake_at);
  INFO(profile.text());
  const auto advises = [&](const std::string& path, const std::string& words) {
    return advice_for(profile, path).text.find(words) != std::string::npos;
  };
  CHECK(advises("probes.depth", "`quantize(95, 105, 0.001)`"));
  CHECK(advises("probes.echoes", "`quantize(-5, 5, "));
  CHECK(advises("probes.colour", "`quantize(-1, 1, 0.001)`"));
  CHECK(advises("probes.tiny", "`quantize(0, 1, 0.000001)`"));
  CHECK(advises("buoys", "`quantize(-20, 20, 0.01)`"));
  CHECK(advice_for(profile, "probes.reach").text.empty());
}

TEST_CASE("values that are on a grid get its step") {
  const auto source = detail::schema_of<point, bitflect::native>();
  tool::float_survey survey(*source);
  for (const point next : {point{-1.5F, 0.07F}, {0.125F, 2.5F}}) {
    detail::datum value;
    REQUIRE_FALSE(detail::decode_packet(*source, message_of(next), value));
    survey.add(value);
  }
  CHECK(tool::quantize_trial(*source, survey.members().at(0)).value().option == "quantize(-2, 1, 0.125)");
  CHECK(tool::quantize_trial(*source, survey.members().at(1)).value().option == "quantize(0, 3, 0.01)");
}

TEST_CASE("a sample has stretches from all over a long recording, within its memory") {
  constexpr std::size_t settling_ticks = 3;
  tool::tick_sample sample(settling_ticks, 200'000);
  for (int tick = 0; tick < 5000; ++tick) sample.add(bytes(1000));
  const auto& kept = sample.ticks();
  CHECK((kept.size() >= 80 && kept.size() <= 200));
  CHECK(kept.back().number > 3500);
  std::size_t counted = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const bool has_settled = i >= settling_ticks && kept[i - settling_ticks].number + settling_ticks == kept[i].number;
    CHECK(sample.counts(kept[i]) == has_settled);
    counted += has_settled ? 1 : 0;
  }
  CHECK(counted > kept.size() / 2);

  tool::tick_sample of_large_worlds(settling_ticks, 100);
  for (int tick = 0; tick < 500; ++tick) of_large_worlds.add(bytes(1000));
  CHECK(of_large_worlds.ticks().size() < 10);
  CHECK(of_large_worlds.counts(of_large_worlds.ticks().back()));
}

TEST_CASE("the tool trains the model that start_match and add_next train") {
  const auto source = detail::schema_of<sky<glider>, bitflect::native>();
  tool::recording_trainer from_recordings(source, true, detail::usual_longest_trip);
  bitflect::trainer<sky<glider>> typed;
  for (const int first : {100, 300}) {
    from_recordings.start(*source);
    typed.start_match();
    for (int tick = first; tick < first + 30; ++tick) {
      from_recordings.add(message_of(sky_at(tick)));
      require_ok(typed.add_next(sky_at(tick)));
    }
    from_recordings.add(from_hex("ff"));
  }
  CHECK((from_recordings.good_packets == 60 && from_recordings.bad_packets == 2));
  const bitflect::model<sky<glider>> model = typed.train();
  const bytes file = detail::save_model(*detail::train_model(from_recordings.examples()));
  CHECK(file == model.save());
  CHECK(sender_profile(sky_at<glider>, {}, file).bytes == typed_bytes<glider>({}, model));
}

struct tally {
  std::multimap<std::uint8_t, std::uint8_t> votes;
};
BITFLECT_STRUCT(tally, votes);

struct teams {
  std::uint8_t round = 0;
  std::array<std::map<std::uint8_t, std::uint8_t>, 2> scores;
};
BITFLECT_STRUCT(teams, round, (scores, max_size(3)));

TEST_CASE("only a struct with a map of entities or a clock is taken for a world") {
  CHECK(detail::looks_like_world(*detail::schema_of<lake, bitflect::native>()));
  CHECK_FALSE(detail::looks_like_world(*detail::schema_of<probe, bitflect::native>()));
  CHECK_FALSE(detail::looks_like_world(*detail::schema_of<teams, bitflect::native>()));
  CHECK_THROWS_WITH(tool::snapshot_layout(detail::schema_of<tally, bitflect::native>()),
                    doctest::Contains("its map votes has repeated keys"));
}

TEST_CASE("maps in an array are not entities, for the tool as for a sender") {
  bitflect::snapshot_history<teams> history;
  history.push({1, {{{{1, 2}}, {{3, 4}}}}});
  bytes packet(100);
  packet.resize(bitflect::snapshot_sender<teams>(history).write(packet).bytes());
  const auto layout = tool::snapshot_layout(detail::schema_of<teams, bitflect::native>());
  CHECK(tool::snapshot_profiler(detail::untrained_model(layout)).add("", packet) == "");
}

}  // namespace
