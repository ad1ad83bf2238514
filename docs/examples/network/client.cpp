// Asks the server for actions, and rebuilds its world from deltas.
#include <cstdint>
#include <deque>
#include <iostream>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "link.hpp"
#include "program.hpp"
#include "protocol.hpp"
#include "summary.hpp"

namespace {

constexpr std::uint32_t request_count = 50;
constexpr std::uint32_t ticks_between_requests = 10;

class Client {
 public:
  explicit Client(std::uint32_t seed) : link_(seed) {}

  void run(std::uint16_t port) {
    link_.connect(port, protocol_hash);
    for (std::uint32_t tick = 0; const auto packets = link_.receive(); ++tick) {
      for (const Packet& packet : *packets) read(packet);
      if (tick % ticks_between_requests == 0 && requests_ < request_count) attack();
      send_tick();
    }

    link_.print_losses();
    std::cout << "snapshots: " << applied_ << " applied, " << late_ << " late\n";
    print_summary(history_.at(newest_), effects_);
  }

 private:
  void attack() {
    ActionRequest action;
    action.target_ids = std::vector<std::uint64_t>{requests_ * 7 % creature_count};
    action.should_close = true;
    unanswered_.push_back({requests_++, std::move(action)});
  }

  void send_tick() {
    PacketBuffer buffer;
    bitflect::packet_writer packet(buffer);
    require(ToServer::write(packet, Ack{newest_, static_cast<std::uint32_t>(effects_.size())}));
    require(ToServer::pack(packet, unanswered_));
    link_.send(packet.bytes());
  }

  void read(const Packet& bytes) {
    bitflect::packet_reader packet(bytes);
    // Newer packets repeat all that matters in a late one, and its baseline may be gone, so the rest is left unread.
    bool late = false;
    const bitflect::overloaded handlers{[&](const Snapshot& snapshot) {
                                          late = snapshot.tick <= newest_;
                                          if (!late) apply(snapshot, packet);
                                        },
                                        [&](const Effect& effect) { take(effect); }};
    while (!packet.done() && !late) require(ToClient::read(packet, handlers, bitflect::with_context(level_.objects)));
    if (late) ++late_;
  }

  void apply(const Snapshot& snapshot, bitflect::packet_reader<>& packet) {
    const auto baseline = history_.find(snapshot.baseline);
    if (baseline == history_.end()) throw std::runtime_error("the server's baseline was never acknowledged");
    require(packet.read_delta(baseline->second, history_[snapshot.tick]));
    newest_ = snapshot.tick;
    // The server never goes back to an older baseline.
    history_.erase(history_.begin(), baseline);
    ++applied_;
  }

  void take(const Effect& effect) {
    if (unanswered_.empty() || effect.number != unanswered_.front().number) return;
    unanswered_.pop_front();
    effects_.push_back(effect);
  }

  Link link_;
  Level level_;
  std::map<std::uint32_t, World> history_{{0, World()}};  // From the server's last baseline on.
  std::uint32_t newest_ = 0;
  std::uint32_t requests_ = 0;
  std::deque<Request> unanswered_;
  std::vector<Effect> effects_;
  int applied_ = 0;
  int late_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc == 3, "network_client PORT SEED",
                     [&] { Client(number_from(argv[2])).run(number_from(argv[1])); });
}
