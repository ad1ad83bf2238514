// A hash that is the same on every platform. It is for finding accidents, and is no signature.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace bitflect::detail {

std::uint64_t hash_of_bytes(std::span<const std::byte> bytes, std::uint64_t seed) noexcept;

}  // namespace bitflect::detail
