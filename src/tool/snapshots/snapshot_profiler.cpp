// Profiles the packets of snapshot senders by member.
#include "snapshot_profiler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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
    : model_(std::move(model)),
      marks_(*model_),
      maps_(detail::maps_in_schema(*model_->layout)),
      bits_(*model_->layout),
      open_bits_(*model_->layout) {}

bool snapshot_profiler::may_be_snapshot(const std::string& link, std::span<const std::byte> packet) const {
  return marks_.are_in(packet) || clients_.contains(link);
}

std::string snapshot_profiler::add(const std::string& link, std::span<const std::byte> packet) {
  std::shared_ptr<client> from = client_for(link);
  std::string cause = count(*from->receiver, packet, true);
  if (cause.empty()) keep_client(link, std::move(from));
  return cause;
}

std::string snapshot_profiler::add_captured(const std::string& link, std::span<const std::byte> packet) {
  std::shared_ptr<client> from = client_for(link);
  if (from->held.is_new_start(*from->receiver, packet)) {
    count_released(*from->receiver, from->held.release_all());
    from = new_client();
  }
  detail::receiver_core& receiver = *from->receiver;
  count_released(receiver, from->held.release_for(receiver, packet));
  const held_snapshots::verdict verdict = from->held.hold(receiver, packet);
  if (verdict == held_snapshots::verdict::unknown) return add(link, packet);
  if (verdict == held_snapshots::verdict::late) return "the snapshot is no newer than the last one";
  count_released(receiver, from->held.release_old());
  keep_client(link, std::move(from));
  return "";
}

void snapshot_profiler::finish() {
  for (const auto& [link, next] : clients_) count_released(*next->receiver, next->held.release_all());
}

std::string snapshot_profiler::count(detail::receiver_core& receiver, std::span<const std::byte> packet,
                                     bool was_accepted) {
  open_bits_.clear();
  open_value_bits_ = 0;
  detail::report failure;
  const limits bounds{.max_decoded_bytes = detail::memory_limit({}, packet.size())};
  if (detail::open_snapshot(receiver, packet, bounds, failure) == nullptr)
    return failure.finish(nullptr).error().message();
  if (was_accepted) detail::accept_snapshot(receiver);

  bits_.add(open_bits_);
  header_bits_ += std::uint64_t{8} * packet.size() - open_value_bits_;
  ++totals_.packets;
  totals_.bytes += packet.size();
  return "";
}

void snapshot_profiler::count_released(detail::receiver_core& receiver,
                                       const std::vector<held_snapshots::packet>& packets) {
  for (const held_snapshots::packet& next : packets) {
    // Merely opening a packet stores its parts of large entities, and the client never had those of a lost one.
    decltype(receiver.assemblies) parts_before;
    if (!next.was_accepted) parts_before = receiver.assemblies;
    const std::string cause = count(receiver, next.bytes, next.was_accepted);
    if (!cause.empty() && totals_.bad_packets++ == 0)
      totals_.first_error = "snapshot " + std::to_string(next.sequence) + " of its link: " + cause;
    if (next.was_accepted) continue;
    detail::drop_assemblies(receiver, unbounded);
    receiver.assemblies = std::move(parts_before);
    for (const auto& [key, parts] : receiver.assemblies) receiver.held_bytes += parts.counted;
  }
}

bandwidth_profile snapshot_profiler::report() const {
  const detail::schema& source = *model_->layout->source;
  member_bits members = member_tree(source.messages[0]);
  bits_.add_to(members);
  bandwidth_profile profile = totals_;
  profile.title = "Snapshots of " + source.name;
  add_member_rows(members, members.name, 0, profile);
  profile.rows[0].bits += header_bits_;
  profile.rows.insert(profile.rows.begin() + 1,
                      {members.name + " (header)", 1, header_bits_, header_bits_, 0, 0, "", ""});
  return profile;
}

/// The bits that close a value's code, and those of a value that travels as bytes, count as its record's own.
void snapshot_profiler::note(std::size_t record, const detail::coding_task* task, detail::record_ref value,
                             std::uint64_t bits) {
  const double symbol_bits = task != nullptr ? open_bits_.count(*task, value) : 0;
  open_bits_.add_to_record(record, static_cast<double>(bits) - symbol_bits);
  open_value_bits_ += bits;
}

std::shared_ptr<snapshot_profiler::client> snapshot_profiler::client_for(const std::string& link) {
  const auto found = clients_.find(link);
  return found != clients_.end() ? found->second : new_client();
}

std::shared_ptr<snapshot_profiler::client> snapshot_profiler::new_client() {
  auto made = std::make_shared<client>();
  made->receiver = detail::make_receiver(model_, maps_);
  made->receiver->watcher = this;
  return made;
}

/// Memory must not grow with the capture, so the client that has been silent for longest makes room.
void snapshot_profiler::keep_client(const std::string& link, std::shared_ptr<client> kept) {
  constexpr std::size_t most_clients = 1024;
  kept->last_packet = ++packets_taken_;
  clients_[link] = std::move(kept);
  if (clients_.size() <= most_clients) return;
  const auto oldest = std::ranges::min_element(clients_, {}, [](const auto& next) { return next.second->last_packet; });
  count_released(*oldest->second->receiver, oldest->second->held.release_all());
  clients_.erase(oldest);
}

}  // namespace bitflect::tool
