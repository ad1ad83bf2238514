// Feeds a history with whole messages of a world, as a trainer and the tool have them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "../sender/sender.hpp"

namespace bitflect::detail {

class recorded_world {
 public:
  recorded_world(std::shared_ptr<const record_layout> layout, std::span<const map_form> maps);

  /// Ends a tick. Returns false, and changes nothing, for a message that cannot be split.
  bool push(const encoded_value& world);

  /// The next packet of a sender that sees everything and has room for it. It lasts until the next call.
  std::span<const std::byte> write(sender_core& sender);

  std::shared_ptr<history_core> history;

 private:
  struct known_entity {
    entity_index entity = 0;
    std::uint64_t tick = 0;
  };

  void stage(std::size_t map, entity_index entity, record_ref record);
  void stage_map(std::size_t map, record_ref root, const std::uint32_t* part);

  std::vector<std::unordered_map<std::uint64_t, known_entity>> entities_;  // By map, and by the hash of the key.
  record_store whole_;
  encoded_value encoding_;
  std::vector<std::byte> packet_;
};

}  // namespace bitflect::detail
