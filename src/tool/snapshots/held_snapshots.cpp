// Works out which captured snapshots a client accepted. docs/formats/wire-format-snapshot.md has the header and its
// check.
#include "held_snapshots.hpp"

#include <algorithm>
#include <utility>

#include "snapshot/contents.hpp"

namespace bitflect::tool {
namespace {

using detail::ack_window;
using detail::baseline_window;
using detail::low_bits;
using detail::receiver_core;

/// The packet's hash, if it passes its check.
std::optional<std::uint32_t> checked_hash(const receiver_core& receiver, std::span<const std::byte> bytes,
                                          std::uint32_t base_check) {
  if (bytes.size() <= detail::check_bytes) return std::nullopt;
  const std::uint32_t hash =
      detail::hash_of_packet(bytes.subspan(detail::check_bytes), receiver.link_hash + base_check);
  if (detail::load<detail::check_bytes>(bytes.data()) != (hash & 0xffffU)) return std::nullopt;
  return hash;
}

/// What a sound packet with no baseline says of itself.
std::optional<detail::packet_origin> origin_in(const receiver_core& receiver, std::span<const std::byte> bytes) {
  detail::bit_cursor in{bytes, 8 * detail::check_bytes};
  if (in.take(8) != detail::opening_byte || in.take(32) != static_cast<std::uint32_t>(receiver.link_hash))
    return std::nullopt;
  const detail::packet_origin origin{in.take_gamma(), in.take_gamma(), in.take_gamma(), in.take_gamma()};
  const bool is_possible = in.has() && origin.sequence != unbounded && origin.ack_age < origin.sequence;
  if (!is_possible || !checked_hash(receiver, bytes, 0)) return std::nullopt;
  return origin;
}

struct snapshot_id {
  std::uint64_t sequence;
  std::uint32_t hash;
};

/// For a sound packet that names a baseline which the receiver has. It leaves the receiver as it is.
std::optional<snapshot_id> identify_delta(const receiver_core& receiver, std::span<const std::byte> bytes) {
  detail::bit_cursor in{bytes, 8 * detail::check_bytes};
  if (in.take(2) != 1) return std::nullopt;
  const std::uint64_t named = in.take(detail::baseline_bits);
  for (std::size_t i = 0; i < receiver.accepted.size(); ++i) {
    const receiver_core::accepted_packet& base = receiver.accepted[i];
    if ((base.summary.sequence & low_bits(detail::baseline_bits)) != named) continue;
    const auto hash = checked_hash(receiver, bytes, base.check);
    if (!hash) continue;
    detail::range_decoder decoder(bytes, in.bit);
    detail::packet_summary summary;
    detail::packet_news news;
    std::vector<std::uint32_t> scratch;
    detail::contents_coder(decoder, base.summary, summary, news, scratch).code_distance();
    if (summary.distance <= baseline_window) return snapshot_id{base.summary.sequence + summary.distance, *hash};
  }
  return std::nullopt;
}

/// The sets of losses to try among `count` packets, as masks, with no loss first. A check has only 16 bits, so that
/// too many tries would pass by chance. Of many packets, only one run may be lost.
std::vector<std::uint64_t> loss_patterns(unsigned count) {
  constexpr unsigned most_in_any_pattern = 10;
  std::vector<std::uint64_t> patterns{0};
  if (count <= most_in_any_pattern) {
    for (std::uint64_t mask = 1; mask <= low_bits(count); ++mask) patterns.push_back(mask);
    return patterns;
  }
  for (unsigned length = count; length != 0; --length)
    for (unsigned first = 0; first + length <= count; ++first) patterns.push_back(low_bits(length) << first);
  return patterns;
}

}  // namespace

bool held_snapshots::is_new_start(const receiver_core& receiver, std::span<const std::byte> bytes) const {
  const auto origin = origin_in(receiver, bytes);
  if (!origin || !origin_ || origin->ack_age != 0) return false;
  if (origin->follows(*origin_)) return true;
  // A server that was started again counts its connections anew.
  return origin->sequence == 1 && newest_ > baseline_window;
}

std::vector<held_snapshots::packet> held_snapshots::release_for(const receiver_core& receiver,
                                                                std::span<const std::byte> bytes) {
  detail::bit_cursor in{bytes, 8 * detail::check_bytes};
  const bool follows_last = in.take(1) != 0;
  if (held_.empty() || (!follows_last && in.take(1) == 0)) return {};
  const std::uint64_t named = follows_last ? newest_ : in.take(detail::baseline_bits);
  const auto baseline = std::ranges::find_if(
      held_, [&](const packet& next) { return ((next.sequence - named) & low_bits(detail::baseline_bits)) == 0; });
  if (baseline == held_.end() || !find_losses(receiver, bytes, static_cast<std::size_t>(baseline - held_.begin())))
    return {};
  return release_up_to(baseline->sequence);
}

/// The `missed` of the acknowledgement of `baseline`, if the client has accepted all that is held.
std::uint64_t held_snapshots::known_misses(const receiver_core& receiver, std::uint64_t baseline) const {
  const std::uint64_t step = baseline - receiver.newest;
  std::uint64_t missed = low_bits(static_cast<unsigned>(std::min(step - 1, ack_window)));
  if (receiver.newest != 0 && step < ack_window) missed |= receiver.ack.missed << step;
  for (const packet& next : held_)
    if (next.sequence < baseline && baseline - next.sequence <= ack_window)
      missed &= ~(std::uint64_t{1} << (baseline - 1 - next.sequence));
  return missed;
}

/// Marks the losses before the held packet with the index `baseline`. False if none fit the check of `bytes`.
bool held_snapshots::find_losses(const receiver_core& receiver, std::span<const std::byte> bytes,
                                 std::size_t baseline) {
  const std::uint64_t sequence = held_[baseline].sequence;
  std::vector<packet*> doubtful;
  for (std::size_t i = 0; i < baseline; ++i)
    if (sequence - held_[i].sequence <= ack_window) doubtful.push_back(&held_[i]);
  const std::uint64_t known = known_misses(receiver, sequence);
  for (const std::uint64_t pattern : loss_patterns(static_cast<unsigned>(doubtful.size()))) {
    std::uint64_t missed = known;
    detail::for_each_bit(
        0, pattern, [&](std::uint32_t i) { missed |= std::uint64_t{1} << (sequence - 1 - doubtful[i]->sequence); });
    if (!checked_hash(receiver, bytes, hashes_.check_of(sequence, missed))) continue;
    detail::for_each_bit(0, pattern, [&](std::uint32_t i) { doubtful[i]->was_accepted = false; });
    return true;
  }
  return false;
}

held_snapshots::verdict held_snapshots::hold(const receiver_core& receiver, std::span<const std::byte> bytes) {
  std::optional<snapshot_id> id = identify_delta(receiver, bytes);
  if (const auto origin = origin_in(receiver, bytes)) {
    if (!origin_ && origin->ack_age != 0) return verdict::unknown;
    if (!origin_) origin_ = origin;
    if (!origin->is_stream_of(*origin_)) return verdict::late;
    id = {origin->sequence, checked_hash(receiver, bytes, 0).value_or(0)};
  }
  if (!id) return verdict::unknown;
  if (id->sequence <= std::max(newest_, receiver.newest)) return verdict::late;

  constexpr std::size_t kept = baseline_window + ack_window + 2;
  if (newest_ == 0 || id->sequence - newest_ > kept)
    hashes_.restart(id->sequence);
  else
    for (std::uint64_t absent = newest_ + 1; absent < id->sequence; ++absent) hashes_.add(0, kept);
  hashes_.add(id->hash, kept);
  newest_ = id->sequence;
  held_.push_back({id->sequence, {bytes.begin(), bytes.end()}});
  return verdict::held;
}

std::vector<held_snapshots::packet> held_snapshots::release_old() {
  return release_up_to(newest_ - std::min(newest_, baseline_window));
}

std::vector<held_snapshots::packet> held_snapshots::release_up_to(std::uint64_t sequence) {
  std::vector<packet> released;
  for (; !held_.empty() && held_.front().sequence <= sequence; held_.pop_front())
    released.push_back(std::move(held_.front()));
  return released;
}

}  // namespace bitflect::tool
