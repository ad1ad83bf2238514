// Reads the frames of a pcap or pcapng file. libpcap refuses one whose interfaces differ, as in most merged captures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string_view>
#include <vector>

namespace bitflect::tool {

/// Whether a capture starts with these four bytes.
bool is_capture_magic(std::string_view start);

/// It also reads files of one format that were appended to one another. It throws `std::runtime_error` for a bad file.
class capture_file {
 public:
  struct frame {
    std::uint64_t number = 0;     ///< As Wireshark counts.
    std::uint32_t link_type = 0;  ///< One of tcpdump.org's LINKTYPE values.
    double seconds = 0;
    std::span<const std::byte> bytes{};
  };

  explicit capture_file(std::istream& in);

  /// False at the end, which may be inside a frame.
  bool next();

  [[nodiscard]] const frame& current() const { return current_; }
  [[nodiscard]] bool ends_early() const { return ends_early_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  struct device {
    std::uint32_t link_type = 0;
    std::uint64_t most_captured = 0;  ///< 0 for no limit.
    double ticks_a_second = 1e6;
    double start_seconds = 0;
  };

  bool start_record();
  bool fill(std::uint64_t size);
  [[nodiscard]] std::string_view text(std::size_t at, std::size_t size) const;
  [[nodiscard]] std::span<const std::byte> part(std::size_t at, std::uint64_t size) const;
  [[nodiscard]] std::uint64_t number(std::size_t at, std::size_t size) const;
  [[noreturn]] void refuse(const char* cause) const;

  // These return whether they have found a frame.
  bool read_pcap_record();
  bool read_block();
  bool take_block(std::uint64_t type);

  void read_pcap_header();
  void add_device();
  [[nodiscard]] const device& device_at(std::uint64_t index) const;

  std::istream* in_;
  std::vector<std::byte> record_;  // What has been read of the current header, record or block.
  std::vector<device> devices_;
  frame current_;
  std::uint64_t bytes_read_ = 0;
  bool is_pcapng_ = false;
  bool is_big_endian_ = false;
  bool ends_early_ = false;
};

}  // namespace bitflect::tool
