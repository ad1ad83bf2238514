// A file of recorded packets: `recording_magic` and a version, then records, each a 32-bit little-endian size and that
// many bytes. The first record is the schema, and each other is a packet. docs/inspect.md has both versions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <bitflect/schema/runtime.hpp>

namespace bitflect::detail {

/// Its last bytes show a file that a text mode has changed.
inline constexpr std::string_view recording_magic =
    "\x89"
    "bitflect\r\n\x1a\n";

inline constexpr char untimed_recording = 1;
inline constexpr char timed_recording = 2;
inline constexpr std::size_t recorded_time_bytes = 8;

/// The cause if a file with these first bytes is no recording of a known version, and the byte that shows it.
struct bad_start {
  std::size_t byte;
  std::string cause;
};
std::optional<bad_start> check_recording_start(std::string_view start);

}  // namespace bitflect::detail
