// Finds which entities an opened packet adds and removes, and makes it the receiver's newest.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <iterator>
#include <map>
#include <string_view>
#include <utility>

#include "receiver.hpp"

namespace bitflect::detail {
namespace {

/// Besides those that a packet changes, so many slots drop their old versions.
constexpr std::size_t slots_to_prune = 8;

void write_name(const slot_update& update, std::string& name) {
  const std::span<const std::byte> key = update.value->message().first(narrow<std::size_t>(bytes_for(update.key_bits)));
  name.assign(reinterpret_cast<const char*>(&update.map), sizeof update.map);
  name.append(reinterpret_cast<const char*>(key.data()), key.size());
  if (update.key_bits % 8 != 0) name.back() = static_cast<char>(load<1>(&key.back()) & low_bits(update.key_bits % 8));
}

void prune(receiver_core& receiver, receiver_slot& slot) {
  auto kept = std::ranges::find_if(
      slot.versions, [&](const slot_version& version) { return version.sequence <= receiver.oldest_baseline; });
  if (kept != slot.versions.end() && kept->map != none) ++kept;
  while (kept != slot.versions.end()) {
    receiver.version_bytes -= memory_of(*kept);
    receiver.release(slot.versions, kept++);
  }
}

void add_newest(receiver_core& receiver, receiver_slot& slot, version_list::iterator version, std::size_t memory) {
  version->sequence = receiver.packet.sequence;
  // A spare version may have come from a much larger entity.
  if (std::vector<std::byte>& bytes = version->value.bytes; bytes.capacity() > 8 * memory_of(*version)) {
    bytes.resize(version->value.message().size() + encoded_value::slack);
    bytes.shrink_to_fit();
  }
  receiver.version_bytes += memory_of(*version);
  receiver.decoded_bytes += memory - std::exchange(slot.memory, memory);
  slot.versions.splice(slot.versions.begin(), receiver.pending_versions, version);
  prune(receiver, slot);
}

/// The update of a slot, or `none`. The first `count` are in the order of their handles.
std::size_t update_of(const receiver_core& receiver, std::size_t handle, std::size_t count) {
  const std::span<const pending_update> sent = std::span(receiver.pending).first(count);
  const auto found = std::ranges::lower_bound(sent, handle, {}, &pending_update::handle);
  return found != sent.end() && found->handle == handle ? static_cast<std::size_t>(found - sent.begin()) : none;
}

/// Marks the updates with a new key, and each key that its slot loses as removed.
void find_new_keys(receiver_core& receiver) {
  for (std::size_t i = 0; i < receiver.updates.size(); ++i) {
    slot_update& update = receiver.updates[i];
    const std::size_t handle = receiver.pending[i].handle;
    const receiver_slot* const slot = handle < receiver.slots.size() ? &receiver.slots[handle] : nullptr;
    if (update.value != nullptr) {
      write_name(update, receiver.scratch_name);
      if (slot != nullptr && slot->name == receiver.scratch_name) continue;
      update.has_new_key = true;
      receiver.pending[i].name = receiver.scratch_name;
    }
    if (slot == nullptr || slot->name.empty()) continue;
    update.removed_key = slot->key.get();
    update.removed_map = slot->newest()->map;
  }
}

}  // namespace

std::shared_ptr<receiver_core> make_receiver(std::shared_ptr<const coding_model> model,
                                             std::span<const std::size_t> members) {
  auto receiver = std::make_shared<receiver_core>();
  receiver->records = records_of(*model->layout, members);
  receiver->model = std::move(model);
  receiver->counts.resize(members.size());
  receiver->spare.resize(receiver->records.size() + 1);
  return receiver;
}

version_list::iterator receiver_core::add_version(std::size_t map) {
  version_list& unused = spare[lesser(map, records.size())];
  if (unused.empty())
    unused.emplace_back();
  else
    spare_bytes -= sizeof(slot_version) + unused.front().value.bytes.capacity();
  unused.front().map = map;
  pending_versions.splice(pending_versions.end(), unused, unused.begin());
  return std::prev(pending_versions.end());
}

void receiver_core::release(version_list& from, version_list::iterator version) {
  constexpr std::size_t most_spare_bytes = std::size_t{16} << 20U;
  const std::size_t bytes = sizeof(slot_version) + version->value.bytes.capacity();
  if (spare_bytes + bytes > most_spare_bytes) return static_cast<void>(from.erase(version));
  spare_bytes += bytes;
  version_list& unused = spare[lesser(version->map, records.size())];
  unused.splice(unused.begin(), from, version);
}

void receiver_core::add_update(std::size_t handle, version_list::iterator version) {
  slot_update& update = updates.emplace_back();
  update.value = version->map != none ? &version->value : nullptr;
  update.map = version->map;
  pending.push_back({handle, version});
  if (handle < slots.size()) opened.memory_left += slots[handle].memory;
}

bool match_keys(receiver_core& receiver, report& failure) {
  find_new_keys(receiver);
  std::vector<std::size_t>& counts = receiver.opened.counts = receiver.counts;
  std::map<std::string_view, std::size_t> arrivals;
  receiver.left_behind.clear();
  for (std::size_t i = 0; i < receiver.updates.size(); ++i) {
    slot_update& update = receiver.updates[i];
    if (!update.has_new_key) continue;
    const auto old = receiver.handle_of.find(receiver.pending[i].name);
    const std::size_t other =
        old != receiver.handle_of.end() ? update_of(receiver, old->second, receiver.updates.size()) : none;
    if (!arrivals.emplace(receiver.pending[i].name, i).second ||
        (other != none && receiver.updates[other].removed_key == nullptr)) {
      failure.start(errc::not_canonical, 0, "the snapshot has two entities with one key");
      return false;
    }
    if (old == receiver.handle_of.end()) {
      ++counts[update.map];
      continue;
    }
    // The entity has left and come back in another slot, and the client has missed that.
    update.is_news = !(receiver.slots[old->second].newest()->value == *update.value);
    if (other != none)
      receiver.updates[other].removed_key = nullptr;
    else
      receiver.left_behind.push_back(old->second);
  }
  for (const slot_update& update : receiver.updates)
    if (update.removed_key != nullptr) --counts[update.removed_map];
  return true;
}

void accept_snapshot(receiver_core& receiver) {
  if (receiver.opened.globals != nullptr)
    add_newest(receiver, receiver.globals, receiver.pending_versions.begin(), receiver.opened.globals_memory);
  if (!receiver.pending.empty() && receiver.pending.back().handle >= receiver.slots.size())
    receiver.slots.resize(receiver.pending.back().handle + 1);
  for (const std::size_t handle : receiver.left_behind) receiver.add_update(handle, receiver.add_version(none));

  for (std::size_t i = 0; i < receiver.updates.size(); ++i) {
    slot_update& update = receiver.updates[i];
    pending_update& pending = receiver.pending[i];
    receiver_slot& slot = receiver.slots[pending.handle];
    add_newest(receiver, slot, pending.version, update.memory);
    if (update.value != nullptr && !update.has_new_key) continue;
    if (update.removed_key != nullptr) receiver.handle_of.erase(slot.name);
    slot.name = std::move(pending.name);
    slot.key = std::move(update.key);
    if (update.has_new_key) receiver.handle_of[slot.name] = pending.handle;
  }
  receiver.counts = receiver.opened.counts;
  prune(receiver, receiver.globals);
  for (std::size_t i = 0; i < lesser(slots_to_prune, receiver.slots.size()); ++i)
    prune(receiver, receiver.slots[receiver.next_to_prune++ % receiver.slots.size()]);

  const std::uint64_t sequence = receiver.newest = receiver.packet.sequence;
  receiver.packets[sequence] = receiver.packet;
  std::uint64_t missed = 0;
  for (std::uint64_t age = 1; age <= window && age < sequence; ++age)
    missed |= std::uint64_t{receiver.packets[sequence - age].sequence != sequence - age} << (age - 1);
  receiver.ack = {narrow<std::uint16_t>(sequence), missed, receiver.packets.check_of(sequence, missed)};
  receiver.packets[sequence].check = receiver.ack.check;
}

snapshot_ack ack_of(const receiver_core& receiver) noexcept { return receiver.ack; }

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
