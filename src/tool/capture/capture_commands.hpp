// The commands on a capture.
#pragma once

#include "tool/commands.hpp"

namespace bitflect::tool {

/// Whether the options, or the first bytes of the input file, say that it is a capture.
bool is_capture(const request& asked);

int run_decode_capture(const request& asked);
int run_explain_capture(const request& asked);
int run_profile_capture(const request& asked);

}  // namespace bitflect::tool
