// Advises `quantize` or `quaternion` for a world's members, by measuring what a sender sends with and without each.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/inspect/reports.hpp>

#include "float_survey.hpp"
#include "simulated_sender.hpp"
#include "tick_sample.hpp"

namespace bitflect::tool {

class sender_adviser {
 public:
  sender_adviser(std::shared_ptr<const detail::record_layout> layout, simulated_link link);

  /// Takes the good message of the next tick.
  void add(std::span<const std::byte> world);

  /// Tries the members that cost most in `sent`. A trained model does not fit a changed schema, so the trials use none.
  [[nodiscard]] std::vector<bandwidth_profile::suggestion> advice(const bandwidth_profile& sent) const;

 private:
  std::shared_ptr<const detail::record_layout> layout_;
  simulated_link link_;
  float_survey survey_;
  tick_sample sample_;
};

}  // namespace bitflect::tool
