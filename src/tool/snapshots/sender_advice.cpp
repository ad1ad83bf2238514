// Advises options by measuring what a sender sends with and without each.
#include "sender_advice.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <tuple>
#include <utility>

#include "inspect/report_text.hpp"
#include "option_trial.hpp"
#include "schema/codec.hpp"
#include "tool/deltas/model_schema.hpp"

namespace bitflect::tool {
namespace {

constexpr std::size_t most_members_on_trial = 12;
constexpr double least_saved_bytes = 0.05;

/// The sender of a schema that has one more option.
struct running_trial {
  running_trial(option_trial given, simulated_link link)
      : trial(std::move(given)), sender(detail::untrained_model(snapshot_layout(trial.changed)), link) {}

  void send(const detail::datum& world, bool is_counted) {
    std::vector<std::byte> message;
    if (has_failed || detail::encode_packet(*trial.changed, world, message)) {
      has_failed = true;
      return;
    }
    const std::size_t size = sender.send(message).size();
    has_failed = size == 0;
    if (is_counted) bytes += size;
  }

  option_trial trial;
  simulated_sender sender;
  std::uint64_t bytes = 0;
  bool has_failed = false;
};

/// What the sender of the unchanged schema sent.
struct sample_totals {
  std::uint64_t packets = 0;
  std::uint64_t bytes = 0;
};

/// The first row of a profile is the world's, and the paths of the others start with its name.
std::string row_path(const bandwidth_profile& sent, const std::string& member_path) {
  return sent.rows[0].path + '.' + member_path;
}

std::vector<const float_member*> costliest_first(const float_survey& survey, const bandwidth_profile& sent) {
  std::vector<std::pair<std::uint64_t, const float_member*>> costs;
  for (const float_member& member : survey.members()) {
    std::uint64_t bits = 0;
    for (const std::string& path : member.paths) {
      const auto row = std::ranges::find(sent.rows, row_path(sent, path), &bandwidth_profile::row::path);
      if (row != sent.rows.end()) bits += row->bits;
    }
    costs.emplace_back(bits, &member);
  }
  std::ranges::sort(costs, std::greater());
  std::vector<const float_member*> members;
  members.reserve(costs.size());
  for (const auto& [bits, member] : costs) members.push_back(member);
  return members;
}

std::deque<running_trial> start_trials(const detail::schema& source, const std::vector<const float_member*>& members,
                                       simulated_link link) {
  std::deque<running_trial> trials;
  std::size_t members_on_trial = 0;
  for (const float_member* member : members) {
    const std::size_t before = trials.size();
    for (const auto make_trial : {quaternion_trial, quantize_trial})
      if (std::optional<option_trial> trial = make_trial(source, *member)) trials.emplace_back(std::move(*trial), link);
    if (trials.size() != before && ++members_on_trial == most_members_on_trial) break;
  }
  return trials;
}

std::string advice_text(const option_trial& trial, double saved_bytes, const std::string& share,
                        std::uint64_t packets) {
  std::string names;
  for (const std::string& path : trial.member->paths) detail::append_item(names, '`' + path + '`', " or ");
  return names + ' ' + trial.finding + ": `" + trial.option + "` saves " + detail::fixed_text(saved_bytes, 1) +
         " bytes a packet (" + share + "), and " + trial.loss + "; measured on " + detail::counted(packets, "packet") +
         " with no model";
}

}  // namespace

sender_adviser::sender_adviser(std::shared_ptr<const detail::record_layout> layout, simulated_link link)
    : layout_(std::move(layout)),
      link_(link),
      survey_(*layout_->source),
      // A prediction needs two acknowledged states.
      sample_(link.back + 2) {}

void sender_adviser::add(std::span<const std::byte> world) {
  if (survey_.members().empty()) return;
  detail::datum value;
  if (detail::decode_packet(*layout_->source, world, value)) return;
  survey_.add(value);
  sample_.add(world);
}

std::vector<bandwidth_profile::suggestion> sender_adviser::advice(const bandwidth_profile& sent) const {
  std::deque<running_trial> trials = start_trials(*layout_->source, costliest_first(survey_, sent), link_);
  if (trials.empty()) return {};
  simulated_sender unchanged(detail::untrained_model(layout_), link_);
  sample_totals usual;
  for (const tick_sample::tick& tick : sample_.ticks()) {
    const std::size_t size = unchanged.send(tick.world).size();
    const bool is_counted = sample_.counts(tick);
    if (is_counted) usual = {usual.packets + 1, usual.bytes + size};
    detail::datum world;
    detail::decode_packet(*layout_->source, tick.world, world);
    for (running_trial& next : trials) next.send(world, is_counted);
  }

  std::vector<bandwidth_profile::suggestion> found;
  for (const running_trial& next : trials) {
    if (next.has_failed || next.bytes >= usual.bytes) continue;
    const std::uint64_t saved = usual.bytes - next.bytes;
    const double saved_each = static_cast<double>(saved) / static_cast<double>(usual.packets);
    if (saved_each < least_saved_bytes) continue;
    const std::string path = row_path(sent, next.trial.member->paths[0]);
    // The trials of one member follow each other, and only the best of them is advised.
    if (!found.empty() && found.back().path == path) {
      if (found.back().saved_bytes >= saved_each) continue;
      found.pop_back();
    }
    const std::string share = detail::percent_text(saved, usual.bytes);
    found.push_back({path, advice_text(next.trial, saved_each, share, usual.packets), saved_each});
  }
  std::ranges::sort(found, std::greater(), [](const auto& next) { return std::tie(next.saved_bytes, next.path); });
  return found;
}

}  // namespace bitflect::tool
