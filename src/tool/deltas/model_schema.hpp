// What models and snapshots need from a schema that was read from a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <bitflect/model/runtime.hpp>

#include "client/schema_uses.hpp"

namespace bitflect::tool {

/// Throws `std::runtime_error` for a schema that has no deltas.
std::shared_ptr<const detail::record_layout> delta_layout(std::shared_ptr<const detail::schema> source);

/// Throws `std::runtime_error` unless the type can be a world.
std::shared_ptr<const detail::record_layout> snapshot_layout(std::shared_ptr<const detail::schema> source);

/// The schemas that get a receiver. With `sent_as` "snapshots" the first must be one, and with "messages" none is.
std::vector<const detail::schema*> worlds_among(std::span<const detail::schema* const> sources,
                                                const std::string& sent_as);

/// Throws `std::runtime_error` for a bad file.
std::shared_ptr<const detail::coding_model> read_model(std::shared_ptr<const detail::record_layout> layout,
                                                       std::span<const std::byte> file);

detail::encoded_value encoding_of(const detail::schema& source, std::span<const std::byte> message);

}  // namespace bitflect::tool
