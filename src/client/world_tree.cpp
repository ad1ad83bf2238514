// Puts a received world together, as the schema's reader would give it.
#include <bitflect/core/hide_macros.inc>

#include <list>
#include <utility>

#include "schema_receiver.hpp"

namespace bitflect::detail {

/// Until the other members have arrived, they have their defaults.
datum schema_receiver::globals() const {
  std::vector<std::byte> first;
  flat_values defaults;
  if (!globals_ && flatten(*root_->value, {}, defaults))
    static_cast<void>(encode_flat(*schema_, defaults.from(0), {.sends_all = true}, first));
  datum world;
  if (!decode_packet(*schema_, globals_ ? std::as_bytes(std::span(*globals_)) : first, world, keeping::tree, nullptr,
                     {.bounds = {none, bounds.max_depth}}))
    return world;
  // A default need not be a value that its member can send.
  world = {datum::form::object};
  for (const member_node& member : root_->value->members)
    world.add(member.name, member.default_value.value_or(datum{}));
  return world;
}

datum schema_receiver::entries_of(const world_map& map) const {
  // A list's sort is safe although the keys of a bad schema may have no order.
  std::list<datum> entries;
  std::uint64_t memory = 0;
  for (const auto& [key, entity] : map.entities.all())
    static_cast<void>(read_entry(map, std::as_bytes(std::span(entity.message)), none, entries.emplace_back(), memory));
  node order = *map.member->value;
  if (order.order == key_order::own)
    order.order = child(*order.json, "sorted").text == "descending" ? key_order::descending : key_order::ascending;
  entries.sort(
      [&](const datum& a, const datum& b) { return key_comes_first(*schema_, order, a.items[0], b.items[0]); });
  return {datum::form::list, 0, {}, {std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end())}};
}

datum schema_receiver::world() const {
  datum tree = globals();
  for (const world_map& map : maps_) {
    datum& place = tree.items[static_cast<std::size_t>(map.member - root_->value->members.data())];
    if (map.entities.size() == 0 && map.member->has_flag()) continue;
    place = entries_of(map);
    place.key = map.member->name;
  }
  return tree;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
