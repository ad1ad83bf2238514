// Trains on just what a sender codes, by running senders over each match.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <array>
#include <utility>

#include "recorded_world.hpp"
#include "training.hpp"

namespace bitflect::detail {

/// A match, and a sender for each round trip that the model should know.
struct match_in_training : example_sink {
  void add(const coding_task& task, record_ref value) override { add_entity_example(*set, task, value); }

  explicit match_in_training(training_set& examples, std::span<const map_form> maps, std::size_t longest_trip)
      : set(&examples), world(examples.layout, maps) {
    // A quick link gets half the examples, since it has the fewest bytes, and so gains most from each bit.
    for (const std::size_t trip : {std::size_t{1}, longest_trip}) {
      const auto& sender = senders.emplace_back(make_sender(world.history, examples.untrained, link_kind::repeating));
      sender->examples = this;
      longest_trips.push_back(trip);
    }
  }

  void play_tick() {
    // The round trip of a slow link changes now and then, so that the model knows them all.
    constexpr std::uint64_t steady_ticks = 12;
    const std::uint64_t period = set->ticks++ / steady_ticks;
    for (std::size_t i = 0; i < senders.size(); ++i) {
      sender_core& sender = *senders[i];
      const std::uint64_t trip = longest_trips[i] == 1 ? 1 : 2 + period % (longest_trips[i] - 1);
      if (sender.next > sender.acked + trip) sender.assume_arrival(sender.next - trip);
      world.write(sender);
    }
  }

  training_set* set;
  recorded_world world;
  std::vector<std::shared_ptr<sender_core>> senders;
  std::vector<std::size_t> longest_trips;
  encoded_value last;
  bool has_last = false;
};

void start_match(training_set& set) noexcept { set.match = nullptr; }

void add_next_example(training_set& set, std::span<const map_form> maps, const encoded_value& world,
                      std::size_t longest_trip) {
  if (set.match == nullptr) set.match = std::make_shared<match_in_training>(set, maps, longest_trip);
  match_in_training& match = *set.match;
  if (!match.world.push(world)) return;
  match.play_tick();
  if (match.has_last) add_frame_example(set, match.last, world, match.world.history->world);
  match.last.assign(world);
  match.has_last = true;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
