// Plays a game over links that delay and lose packets, and measures the server and the clients.
#pragma once

#include <algorithm>
#include <barrier>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

#include <malloc.h>

#include "game.hpp"

namespace bench {

struct conditions {
  std::uint32_t warm_ticks = 20;
  std::uint32_t ticks = 40;
  std::uint32_t lost_percent = 2;
  std::size_t packet_bytes = 1U << 16U;
  bool has_room = true;  ///< Every change fits, so each packet must leave its client with just what it may see.
  bool has_two_threads = false;
};

/// Times are in microseconds, as the median of the ticks.
struct figures {
  double tick = 0;
  double read = 0;
  double bytes = 0;
  double sender_kb = 0;
  double tick_for_each_change = 0;  ///< For each entity that a client has been told is new or has changed.
};

double microseconds_of(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double kilobytes_freed_by(auto work) {
  const auto in_use = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const double before = in_use();
  work();
  return (before - in_use()) / 1000;
}

inline double median(std::vector<double> all) {
  std::ranges::sort(all);
  return all[all.size() / 2];
}

/// Each rounded member is within half a step.
inline bool is_near(const creature& a, const creature& b) {
  const auto near = [](const vec3& p, const vec3& q, float step) {
    return std::max({std::abs(p.x - q.x), std::abs(p.y - q.y), std::abs(p.z - q.z)}) <= 0.51F * step;
  };
  return near(a.position, b.position, 1 / 64.F) && near(a.velocity, b.velocity, 1 / 16.F) &&
         std::abs(std::remainder(a.yaw - b.yaw, 360.F)) <= 0.18F && std::abs(a.pitch - b.pitch) <= 0.51F &&
         a.health == b.health && a.kind == b.kind && a.animation == b.animation && a.is_firing == b.is_firing;
}

void check_client(const auto& system, const game& play, std::size_t client) {
  const ids& visible = play.viewers[client].visible;
  const auto is_right = [&](std::uint32_t id) {
    const creature* const found = system.find(client, id);
    return found != nullptr && is_near(*found, *play.by_id[id]);
  };
  if (system.shown(client) != visible.size() || !std::ranges::all_of(visible, is_right))
    throw std::runtime_error("a client has the wrong world");
}

/// A thread that waits for work, as those of a server do.
class worker {
 public:
  ~worker() {
    work_ = nullptr;
    gate_.arrive_and_wait();
  }

  /// Runs the two at once.
  void run_beside(std::function<void()> theirs, auto ours) {
    work_ = std::move(theirs);
    gate_.arrive_and_wait();
    ours();
    gate_.arrive_and_wait();
  }

 private:
  std::function<void()> work_;
  std::barrier<> gate_{2};
  std::jthread thread_{[this] {
    for (gate_.arrive_and_wait(); work_ != nullptr; gate_.arrive_and_wait()) {
      work_();
      gate_.arrive_and_wait();
    }
  }};
};

/// Client `c` has a round trip of 1 + c % 8 ticks.
template <class System>
figures measure(const scene& setup, const conditions& link, const auto&... arguments) {
  constexpr std::size_t longest_trip = 8;
  game play(setup, 1);
  System system(play, arguments...);
  dice roll{2};
  worker other;
  const std::size_t clients = setup.clients;
  std::vector<std::byte> wire(2 * (clients * 20000 + link.packet_bytes));
  std::vector<std::span<const std::byte>> packets(clients);
  std::vector<std::optional<typename System::ack_type>> acks(clients * longest_trip);
  const auto ack_due = [&](std::size_t c, std::size_t tick) -> auto& {
    return acks[tick % longest_trip * clients + c];
  };
  std::vector<double> ticks;
  std::vector<double> reads;
  std::vector<double> changes;
  figures found;

  for (std::uint32_t tick = 0; tick < link.warm_ticks + link.ticks; ++tick, play.step()) {
    const auto write_half = [&](std::size_t half) {
      std::span<std::byte> room = std::span(wire).subspan(half * wire.size() / 2);
      for (std::size_t c = half * clients / 2; c < (half + 1) * clients / 2; ++c) {
        if (const auto due = std::exchange(ack_due(c, tick), std::nullopt)) system.acknowledge(c, *due);
        packets[c] = room.first(system.write(c, play, room.first(link.packet_bytes)));
        room = room.subspan(packets[c].size());
      }
    };
    system.prepare(play);
    const double server = microseconds_of([&] {
      system.push(play);
      if (link.has_two_threads) return other.run_beside([&] { write_half(0); }, [&] { write_half(1); });
      write_half(0);
      write_half(1);
    });

    ids arrived;
    for (std::uint32_t c = 0; c < clients; ++c)
      if (roll.below(100) >= link.lost_percent) arrived.push_back(c);
    const double read = microseconds_of([&] {
      for (const std::uint32_t c : arrived)
        if (!system.read(c, packets[c])) throw std::runtime_error("a packet was refused");
    });
    for (const std::uint32_t c : arrived) {
      if (link.has_room) check_client(system, play, c);
      if (roll.below(100) >= link.lost_percent) ack_due(c, tick + 1 + c % longest_trip) = system.ack(c);
    }

    std::size_t change_count = 1;
    if constexpr (requires { system.events; }) change_count = std::exchange(system.events.count, 0);
    if (tick < link.warm_ticks) continue;
    ticks.push_back(server);
    reads.push_back(read / static_cast<double>(arrived.size()));
    changes.push_back(server / static_cast<double>(std::max<std::size_t>(change_count, 1)));
    for (const auto packet : packets)
      found.bytes += static_cast<double>(packet.size()) / static_cast<double>(clients * link.ticks);
  }
  found.tick = median(ticks);
  found.read = median(reads);
  found.tick_for_each_change = median(changes);
  found.sender_kb = kilobytes_freed_by([&] { system.senders.clear(); }) / static_cast<double>(clients);
  return found;
}

}  // namespace bench
