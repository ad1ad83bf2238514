// Takes the packets of a recording as the snapshots of a match: to train a model, or to profile their deltas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>
#include <bitflect/model/runtime.hpp>

#include "modelled_bits.hpp"

namespace bitflect::tool {

/// Throws `std::runtime_error` for a schema that has no deltas.
std::shared_ptr<const detail::record_layout> snapshot_layout(std::shared_ptr<const detail::schema> source);

/// Null for a schema that cannot be the world of a `snapshot_sender`.
std::shared_ptr<const detail::record_layout> find_snapshot_layout(std::shared_ptr<const detail::schema> source);

/// The two bytes with which a sender that has this model starts each packet.
std::string snapshot_mark(const detail::coding_model& model);

/// Throws `std::runtime_error` for a bad file.
std::shared_ptr<const detail::coding_model> read_model(std::shared_ptr<const detail::record_layout> layout,
                                                       std::span<const std::byte> file);

class snapshot_trainer {
 public:
  /// Baselines are from 1 to `most_back` snapshots old, in turn.
  snapshot_trainer(std::shared_ptr<const detail::record_layout> layout, std::size_t most_back);

  /// Starts another match. Throws `std::runtime_error` if its schema is not the first one's.
  void start(const std::shared_ptr<const detail::schema>& source);
  /// A bad packet is counted and left out.
  void add(std::span<const std::byte> packet);

  [[nodiscard]] const detail::training_set& examples() const { return *examples_; }

  std::uint64_t pairs = 0;
  std::uint64_t bad_packets = 0;

 private:
  std::shared_ptr<const detail::record_layout> layout_;
  std::shared_ptr<detail::training_set> examples_;
  std::size_t most_back_;
  std::deque<detail::encoded_value> recent_;  // The newest is first.
};

struct delta_profile {
  struct row {
    std::string path;
    std::size_t depth;
    double plain;  ///< In bits a packet, with the members inside it.
    double modelled;
  };

  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string text(style look) const;

  std::uint64_t pairs = 0;
  std::size_t back = 1;
  bool has_model = false;
  std::vector<row> rows;  ///< The first is the message. Members that cost nothing are left out.
};

class delta_profiler {
 public:
  /// `model` may be null. Each baseline is `back` snapshots old.
  delta_profiler(std::shared_ptr<const detail::record_layout> layout, std::shared_ptr<const detail::coding_model> model,
                 std::size_t back);

  /// The packet is a good one.
  void add(std::span<const std::byte> packet);
  [[nodiscard]] delta_profile report() const;

 private:
  struct snapshot {
    detail::encoded_value encoding;
    detail::datum value;
  };

  void count_modelled(const detail::encoded_value& baseline, const detail::encoded_value& value);

  std::shared_ptr<const detail::record_layout> layout_;
  std::shared_ptr<const detail::coding_model> model_;
  std::size_t back_;
  std::deque<snapshot> recent_;
  std::uint64_t pairs_ = 0;
  member_bits members_;
  modelled_bits modelled_;
};

}  // namespace bitflect::tool
