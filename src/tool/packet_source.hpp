// A file of many packets: a recording or a capture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace bitflect::tool {

/// Its functions throw `std::runtime_error` for a bad file.
class packet_source {
 public:
  virtual ~packet_source() = default;

  /// False at the end.
  virtual bool next() = 0;

  [[nodiscard]] virtual std::span<const std::byte> packet() const = 0;
  /// In seconds, if the file has times.
  [[nodiscard]] virtual std::optional<double> time() const = 0;
  /// Such as "packet 3" or "frame 12".
  [[nodiscard]] virtual std::string place() const = 0;
  /// It is equal for packets with the same sender and receiver.
  [[nodiscard]] virtual std::string link() const { return ""; }
  [[nodiscard]] virtual std::uint64_t bytes_read() const = 0;
  /// What it has passed over so far, as a sentence; or nothing.
  [[nodiscard]] virtual std::string left_out() const = 0;
  /// How many of those were packets that it could not give.
  [[nodiscard]] virtual std::uint64_t unreadable() const { return 0; }
  /// What may be the cause if packets are bad, as sentences; or nothing.
  [[nodiscard]] virtual std::string advice() const { return ""; }
};

}  // namespace bitflect::tool
