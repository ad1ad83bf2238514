// Profiles what a snapshot sender would send of a recorded world.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "sender_advice.hpp"
#include "simulated_sender.hpp"
#include "snapshot_profiler.hpp"
#include "tool/profiling.hpp"

namespace bitflect::tool {

class sender_profiler {
 public:
  /// `model` may be null.
  sender_profiler(const std::shared_ptr<const detail::record_layout>& layout,
                  const std::shared_ptr<const detail::coding_model>& model, simulated_link link);

  /// Takes the good message of the next tick. Throws `std::runtime_error` if it cannot travel as a snapshot.
  void add(std::span<const std::byte> world, std::optional<double> time);

  /// `whole` is the profile of the same messages. It gives the members' values, and the packets that were left out.
  [[nodiscard]] profiled_packets report(const profiled_packets& whole) const;

 private:
  simulated_link link_;
  bool has_model_;
  std::shared_ptr<const detail::coding_model> model_;
  simulated_sender sender_;
  snapshot_profiler packets_;
  sender_adviser adviser_;
  timeline over_time_;
};

}  // namespace bitflect::tool
