// Captured frames, whole captures, and the snapshots in them.
// Links: bitflect_tool_parts
#include "../support/capture.hpp"

#include <map>
#include <sstream>
#include <stdexcept>

#include <bitflect/inspect.hpp>
#include <bitflect/snapshot.hpp>

#include "harness/target.hpp"
#include "tool/capture/capture_reader.hpp"
#include "tool/deltas/model_schema.hpp"
#include "tool/html/html.hpp"

namespace fuzz {
namespace {

namespace tool = bitflect::tool;

struct world {
  std::uint8_t tick = 0;
  std::map<std::uint8_t, std::int16_t> heights;
};
BITFLECT_STRUCT(world, tick, heights);

bitflect::error check_frame(const trial& input) {
  const std::span<const std::byte> frame = input.data;
  for (const auto link : {tool::link_header::none, tool::link_header::ethernet, tool::link_header::loopback,
                          tool::link_header::linux_any, tool::link_header::linux_any_2}) {
    const tool::datagram found = tool::find_datagram(link, frame);
    if (found.found == tool::datagram::state::whole)
      require(found.payload.data() >= frame.data() + 28 &&
                  found.payload.data() + found.payload.size() <= frame.data() + frame.size(),
              "the payload is inside the frame");
  }
  if (const auto payload = tool::guess_payload(frame))
    require(payload->data() + payload->size() <= frame.data() + frame.size(), "the guess is inside the frame");
  return {};
}

template <bool IsEnet>
bitflect::error check_capture(const trial& input) {
  static const auto source = bitflect::detail::schema_of<world, bitflect::native>();
  static const auto model = bitflect::detail::untrained_model(tool::snapshot_layout(source));
  if (input.data.empty()) return {};
  const bytes& content = input.data;
  std::istringstream file(std::string(reinterpret_cast<const char*>(content.data()), content.size()));
  tool::request asked;
  asked.is_enet = IsEnet;
  if (content.size() % 7 == 0) asked.frame = 2;
  if (content.size() % 2 == 0) asked.port = 7777;
  try {
    tool::capture_reader packets(file, asked);
    const tool::profiled_packets found = tool::profile_packets(packets, source, model, [](bool /*is_good*/) {});
    require(found.profile.bytes < content.size(), "the packets are inside the file");
    if (found.are_snapshots)
      require(found.profile.rows[0].bits == 8 * found.profile.bytes, "the members add up to the packets");
    require(!tool::html_report(found, {}).empty(), "there is a page");
  } catch (const std::runtime_error& refusal) {
    require(*refusal.what() != '\0', "a refusal has a cause");
  }
  return {};
}

/// A capture of a sender's first packets, of which the last has a baseline.
bytes captured_snapshots(bitflect::snapshot_link link) {
  bitflect::snapshot_history<world> history;
  bitflect::snapshot_sender<world> sender(history, link);
  bitflect::snapshot_receiver<world> receiver;
  std::vector<bytes> frames;
  for (std::uint8_t tick = 0; tick < 3; ++tick) {
    history.push({tick, {{tick, -3}}});
    bytes packet(100);
    packet.resize(sender.write(packet).bytes());
    require(static_cast<bool>(receiver.read(packet)), "a snapshot is read");
    if (tick != 0) sender.acknowledge(receiver.ack());
    frames.push_back(support::in_ipv4(support::in_udp(packet, 7777, 5000)));
  }
  return support::pcap_of(frames);
}

/// A connection with packets that are whole, early and in fragments.
std::vector<bytes> enet_frames() {
  const bytes message(2);
  std::vector<bytes> frames;
  for (const bytes& command :
       {support::joined({support::from_numbers({0x83}), bytes(43)}), support::enet_reliable(3, message),
        support::enet_fragment(0x88, 1, 1, message), support::enet_fragment(0x88, 1, 0, message),
        support::enet_fragment(0x0c, 1, 0, message), support::enet_fragment(0x0c, 1, 1, message)})
    frames.push_back(support::in_ipv4(support::in_udp(support::joined({bytes(2), command}), 7777, 5000)));
  return frames;
}

}  // namespace

std::vector<subject> subjects() {
  const bytes message = support::in_udp(bytes(2), 7777, 5000);
  return {{check_frame,
           {support::in_ipv4(message),
            support::joined({support::from_numbers({0x86, 0xdd}), bytes(18), support::in_ipv6(message)})}},
          {check_capture<false>,
           {captured_snapshots({}), captured_snapshots(bitflect::reliable),
            support::pcap_of({support::in_ipv6(message)}), support::pcapng_of({support::in_ipv4(message)})}},
          {check_capture<true>, {support::pcap_of(enet_frames()), support::pcapng_of(enet_frames())}}};
}

}  // namespace fuzz
