// Gives a changed snapshot the check that a sender would have given it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/snapshot.hpp>

#include "../../src/receiver/receiver.hpp"

namespace support {

/// `base_check` is that of the acknowledgement of the packet's baseline, or 0 if it has none.
template <class World>
void mend_check(std::span<std::byte> packet, const bitflect::model<World>& model, std::uint32_t base_check) {
  namespace detail = bitflect::detail;
  const std::uint64_t link_hash =
      detail::make_receiver(detail::model_access::tables_of(model), detail::map_forms<World>)->link_hash;
  const std::uint32_t hash = detail::hash_of_packet(packet.subspan(detail::check_bytes), link_hash + base_check);
  detail::store<detail::check_bytes>(packet.data(), hash);
}

}  // namespace support
