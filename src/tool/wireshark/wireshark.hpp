// Writes a dissector for Wireshark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "schema/schema.hpp"

namespace bitflect::tool {

struct dissector_options {
  std::string name;  ///< Of the protocol, and the start of each field's name.
  std::optional<std::uint16_t> port{};
  std::string direction{};  ///< "to" or "from" the port, or empty for both.
  std::size_t skip = 0;
};

/// Throws `std::runtime_error` for a name that Wireshark does not take.
std::string generate_wireshark(const std::shared_ptr<const detail::schema>& source, const dissector_options& options);

}  // namespace bitflect::tool
