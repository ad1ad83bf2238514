// The datagram in a frame, and bandwidth over time. commands.sh tests whole captures.
#include <numeric>
#include <string>
#include <utility>

#include "support/capture.hpp"
#include "support/wire.hpp"
#include "tool/datagrams.hpp"
#include "tool/timeline.hpp"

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

}  // namespace
