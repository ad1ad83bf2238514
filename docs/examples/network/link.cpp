// The only code that calls ENet.
#include "link.hpp"

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <utility>

namespace {

// Only a dead peer takes this long. No result depends on a clock.
constexpr enet_uint32 patience_ms = 60'000;

constexpr std::uint32_t other_schema = 1;
constexpr const char* refusal = "refused: the client has another schema; build both from the same version";

ENetAddress loopback(std::uint16_t port) { return {ENET_HOST_TO_NET_32(0x7f000001), port}; }

ENetHost* open_host() {
  static const bool ready = enet_initialize() == 0 && std::atexit(enet_deinitialize) == 0;
  const ENetAddress address = loopback(ENET_PORT_ANY);
  ENetHost* host = ready ? enet_host_create(&address, /*peers*/ 1, /*channels*/ 1, 0, 0) : nullptr;
  if (host == nullptr) throw std::runtime_error("cannot open a UDP port on 127.0.0.1");
  // In a message, a flipped bit often decodes as another valid value.
  host->checksum = enet_crc32;
  return host;
}

}  // namespace

Link::Link(std::uint32_t seed) : host_(open_host(), enet_host_destroy), network_(seed) {}

void Link::accept(std::uint32_t schema) {
  if (await_connection() == schema) return;
  hang_up(other_schema);
  throw std::runtime_error(refusal);
}

void Link::connect(std::uint16_t server_port, std::uint32_t schema) {
  const ENetAddress address = loopback(server_port);
  if (enet_host_connect(host_.get(), &address, /*channels*/ 1, schema) == nullptr)
    throw std::runtime_error("cannot start a connection");
  await_connection();
}

void Link::send(std::span<const std::byte> bytes) {
  ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), /*unreliable*/ 0);
  if (packet != nullptr && enet_peer_send(peer_, 0, packet) == 0) return;
  enet_packet_destroy(packet);
  throw std::runtime_error("cannot send a packet");
}

std::optional<std::vector<Packet>> Link::receive() {
  const ENetEvent event = next_event();
  if (event.type != ENET_EVENT_TYPE_RECEIVE) {
    if (event.data == other_schema) throw std::runtime_error(refusal);
    std::cout << "incoming: " << network_.dropped << " dropped, " << network_.reordered << " reordered\n";
    return std::nullopt;
  }
  const auto bytes = std::as_bytes(std::span(event.packet->data, event.packet->dataLength));
  Packet packet(bytes.begin(), bytes.end());
  enet_packet_destroy(event.packet);
  return network_.carry(std::move(packet));
}

void Link::hang_up(std::uint32_t reason) {
  enet_peer_disconnect(peer_, reason);
  while (receive()) {
  }
}

ENetEvent Link::next_event() {
  ENetEvent event{};
  if (enet_host_service(host_.get(), &event, patience_ms) <= 0) throw std::runtime_error("the other end is silent");
  return event;
}

std::uint32_t Link::await_connection() {
  const ENetEvent event = next_event();
  if (event.type != ENET_EVENT_TYPE_CONNECT) throw std::runtime_error("no server answers on that port");
  peer_ = event.peer;
  enet_peer_timeout(peer_, 0, patience_ms, patience_ms);
  // ENet would drop unreliable packets when the round trip grows. Here the seeded filter is to be the only cause of
  // loss.
  peer_->packetThrottleDeceleration = 0;
  return event.data;
}
