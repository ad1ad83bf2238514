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
  const auto word = [](std::size_t number) {
    return from_numbers({number >> 24U, number >> 16U, number >> 8U, number});
  };
  bytes file = joined({word(0xa1b2c3d4), word(0x00020004), word(0), word(0), word(65535), word(link)});
  for (std::size_t i = 0; i < frames.size(); ++i)
    for (const std::byte next : joined({word(i), word(0), word(frames[i].size()), word(frames[i].size()), frames[i]}))
      file.push_back(next);
  return file;
}

}  // namespace support
