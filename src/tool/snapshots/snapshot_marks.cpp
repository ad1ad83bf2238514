// The bytes by which the packets of a snapshot sender can be told from other packets.
#include "snapshot_marks.hpp"

#include <string_view>

#include "snapshot/header.hpp"
#include "snapshot/world_layout.hpp"

namespace bitflect::tool {

snapshot_marks::snapshot_marks(const detail::coding_model& model) {
  const auto byte_of = [](std::uint64_t number, unsigned index) { return static_cast<char>(number >> 8 * index); };
  const detail::world_layout world(model.layout, detail::maps_in_schema(*model.layout));
  const std::uint64_t hash = world.hash_with(detail::snapshot_tables(model));
  opening = {byte_of(detail::opening_byte, 0), byte_of(hash, 3), byte_of(hash, 2), byte_of(hash, 1), byte_of(hash, 0)};
  version_1 = {byte_of(model.hash, 0), byte_of(model.hash, 1)};
}

bool snapshot_marks::are_in(std::span<const std::byte> packet) const {
  if (packet.size() <= detail::check_bytes) return false;
  const std::string_view bytes(reinterpret_cast<const char*>(packet.data()), packet.size());
  return bytes.starts_with(version_1) || bytes.substr(detail::check_bytes).starts_with(opening);
}

}  // namespace bitflect::tool
