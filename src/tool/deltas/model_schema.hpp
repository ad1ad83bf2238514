// What models and snapshots need from a schema that was read from a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <bitflect/model/runtime.hpp>

namespace bitflect::tool {

/// Throws `std::runtime_error` if the schema has none.
detail::schema_hashes hashes_in(const detail::schema& source);

/// Throws `std::runtime_error` for a schema that has no deltas.
std::shared_ptr<const detail::record_layout> delta_layout(std::shared_ptr<const detail::schema> source);

/// Whether a `snapshot_sender` could have this type as its world.
bool can_be_world(const detail::schema& source);

/// Throws `std::runtime_error` unless the type can be a world.
std::shared_ptr<const detail::record_layout> snapshot_layout(std::shared_ptr<const detail::schema> source);

/// Whether the type can be a world, and has a map or a `snapshot_time` among its own members.
bool looks_like_world(const detail::schema& source);

/// Throws `std::runtime_error` for a bad file.
std::shared_ptr<const detail::coding_model> read_model(std::shared_ptr<const detail::record_layout> layout,
                                                       std::span<const std::byte> file);

detail::encoded_value encoding_of(const detail::schema& source, std::span<const std::byte> message);

}  // namespace bitflect::tool
