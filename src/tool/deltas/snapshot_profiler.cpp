// Profiles the packets of snapshot senders by member.
#include "snapshot_profiler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "schema/reader.hpp"
#include "snapshots.hpp"

namespace bitflect::tool {
namespace {

/// Returns the bits of the member, with those inside it.
double add_member_rows(const member_bits& member, const std::string& path, std::size_t depth,
                       bandwidth_profile& profile) {
  const auto rounded = [](double bits) { return static_cast<std::uint64_t>(std::llround(std::max(bits, 0.0))); };
  const std::size_t index = profile.rows.size();
  profile.rows.emplace_back();
  double bits = member.modelled;
  for (const member_bits& inner : member.members)
    bits += add_member_rows(inner, path + '.' + inner.name, depth + 1, profile);
  profile.rows[index] = {path, depth, rounded(bits), rounded(member.modelled), 0, 0, "", ""};
  return bits;
}

}  // namespace

snapshot_profiler::snapshot_profiler(std::shared_ptr<const detail::coding_model> model)
    : model_(std::move(model)), bits_(*model_->layout) {
  const std::vector<std::size_t>& records = model_->layout->entry_records;
  for (std::size_t i = 0; i < records.size(); ++i)
    if (records[i] != detail::none) maps_.push_back(i);
}

bool snapshot_profiler::is_marked(std::span<const std::byte> packet) const {
  return packet.size() > detail::packet_head_bytes &&
         std::string_view(reinterpret_cast<const char*>(packet.data()), 2) == snapshot_mark(*model_);
}

std::string snapshot_profiler::add(const std::string& link, std::span<const std::byte> packet) {
  client& owner = client_at(link);
  detail::receiver_core& receiver = *owner.receiver;
  noted_.clear();
  detail::report failure;
  const limits bounds{.max_decoded_bytes = detail::memory_limit({}, packet.size())};
  detail::opened_snapshot* const opened = detail::open_snapshot(receiver, packet, bounds, failure);
  if (opened != nullptr && !measure_keys(*opened)) return "the snapshot has an entity with a bad key";
  if (opened == nullptr || !detail::match_keys(receiver, failure)) return failure.finish(nullptr).error().message();

  // What is not a value, such as the header and the numbers of the slots, counts as the world's own.
  std::uint64_t own_bits = std::uint64_t{8} * packet.size();
  for (const noted_value& next : noted_) {
    bits_.add_to_record(next.task.record,
                        static_cast<double>(next.bits) - (next.is_coded ? bits_.count(next.task, next.value) : 0));
    own_bits -= next.bits;
  }
  bits_.add_to_record(0, static_cast<double>(own_bits));
  detail::accept_snapshot(receiver);
  owner.last_packet = ++totals_.packets;
  totals_.bytes += packet.size();
  return "";
}

bandwidth_profile snapshot_profiler::report() const {
  const detail::schema& source = *model_->layout->source;
  member_bits members = member_tree(source.messages[0]);
  bits_.add_to(members);
  bandwidth_profile profile = totals_;
  profile.title = "Snapshots of " + source.name;
  add_member_rows(members, members.name, 0, profile);
  return profile;
}

void snapshot_profiler::note(const detail::coding_task& task, bool is_coded, const detail::encoded_value& value,
                             std::uint64_t bits) {
  noted_.push_back({task, is_coded, value, bits});
}

/// Memory must not grow with the capture, so the client that has been silent for longest makes room.
snapshot_profiler::client& snapshot_profiler::client_at(const std::string& link) {
  constexpr std::size_t most_clients = 1024;
  if (const auto found = clients_.find(link); found != clients_.end()) return found->second;
  if (clients_.size() == most_clients)
    clients_.erase(std::ranges::min_element(clients_, {}, [](const auto& next) { return next.second.last_packet; }));
  client& added = clients_[link] = {detail::make_receiver(model_, maps_)};
  added.receiver->watcher = this;
  return added;
}

/// A receiver tells entities apart by the bits of their keys. It needs no decoded key, but only one that is not null.
bool snapshot_profiler::measure_keys(detail::opened_snapshot& opened) const {
  const detail::schema& source = *model_->layout->source;
  const detail::message_node& world = source.messages[0];
  for (detail::slot_update& update : opened.updates) {
    if (update.value == nullptr) continue;
    detail::schema_reader reader(source, update.value->message(), update.value->bits, detail::keeping::nothing, nullptr,
                                 {});
    reader.in.is_packed = world.packed || world.value->extensible;
    if (detail::datum key; !reader.read(*world.value->members[maps_[update.map]].value->key, key)) return false;
    update.key_bits = reader.in.bit;
    update.key = model_;
  }
  return true;
}

}  // namespace bitflect::tool
