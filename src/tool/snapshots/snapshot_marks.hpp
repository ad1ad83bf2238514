// The bytes by which the packets of a snapshot sender can be told from other packets.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <bitflect/model/runtime.hpp>

namespace bitflect::tool {

/// Only a packet with no baseline names its schema and model, so later ones are known only by the link that they are
/// on. In version 1, which the release 0.2 wrote, every packet has a mark.
struct snapshot_marks {
  explicit snapshot_marks(const detail::coding_model& model);

  /// Whether the packet has either mark. Any other packet may have one by chance.
  [[nodiscard]] bool are_in(std::span<const std::byte> packet) const;

  std::string opening;    ///< It follows the check of a packet with no baseline.
  std::string version_1;  ///< It starts the packet.
};

}  // namespace bitflect::tool
