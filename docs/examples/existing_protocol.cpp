// Writes and reads an MQTT CONNECT packet, for docs/existing-protocols.md.
#include <cstddef>
#include <iostream>
#include <vector>

#include "hex.hpp"
#include "protocols/mqtt_connect.hpp"

int main() {
  namespace mqtt = protocols::mqtt_connect;
  mqtt::message connect;
  connect.keep_alive = 60;
  connect.client_id = "pi";
  connect.username = "al";

  std::vector<std::byte> packet;
  if (!bitflect::encode<mqtt::dialect>(connect, packet)) return 1;
  std::cout << hex(packet) << '\n';

  packet[9] |= std::byte{1};
  std::cout << bitflect::decode<mqtt::dialect>(packet, connect).error().message() << '\n';
}
