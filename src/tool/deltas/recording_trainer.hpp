// Gathers the examples for a model from the whole messages of recordings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/snapshot/runtime.hpp>

namespace bitflect::tool {

class recording_trainer {
 public:
  /// Baselines are from 1 to `most_back` messages old. With `is_world` the examples are what a sender would code, and
  /// otherwise they are pairs of messages. Throws `std::runtime_error` for a type that does not allow that.
  recording_trainer(const std::shared_ptr<const detail::schema>& source, bool is_world, std::size_t most_back);

  /// Starts another match. Throws `std::runtime_error` if its schema is not the first one's.
  void start(const detail::schema& source);
  /// A bad packet is counted and left out.
  void add(std::span<const std::byte> packet);

  [[nodiscard]] const detail::training_set& examples() const { return *examples_; }
  [[nodiscard]] bool is_world() const { return is_world_; }

  std::uint64_t good_packets = 0;
  std::uint64_t pairs = 0;  ///< The good packets that had another before them in their match.
  std::uint64_t bad_packets = 0;

 private:
  void add_pair(detail::encoded_value value);

  std::shared_ptr<const detail::record_layout> layout_;
  std::shared_ptr<detail::training_set> examples_;
  bool is_world_;
  std::size_t most_back_;
  bool has_earlier_ = false;                  // The match has had a good packet.
  std::vector<detail::map_form> maps_;        // Only for a world.
  std::deque<detail::encoded_value> recent_;  // Only for pairs. The newest is first.
};

}  // namespace bitflect::tool
