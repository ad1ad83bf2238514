// Trained deltas: their size, their packets and their files.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "model/tables.hpp"
#include "support/arena.hpp"
#include "tool/deltas/delta_profiler.hpp"
#include "tool/deltas/model_schema.hpp"

namespace {

using namespace support;
using bitflect::errc;
using arena_coder = bitflect::model<arena>;

template <class T>
bytes checked_packet(const bitflect::model<T>& model, const T& baseline, const T& value) {
  bytes packet;
  T received;
  REQUIRE(model.encode_delta(baseline, value, packet));
  const bitflect::result got = model.decode_delta(packet, baseline, received);
  REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
  CHECK(hex_of(received) == hex_of(value));
  return packet;
}

/// Calls `visit(baseline, value)` for the ticks of a match.
void for_each_pair(std::uint64_t seed, auto visit) {
  arena_game game(seed, 12);
  for (int tick = 0; tick < 50; ++tick) {
    const arena baseline = game.world;
    game.step();
    visit(baseline, game.world);
  }
}

TEST_CASE("on another match, a model that went through its file takes far less than a plain delta") {
  const auto loaded = arena_coder::load(arena_model().save());
  REQUIRE(loaded);
  CHECK(loaded->hash() == arena_model().hash());
  CHECK(loaded->hash() != arena_coder().hash());
  std::size_t plain = 0;
  std::size_t trained = 0;
  for_each_pair(9, [&](const arena& baseline, const arena& value) {
    plain += bitflect::measure_delta(baseline, value).bytes();
    trained += checked_packet(*loaded, baseline, value).size();
  });
  CHECK(3 * trained < plain);
}

TEST_CASE("what a model has never seen keeps its bits, and takes at most a byte more than the whole value") {
  random_bits random{2};
  arena baseline;
  for (int round = 0; round < 40; ++round) {
    arena value{static_cast<std::uint32_t>(random()), {}, {}};
    for (std::size_t count = random.below(9); count != 0; --count) {
      runner& one = value.runners[static_cast<std::uint16_t>(random.below(12))];
      one.position = {std::bit_cast<float>(static_cast<std::uint32_t>(random())),
                      std::array{-0.0F, std::numeric_limits<float>::quiet_NaN(), 1e-42F, 3e38F}[random.below(4)]};
      one.velocity = {static_cast<std::int32_t>(random()), std::numeric_limits<std::int32_t>::min()};
    }
    CHECK(checked_packet(arena_model(), baseline, value).size() <= bitflect::measure(value).bytes() + 1);
    baseline = value;
  }
}

TEST_CASE("a packet that is cut or too long is refused, and so is a buffer that is too small") {
  for_each_pair(4, [](const arena& baseline, const arena& value) {
    bytes packet = checked_packet(arena_model(), baseline, value);
    arena received;
    CHECK(!arena_model().decode_delta(std::span(packet).first(packet.size() / 2), baseline, received));
    CHECK(arena_model().encode_delta(baseline, value, std::span(packet).first(packet.size() - 1)).error().code ==
          errc::buffer_too_small);
    checked_packet(arena_model(), baseline, value).swap(packet);
    packet.emplace_back();
    CHECK(arena_model().decode_delta(packet, baseline, received).error().code == errc::trailing_data);
  });
}

/// What a sender writes for so many ticks of `next()`, when acknowledgements are `delay` packets late.
std::size_t bytes_sent(const arena_coder& model, bitflect::snapshot_link kind, std::size_t delay, auto next,
                       int ticks = 200) {
  connection<arena> link(model, kind);
  bad_link<bitflect::snapshot_ack> up{.random = {1}, .least_delay = delay};
  std::size_t sum = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    const arena world = next();
    link.history.push(world);
    const bytes packet = packet_of(link.sender, 4000);
    require_ok(link.receiver.read(packet));
    REQUIRE(hex_of(link.receiver.value()) == hex_of(world));
    up.send(link.receiver.ack());
    for (const bitflect::snapshot_ack& ack : up.arrivals()) link.sender.acknowledge(ack);
    sum += packet.size();
  }
  return sum;
}

/// The ticks of a match in which `move(world, random)` is all that happens.
auto match_of(std::uint64_t seed, void (*move)(arena&, random_bits&)) {
  return [game = arena_game(seed, 12), move]() mutable {
    game.world.time += 16;
    move(game.world, game.random);
    return game.world;
  };
}

arena_coder trained_on(void (*move)(arena&, random_bits&), int ticks = 200) {
  bitflect::trainer<arena> trainer;
  for (const std::uint64_t seed : {1U, 2U}) {
    trainer.start_match();
    auto next = match_of(seed, move);
    for (int tick = 0; tick < ticks; ++tick) require_ok(trainer.add_next(next()));
  }
  return *arena_coder::load(trainer.train().save());
}

void stand_still(arena& /*world*/, random_bits& /*random*/) {}

/// Each runner could be predicted from the one before it, which a sender never does.
void march_abreast(arena& world, random_bits& random) {
  const auto step = static_cast<std::int32_t>(random.below(16));
  for (auto& [id, one] : world.runners) one.velocity[0] += step;
}

void coast(arena& world, random_bits& /*random*/) {
  for (auto& [id, one] : world.runners) one.velocity[1] += 1000 + id;
}

void jump_about(arena& world, random_bits& random) {
  for (auto& [id, one] : world.runners) one.velocity[0] = static_cast<std::int32_t>(random());
}

template <int Divisor>
void wander(arena& world, random_bits& random) {
  for (auto& [id, one] : world.runners) {
    const double steps = std::round(std::fmod(one.position[0], 50.0) * Divisor) + static_cast<double>(random.below(9));
    one.position[0] = static_cast<float>(steps) / Divisor;
  }
}

TEST_CASE("a model that was trained on matches is never worse than none on a match of that kind and length") {
  int game = 0;
  for (const auto move : {stand_still, march_abreast, coast, jump_about, wander<100>}) {
    ++game;
    for (const int ticks : {1, 3, 20, 200}) {
      const arena_coder model = trained_on(move, ticks);
      for (const auto& [kind, delay] : {std::pair(all_links[0], 4U), {all_links[1], 4U}, {all_links[2], 0U}}) {
        INFO("game ", game, ", trained for ", ticks, ", link ", kind.kind);
        CHECK(bytes_sent(model, kind, delay, match_of(3, move), ticks) <=
              bytes_sent({}, kind, delay, match_of(3, move), ticks));
      }
    }
  }
}

TEST_CASE("a sender goes back to the untrained rules where its model was trained on quite another game") {
  const auto coast_far = [](arena& world, random_bits& random) {
    coast(world, random);
    wander<100>(world, random);
  };
  for (const arena_coder& model : {trained_on(stand_still), trained_on(jump_about), trained_on(wander<128>)}) {
    const std::size_t untrained = bytes_sent({}, {}, 4, match_of(3, +coast_far));
    CHECK(bytes_sent(model, {}, 4, match_of(3, +coast_far)) <= untrained + untrained / 16);
  }
}

TEST_CASE("with no training, a steady pace costs less than two bytes an entity, however fast it is") {
  const std::size_t at_rest = bytes_sent({}, {}, 4, match_of(3, stand_still));
  CHECK(bytes_sent({}, {}, 4, match_of(3, coast)) < at_rest + 200 * 12 * 2);
}

TEST_CASE("floats in decimal steps cost about as much as those in binary steps") {
  const auto cost_of = [](auto move) { return bytes_sent(trained_on(move), bitflect::reliable, 0, match_of(3, move)); };
  const std::size_t binary = cost_of(wander<128>);
  for (const auto move : {wander<10>, wander<20>, wander<100>, wander<1000>}) CHECK(5 * cost_of(move) < 6 * binary);
}

struct crowd {
  std::vector<runner> runners;
};

TEST_CASE("the limit on memory holds for a packet that a model has made small") {
  bitflect::trainer<crowd> trainer;
  trainer.add({}, {std::vector<runner>(500)});
  const auto model = trainer.train();
  const bytes packet = checked_packet(model, {}, crowd{std::vector<runner>(5000)});
  crowd received;
  CHECK(packet.size() < 500);
  CHECK(model.decode_delta(packet, {}, received, bitflect::limits{.max_decoded_bytes = 10'000}).error().code ==
        errc::too_large);
}

TEST_CASE("a model file that is wrong, cut or damaged gets an error that says so") {
  const bytes file = arena_model().save();
  const auto refusal = [](const bytes& given) { return summary(arena_coder::load(given)); };
  CHECK(refusal(from_hex("7b7d")).find("not a model file") != std::string::npos);
  CHECK(refusal({file.begin(), file.begin() + 20}).find("ends inside its header") != std::string::npos);
  CHECK(refusal({file.begin(), file.end() - 1}).find("damaged or cut short") != std::string::npos);
  CHECK(bitflect::model<crowd>::load(file).error().code == errc::other_schema);
  bytes later = file;
  later[8] = std::byte{3};
  CHECK(refusal(later).find("version 3") != std::string::npos);
}

TEST_CASE("a hostile file with a good hash is refused, or gives a model that still loses nothing") {
  const bytes file = arena_model().save();
  random_bits random{6};
  arena_game game(5, 6);
  const arena baseline = game.world;
  game.step();
  int loaded = 0;
  for (int round = 0; round < 200; ++round) {
    bytes changed = file;
    changed[28 + random.below(file.size() - 28)] = static_cast<std::byte>(random());
    // The hash of a file of version 2 starts one higher.
    bitflect::detail::store<8>(&changed[20], bitflect::detail::hash_of_bytes(std::span(changed).subspan(28),
                                                                             bitflect::schema_hash<arena> + 1));
    if (const auto model = arena_coder::load(changed)) ++loaded, checked_packet(*model, baseline, game.world);
  }
  CHECK(loaded > 20);
  CHECK(loaded < 200);
}

struct drone {
  float height = 0;
  std::array<float, 3> aim{1, 0, 0};
  std::int32_t fuel = 0;
  std::uint32_t mark = 0;
  std::optional<std::uint8_t> cargo;
  bool is_lit = false;
  std::variant<std::uint8_t, float> order;
};
BITFLECT_STRUCT(drone, (height, quantize(0, 100, 0.01)), (aim, unit_vector(9)), (fuel, range(0, 999)), (mark, bits(12)),
                cargo, is_lit, order);

/// Profiles the values that `next` gives as the tool does, and compares the sums with those of the compiled codecs.
template <class T>
bitflect::tool::delta_profile check_profile(const bitflect::model<T>& model, auto next) {
  const auto layout = bitflect::tool::delta_layout(bitflect::detail::schema_of<T, bitflect::native>());
  bitflect::tool::delta_profiler profiler(layout, bitflect::tool::read_model(layout, model.save()), 1);
  double plain = 0;
  double modelled = 0;
  T baseline = next();
  profiler.add(from_hex(hex_of(baseline)));
  for (int tick = 0; tick < 50; ++tick) {
    const T value = next();
    profiler.add(from_hex(hex_of(value)));
    plain += static_cast<double>(bitflect::measure_delta(baseline, value).bits()) / 50;
    modelled += 8 * static_cast<double>(checked_packet(model, std::exchange(baseline, value), value).size()) / 50;
  }
  bitflect::tool::delta_profile profile = profiler.report();
  CHECK(profile.rows.at(0).plain == doctest::Approx(plain));
  CHECK(profile.rows.at(0).modelled == doctest::Approx(modelled));
  return profile;
}

TEST_CASE("the tool's profile of deltas adds up to what the compiled codecs write") {
  arena_game game(8, 20);
  const auto profile = check_profile(arena_model(), [&] { return game.step(), game.world; });
  const auto position = std::ranges::find(profile.rows, "arena.runners.0", &bitflect::tool::delta_profile::row::path);
  REQUIRE(position != profile.rows.end());
  CHECK(position->plain > profile.rows[0].plain / 2);
  CHECK((position->modelled > 0 && position->modelled < position->plain / 4));

  std::vector<drone> drones(30);
  check_profile(bitflect::model<std::vector<drone>>(), [&] {
    for (drone& one : drones) {
      const std::size_t choice = game.random.below(12);
      if (choice < 4) one.height += static_cast<float>(game.random.below(90)) / 100;
      if (choice == 3) one.aim = {std::cos(one.height), std::sin(one.height), 0};
      if (choice == 4) one.fuel = static_cast<std::int32_t>(game.random.below(999)), ++one.mark;
      if (choice == 5) one.cargo = one.cargo ? std::nullopt : std::optional<std::uint8_t>(3);
      if (choice == 6) one.is_lit = !one.is_lit;
      if (choice == 7) one.order = one.is_lit ? decltype(one.order)(one.height) : decltype(one.order)();
    }
    return drones;
  });
}

}  // namespace
