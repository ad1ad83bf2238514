// The only code that calls ENet.
#include "link.hpp"

#include <array>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <bitflect/bitflect.hpp>

namespace {

// Only a dead peer takes this long. No result depends on a clock.
constexpr enet_uint32 patience_ms = 60'000;

constexpr std::size_t checksum_size = sizeof(std::uint32_t);

ENetAddress loopback(std::uint16_t port) { return {ENET_HOST_TO_NET_32(0x7f000001), port}; }

ENetHost* open_host() {
  static const bool ready = enet_initialize() == 0 && std::atexit(enet_deinitialize) == 0;
  const ENetAddress address = loopback(ENET_PORT_ANY);
  ENetHost* host = ready ? enet_host_create(&address, /*peers*/ 1, /*channels*/ 1, 0, 0) : nullptr;
  if (host == nullptr) throw std::runtime_error("cannot open a UDP port on 127.0.0.1");
  return host;
}

/// bitflect has no checksum: a flipped bit often decodes as another valid value, and deltas would then keep it.
void add_checksum(Packet& packet) {
  std::array<std::byte, checksum_size> checksum{};
  if (!bitflect::encode(crc32(packet), checksum)) throw std::logic_error("the checksum does not fit");
  for (const std::byte byte : checksum) packet.push_back(byte);
}

bool remove_checksum(Packet& packet) {
  if (packet.size() < checksum_size) return false;
  const auto checksum = bitflect::decode<std::uint32_t>(std::span(packet).last(checksum_size));
  packet.resize(packet.size() - checksum_size);
  return checksum && *checksum == crc32(packet);
}

std::runtime_error refusal(std::uint64_t client, std::uint64_t server) {
  std::ostringstream text;
  text << std::hex << "refused: the client's schema is " << client << " and the server's is " << server
       << "; build both from the same version";
  return std::runtime_error(text.str());
}

}  // namespace

std::uint32_t crc32(std::span<const std::byte> bytes) {
  ENetBuffer buffer{};
  buffer.data = const_cast<std::byte*>(bytes.data());  // ENet only reads it.
  buffer.dataLength = bytes.size();
  return ENET_NET_TO_HOST_32(enet_crc32(&buffer, 1));
}

Link::Link(std::uint32_t seed) : host_(open_host(), enet_host_destroy), network_(seed) {}

void Link::accept(std::uint64_t schema) {
  await_connection();
  const std::uint64_t theirs = receive_schema();
  send_schema(schema);
  if (theirs == schema) return;
  // The client hangs up once it has learnt why.
  receive_intact();
  throw refusal(theirs, schema);
}

void Link::connect(std::uint16_t server_port, std::uint64_t schema) {
  const ENetAddress address = loopback(server_port);
  if (enet_host_connect(host_.get(), &address, /*channels*/ 1, 0) == nullptr)
    throw std::runtime_error("cannot start a connection");
  await_connection();
  send_schema(schema);
  const std::uint64_t theirs = receive_schema();
  if (theirs == schema) return;
  hang_up();
  throw refusal(schema, theirs);
}

std::size_t Link::send(std::span<const std::byte> payload) {
  Packet packet(payload.begin(), payload.end());
  add_checksum(packet);
  send_intact(packet);
  return packet.size();
}

std::optional<std::vector<Packet>> Link::receive() {
  std::optional<Packet> sent = receive_intact();
  if (!sent) return std::nullopt;
  std::vector<Packet> intact;
  for (Packet& packet : network_.carry(std::move(*sent))) {
    if (remove_checksum(packet))
      intact.push_back(std::move(packet));
    else
      ++bad_checksums_;
  }
  return intact;
}

void Link::hang_up() {
  enet_peer_disconnect_later(peer_, 0);
  while (receive_intact()) {
  }
}

void Link::print_losses() const {
  const BadNetwork::Counts& counts = network_.counts();
  std::cout << "incoming: " << counts.packets << " packets, " << counts.dropped << " dropped, " << counts.reordered
            << " reordered, " << counts.corrupted << " corrupted, " << bad_checksums_ << " failed the checksum\n";
}

ENetEvent Link::next_event() {
  ENetEvent event{};
  if (enet_host_service(host_.get(), &event, patience_ms) <= 0) throw std::runtime_error("the other end is silent");
  return event;
}

void Link::await_connection() {
  const ENetEvent event = next_event();
  if (event.type != ENET_EVENT_TYPE_CONNECT) throw std::runtime_error("no server answers on that port");
  peer_ = event.peer;
  enet_peer_timeout(peer_, 0, patience_ms, patience_ms);
}

/// Reliable, so that the seeded filter is the only cause of loss and a run can be repeated. A game would send its
/// ticks with ENET_PACKET_FLAG_UNSEQUENCED.
void Link::send_intact(std::span<const std::byte> bytes) {
  ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_RELIABLE);
  if (packet != nullptr && enet_peer_send(peer_, 0, packet) == 0) return;
  enet_packet_destroy(packet);
  throw std::runtime_error("cannot send a packet");
}

std::optional<Packet> Link::receive_intact() {
  const ENetEvent event = next_event();
  if (event.type != ENET_EVENT_TYPE_RECEIVE) return std::nullopt;
  const auto bytes = std::as_bytes(std::span(event.packet->data, event.packet->dataLength));
  Packet packet(bytes.begin(), bytes.end());
  enet_packet_destroy(event.packet);
  if (packet.empty()) throw std::runtime_error("the other end sent an empty packet");
  return packet;
}

/// The hash travels alone, in a form that no change to the protocol touches.
void Link::send_schema(std::uint64_t schema) {
  std::array<std::byte, sizeof schema> packet{};
  if (!bitflect::encode(schema, packet)) throw std::logic_error("the schema hash does not fit");
  send_intact(packet);
}

std::uint64_t Link::receive_schema() {
  const Packet packet = receive_intact().value_or(Packet());
  const auto schema = bitflect::decode<std::uint64_t>(packet);
  if (!schema) throw std::runtime_error("the other end sent no schema hash");
  return *schema;
}
