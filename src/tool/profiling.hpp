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

/// Calls `on_progress` with the bytes read, after each packet.
profiled_recording profile_recording(recording_reader& recording,
                                     const std::function<void(std::uint64_t)>& on_progress);

}  // namespace bitflect::tool
