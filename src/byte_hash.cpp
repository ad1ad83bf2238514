// The hash of models, baselines and packets.
#include <bitflect/core/hide_macros.inc>

#include "byte_hash.hpp"

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

std::uint64_t hash_of_bytes(std::span<const std::byte> bytes, std::uint64_t seed) noexcept {
  const auto mix = [](std::uint64_t hash) {
    hash = (hash ^ hash >> 31U) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 29U) * 0xbf58476d1ce4e5b9;
  };
  std::uint64_t hash = mix(seed + bytes.size() + 1);
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) hash = mix(hash + load<8>(bytes.data()));
  hash = mix(hash + load(bytes.data(), bytes.size()));
  return hash ^ hash >> 32U;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
