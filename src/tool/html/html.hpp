// A profile as one web page.
#pragma once

#include <string>

#include <bitflect/inspect/reports.hpp>

#include "tool/deltas/delta_profiler.hpp"
#include "tool/profiling.hpp"

namespace bitflect::tool {

/// The page has no script and loads nothing. A sample without ranges leaves the bit map out.
std::string html_report(const profiled_packets& found, const type_layout& layout, const delta_profile& deltas = {});

}  // namespace bitflect::tool
