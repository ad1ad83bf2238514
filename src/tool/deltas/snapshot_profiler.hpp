// Profiles the packets of snapshot senders by member. It keeps the baselines of each client, as a receiver does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include <bitflect/inspect/reports.hpp>

#include "modelled_bits.hpp"
#include "snapshot/receiver.hpp"

namespace bitflect::tool {

class snapshot_profiler : detail::state_watcher {
 public:
  explicit snapshot_profiler(std::shared_ptr<const detail::coding_model> model);

  /// Whether a packet starts as those of this model do.
  [[nodiscard]] bool is_marked(std::span<const std::byte> packet) const;

  /// `link` tells the clients apart. Returns why the packet cannot be read, or nothing.
  std::string add(const std::string& link, std::span<const std::byte> packet);

  [[nodiscard]] std::uint64_t packets() const { return totals_.packets; }
  /// It has no advice, and leaves the bad packets to the caller.
  [[nodiscard]] bandwidth_profile report() const;

 private:
  struct client {
    std::shared_ptr<detail::receiver_core> receiver;
    std::uint64_t last_packet = 0;
  };

  /// A value of the packet that is open, which counts only if that is accepted.
  struct noted_value {
    detail::coding_task task;
    bool is_coded;
    detail::encoded_value value;
    std::uint64_t bits;
  };

  void note(const detail::coding_task& task, bool is_coded, const detail::encoded_value& value,
            std::uint64_t bits) override;
  client& client_at(const std::string& link);
  bool measure_keys(detail::opened_snapshot& opened) const;

  std::shared_ptr<const detail::coding_model> model_;
  std::vector<std::size_t> maps_;  // The members that hold entities.
  std::map<std::string, client> clients_;
  std::vector<noted_value> noted_;
  modelled_bits bits_;
  bandwidth_profile totals_;
};

}  // namespace bitflect::tool
