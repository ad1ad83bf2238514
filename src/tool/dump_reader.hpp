// Hex dumps with offsets and perhaps a text column: xxd, hexdump -C, od, tcpdump and Wireshark.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace bitflect::tool {

/// Throws `std::runtime_error`, also for what could be read in two ways, and where the lines `*` stand for more than
/// `most_repeated` bytes. docs/tools.md has the forms.
std::vector<std::byte> read_dump(std::string_view file, std::size_t most_repeated = std::size_t{64} << 20U);

/// Whether the lines seem to start with offsets.
bool looks_like_dump(std::string_view text);

}  // namespace bitflect::tool
