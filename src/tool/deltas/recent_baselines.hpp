// Finds the packet that a replay's delta was made against, by the delta's check.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "schema/schema.hpp"

namespace bitflect::tool {

/// It keeps the last few packets, and the last one that was stored whole.
class recent_baselines {
 public:
  /// Takes a whole message, and returns where it is kept until the next call.
  std::span<const std::byte> add(std::vector<std::byte> message, bool was_delta);

  enum class match : std::uint8_t { none, assumed, checked };

  /// Gives `baseline` the newest message that fits the check of `delta`. The newest of all is assumed if the delta has
  /// no check, or if the check may depend on a conversion of the user's, which only compiled code can run.
  match find(const detail::schema& source, std::span<const std::byte> delta, detail::datum& baseline);

 private:
  struct candidate {
    std::vector<std::byte> message;
    bool was_delta;
    std::optional<std::uint64_t> check{};  ///< It is worked out when it is first needed.
  };

  static constexpr std::size_t most_packets = 64;
  static constexpr std::size_t most_bytes = std::size_t{16} << 20U;

  std::deque<candidate> candidates_;  // The newest comes first.
  std::size_t bytes_ = 0;
};

}  // namespace bitflect::tool
