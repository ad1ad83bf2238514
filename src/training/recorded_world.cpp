// Takes a world's message apart into its entities and its other members.
#include <bitflect/core/hide_macros.inc>

#include "recorded_world.hpp"

#include <algorithm>
#include <utility>

namespace bitflect::detail {

recorded_world::recorded_world(std::shared_ptr<const record_layout> layout, std::span<const map_form> maps)
    : history(make_history(std::move(layout), maps)), entities_(maps.size()) {}

void recorded_world::stage(std::size_t map, entity_index entity, record_ref record) {
  const world_layout& world = history->world;
  join_value(*world.records, *world.maps[map].type, record, encoding_);
  stage_entity(*history, map, entity, staging::update, &encoding_);
}

void recorded_world::stage_map(std::size_t map, record_ref root, const std::uint32_t* part) {
  const world_layout& world = history->world;
  const std::uint64_t tick = history->tick + 1;
  for (const std::uint32_t offset : std::span(root.store + part[0], part[1])) {
    known_entity& known = entities_[map][hash_of_key(*world.records, *world.maps[map].type, root.at(offset))];
    if (known.entity == 0) known.entity = add_entity(*history, map);
    known.tick = tick;
    stage(map, known.entity, root.at(offset));
  }
  std::erase_if(entities_[map], [&](const auto& entry) {
    if (entry.second.tick != tick) stage_entity(*history, map, entry.second.entity, staging::removal);
    return entry.second.tick != tick;
  });
}

bool recorded_world::push(const encoded_value& world) {
  const world_layout& layout = history->world;
  const record_type& type = layout.records->records[0];
  const std::uint32_t offset = split_value(*layout.records, type, world, whole_);
  if (offset == 0) return false;
  std::uint32_t* const root = whole_.words.data() + offset;
  for (std::size_t map = 0; map < layout.globals(); ++map) {
    const std::size_t part_index = layout.records->entry_parts[layout.maps[map].form.member];
    if (part_index == none) continue;
    std::uint32_t* const part = root + type.numbers.size() + 2 * part_index;
    stage_map(map, whole_.at(offset), part);
    part[1] = 0;
    const member_node& member = layout.records->source->messages[0].value->members[layout.maps[map].form.member];
    // The flags of the world come first among its numbers.
    if (member.has_flag()) root[member.flag] = 0;
  }
  stage(layout.globals(), globals_entity, whole_.at(offset));
  end_tick_at(*history, layout.time_in(root));
  packet_.resize(greater(packet_.size(), 4 * world.message().size() + 4096));
  return true;
}

std::span<const std::byte> recorded_world::write(sender_core& sender) {
  result skipped(0);
  snapshot_call call(sender, skipped);
  for (std::size_t map = 0; map < history->maps.size(); ++map) {
    call.view->how = view_change::kind::everything;
    call.view->has_weights = false;
    call.view->entered.clear();
    call.view->left.clear();
    call.update_view(map, nullptr);
  }
  report unused;
  return std::span(packet_).first(call.write(packet_, unused));
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
