// Senders of one history write and acknowledge on several threads. Built with ThreadSanitizer.
#include <barrier>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

#include "support/bad_link.hpp"
#include "support/realm.hpp"

namespace {

using namespace support;

constexpr std::size_t client_count = 6;
constexpr std::size_t tick_count = 150;

/// Clients differ in their link, model, viewer, view and delay, and yet share many codes.
class client {
 public:
  client(const bitflect::snapshot_history<realm>& history, std::size_t number)
      : number_(number),
        model_(number < 4 ? bitflect::model<realm>() : realm_model()),
        sender_(history, model_, all_links[number % 3]),
        receiver_(model_),
        up_{.random = {number}, .loss = 10, .least_delay = number % 2} {}

  void tick(std::size_t tick) {
    const player viewer{static_cast<std::uint8_t>(number_ % 2)};
    const auto context = bitflect::with_context(viewer);
    const auto interest = [&](const auto& key, const auto& /*entity*/) { return (number_of(key) + tick / 9) % 3; };
    std::vector<std::byte> packet(number_ % 4 == 3 ? 200 : 1200);
    const bitflect::result sent =
        number_ % 2 == 0 ? sender_.write(packet, context) : sender_.write(packet, interest, context);
    packet.resize(sent.bytes());
    has_failed = has_failed || !sent || !receiver_.read(packet);
    written.insert(written.end(), packet.begin(), packet.end());
    up_.send(receiver_.ack());
    for (const bitflect::snapshot_ack& ack : up_.arrivals()) sender_.acknowledge(ack);
  }

  std::vector<std::byte> written;
  bool has_failed = false;

 private:
  std::size_t number_;
  bitflect::model<realm> model_;
  bitflect::snapshot_sender<realm> sender_;
  bitflect::snapshot_receiver<realm> receiver_;
  bad_link<bitflect::snapshot_ack> up_;
};

struct server {
  server() {
    for (std::size_t number = 0; number < client_count; ++number) clients.emplace_back(history, number);
  }

  void push() {
    game.step({.keys = 16, .moves = 60, .births = 30, .failures = 5, .longest_text = 1500});
    history.push(game.world);
  }

  realm_game game{1};
  bitflect::snapshot_history<realm> history;
  std::vector<client> clients;
};

/// A client moves to another thread on each tick, as it would in a pool.
void serve_on_threads(server& shared) {
  constexpr std::size_t thread_count = 3;
  std::barrier next_tick(thread_count, [&]() noexcept { shared.push(); });
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::size_t index = 0; index < thread_count; ++index) {
    threads.emplace_back([&, index] {
      for (std::size_t tick = 0; tick < tick_count; ++tick) {
        next_tick.arrive_and_wait();
        for (std::size_t number = (index + tick) % thread_count; number < client_count; number += thread_count)
          shared.clients[number].tick(tick);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

/// Each client must get the bytes that one thread alone would have written.
int main() {
  server shared;
  serve_on_threads(shared);
  server alone;
  for (std::size_t tick = 0; tick < tick_count; ++tick) {
    alone.push();
    for (client& next : alone.clients) next.tick(tick);
  }
  for (std::size_t number = 0; number < client_count; ++number)
    if (shared.clients[number].has_failed || shared.clients[number].written != alone.clients[number].written) return 1;
  return 0;
}
