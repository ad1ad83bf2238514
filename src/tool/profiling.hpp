// Profiles a whole recording.
#pragma once

#include <cstdint>
#include <functional>

#include <bitflect/inspect/reports.hpp>

#include "recording_reader.hpp"

namespace bitflect::tool {

struct profiled_recording {
  bandwidth_profile profile;
  explanation sample;  ///< A good packet of the median size, if there is any.
};

/// After each packet, tells `on_packet` whether it was good.
profiled_recording profile_recording(recording_reader& recording, const std::function<void(bool)>& on_packet);

}  // namespace bitflect::tool
