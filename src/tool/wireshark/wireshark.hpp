// Writes a dissector for Wireshark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <bitflect/model/runtime.hpp>

#include "schema/schema.hpp"

namespace bitflect::tool {

struct dissector_options {
  std::string name;  ///< Of the protocol, and the start of each field's name.
  std::optional<std::uint16_t> port{};
  std::string direction{};  ///< "to" or "from" the port, or empty for both.
  std::size_t skip = 0;
  std::string sent_as{};                                ///< "snapshots" or "messages" if every packet is one; or empty.
  std::shared_ptr<const detail::coding_model> model{};  ///< That of the snapshots, or null if they have none.
  bool is_enet = false;
  std::optional<std::uint8_t> channel{};  ///< Of ENet.
};

/// Whether it is a sequence or an array of plain bytes, which the dissector shows as one field.
bool is_byte_string(const detail::node& type);

/// Throws `std::runtime_error` for a name that Wireshark does not take.
std::string generate_wireshark(const std::shared_ptr<const detail::schema>& source, const dissector_options& options);

}  // namespace bitflect::tool
