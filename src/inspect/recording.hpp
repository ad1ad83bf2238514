// A file of recorded packets: `recording_magic`, then records, each a 32-bit little-endian size and that many bytes.
// The first record is the schema's JSON, and each other is a packet.
#pragma once

#include <string_view>

namespace bitflect::detail {

/// Its last byte is the format's version. The bytes before show a file that a text mode has changed.
inline constexpr std::string_view recording_magic =
    "\x89"
    "bitflect\r\n\x1a\n\x01";

}  // namespace bitflect::detail
