// Profiles the packets of snapshot senders by member. It keeps the baselines of each client, as a receiver does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <bitflect/inspect/reports.hpp>

#include "held_snapshots.hpp"
#include "receiver/receiver.hpp"
#include "snapshot_marks.hpp"
#include "tool/deltas/modelled_bits.hpp"

namespace bitflect::tool {

class snapshot_profiler : detail::state_watcher {
 public:
  explicit snapshot_profiler(std::shared_ptr<const detail::coding_model> model);
  // The receivers point to it.
  snapshot_profiler(const snapshot_profiler&) = delete;
  snapshot_profiler& operator=(const snapshot_profiler&) = delete;
  ~snapshot_profiler() override = default;

  /// Whether the packet names this schema and model, or its link has had a good snapshot.
  [[nodiscard]] bool may_be_snapshot(const std::string& link, std::span<const std::byte> packet) const;

  /// For a packet that its client accepted. `link` tells the clients apart. Returns why it cannot be read, or nothing.
  std::string add(const std::string& link, std::span<const std::byte> packet);
  /// The same for a packet that may have been lost on its way. It may be read only later, at the latest by `finish`.
  std::string add_captured(const std::string& link, std::span<const std::byte> packet);
  void finish();

  /// It has no advice. Its bad packets are only those that failed after `add_captured` had taken them.
  [[nodiscard]] bandwidth_profile report() const;

 private:
  struct client {
    std::shared_ptr<detail::receiver_core> receiver;
    held_snapshots held{};
    std::uint64_t last_packet = 0;
  };

  void note(std::size_t record, const detail::coding_task* task, detail::record_ref value, std::uint64_t bits) override;
  std::string count(detail::receiver_core& receiver, std::span<const std::byte> packet, bool was_accepted);
  void count_released(detail::receiver_core& receiver, const std::vector<held_snapshots::packet>& packets);
  std::shared_ptr<client> client_for(const std::string& link);
  std::shared_ptr<client> new_client();
  void keep_client(const std::string& link, std::shared_ptr<client> kept);

  std::shared_ptr<const detail::coding_model> model_;
  snapshot_marks marks_;
  std::vector<detail::map_form> maps_;
  std::map<std::string, std::shared_ptr<client>> clients_;
  std::uint64_t packets_taken_ = 0;
  modelled_bits bits_;
  std::uint64_t header_bits_ = 0;
  bandwidth_profile totals_;

  // These are about the packet that is open, which counts only if it turns out to be good.
  modelled_bits open_bits_;
  std::uint64_t open_value_bits_ = 0;
};

}  // namespace bitflect::tool
