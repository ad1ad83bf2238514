// One ENet connection on 127.0.0.1, with a handshake, a checksum and a bad network. It knows no message types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <enet/enet.h>

#include "bad_network.hpp"

std::uint32_t crc32(std::span<const std::byte> bytes);

/// Failures are thrown as `std::runtime_error`.
class Link {
 public:
  /// Opens a free port. `seed` decides what happens to the packets that arrive.
  explicit Link(std::uint32_t seed);

  [[nodiscard]] std::uint16_t port() const { return host_->address.port; }

  /// Both ends fail unless they have the same `schema`.
  void accept(std::uint64_t schema);
  void connect(std::uint16_t server_port, std::uint64_t schema);

  /// Returns the size with the checksum.
  std::size_t send(std::span<const std::byte> payload);

  /// Waits for the other end's next `send`, and gives the intact packets that the bad network lets through at that
  /// moment, often none. Gives `nullopt` when the other end has hung up.
  std::optional<std::vector<Packet>> receive();

  void hang_up();
  void print_losses() const;

 private:
  ENetEvent next_event();
  void await_connection();
  void send_intact(std::span<const std::byte> bytes);
  std::optional<Packet> receive_intact();
  void send_schema(std::uint64_t schema);
  std::uint64_t receive_schema();

  std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_;
  ENetPeer* peer_ = nullptr;
  BadNetwork network_;
  int bad_checksums_ = 0;
};
