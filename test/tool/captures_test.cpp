// The frames of a file, the datagram in a frame, ENet's packets in those, and bandwidth over time. commands.sh tests
// whole captures.
#include <numeric>
#include <sstream>
#include <string>
#include <utility>

#include "support/capture.hpp"
#include "support/wire.hpp"
#include "tool/capture/capture_reader.hpp"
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

TEST_CASE("a timeline takes times in any order") {
  tool::timeline bytes_sent;
  for (int second = 100; second >= 0; --second) bytes_sent.add(1e9 + second, second == 0 ? 200 : 100);
  CHECK(bytes_sent.spans().front() == 200);
  CHECK(bytes_sent.text() == "Over 100 s: 102 B/s on average, and 200 B/s in the busiest 1 s.");
}

std::istringstream stream_of(const bytes& file) {
  return std::istringstream(std::string(reinterpret_cast<const char*>(file.data()), file.size()));
}

/// Each packet as "frame:hex ", and then what was left out; or the refusal.
doctest::String packets_in(const bytes& file, const tool::request& asked = {}) {
  std::istringstream in = stream_of(file);
  std::string text;
  try {
    tool::capture_reader packets(in, asked);
    while (packets.next()) text += std::to_string(packets.frame()) + ':' + hex(packets.packet()) + ' ';
    return (text + packets.left_out()).c_str();
  } catch (const std::runtime_error& refusal) {
    return refusal.what();
  }
}

TEST_CASE("appended captures are read as one, each with its own link header and unit of time") {
  const bytes bare = in_ipv4(udp());
  const bytes looped = joined({bytes(4), bare});
  CHECK(packets_in(joined({pcap_of({bare}), pcap_of({looped}, 0)})) == "1:c0ffee 2:c0ffee ");
  const bytes file = joined({pcapng_of({bare, bare}), pcapng_of({bare}, 105), pcapng_of({looped}, 0),
                             block_of(3, joined({word_of(looped.size()), looped, bytes(1)}))});
  CHECK(packets_in(file) == "1:c0ffee 2:c0ffee 4:c0ffee 5:c0ffee Left out: 1 frame of an unknown link type.");
  std::istringstream in = stream_of(file);
  tool::capture_file frames(in);
  REQUIRE(frames.next());
  REQUIRE(frames.next());
  CHECK(frames.current().seconds == 0.25);
}

TEST_CASE("a damaged capture is refused with its place") {
  const bytes good = pcapng_of({in_ipv4(udp())});
  using doctest::Contains;
  CHECK(packets_in(joined({good, from_hex("00000006 7ffffff0 00000000")})) == Contains("frame 2: its size is over"));
  CHECK(packets_in(joined({good, from_hex("00000006 0000000c 00000010")})) == Contains("frame 2: the two sizes"));
  CHECK(packets_in(joined({good, block_of(6, bytes(8))})) == Contains("frame 2: a block is too short"));
  CHECK(packets_in(joined({good, block_of(6, word_of(1))})) == Contains("frame 2: its interface is not described"));
  CHECK(packets_in(joined({good, bytes(2)})) == "1:c0ffee Left out: frame 2, inside which the file ends.");
}

/// Each item has the commands of one datagram.
doctest::String over_enet(const std::vector<bytes>& commands, tool::request asked = {}, const char* header = "0000") {
  std::vector<bytes> frames;
  frames.reserve(commands.size());
  for (const bytes& next : commands) frames.push_back(in_ipv4(in_udp(joined({from_hex(header), next}), 7777, 5000)));
  asked.is_enet = true;
  return packets_in(pcap_of(frames), asked);
}

bytes verify_connect(std::size_t id) { return joined({from_hex("83ff0001"), bytes(36), word_of(id)}); }

TEST_CASE("ENet's packets are found among its other commands, with or without a time and a checksum") {
  const std::vector<bytes> commands{from_hex("01ff0002 00021234  07000000 00010002 aabb  85ff0003"),
                                    from_hex("85ff0004"), from_hex("49010000 00010001 cc  07000000 00020001 dd"),
                                    from_hex("07000000 00030009 ee")};
  for (const char* header : {"0000", "8000 1234", "0000 deadbeef", "8000 1234 deadbeef"})
    CHECK(over_enet(commands, {}, header) == "1:aabb 3:cc 3:dd Left out: 1 datagram compressed or not of ENet 1.3.");
  CHECK(over_enet(commands, {}, "4000") == "Left out: 4 datagrams compressed or not of ENet 1.3.");
  tool::request asked;
  asked.frame = 3;
  asked.channel = 1;
  CHECK(over_enet(commands, asked) == "3:cc ");
  asked.frame = 2;
  CHECK(over_enet(commands, asked) == doctest::Contains("frame 2: no packet of the game"));
}

TEST_CASE("reliable packets come once and in order, in each connection") {
  const auto sent = [](std::size_t sequence) { return enet_reliable(sequence, from_numbers({sequence})); };
  CHECK(over_enet({verify_connect(7), sent(2), sent(1), sent(2), sent(4), verify_connect(8), sent(1)}) ==
        "3:01 2:02 7:01 5:04 Left out: 1 repeat of what ENet had sent.");
  CHECK(over_enet({sent(65535), sent(1), sent(0), sent(65534)}) == "1:ff 3:00 2:01 4:fe ");
}

TEST_CASE("two of ENet's peers on one socket keep their own numbers, and a repeat counts once in a late capture") {
  CHECK(over_enet({from_hex("0000 86000001 0001 aa"), from_hex("0001 86000001 0001 bb")}, {}, "") == "1:aa 2:bb ");
  CHECK(over_enet({from_hex("86009c45 0001 aa"), from_hex("86009c43 0001 bb"), from_hex("86009c43 0001 bb")}) ==
        "1:aa 2:bb Left out: 1 repeat of what ENet had sent.");
}

TEST_CASE("ENet's fragments are joined in any order, and a packet that lacks one is counted") {
  for (const std::size_t code : {0x88U, 0x0cU}) {
    const auto part = [&](std::size_t start, std::size_t index) {
      return enet_fragment(code, start, index, from_hex("c0ffee"));
    };
    const std::vector<bytes> commands{verify_connect(7), part(1, 2), part(4, 0), part(1, 0), part(1, 1)};
    CHECK(over_enet(commands) == "5:c0ffee Left out: 1 packet with some of ENet's fragments missing.");
    tool::request asked;
    asked.frame = 5;
    CHECK(over_enet(commands, asked) == "5:c0ffee ");
  }
}

TEST_CASE("the payload of a dumped frame ends before Ethernet's padding") {
  const bytes tcp =
      from_hex("4500002b 00014000 40060000 0a000001 0a000002 1e611388 0000000000000000 5018 000000000000 c0ffee");
  for (const bytes& ip : {in_ipv4(udp()), tcp})
    for (const bytes& link : {bytes(), joined({bytes(12), from_hex("0800")}), joined({bytes(14), from_hex("0800")})}) {
      const bytes frame = joined({link, ip, bytes(5)});
      CHECK(hex(tool::guess_payload(frame).value_or(frame)) == "c0ffee");
    }
}

}  // namespace
