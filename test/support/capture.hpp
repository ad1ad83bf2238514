// Builds captured frames, and pcap files of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace support {

using bytes = std::vector<std::byte>;

/// The low byte of each.
inline bytes from_numbers(std::initializer_list<std::size_t> numbers) {
  bytes data;
  for (const std::size_t number : numbers) data.push_back(static_cast<std::byte>(number));
  return data;
}

inline bytes joined(std::initializer_list<bytes> parts) {
  bytes data;
  for (const bytes& part : parts)
    for (const std::byte next : part) data.push_back(next);
  return data;
}

inline bytes word_of(std::size_t number) { return from_numbers({number >> 24U, number >> 16U, number >> 8U, number}); }

inline bytes in_udp(const bytes& payload, std::size_t from, std::size_t to) {
  const std::size_t size = payload.size() + 8;
  return joined({from_numbers({from / 256, from, to / 256, to, size / 256, size, 0, 0}), payload});
}

/// `fragment` is the word that has the flags and the offset.
inline bytes in_ipv4(const bytes& udp, std::size_t fragment = 0) {
  const std::size_t size = udp.size() + 20;
  return joined({from_numbers({0x45, 0, size / 256, size, 0, 1, fragment / 256, fragment, 64, 17, 0, 0, 10, 0,
                               0,    1, 10,         0,    0, 2}),
                 udp});
}

/// `first` is the type of the first header in `rest`.
inline bytes in_ipv6(const bytes& rest, std::size_t first = 17) {
  return joined({from_numbers({0x60, 0, 0, 0, rest.size() / 256, rest.size(), first, 64}), bytes(32), rest});
}

/// A big-endian file, with a frame each second. Link type 101 has no header before that of IP.
inline bytes pcap_of(const std::vector<bytes>& frames, std::size_t link = 101) {
  bytes file =
      joined({word_of(0xa1b2c3d4), word_of(0x00020004), word_of(0), word_of(0), word_of(65535), word_of(link)});
  for (std::size_t i = 0; i < frames.size(); ++i)
    for (const std::byte next :
         joined({word_of(i), word_of(0), word_of(frames[i].size()), word_of(frames[i].size()), frames[i]}))
      file.push_back(next);
  return file;
}

/// A pcapng block, big-endian. The size of `body` is a multiple of 4.
inline bytes block_of(std::size_t type, const bytes& body) {
  return joined({word_of(type), word_of(body.size() + 12), body, word_of(body.size() + 12)});
}

/// A big-endian section with one interface, whose times are in milliseconds, and a frame each 250 of them.
inline bytes pcapng_of(const std::vector<bytes>& frames, std::size_t link = 101) {
  bytes file = joined({block_of(0x0a0d0d0a, joined({word_of(0x1a2b3c4d), word_of(0x10000), bytes(8, std::byte{0xff})})),
                       block_of(1, joined({word_of(link << 16U), word_of(0), word_of(0x90001), word_of(0x3000000)}))});
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const bytes size = word_of(frames[i].size());
    const bytes padding((4 - frames[i].size() % 4) % 4);
    file = joined({file, block_of(6, joined({bytes(8), word_of(250 * i), size, size, frames[i], padding}))});
  }
  return file;
}

/// ENet's command for a reliable packet.
inline bytes enet_reliable(std::size_t sequence, const bytes& data, std::size_t channel = 0) {
  return joined({from_numbers({0x86, channel, sequence / 256, sequence, data.size() / 256, data.size()}), data});
}

/// ENet's command for one byte of a packet that is sent a byte at a time. `code` is 0x88 if reliably, or else 0x0c.
inline bytes enet_fragment(std::size_t code, std::size_t start, std::size_t index, const bytes& packet) {
  const std::size_t sequence = code == 0x88 ? start + index : 0;
  return joined({from_numbers({code, 0, sequence / 256, sequence, start / 256, start, 0, 1}), word_of(packet.size()),
                 word_of(index), word_of(packet.size()), word_of(index), bytes{packet[index]}});
}

}  // namespace support
