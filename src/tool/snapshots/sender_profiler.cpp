// Profiles what a snapshot sender would send of a recorded world.
#include "sender_profiler.hpp"

#include <map>
#include <stdexcept>
#include <string>

#include "inspect/report_text.hpp"

namespace bitflect::tool {
namespace {

/// A profile of whole messages has "World.units[].aim" where that of snapshots has "World.units.aim".
std::string without_brackets(std::string path) {
  for (std::size_t at = 0; (at = path.find("[]", at)) != std::string::npos;) path.erase(at, 2);
  return path;
}

/// Gives each row the presence and the extremes that its member had in the whole messages.
void copy_values(const bandwidth_profile& whole, bandwidth_profile& sent) {
  std::map<std::string, const bandwidth_profile::row*> by_path;
  for (const bandwidth_profile::row& next : whole.rows) by_path.emplace(without_brackets(next.path), &next);
  for (bandwidth_profile::row& next : sent.rows) {
    const auto found = by_path.find(next.path);
    if (found == by_path.end()) continue;
    next.chances = found->second->chances;
    next.present = found->second->present;
    next.least = found->second->least;
    next.greatest = found->second->greatest;
  }
}

std::string link_text(simulated_link link) {
  if (link.kind == detail::link_kind::reliable) return "on a reliable link";
  return std::string(link.kind == detail::link_kind::send_once ? "under send_once, " : "") + "with baselines " +
         detail::counted(link.back, "packet") + " back";
}

}  // namespace

sender_profiler::sender_profiler(const std::shared_ptr<const detail::record_layout>& layout,
                                 const std::shared_ptr<const detail::coding_model>& model, simulated_link link)
    : link_(link),
      has_model_(model != nullptr),
      model_(has_model_ ? model : detail::untrained_model(layout)),
      sender_(model_, link),
      packets_(model_),
      adviser_(layout, link) {}

void sender_profiler::add(std::span<const std::byte> world, std::optional<double> time) {
  const std::span<const std::byte> packet = sender_.send(world);
  const std::string cause = packet.empty() ? "it is too large or too deep" : packets_.add("", packet);
  if (!cause.empty())
    throw std::runtime_error("one of its worlds cannot travel as a snapshot: " + cause + "; give --as messages");
  if (time) over_time_.add(*time, packet.size());
  adviser_.add(world);
}

profiled_packets sender_profiler::report(const profiled_packets& whole) const {
  profiled_packets result{packets_.report(), {}, over_time_, whole.left_out, true};
  bandwidth_profile& sent = result.profile;
  sent.title = "What a sender would send of " + model_->layout->source->name;
  sent.bad_packets = whole.profile.bad_packets;
  sent.first_error = whole.profile.first_error;
  copy_values(whole.profile, sent);
  sent.advice = adviser_.advice(sent);

  const double whole_bytes = static_cast<double>(whole.profile.bytes) / static_cast<double>(whole.profile.packets);
  result.basis = "Measured for a client that sees everything and loses nothing, " + link_text(link_) +
                 (has_model_ ? ", using the given model" : ", using no model") + ". The whole messages have " +
                 detail::fixed_text(whole_bytes, 1) + " bytes on average; --as messages profiles those.";
  return result;
}

}  // namespace bitflect::tool
