// Keeps stretches of consecutive ticks from all over a recording.
#include "tick_sample.hpp"

namespace bitflect::tool {
namespace {

// The ticks of a stretch that are measured.
constexpr std::size_t usual_counted_ticks = 24;
constexpr std::size_t least_counted_ticks = 4;

std::size_t memory_of(const tick_sample::tick& kept) { return sizeof(kept) + kept.world.size(); }

}  // namespace

tick_sample::tick_sample(std::size_t settling_ticks, std::size_t most_bytes)
    : settling_ticks_(settling_ticks),
      most_bytes_(most_bytes),
      stretch_(settling_ticks + usual_counted_ticks),
      period_(stretch_) {}

void tick_sample::add(std::span<const std::byte> world) {
  const std::uint64_t number = seen_++;
  if (!is_wanted(number)) return;
  ticks_.push_back({number, {world.begin(), world.end()}});
  bytes_ += memory_of(ticks_.back());
  while (bytes_ > most_bytes_ && ticks_.size() > settling_ticks_ + least_counted_ticks) make_room();
}

bool tick_sample::counts(const tick& kept) const {
  return ticks_.size() == seen_ || kept.number % period_ >= settling_ticks_;
}

bool tick_sample::is_wanted(std::uint64_t number) const { return number % period_ < stretch_; }

/// Drops every second stretch, or shortens the only one.
void tick_sample::make_room() {
  if (ticks_.back().number >= period_)
    period_ *= 2;
  else
    stretch_ = ticks_.size() - 1;
  std::erase_if(ticks_, [this](const tick& kept) { return !is_wanted(kept.number); });
  bytes_ = 0;
  for (const tick& kept : ticks_) bytes_ += memory_of(kept);
}

}  // namespace bitflect::tool
