// Runs the game for one client on ENet, and for any number on WebSockets.
#include <chrono>
#include <cstdint>
#include <iostream>
#include <limits>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "game.hpp"
#include "link.hpp"
#include "program.hpp"
#include "web_host.hpp"

namespace {

/// What the server keeps for one client, whatever its transport.
class Player {
 public:
  Player(Game& game, std::uint8_t number, bitflect::snapshot_link link)
      : game_(&game), viewer_{number}, creature_(game.add_player(number)), sender_(game.history, link) {}

  std::span<const std::byte> snapshot() {
    const std::vector<std::uint16_t> near = game_->near(creature_);
    const auto sent =
        sender_.write(buffer_, bitflect::visible(&World::creatures, near), bitflect::with_context(viewer_));
    bytes_ += require(sent);
    return std::span(buffer_).first(sent.bytes());
  }

  /// Each input counts once, however often it arrives.
  void take(const Packet& packet, std::uint32_t most_inputs) {
    const auto commands = bitflect::decode<Commands>(packet);
    if (!commands) return;
    sender_.acknowledge(commands->ack);
    auto number = static_cast<std::uint32_t>(commands->tick + 1 - commands->inputs.size());
    for (const Input& input : commands->inputs) {
      if (number++ < next_input_ || number > most_inputs) continue;
      next_input_ = number;
      ++inputs_;
      game_->apply(creature_, input);
    }
  }

  void leave() { game_->remove(creature_); }

  void report(std::uint32_t ticks) const {
    std::cout << "took " << inputs_ << " inputs; sent " << bytes_ / ticks << " bytes a tick\n";
    World seen;
    for (const std::uint16_t id : game_->near(creature_)) {
      const Creature& creature = game_->creature(id);
      const bool is_own = is_owned(creature, viewer_);
      seen.creatures[id] = {creature.position, creature.player, is_own, is_own ? creature.ammo : 0};
    }
    print_state(seen);
  }

 private:
  Game* game_;
  Viewer viewer_;
  std::uint16_t creature_;
  bitflect::snapshot_sender<World> sender_;
  PacketBuffer buffer_{};
  std::uint32_t next_input_ = 0;
  std::uint32_t inputs_ = 0;
  std::size_t bytes_ = 0;
};

/// The players on WebSockets. Those lose nothing, so their senders are `reliable`.
class WebPlayers {
 public:
  WebPlayers(Game& game, const char* page_folder) : game_(&game), host_(page_folder) {
    std::cout << "open http://127.0.0.1:" << host_.port() << "/\n" << std::flush;
  }

  void wait_for(std::size_t count) {
    while (players_.size() < count) wait_for_next_tick(0);
  }

  void wait_for_next_tick(std::uint32_t most_inputs) {
    next_tick_ =
        std::max(next_tick_ + std::chrono::microseconds(1'000'000 / ticks_a_second), std::chrono::steady_clock::now());
    host_.run_until(next_tick_);
    for (auto& link : host_.take_new_links()) {
      if (next_number_ == 0)
        link->close();
      else
        players_.emplace_back(std::move(link), Player(*game_, next_number_++, bitflect::reliable));
    }
    for (auto& [link, player] : players_) {
      for (const Packet& packet : link->take_received()) player.take(packet, most_inputs);
      if (!link->is_open()) player.leave();
    }
    players_.remove_if([](const auto& next) { return !next.first->is_open(); });
  }

  void send_snapshots() {
    for (auto& [link, player] : players_) link->send(player.snapshot());
  }

  void finish(std::uint32_t ticks) {
    for (auto& [link, player] : players_) {
      player.report(ticks);
      link->close();
    }
    while (std::ranges::any_of(players_, [](const auto& next) { return next.first->is_open(); }))
      host_.run_until(std::chrono::steady_clock::now() + std::chrono::milliseconds(10));
  }

 private:
  Game* game_;
  WebHost host_;
  std::list<std::pair<std::shared_ptr<WebLink>, Player>> players_;
  std::uint8_t next_number_ = 2;
  std::chrono::steady_clock::time_point next_tick_;
};

/// With a page and no `web_players` to wait for, the game never ends. With no page it runs as fast as it can.
void serve(std::uint32_t seed, const char* page_folder, std::size_t web_players) {
  Link link(seed);
  std::cout << "listening on 127.0.0.1:" << link.port() << '\n' << std::flush;
  Game game(seed);
  std::optional<WebPlayers> web;
  if (page_folder != nullptr) web.emplace(game, page_folder).wait_for(web_players);
  link.accept(protocol_hash);
  Player first(game, 1, {});

  // When play ends, late inputs count for half a second, and then the world stands still.
  const std::uint32_t ticks_of_play = web && web_players == 0 ? std::numeric_limits<std::int32_t>::max() : 600;
  const std::uint32_t ticks = ticks_of_play + ticks_a_second;
  for (std::uint32_t tick = 0; tick < ticks; ++tick) {
    if (tick < ticks_of_play) game.move_animals();
    game.end_tick(tick);
    link.send(first.snapshot());
    if (web && tick % 3 == 0) web->send_snapshots();

    const std::uint32_t most_inputs = tick < ticks_of_play + ticks_a_second / 2 ? ticks_of_play : 0;
    for (const Packet& packet : link.receive().value_or(std::vector<Packet>())) first.take(packet, most_inputs);
    if (web) web->wait_for_next_tick(most_inputs);
  }
  link.hang_up();
  first.report(ticks);
  if (web) web->finish(ticks);
}

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc == 2 || argc == 4, "network_server SEED [PAGE_FOLDER WEB_PLAYERS]", [&] {
    serve(number_from(argv[1]), argc == 4 ? argv[2] : nullptr, argc == 4 ? number_from(argv[3]) : 0U);
  });
}
