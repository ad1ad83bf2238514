// Runs the game for one client: answers its requests, and sends each tick as a delta against the last acknowledged.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

#include "game.hpp"
#include "link.hpp"
#include "program.hpp"
#include "protocol.hpp"
#include "summary.hpp"

namespace {

constexpr std::uint32_t ticks_per_second = 60;
constexpr std::uint32_t last_tick_of_play = 10 * ticks_per_second;
constexpr std::uint32_t last_tick = last_tick_of_play + 2 * ticks_per_second;

class Server {
 public:
  explicit Server(std::uint32_t seed) : link_(seed), game_(seed) {}

  void run() {
    std::cout << "listening on 127.0.0.1:" << link_.port() << '\n' << std::flush;
    link_.accept(protocol_hash);

    // When play ends the world stands still, and the ticks go on until the client has it all.
    while (acked_.tick < last_tick_of_play || acked_.effects < effects_.size()) {
      if (++tick_ > last_tick) throw std::runtime_error("the client did not catch up");
      if (tick_ <= last_tick_of_play) game_.step();
      send_tick();
      const auto packets = link_.receive();
      if (!packets) throw std::runtime_error("the client left");
      for (const Packet& packet : *packets) read(packet);
    }
    link_.hang_up();

    link_.print_losses();
    print_bandwidth("with deltas", bytes_sent_);
    print_bandwidth("without deltas", bytes_without_deltas_);
    print_summary(game_.world(), effects_);
  }

 private:
  void send_tick() {
    const World& world = history_[tick_] = game_.world();

    PacketBuffer buffer;
    bitflect::packet_writer packet(buffer);
    require(ToClient::write(packet, Snapshot{tick_, acked_.tick}));
    const std::size_t delta = require(packet.write_delta(history_.at(acked_.tick), world));
    require(
        ToClient::pack(packet, std::span(effects_).subspan(acked_.effects), bitflect::with_context(game_.objects())));
    const std::size_t size = link_.send(packet.bytes());

    bytes_sent_ += size;
    bytes_without_deltas_ += size - delta + require(bitflect::measure(world));
  }

  void read(const Packet& packet) {
    require(ToServer::dispatch(packet, bitflect::overloaded{[&](const Ack& ack) { return acknowledge(ack); },
                                                            [&](const Request& request) { answer(request); }}));
  }

  /// Refuses an acknowledgement of what was never sent.
  bool acknowledge(const Ack& ack) {
    if (ack.tick > tick_ || ack.effects > effects_.size()) return false;
    if (ack.tick > acked_.tick) acked_ = ack;
    history_.erase(history_.begin(), history_.find(acked_.tick));
    return true;
  }

  /// Each request is performed once and in order, however often it arrives.
  void answer(const Request& request) {
    if (request.number == effects_.size() && tick_ < last_tick_of_play)
      effects_.push_back({request.number, game_.perform(request.action)});
  }

  void print_bandwidth(const char* label, std::size_t bytes) const {
    std::cout << label << ": " << bytes << " bytes, " << bytes * 8 * ticks_per_second / tick_ / 1000 << " kbit/s at "
              << ticks_per_second << " Hz\n";
  }

  Link link_;
  Game game_;
  std::uint32_t tick_ = 0;
  Ack acked_;
  std::map<std::uint32_t, World> history_{{0, World()}};  // From the acknowledged tick on.
  std::vector<Effect> effects_;
  std::size_t bytes_sent_ = 0;
  std::size_t bytes_without_deltas_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc == 2, "network_server SEED", [&] { Server(number_from(argv[1])).run(); });
}
