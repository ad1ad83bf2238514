// Turns ENet's commands into the game's packets: it joins fragments, and gives reliable packets once and in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "enet_datagram.hpp"

namespace bitflect::tool {

struct captured_packet {
  std::string link;  ///< It is equal for the packets of one connection in one direction.
  std::uint64_t frame = 0;
  double seconds = 0;
  std::vector<std::byte> bytes{};
};

class enet_receiver {
 public:
  /// With a channel, it ignores the others.
  explicit enet_receiver(std::optional<std::uint8_t> channel) : channel_(channel) {}

  /// `origin` has the datagram's link, frame and time.
  void add(const enet_datagram& datagram, captured_packet origin);
  /// Stops waiting for what the capture lacks.
  void flush();
  /// The next packet that is ready.
  std::optional<captured_packet> take();

  /// Packets that lack a fragment, or whose fragments disagree.
  [[nodiscard]] std::uint64_t incomplete() const { return incomplete_; }
  /// Reliable commands that were sent again.
  [[nodiscard]] std::uint64_t repeats() const { return repeats_; }

 private:
  struct piece {
    enet_command command;  ///< Its data is in `packet`.
    captured_packet packet;
  };

  struct assembly {
    std::int64_t id;
    std::map<std::uint32_t, piece> fragments{};
  };

  /// One channel of one link. Its sequence numbers go on counting where those on the wire wrap around.
  struct stream {
    std::optional<std::int64_t> first;
    std::int64_t next = 0;
    std::map<std::int64_t, piece> waiting;
    std::set<std::int64_t> before_first;  ///< Those that were sent before the capture began, and again in it.
    std::vector<assembly> assemblies;
  };

  /// The ids of the connections between two sockets.
  struct link_connections {
    std::optional<std::uint32_t> newest;
    std::map<std::uint16_t, std::optional<std::uint32_t>> by_peer;
  };

  std::optional<std::uint32_t> connection_of(const enet_datagram& datagram, const std::string& link);
  void add_reliable(stream& to, piece next);
  void release_first(stream& from);
  void deliver(stream& from, piece next, std::int64_t packet_id);
  void join(assembly& whole);

  std::optional<std::uint8_t> channel_;
  std::map<std::string, link_connections> connections_;
  std::size_t peer_count_ = 0;
  std::map<std::pair<std::string, std::uint8_t>, stream> streams_;
  std::deque<captured_packet> ready_;
  std::size_t held_bytes_ = 0;
  std::uint64_t incomplete_ = 0;
  std::uint64_t repeats_ = 0;
};

}  // namespace bitflect::tool
