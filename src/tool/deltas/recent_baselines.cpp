// Finds the packet that a replay's delta was made against, by the delta's check.
#include "recent_baselines.hpp"

#include <algorithm>
#include <utility>

#include <bitflect/delta/message.hpp>

#include "schema/codec.hpp"

namespace bitflect::tool {

std::span<const std::byte> recent_baselines::add(std::vector<std::byte> message, bool was_delta) {
  while (candidates_.size() > 1 && (candidates_.size() >= most_packets || bytes_ > most_bytes)) {
    auto oldest = candidates_.end() - 1;
    const bool is_last_whole = std::ranges::find(candidates_, false, &candidate::was_delta) == oldest;
    if (is_last_whole) --oldest;
    bytes_ -= oldest->message.size();
    candidates_.erase(oldest);
  }
  bytes_ += message.size();
  candidates_.push_front({std::move(message), was_delta});
  return candidates_.front().message;
}

recent_baselines::match recent_baselines::find(const detail::schema& source, std::span<const std::byte> delta,
                                               detail::datum& baseline) {
  const std::uint64_t sent = detail::load(delta.data(), std::min<std::size_t>(delta.size(), detail::check_bits / 8));
  const bool has_check = sent % 8 == detail::check_mark;
  for (candidate& next : candidates_) {
    if (!has_check || next.check.value_or(sent) != sent) continue;
    const bool is_good = !decode_packet(source, next.message, baseline = {});
    next.check = is_good ? check_of_baseline(source, baseline) : 0;
    if (next.check == sent) return match::checked;
  }
  const bool may_assume = !has_check || std::ranges::any_of(source.forms, &detail::delta_form::has_user_code);
  if (!may_assume || candidates_.empty()) return match::none;
  return decode_packet(source, candidates_.front().message, baseline = {}) ? match::none : match::assumed;
}

}  // namespace bitflect::tool
