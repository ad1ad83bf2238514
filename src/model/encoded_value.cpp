// Compares and fills a value's encoding.
#include <bitflect/core/hide_macros.inc>

#include <cstring>

#include <bitflect/model/runtime.hpp>

namespace bitflect::detail {

bool encoded_value::operator==(const encoded_value& other) const noexcept {
  return bits == other.bits && codec_bits == other.codec_bits &&
         (bits == 0 || std::memcmp(bytes.data(), other.bytes.data(), message().size()) == 0);
}

void encoded_value::assign(std::span<const std::byte> given, std::uint64_t bit_count) {
  // Room to spare keeps a value that varies a little in size from allocating.
  if (bytes.size() < given.size() + slack) bytes.resize(given.size() + given.size() / 2 + 4 * slack);
  if (!given.empty()) std::memcpy(bytes.data(), given.data(), given.size());
  bits = bit_count;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
