// Profiles a whole recording or capture.
#include "profiling.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <vector>

#include "schema/formatting.hpp"
#include "tool/snapshots/snapshot_profiler.hpp"

namespace bitflect::tool {
namespace {

struct size_class {
  std::uint64_t count = 0;
  std::vector<std::byte> first;
};

/// The top six bits of a size, so that few packets are kept however many there are.
std::size_t class_of(std::size_t size) { return size - size % std::max<std::size_t>(std::bit_floor(size) / 32, 1); }

class message_tally {
 public:
  explicit message_tally(const std::shared_ptr<const detail::schema>& source) : schema_(source), totals_(source) {}

  bool add(const packet_source& packets) {
    const std::span packet = packets.packet();
    if (!totals_.add(packet)) {
      if (first_bad_.empty()) first_bad_ = packets.place();
      return false;
    }
    size_class& alike = classes_[class_of(packet.size())];
    if (alike.count++ == 0) alike.first.assign(packet.begin(), packet.end());
    if (const auto time = packets.time()) over_time_.add(*time, packet.size());
    return true;
  }

  [[nodiscard]] profiled_packets report() const {
    profiled_packets result{totals_.report(), {}, over_time_};
    if (std::string& error = result.profile.first_error; !error.empty()) error.replace(0, error.find(':'), first_bad_);
    std::uint64_t passed = 0;
    for (const auto& [size, alike] : classes_) {
      passed += alike.count;
      if (2 * passed <= result.profile.packets) continue;
      result.sample = detail::explain_packet(*schema_, alike.first);
      break;
    }
    return result;
  }

 private:
  std::shared_ptr<const detail::schema> schema_;
  detail::profile_totals totals_;
  std::map<std::size_t, size_class> classes_;
  timeline over_time_;
  std::string first_bad_;
};

class snapshot_tally {
 public:
  explicit snapshot_tally(const std::shared_ptr<const detail::coding_model>& model) : profiler_(model) {}

  void add(const packet_source& packets) {
    const std::span packet = packets.packet();
    const std::string link = packets.link();
    const bool is_candidate = profiler_.may_be_snapshot(link, packet);
    const std::string cause = is_candidate
                                  ? profiler_.add_captured(link, packet)
                                  : "it is not the first snapshot of this schema and model, nor does it follow one";
    candidates_ += is_candidate ? 1 : 0;
    good_ += cause.empty() ? 1U : 0U;
    if (const auto time = packets.time(); time && cause.empty()) over_time_.add(*time, packet.size());
    if (cause.empty()) return;
    const bool is_first_bad_candidate = is_candidate && candidates_ == good_ + 1;
    if (bad_ == 0 || is_first_bad_candidate) first_error_ = packets.place() + ": " + cause;
    ++bad_;
  }

  /// A whole message may have a mark by chance, but it does not also pass a snapshot's check.
  [[nodiscard]] bool has_found_any() const { return good_ != 0; }
  [[nodiscard]] bool has_seen_mark() const { return candidates_ != 0; }

  [[nodiscard]] profiled_packets report() {
    profiler_.finish();
    profiled_packets result{profiler_.report(), {}, over_time_, "", true};
    result.profile.bad_packets += bad_;
    if (result.profile.first_error.empty()) result.profile.first_error = first_error_;
    return result;
  }

 private:
  snapshot_profiler profiler_;
  timeline over_time_;
  std::uint64_t candidates_ = 0;
  std::uint64_t good_ = 0;
  std::uint64_t bad_ = 0;
  std::string first_error_;  // That of a snapshot, if any has one.
};

}  // namespace

profiled_packets profile_packets(packet_source& packets, const std::shared_ptr<const detail::schema>& source,
                                 const std::shared_ptr<const detail::coding_model>& model,
                                 const std::function<void(bool)>& on_packet) {
  message_tally messages(source);
  std::optional<snapshot_tally> snapshots;
  if (model != nullptr) snapshots.emplace(model);
  while (packets.next()) {
    if (snapshots) snapshots->add(packets);
    on_packet(!(snapshots && snapshots->has_found_any()) && messages.add(packets));
  }
  profiled_packets result = messages.report();
  if (snapshots && (snapshots->has_found_any() || (result.profile.packets == 0 && snapshots->has_seen_mark())))
    result = snapshots->report();
  result.left_out = packets.left_out();
  if (result.profile.bad_packets + packets.unreadable() != 0)
    detail::append_item(result.left_out, packets.advice(), " ");
  return result;
}

}  // namespace bitflect::tool
