// Finds the UDP datagram in a captured frame.
#include "datagrams.hpp"

#include <algorithm>

namespace bitflect::tool {
namespace {

constexpr std::size_t udp_protocol = 17;
constexpr std::size_t udp_header_bytes = 8;

/// The bytes of a frame from one header on. Beyond their end, numbers are zero.
struct frame_part {
  [[nodiscard]] std::size_t byte(std::size_t at) const {
    return at < bytes.size() ? std::to_integer<std::size_t>(bytes[at]) : 0;
  }
  [[nodiscard]] std::size_t word(std::size_t at) const { return byte(at) * 256 + byte(at + 1); }
  [[nodiscard]] frame_part from(std::size_t at) const { return {bytes.subspan(std::min(at, bytes.size()))}; }

  std::span<const std::byte> bytes;
};

/// `room` is what the IP header says that it carries.
datagram read_udp(frame_part udp, std::size_t room, std::span<const std::byte> addresses, bool is_fragment) {
  if (udp.bytes.size() < 4) return {};
  datagram found{datagram::state::whole, static_cast<std::uint16_t>(udp.word(0)),
                 static_cast<std::uint16_t>(udp.word(2)), addresses};
  const std::size_t length = udp.word(4);
  if (is_fragment)
    found.found = datagram::state::fragmented;
  else if (length < udp_header_bytes || length > room || length > udp.bytes.size())
    found.found = datagram::state::cut_short;
  else
    found.payload = udp.bytes.subspan(udp_header_bytes, length - udp_header_bytes);
  return found;
}

datagram read_ipv4(frame_part ip) {
  const std::size_t header = ip.byte(0) % 16 * 4;
  if (header < 20 || ip.bytes.size() < header || ip.byte(9) != udp_protocol) return {};
  if (ip.word(6) % 0x2000 != 0) return {datagram::state::later_fragment};
  return read_udp(ip.from(header), std::max(ip.word(2), header) - header, ip.bytes.subspan(12, 8),
                  (ip.word(6) & 0x2000U) != 0);
}

datagram read_ipv6(frame_part ip) {
  constexpr std::size_t header = 40;
  constexpr std::size_t hop_by_hop = 0;
  constexpr std::size_t routing = 43;
  constexpr std::size_t fragment = 44;
  constexpr std::size_t authentication = 51;
  constexpr std::size_t destination = 60;
  const std::size_t end = header + ip.word(4);
  bool is_fragment = false;
  for (std::size_t at = header, next = ip.byte(6); at < ip.bytes.size() && at < end;) {
    const frame_part part = ip.from(at);
    if (next == udp_protocol) return read_udp(part, end - at, ip.bytes.subspan(8, 32), is_fragment);
    if (next == fragment) {
      if (part.word(2) >= 8)
        return {part.byte(0) == udp_protocol ? datagram::state::later_fragment : datagram::state::other};
      is_fragment = part.word(2) % 2 != 0;
      at += 8;
    } else if (next == authentication) {
      at += 4 * (part.byte(1) + 2);
    } else if (next == hop_by_hop || next == routing || next == destination) {
      at += 8 * (part.byte(1) + 1);
    } else {
      break;
    }
    next = part.byte(0);
  }
  return {};
}

datagram read_ip(frame_part ip) {
  if (ip.byte(0) / 16 == 4) return read_ipv4(ip);
  return ip.byte(0) / 16 == 6 ? read_ipv6(ip) : datagram{};
}

/// `type` is an EtherType, and `rest` what follows it. A VLAN tag ends with another one.
frame_part ip_behind(std::size_t type, frame_part rest) {
  for (; type == 0x8100 || type == 0x88a8 || type == 0x9100; rest = rest.from(4)) type = rest.word(2);
  return type == 0x0800 || type == 0x86dd ? rest : frame_part{};
}

frame_part ip_in(link_header link, frame_part all) {
  switch (link) {
    case link_header::ethernet:
      return ip_behind(all.word(12), all.from(14));
    case link_header::linux_any:
      return ip_behind(all.word(14), all.from(16));
    case link_header::linux_any_2:
      return ip_behind(all.word(0), all.from(20));
    case link_header::loopback:  // Its four bytes hold a number that differs between systems.
      return all.from(4);
    default:
      return all;
  }
}

/// Only in IPv4 is a segment small enough for Ethernet to pad it.
std::optional<std::span<const std::byte>> tcp_payload(frame_part ip) {
  constexpr std::size_t tcp_protocol = 6;
  const std::size_t ip_header = ip.byte(0) % 16 * 4;
  const std::size_t tcp_header = ip.byte(ip_header + 12) / 16 * 4;
  const std::size_t headers = ip_header + tcp_header;
  const bool is_tcp = ip.byte(0) / 16 == 4 && ip.byte(9) == tcp_protocol && ip.word(6) % 0x4000 == 0;
  if (!is_tcp || ip_header < 20 || tcp_header < 20 || ip.word(2) < headers || ip.word(2) > ip.bytes.size())
    return std::nullopt;
  return ip.bytes.subspan(headers, ip.word(2) - headers);
}

}  // namespace

datagram find_datagram(link_header link, std::span<const std::byte> frame) { return read_ip(ip_in(link, {frame})); }

std::optional<std::span<const std::byte>> guess_payload(std::span<const std::byte> frame) {
  for (const link_header link : {link_header::none, link_header::ethernet, link_header::loopback,
                                 link_header::linux_any, link_header::linux_any_2}) {
    const frame_part ip = ip_in(link, {frame});
    if (const datagram inside = read_ip(ip); inside.found == datagram::state::whole) return inside.payload;
    if (const auto inside = tcp_payload(ip)) return inside;
  }
  return std::nullopt;
}

}  // namespace bitflect::tool
