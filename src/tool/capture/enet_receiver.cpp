// Turns ENet's commands into the game's packets.
#include "enet_receiver.hpp"

#include <algorithm>

namespace bitflect::tool {
namespace {

// Beyond these, the receiver stops waiting, so that memory does not grow with the capture.
constexpr std::size_t most_held_bytes = std::size_t{64} << 20U;
constexpr std::size_t most_streams = 65536;
constexpr std::size_t most_waiting = 4096;
constexpr std::size_t most_assemblies = 8;

std::size_t memory_of(const captured_packet& packet) {
  constexpr std::size_t for_bookkeeping = 256;
  return for_bookkeeping + packet.bytes.size();
}

/// What the fragments of one unreliable packet share. It is far from the id of any reliable one.
std::int64_t unreliable_id(const enet_command& command) {
  return (std::int64_t{1} << 62U) + std::int64_t{command.sequence} * 65536 + command.start_sequence;
}

}  // namespace

/// A client asks to connect before it has a peer number, so its request counts for the next new number. While there is
/// only one, that is taken to have connected again.
std::optional<std::uint32_t> enet_receiver::connection_of(const enet_datagram& datagram, const std::string& link) {
  constexpr std::uint16_t no_peer = 0x0fff;
  if (connections_.size() + peer_count_ > most_streams) {
    connections_.clear();
    peer_count_ = 0;
  }
  link_connections& known = connections_[link];
  if (datagram.connection) known.newest = datagram.connection;
  if (datagram.peer == no_peer) return known.newest;
  const auto [entry, is_new] = known.by_peer.try_emplace(datagram.peer);
  if (is_new) ++peer_count_;
  if (is_new || datagram.connection || known.by_peer.size() == 1) entry->second = known.newest;
  return entry->second;
}

void enet_receiver::add(const enet_datagram& datagram, captured_packet origin) {
  if (held_bytes_ > most_held_bytes || streams_.size() > most_streams) flush();
  const std::optional<std::uint32_t> connection = connection_of(datagram, origin.link);
  const bool has_seen_start = connection.has_value();
  origin.link += " peer " + std::to_string(datagram.peer);
  if (has_seen_start) origin.link += " #" + std::to_string(*connection);

  for (const enet_command& command : datagram.sends) {
    if (channel_ && command.channel != *channel_) continue;
    piece next{command, origin};
    next.packet.bytes.assign(command.data.begin(), command.data.end());
    next.command.data = {};
    stream& to = streams_[{origin.link, command.channel}];
    if (!command.is_reliable) {
      deliver(to, std::move(next), unreliable_id(command));
      continue;
    }
    if (!to.first) {
      // ENet counts from 1. A far higher number shows that the capture has a gap, which nothing will fill.
      to.next = has_seen_start && command.sequence <= most_waiting ? 1 : command.sequence;
      to.first = to.next;
    }
    add_reliable(to, std::move(next));
  }
}

void enet_receiver::add_reliable(stream& to, piece next) {
  const std::int64_t number = to.next + static_cast<std::int16_t>(next.command.sequence - to.next);
  if (number < to.first && to.before_first.insert(number).second) {
    held_bytes_ += sizeof(piece);
    const std::int64_t packet_id = number - next.command.fragment_number;
    deliver(to, std::move(next), packet_id);
    return;
  }
  if (number < to.next || to.waiting.contains(number)) {
    ++repeats_;
    return;
  }
  held_bytes_ += memory_of(next.packet);
  to.waiting.emplace(number, std::move(next));
  while (to.waiting.contains(to.next) || to.waiting.size() > most_waiting) release_first(to);
}

void enet_receiver::release_first(stream& from) {
  auto first = from.waiting.extract(from.waiting.begin());
  held_bytes_ -= memory_of(first.mapped().packet);
  from.next = first.key() + 1;
  // Each reliable fragment has a sequence number of its own.
  const std::int64_t packet_id = first.key() - first.mapped().command.fragment_number;
  deliver(from, std::move(first.mapped()), packet_id);
}

void enet_receiver::deliver(stream& from, piece next, std::int64_t packet_id) {
  const enet_command command = next.command;
  if (command.fragment_count == 0) {
    ready_.push_back(std::move(next.packet));
    return;
  }
  auto& open = from.assemblies;
  auto found = std::ranges::find(open, packet_id, &assembly::id);
  if (found == open.end()) found = open.insert(open.end(), {packet_id});
  const std::size_t memory = memory_of(next.packet);
  if (found->fragments.try_emplace(command.fragment_number, std::move(next)).second) held_bytes_ += memory;
  if (found->fragments.size() < command.fragment_count) {
    if (open.size() <= most_assemblies) return;
    found = open.begin();
  }
  join(*found);
  open.erase(found);
}

/// Makes the packet ready, or counts it as incomplete.
void enet_receiver::join(assembly& whole) {
  captured_packet packet;
  bool fits = true;
  for (const auto& [number, next] : whole.fragments) {
    held_bytes_ -= memory_of(next.packet);
    fits = fits && next.command.fragment_count == whole.fragments.size() && next.command.offset == packet.bytes.size();
    packet.bytes.insert(packet.bytes.end(), next.packet.bytes.begin(), next.packet.bytes.end());
    if (next.packet.frame < packet.frame) continue;
    packet.link = next.packet.link;
    packet.frame = next.packet.frame;
    packet.seconds = next.packet.seconds;
  }
  if (fits && packet.bytes.size() == whole.fragments.begin()->second.command.packet_size)
    ready_.push_back(std::move(packet));
  else
    ++incomplete_;
}

void enet_receiver::flush() {
  for (auto& [name, next] : streams_) {
    while (!next.waiting.empty()) release_first(next);
    for (assembly& open : next.assemblies) join(open);
  }
  streams_.clear();
  held_bytes_ = 0;
}

std::optional<captured_packet> enet_receiver::take() {
  if (ready_.empty()) return std::nullopt;
  captured_packet first = std::move(ready_.front());
  ready_.pop_front();
  return first;
}

}  // namespace bitflect::tool
