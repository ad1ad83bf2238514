// The datagram in a frame, bandwidth over time, and the profile of snapshots. commands.sh tests whole captures.
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/inspect.hpp>
#include <bitflect/snapshot.hpp>

#include "support/capture.hpp"
#include "support/wire.hpp"
#include "tool/datagrams.hpp"
#include "tool/html/html.hpp"

namespace {

using namespace support;
namespace tool = bitflect::tool;
using state = tool::datagram::state;
using tool::link_header;

bytes udp() { return in_udp(from_hex("c0ffee"), 7777, 5000); }

std::string payload_in(link_header link, const bytes& frame) {
  const tool::datagram found = tool::find_datagram(link, frame);
  return found.found == state::whole && found.from_port == 7777 && found.to_port == 5000 ? hex(found.payload) : "none";
}

TEST_CASE("UDP is found behind each link header, in IPv4 and IPv6") {
  for (const auto& [type, ip] :
       {std::pair{from_hex("0800"), in_ipv4(udp())},
        {from_hex("86dd"), in_ipv6(udp())},
        {from_hex("86dd"), in_ipv6(joined({from_hex("2c00 000000000000 1100 0000 00000001"), udp()}), 0)}}) {
    CHECK(payload_in(link_header::none, ip) == "c0ffee");
    CHECK(payload_in(link_header::loopback, joined({from_hex("1e000000"), ip})) == "c0ffee");
    // A short Ethernet frame is padded.
    CHECK(payload_in(link_header::ethernet, joined({bytes(12), type, ip, bytes(9)})) == "c0ffee");
    CHECK(payload_in(link_header::ethernet, joined({bytes(12), from_hex("88a8 0001 8100 0002"), type, ip})) ==
          "c0ffee");
    CHECK(payload_in(link_header::linux_any, joined({bytes(14), type, ip})) == "c0ffee");
    CHECK(payload_in(link_header::linux_any_2, joined({type, bytes(18), ip})) == "c0ffee");
    CHECK(payload_in(link_header::ethernet, joined({bytes(12), from_hex("0806"), ip})) == "none");
    for (std::size_t size = 0; size < ip.size(); ++size)
      CHECK(tool::find_datagram(link_header::none, std::span(ip).first(size)).found ==
            (size + 7 < ip.size() ? state::other : state::cut_short));
  }
}

TEST_CASE("a fragment is never taken for a datagram") {
  const auto state_of = [](const bytes& ip) { return tool::find_datagram(link_header::none, ip).found; };
  CHECK(state_of(in_ipv4(udp(), 0x4000)) == state::whole);
  CHECK(state_of(in_ipv4(udp(), 0x2000)) == state::fragmented);
  CHECK(state_of(in_ipv4(udp(), 0x0001)) == state::later_fragment);
  CHECK(state_of(in_ipv6(joined({from_hex("1100 0001 00000001"), udp()}), 44)) == state::fragmented);
  CHECK(state_of(in_ipv6(joined({from_hex("1100 0008 00000001"), udp()}), 44)) == state::later_fragment);
}

TEST_CASE("a timeline has few spans however long it is, and loses no byte") {
  tool::timeline bytes_sent;
  for (int tick = 0; tick <= 36000; ++tick) bytes_sent.add(1e9 + tick / 10.0, tick / 10 == 1800 ? 3300 : 100);
  CHECK(bytes_sent.spans().size() == 113);
  CHECK(std::reduce(bytes_sent.spans().begin(), bytes_sent.spans().end()) == 3632100);
  CHECK(bytes_sent.text() == "Over 3600 s: 1.0 kB/s on average, and 2.0 kB/s in the busiest 32 s.");
}

struct ship {
  std::int32_t position = 0;
  std::uint8_t flag = 0;
};
BITFLECT_STRUCT(ship, position, flag);

struct sea {
  std::uint32_t time = 0;
  std::map<std::uint16_t, ship> ships;
};
BITFLECT_STRUCT(sea, time, ships);

/// Packets with their links.
class listed_packets final : public tool::packet_source {
 public:
  bool next() override { return ++place_ <= all.size(); }
  [[nodiscard]] std::span<const std::byte> packet() const override { return all[place_ - 1].second; }
  [[nodiscard]] std::optional<double> time() const override { return static_cast<double>(place_); }
  [[nodiscard]] std::string place() const override { return "frame " + std::to_string(place_); }
  [[nodiscard]] std::string link() const override { return all[place_ - 1].first; }
  [[nodiscard]] std::uint64_t bytes_read() const override { return 0; }
  [[nodiscard]] std::string left_out() const override { return ""; }

  std::vector<std::pair<std::string, bytes>> all;

 private:
  std::size_t place_ = 0;
};

/// What two clients receive. The second loses every fifth packet, and ships come and go.
listed_packets voyage() {
  bitflect::snapshot_history<sea> history;
  std::array senders{bitflect::snapshot_sender<sea>(history), bitflect::snapshot_sender<sea>(history)};
  std::array<bitflect::snapshot_receiver<sea>, 2> receivers;
  listed_packets packets;
  for (int tick = 0; tick < 100; ++tick) {
    sea world{static_cast<std::uint32_t>(tick), {}};
    for (int id = tick / 10; id < tick / 10 + 6; ++id)
      world.ships[static_cast<std::uint16_t>(id)] = {tick * tick * 977 * id, 1};
    history.push(world);
    for (std::size_t client = 0; client < 2; ++client) {
      bytes packet(500);
      packet.resize(senders[client].write(packet).bytes());
      if (client == 1 && tick % 5 == 2) continue;
      require_ok(receivers[client].read(packet));
      if (tick % 3 == 0) senders[client].acknowledge(receivers[client].ack());
      packets.all.emplace_back(std::to_string(client), packet);
    }
  }
  return packets;
}

tool::profiled_packets profile_of(listed_packets packets) {
  const auto source = bitflect::detail::schema_of<sea, bitflect::native>();
  return tool::profile_packets(packets, source, bitflect::detail::untrained_model(tool::snapshot_layout(source)),
                               [](bool /*is_good*/) {});
}

TEST_CASE("snapshots are profiled by member, with the baselines of each client") {
  listed_packets packets = voyage();
  packets.all.emplace(packets.all.begin(), "0", from_hex("01"));
  const tool::profiled_packets found = profile_of(packets);
  const bitflect::bandwidth_profile& profile = found.profile;
  INFO(profile.text());
  CHECK((profile.packets == 180 && profile.bad_packets == 1));
  CHECK(profile.first_error == "frame 1: it is no snapshot of this schema and model");
  std::map<std::string, std::uint64_t> bits;
  for (const auto& row : profile.rows) bits[row.path] = row.bits;
  CHECK(bits["sea"] == 8 * profile.bytes);
  CHECK(bits["sea.ships.position"] > bits["sea"] / 2);
  CHECK(bits["sea.ships.flag"] < bits["sea"] / 20);
  CHECK(tool::html_report(found, {}).find("Bandwidth over time") != std::string::npos);
}

TEST_CASE("snapshots whose baselines are not in the capture are counted, and never misread") {
  listed_packets packets = voyage();
  packets.all.erase(packets.all.begin(), packets.all.begin() + 20);
  const bitflect::bandwidth_profile profile = profile_of(packets).profile;
  CHECK((profile.packets == 0 && profile.bad_packets == 160));
  CHECK(profile.first_error.starts_with("frame 1: the snapshot's baseline is not held"));
}

}  // namespace
