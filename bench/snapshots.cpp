// One server with many clients: the time of a tick, and the memory of a client.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <bitflect/snapshot.hpp>

#include "harness/heap.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

/// The table is printed with the group of this order.
constexpr group after_deltas{8, "plain_deltas", ""};

struct creature {
  vec3 position;
  float yaw;
  std::int32_t health;
  bool is_alert;
};
BITFLECT_STRUCT(creature, (position, quantize(-512, 512, 1.0 / 64)), (yaw, angle_degrees(10)), (health, range(0, 100)),
                is_alert);

struct level {
  std::uint32_t tick = 0;
  std::map<std::uint32_t, creature> creatures;
};

double seconds_of(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Client `c` has a round trip of 1 to 8 ticks. Those with one round trip get the same packets, so one receiver stands
/// for them all.
class server {
 public:
  server(std::uint32_t entities, std::size_t clients) : buffer_(std::size_t{20} * entities) {
    for (std::uint32_t id = 0; id < entities; ++id)
      world_.creatures[id] = {{roll_.between(-99, 99), 0, roll_.between(-99, 99)}, 0, 100, false};
    senders_.reserve(clients);
    while (senders_.size() < clients) senders_.emplace_back(history_);
  }

  struct times {
    double tick = 1e9, delta = 1e9;
  };

  times step() {
    const level baseline = world_;
    ++world_.tick;
    for (auto& [id, one] : world_.creatures)
      if (id % 10 == 0) one.position.x += roll_.between(-1, 1) / 4, one.position.z += roll_.between(-1, 1) / 4;
    const double delta = seconds_of([&] { require(bitflect::encode_delta(baseline, world_, std::span(buffer_))); });

    double tick = seconds_of([&] { history_.push(world_); });
    for (std::size_t c = 0; c < senders_.size(); ++c) {
      const std::size_t trip = c % trips;
      tick += seconds_of([&] {
        senders_[c].acknowledge(acks_[trip][(world_.tick + 2 * trips - 1 - trip) % (2 * trips)]);
        bytes = require(senders_[c].write(buffer_));
      });
      if (c != trip) continue;
      require(receivers_[c].read(std::span(buffer_).first(bytes)));
      acks_[c][world_.tick % (2 * trips)] = receivers_[c].ack();
    }
    return {tick, delta};
  }

  /// What the last sender holds.
  std::size_t drop_client() {
    const std::size_t before = bytes_freed_so_far();
    senders_.pop_back();
    return bytes_freed_so_far() - before;
  }

  std::size_t bytes = 0;

 private:
  static constexpr std::size_t trips = 8;

  static std::size_t require(const bitflect::result& outcome) {
    if (!outcome) throw std::runtime_error(outcome.error().message());
    return outcome.bytes();
  }

  dice roll_;
  level world_;
  std::vector<std::byte> buffer_;
  bitflect::snapshot_history<level> history_;
  std::vector<bitflect::snapshot_sender<level>> senders_;
  std::array<bitflect::snapshot_receiver<level>, trips> receivers_;
  std::array<std::array<bitflect::snapshot_ack, 2 * trips>, trips> acks_{};
};

std::string line_for(std::uint32_t entities, std::size_t clients) {
  server game(entities, clients);
  server::times best;
  for (int tick = 0; tick < 60; ++tick) {
    const server::times next = game.step();
    if (tick >= 30) best = {std::min(best.tick, next.tick), std::min(best.delta, next.delta)};
  }
  return "| " + std::to_string(entities) + " | " + std::to_string(clients) + " | " + fixed(1e6 * best.tick, 0) + " | " +
         fixed(1e6 * best.delta, 1) + " | " + fixed(best.tick / best.delta, 0) + "x | " + std::to_string(game.bytes) +
         " | " + std::to_string(game.drop_client() / 1000) + " |\n";
}

std::string tick_table() {
  return "### Snapshots\n\n| Entities | Clients | A tick, µs | One `encode_delta`, µs | Ratio | Bytes a packet | kB a "
         "client "
         "|\n|--:|--:|--:|--:|--:|--:|--:|\n" +
         line_for(1000, 100) + line_for(10'000, 100) + line_for(1000, 1000);
}

const registration rows([] { appendices().push_back({after_deltas, tick_table}); });

}  // namespace
}  // namespace bench
