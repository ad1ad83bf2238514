// Profiles a whole recording or capture.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <bitflect/inspect/reports.hpp>
#include <bitflect/model/runtime.hpp>

#include "packet_source.hpp"
#include "timeline.hpp"

namespace bitflect::tool {

struct profiled_packets {
  bandwidth_profile profile;
  explanation sample{};  ///< A good packet of the median size, if there is any.
  timeline over_time{};  ///< Of the good packets.
  std::string left_out{};
  bool are_snapshots = false;
  std::string basis{};  ///< How the packets were made, as a sentence, if they are not those of the file.
};

/// After each packet, tells `on_packet` whether it was a good whole message. If `model` is not null and any packet is
/// a snapshot of it, the profile is that of the snapshots.
profiled_packets profile_packets(packet_source& packets, const std::shared_ptr<const detail::schema>& source,
                                 const std::shared_ptr<const detail::coding_model>& model,
                                 const std::function<void(bool)>& on_packet);

}  // namespace bitflect::tool
