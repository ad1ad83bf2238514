// Answers each Join with a Pilot, over UDP on 127.0.0.1, until a Leave.
#include <array>
#include <cstddef>
#include <iostream>
#include <span>
#include <vector>

#include <arpa/inet.h>
#include <sys/socket.h>

#include "messages.hpp"

int main() {
  sockaddr_in peer{};
  peer.sin_family = AF_INET;
  peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* const address = reinterpret_cast<sockaddr*>(&peer);
  socklen_t size = sizeof peer;
  const timeval patience{60, 0};
  const int port = socket(AF_INET, SOCK_DGRAM, 0);
  if (port < 0 || bind(port, address, size) != 0 || getsockname(port, address, &size) != 0 ||
      setsockopt(port, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0)
    return 1;
  std::cout << ntohs(peer.sin_port) << '\n' << std::flush;

  for (bool has_left = false; !has_left;) {
    std::array<std::byte, 1200> packet{};
    const auto received = recvfrom(port, packet.data(), packet.size(), 0, address, &size);
    if (received < 0) return 1;
    const auto answer = [&](const Join& join) {
      std::vector<std::byte> reply;
      if (bitflect::encode(Pilot{join.name, 1.45F, {{"potion", 2}}}, reply))
        sendto(port, reply.data(), reply.size(), 0, address, size);
    };
    const auto got = Requests::dispatch(std::span(packet).first(static_cast<std::size_t>(received)),
                                        bitflect::overloaded{answer, [&](const Leave&) { has_left = true; }});
    if (!got) std::cerr << got.error().message() << '\n';
  }
}
