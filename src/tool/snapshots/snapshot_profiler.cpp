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
  std::shared_ptr<detail::receiver_core> receiver = receiver_for(link);
  open_bits_.clear();
  open_value_bits_ = 0;
  detail::report failure;
  const limits bounds{.max_decoded_bytes = detail::memory_limit({}, packet.size())};
  if (detail::open_snapshot(*receiver, packet, bounds, failure) == nullptr)
    return failure.finish(nullptr).error().message();
  detail::accept_snapshot(*receiver);

  bits_.add(open_bits_);
  header_bits_ += std::uint64_t{8} * packet.size() - open_value_bits_;
  ++totals_.packets;
  totals_.bytes += packet.size();
  keep_client(link, std::move(receiver));
  return "";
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

std::shared_ptr<detail::receiver_core> snapshot_profiler::receiver_for(const std::string& link) {
  if (const auto found = clients_.find(link); found != clients_.end()) return found->second.receiver;
  std::shared_ptr<detail::receiver_core> receiver = detail::make_receiver(model_, maps_);
  receiver->watcher = this;
  return receiver;
}

/// Memory must not grow with the capture, so the client that has been silent for longest makes room.
void snapshot_profiler::keep_client(const std::string& link, std::shared_ptr<detail::receiver_core> receiver) {
  constexpr std::size_t most_clients = 1024;
  clients_[link] = {std::move(receiver), totals_.packets};
  if (clients_.size() > most_clients)
    clients_.erase(std::ranges::min_element(clients_, {}, [](const auto& next) { return next.second.last_packet; }));
}

}  // namespace bitflect::tool
