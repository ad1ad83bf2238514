// Profiles a whole recording.
#include "profiling.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

namespace bitflect::tool {
namespace {

struct size_class {
  std::uint64_t count = 0;
  std::vector<std::byte> first;
};

/// The top six bits of a size, so that few packets are kept however many there are.
std::size_t class_of(std::size_t size) { return size - size % std::max<std::size_t>(std::bit_floor(size) / 32, 1); }

}  // namespace

profiled_recording profile_recording(recording_reader& recording, const std::function<void(bool)>& on_packet) {
  detail::profile_totals tally(recording.schema());
  std::map<std::size_t, size_class> classes;
  while (recording.next()) {
    const std::span packet = recording.packet();
    const bool is_good = tally.add(packet);
    if (is_good) {
      size_class& alike = classes[class_of(packet.size())];
      if (alike.count++ == 0) alike.first.assign(packet.begin(), packet.end());
    }
    on_packet(is_good);
  }
  profiled_recording result{tally.report(), {}};
  std::uint64_t passed = 0;
  for (const auto& [size, alike] : classes) {
    passed += alike.count;
    if (2 * passed <= result.profile.packets) continue;
    result.sample = detail::explain_packet(*recording.schema(), alike.first);
    break;
  }
  return result;
}

}  // namespace bitflect::tool
