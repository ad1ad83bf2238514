// One ENet connection on 127.0.0.1, with a bad network. It knows no message types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <enet/enet.h>

#include "bad_network.hpp"

/// Failures are thrown as `std::runtime_error`.
class Link {
 public:
  /// Opens a free port. `seed` decides what happens to the packets that arrive.
  explicit Link(std::uint32_t seed);

  [[nodiscard]] std::uint16_t port() const { return host_->address.port; }

  /// The server refuses a client with another `schema`.
  void accept(std::uint32_t schema);
  void connect(std::uint16_t server_port, std::uint32_t schema);

  /// Unreliably.
  void send(std::span<const std::byte> bytes);

  /// Waits for the other end's next `send`, and gives the packets that the bad network lets through at that moment,
  /// often none. Gives `nullopt` when the other end has hung up.
  std::optional<std::vector<Packet>> receive();

  void hang_up(std::uint32_t reason = 0);

 private:
  ENetEvent next_event();
  /// Returns the number that the client gave.
  std::uint32_t await_connection();

  std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_;
  ENetPeer* peer_ = nullptr;
  BadNetwork network_;
};
