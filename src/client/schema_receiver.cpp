// Applies packets to a world whose type is known only by its schema.
#include <bitflect/core/hide_macros.inc>

#include "schema_receiver.hpp"

#include <algorithm>
#include <utility>

#include <bitflect/codec/initial_heap.hpp>
#include <bitflect/core/float_bits.hpp>

#include "../receiver/receiver.hpp"
#include "schema_uses.hpp"

namespace bitflect::detail {
namespace {

constexpr const char* too_many_values = "the snapshot has more values than the limit";

void store_message(std::string& to, std::span<const std::byte> message) {
  to.assign(reinterpret_cast<const char*>(message.data()), message.size());
}

/// Makes sure that storing `size` bytes needs no memory. The room that a large message took is given back.
void make_room_for(std::string& message, std::size_t size) {
  constexpr std::size_t most_spare = 256;
  if (message.capacity() > 4 * message.size() + most_spare) message.shrink_to_fit();
  if (message.capacity() < size) message.reserve(size);
}

}  // namespace

BITFLECT_DETAIL_COLD client_error error_of(report& failure, const schema& world) {
  const result outcome = failure.finish(nullptr);
  return {outcome.error().code,
          printable(world.name) + (outcome.error().path().empty() ? ": " : "") + outcome.error().message()};
}

BITFLECT_DETAIL_COLD schema_receiver::schema_receiver(const std::shared_ptr<const coding_model>& model)
    : schema_(model->layout->source),
      root_(schema_->messages.data()),
      planner_(*schema_),
      reader_(*schema_),
      globals_plan_(&planner_.plan_for(*root_->value, root_->packed)) {
  const std::vector<map_form> forms = maps_in_schema(*model->layout);
  core_ = make_receiver(model, forms);
  const bool is_packed = has_packed_entries(*schema_);
  for (const map_form& form : forms) {
    const member_node& member = root_->value->members[form.member];
    maps_.push_back({&member, &planner_.plan_for(*member.value->key, is_packed),
                     &planner_.plan_for(*member.value->value, is_packed)});
  }
  if (const member_node* const time = find_clock(*root_->value)) time_plan_ = &planner_.plan_for(*time->value, true);
}

client_error schema_receiver::read(std::span<const std::byte> packet) {
  constexpr std::size_t most_spare = std::size_t{1} << 20U;
  if (bytes_.capacity() > most_spare + 8 * bytes_.size()) std::vector<std::byte>().swap(bytes_);
  changes_ = {};
  events_.clear();
  bytes_.clear();
  values_.clear();
  new_messages_.clear();
  packet_bounds_ = {memory_limit(bounds, packet.size()), bounds.max_depth};

  report failure;
  opened_snapshot* const opened = open_snapshot(*core_, packet, packet_bounds_, failure);
  if (opened == nullptr) return error_of(failure, *schema_);

  // After `keep` there is nothing to undo.
  const struct undo_at_end {
    ~undo_at_end() {
      for (world_map& map : *maps) map.entities.undo();
    }
    std::deque<world_map>* maps;
  } undo{&maps_};
  if (client_error problem = change_globals(*opened)) return problem;
  for (std::size_t map = 0; map < maps_.size(); ++map)
    if (client_error problem = change_map(map, *opened)) {
      const auto bad_key = find_bad_key(maps_[map], opened->maps[map]);
      return bad_key ? error_of(bad_key) : problem;
    }
  keep(!opened->maps.back().empty());
  return {};
}

void schema_receiver::keep(bool has_new_globals) noexcept {
  const bool had_only_time = has_new_globals && globals_ && core_->maps.back()->arrivals.empty();
  accept_snapshot(*core_);
  if (has_new_globals) globals_.swap(new_globals_);
  if (had_only_time && time_plan_ != nullptr && !core_->maps.back()->is_behind(0) && core_->time.message.is_known)
    events_[0].kind = BITFLECT_TIME;
  for (const new_message& next : new_messages_) store_message(next.entity->second.message, next.bytes);
  for (world_map& map : maps_) map.entities.keep();
  for (const new_message& next : new_messages_)
    if (next.event != none) events_[next.event].id = next.entity->second.id;
  changes_ = {events_.data(),
              events_.size(),
              reinterpret_cast<const std::uint8_t*>(bytes_.data()),
              bytes_.size(),
              reinterpret_cast<const bitflect_value*>(values_.from(0).data()),
              values_.size()};
}

void schema_receiver::add_event(bitflect_event_kind kind, std::size_t map, std::uint32_t id,
                                std::span<const std::byte> message, std::size_t first_value, std::size_t value_count) {
  events_.push_back({narrow<std::uint32_t>(kind), narrow<std::uint32_t>(map), id, narrow<std::uint32_t>(bytes_.size()),
                     narrow<std::uint32_t>(message.size()), narrow<std::uint32_t>(first_value),
                     narrow<std::uint32_t>(value_count)});
  bytes_.insert(bytes_.end(), message.begin(), message.end());
}

client_error schema_receiver::change_globals(opened_snapshot& packet) {
  if (packet.maps.back().empty()) return {};
  slot_update& update = packet.maps.back()[0];
  const limits left{packet.memory_left, bounds.max_depth};
  reader_.start(update.message, left);
  reader_.refuses_entities = true;
  const bool is_read = reader_.read(*globals_plan_, values_) && reader_.read_padding() && reader_.is_at_end();
  reader_.refuses_entities = false;
  std::uint64_t memory = reader_.memory_used();
  if (!is_read) {
    schema_reader general(*schema_, update.message, std::uint64_t{8} * update.message.size(), keeping::tree, nullptr,
                          {.bounds = left, .marks_left_out = true});
    general.in.limit_in_errors = packet_bounds_.max_decoded_bytes;
    datum world;
    if (!general.read_packet(world)) return error_of(general.in.problem);
    for (const world_map& map : maps_)
      if (!world.items[static_cast<std::size_t>(map.member - root_->value->members.data())].items.empty())
        return error_of({errc::invalid_value, 0, root_->name + '.' + map.member->name, "an entity is not in a slot"});
    values_.cut_to(0);
    if (!flatten(*root_->value, world, values_)) return error_of({errc::too_large, 0, root_->name, too_many_values});
    memory = general.in.memory_used;
  }
  update.memory = narrow<std::size_t>(memory);
  packet.memory_left -= update.memory;
  store_message(new_globals_ ? *new_globals_ : new_globals_.emplace(), update.message);
  add_event(BITFLECT_GLOBALS, maps_.size(), 0, update.message, 0, values_.size());
  return {};
}

client_error schema_receiver::change_map(std::size_t index, opened_snapshot& packet) {
  world_map& map = maps_[index];
  arrivals_.clear();
  departures_.clear();
  for (slot_update& update : packet.maps[index]) {
    entity_table::entry* const held = map.entities.in_slot(update.slot);
    const bool is_removal = update.message.data() == nullptr;
    if (held != nullptr && (is_removal || update.has_new_key)) {
      departures_.push_back(held);
      map.entities.move(*held, no_slot);
    }
    if (is_removal) continue;
    if (client_error problem = read_entity(map, packet.memory_left, arrivals_.emplace_back(arrival{&update, 0, 0, 0})))
      return problem;
  }

  // An entity whose key arrives in another slot stays in the world, so removals are known last, but told first.
  const std::size_t first_event = events_.size();
  const std::size_t first_message = new_messages_.size();
  for (const arrival& next : arrivals_)
    if (client_error problem = place(index, next)) return problem;
  const std::size_t first_removal = events_.size();
  for (const entity_table::entry* gone : departures_) {
    if (gone->second.slot != no_slot) continue;
    const std::size_t first_value = values_.size();
    std::ranges::copy(std::as_bytes(std::span(gone->first)), values_.add_bytes(gone->first.size()));
    add_event(BITFLECT_REMOVED, index, gone->second.id, std::as_bytes(std::span(gone->second.message)), first_value,
              values_.size() - first_value);
  }
  if (events_.size() == first_removal) return {};
  const std::span events(events_);
  std::ranges::rotate(events.subspan(first_event), events.begin() + static_cast<std::ptrdiff_t>(first_removal));
  for (new_message& next : std::span(new_messages_).subspan(first_message))
    if (next.event != none) next.event += events_.size() - first_removal;
  return {};
}

client_error schema_receiver::read_entity(const world_map& map, std::size_t& memory_left, arrival& next) {
  slot_update& update = *next.update;
  next.first_value = values_.size();
  reader_.start(update.message, {memory_left, bounds.max_depth}, 1);
  bool is_read = bounds.max_depth != 0 && reader_.read(*map.key, values_);
  next.key_values = values_.size() - next.first_value;
  is_read = is_read && reader_.read(*map.entity, values_) && reader_.read_padding() && reader_.is_at_end();
  std::uint64_t memory = reader_.memory_used();
  if (!is_read) {
    datum entry;
    if (const failure problem = read_entry(map, update.message, memory_left, entry, memory)) return error_of(problem);
    values_.cut_to(next.first_value);
    is_read = flatten(*map.key->type, entry.items[0], values_);
    next.key_values = values_.size() - next.first_value;
    is_read = is_read && flatten(*map.entity->type, entry.items[1], values_);
  }
  if (!is_read || values_.size() > flat_values::most)
    return refuse_entity(map, update, errc::too_large, too_many_values);
  next.value_count = values_.size() - next.first_value;

  // The schema has the size of a C++ value only where that is far more than its encoding.
  memory =
      greater<std::uint64_t>(saturating_add(memory, map.member->value->memory), update.message.size() + node_overhead);
  if (memory > memory_left)
    return refuse_entity(map, update, errc::too_large,
                         cause_text("the decoded data is larger than the limit of {} bytes",
                                    {argument(packet_bounds_.max_decoded_bytes)}));
  update.memory = narrow<std::size_t>(memory);
  memory_left -= update.memory;
  return {};
}

client_error schema_receiver::place(std::size_t index, const arrival& next) {
  world_map& map = maps_[index];
  slot_update& update = *next.update;
  entity_table::entry* held = map.entities.in_slot(update.slot);
  bitflect_event_kind kind = BITFLECT_CHANGED;
  bool is_news = true;
  if (held == nullptr) {
    const std::span<const flat_value> key = values_.from(next.first_value).first(next.key_values);
    if (map.key->type->unchecked().is_real() && is_nan(std::bit_cast<double>(key[0])))
      return refuse_entity(map, update, errc::invalid_value, "the map cannot hold the key");
    held = &map.entities.add(identity_of(map, key));
    const std::uint32_t former = held->second.slot;
    if (former == no_slot && held->second.id == no_slot)
      kind = BITFLECT_ADDED;
    else
      is_news = !std::ranges::equal(std::as_bytes(std::span(held->second.message)), update.message);
    update.takes_over = former;
    map.entities.move(*held, update.slot);
    if (const std::uint64_t limit = map.member->value->limit; map.entities.size() > limit)
      return refuse_entity(
          map, update, errc::over_limit,
          cause_text("count {} is over the limit of {}", {argument(map.entities.size()), argument(limit)}));
    // The same key may have arrived in an earlier slot of this packet.
    is_news = is_news || (former != no_slot && former < update.slot);
  }
  make_room_for(held->second.message, update.message.size());
  new_messages_.push_back({held, update.message, is_news ? events_.size() : none});
  if (is_news) add_event(kind, index, 0, update.message, next.first_value, next.value_count);
  return {};
}

/// The two zeros of a float are one key.
std::vector<flat_value> schema_receiver::identity_of(const world_map& map, std::span<const flat_value> key) const {
  if (map.key->type->unchecked().is_real() && key.size() == 1 && key[0] == flat_real(-0.0)) return {flat_real(0)};
  return {key.begin(), key.end()};
}

BITFLECT_DETAIL_COLD failure schema_receiver::read_entry(const world_map& map, std::span<const std::byte> message,
                                                         std::size_t memory_left, datum& entry,
                                                         std::uint64_t& memory) const {
  schema_reader general(*schema_, message, std::uint64_t{8} * message.size(), keeping::tree, nullptr,
                        {.bounds = {memory_left, bounds.max_depth}, .marks_left_out = true});
  schema_input& in = general.in;
  in.limit_in_errors = packet_bounds_.max_decoded_bytes;
  in.is_packed = map.key->is_packed;
  in.path = {{&root_->name}, {&map.member->name}};
  entry = {datum::form::list, 0, {}, std::vector<datum>(2)};
  const bool is_read = in.nested(*root_->value, [&] {
    if (!general.read(*map.key->type, entry.items[0])) return false;
    in.path.push_back({.is_entry = true, .key = key_text(*map.key->type, entry.items[0])});
    return general.read(*map.entity->type, entry.items[1]);
  });
  memory = in.memory_used;
  in.path.resize(1);
  if (is_read) general.expect_end();
  return in.problem;
}

/// C++ reads all the new keys of a map before its entities, so of several faults it names a bad key.
BITFLECT_DETAIL_COLD failure schema_receiver::find_bad_key(const world_map& map,
                                                           std::span<const slot_update> updates) const {
  for (const slot_update& update : updates) {
    if (!update.has_new_key || update.message.data() == nullptr) continue;
    schema_reader general(*schema_, update.message, std::uint64_t{8} * update.message.size(), keeping::nothing, nullptr,
                          {.bounds = packet_bounds_});
    general.in.is_packed = map.key->is_packed;
    general.in.path = {{&root_->name}, {&map.member->name}};
    if (datum key; !general.read(*map.key->type, key)) return general.in.problem;
  }
  return {};
}

BITFLECT_DETAIL_COLD client_error schema_receiver::refuse_entity(const world_map& map, const slot_update& update,
                                                                 errc code, const std::string& cause) const {
  datum entry;
  std::uint64_t memory = 0;
  static_cast<void>(read_entry(map, update.message, none, entry, memory));
  const std::vector<path_step> path{
      {&root_->name}, {&map.member->name}, {.is_entry = true, .key = key_text(*map.key->type, entry.items[0])}};
  return error_of({code, 0, path_text(path), cause});
}

std::size_t schema_receiver::find_map(std::string_view name) const noexcept {
  const auto found = std::ranges::find_if(maps_, [&](const world_map& map) { return map.member->name == name; });
  return found != maps_.end() ? static_cast<std::size_t>(found - maps_.begin()) : none;
}

std::uint32_t schema_receiver::find(std::size_t map, std::span<const flat_value> key) const {
  const entity_table::entry* const found =
      map < maps_.size() ? maps_[map].entities.find(identity_of(maps_[map], key)) : nullptr;
  return found != nullptr ? found->second.id : no_slot;
}

std::optional<flat_value> schema_receiver::time_of(std::size_t map, std::uint32_t id) {
  const entity_table::entry* const found = map < maps_.size() ? maps_[map].entities.with_id(id) : nullptr;
  if (time_plan_ == nullptr || (found == nullptr && (map != maps_.size() || !globals_))) return std::nullopt;
  const encoded_time time = time_of_slot(*core_, map, found != nullptr ? found->second.slot : 0);
  reader_.start(std::span(time.bytes).first(time.size), {});
  time_.clear();
  if (!time.is_known || !reader_.read(*time_plan_, time_) || time_.size() != 1) return std::nullopt;
  return time_.from(0)[0];
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
